"""Solves the last few moves exactly, by alpha-beta over the core's solution of the last turn."""

from __future__ import annotations

from bisect import insort
from collections import deque
from collections.abc import Callable, Collection
from itertools import chain, islice

from tilecode import _core
from tilecode._game.position import Position
from tilecode._machine.evaluator import UNLIMITED, Breadth, Task
from tilecode._machine.outcomes import Branch

_LIKELY = Breadth(least=8, most=8, width=8)


class _StoppedError(Exception):
    pass


class Ending:
    def __init__(
        self, root: Position, seed: int, lines: int = 1, among: Collection[int] | None = None
    ) -> None:
        """Seek the best `lines` of the moves `among`, or of all."""
        self.nodes = 0
        self._root = root
        self._seed = seed
        self._lines = lines
        self._among = among
        self._solved: list[Branch] = []  # The best so far, best first.
        self._unsolved: deque[Branch] = deque()  # Likeliest first. The first is being tried.
        # Where a move of the root's leads to a known loss. Several moves may lead to one position.
        self._lost: set[Position] = set()

    @property
    def is_solved(self) -> bool:
        return not self._unsolved

    def solve(self, must_stop: Callable[[], bool]) -> Task[None]:
        """`must_stop` is asked before each position, and may look at `ranked`."""
        ((actions, worths, self.nodes, is_exact),) = yield [(self._root, self._seed, None)]
        moves = [
            Branch(worth, [action], is_exact)
            for action, worth in zip(actions, worths, strict=True)
            if not self._among or action in self._among
        ]
        if is_exact:
            self._solved = moves[: self._lines]
            return
        self._unsolved.extend(moves)
        solved = self._solved
        while self._unsolved:
            action, before = self._unsolved[0].actions[0], self.nodes
            floor = solved[-1].worth if len(solved) == self._lines else -UNLIMITED
            try:
                worth, line = yield from self._worth_of(self._root.play(action), -floor, must_stop)
            except _StoppedError:
                return
            if -worth > floor:
                branch = Branch(-worth, [action, *line], True, 1 + self.nodes - before)
                insort(solved, branch, key=lambda each: -each.worth)
                del solved[self._lines :]
            self._unsolved.popleft()

    def ranked(self) -> list[Branch]:
        """The best so far. A move that is known to lose comes after any that might not."""
        safe = [branch for branch in self._solved if branch.worth >= 0]
        play = self._root.play
        hopes = (each for each in self._unsolved if play(each.actions[0]) not in self._lost)
        branches = chain(safe, hopes, self._solved[len(safe) :])
        return list(islice(branches, self._lines)) or [self._unsolved[0]]

    def _worth_of(
        self, position: Position, enough: int, must_stop: Callable[[], bool]
    ) -> Task[tuple[int, list[int]]]:
        """The position's worth for its mover, or any that reaches `enough`, and the line to it."""
        if must_stop():
            raise _StoppedError
        is_last_turn = position.rules.plies - position.ply <= 2
        breadth = Breadth(enough=enough) if is_last_turn else _LIKELY
        ((actions, worths, nodes, is_solved),) = yield [(position, self._seed, breadth)]
        self.nodes += nodes
        if is_solved:
            self._note(position, worths[0])
            return worths[0], actions[:1]
        best, best_line = -UNLIMITED, []
        for action in dict.fromkeys(actions + _core.action_list(position)):
            worth, line = yield from self._worth_of(position.play(action), -best, must_stop)
            if -worth > best:
                best, best_line = -worth, [action, *line]
                self._note(position, best)
            if best >= enough:
                break
        return best, best_line

    def _note(self, position: Position, at_least: int) -> None:
        if at_least > 0 and position.ply == self._root.ply + 1:
            self._lost.add(position)
