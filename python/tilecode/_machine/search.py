"""One search: which moves it looks at, by which method, and for how long."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import inf
from typing import Protocol

from tilecode import _core
from tilecode._game.position import Position
from tilecode._machine.ending import Ending
from tilecode._machine.evaluator import Breadth, Task
from tilecode._machine.one_step import ONE_STEP_NODES, breadth_for, noticed
from tilecode._machine.outcomes import Branch
from tilecode._machine.tree import Tree, leaves_most
from tilecode._machine.two_steps import CANDIDATES, weighed

TWO_STEP_NODES = 5_000
"""With no more than this, a search for one line grows no tree, and ranks a pick's moves once."""
SOLVING_NODES = {1: 0, 2: 0, 3: 10_000, 4: 2_000_000}
"""By the moves that are left, the budget from which the ending is solved, whatever that takes."""
NODES_A_SECOND = 5_000_000
"""About what a time limit is taken to be worth, in choosing a method."""
NODES_A_VISIT = 800
REPORT_SECONDS = 0.1
MOST_OPENINGS = 16
"""The most positions that a tree opens in one native call, between looks at the clock and at
`cancel`. It is the same for any number of threads, and so the move is too."""
GROWTH = 6
"""One call adds at most one position for this many in the tree, as none can learn from another."""


class Cancel(Protocol):
    """Such as a threading.Event."""

    def is_set(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Limits:
    nodes: float = inf
    deadline: float = inf
    """By `time.perf_counter`."""
    cancel: Cancel | None = None

    def must_stop(self) -> bool:
        return time.perf_counter() >= self.deadline or bool(self.cancel and self.cancel.is_set())

    def expected_nodes(self) -> float:
        return min(self.nodes, NODES_A_SECOND * max(0, self.deadline - time.perf_counter()))


class Search:
    """Searches an unfinished game. The clock has no say in the result until time is short."""

    def __init__(
        self,
        position: Position,
        seed: int,
        limits: Limits,
        report: Callable[[list[Branch]], None] | None = None,
    ) -> None:
        self.nodes = 0
        self.is_solved = False
        """Whether the first branch is proven to be the best of the moves asked about."""
        self.position = position
        self._seed = seed
        self._limits = limits
        self._report = report
        self._reported = time.perf_counter() if report else inf

    def branches(self, lines: int = 1, among: Collection[int] | None = None) -> Task[list[Branch]]:
        """At least one move, best first, with equal care for the best `lines` of them."""
        limits, left = self._limits, self.position.rules.plies - self.position.ply
        most = TWO_STEP_NODES if self.position.is_writing else ONE_STEP_NODES
        if lines == 1 and (limits.nodes <= most or (left <= 2 and not among)):
            return self._rank_once(among, breadth_for(limits.nodes))
        if limits.expected_nodes() >= SOLVING_NODES.get(left, inf):
            return self._solve(lines, among)
        if lines == 1 and limits.nodes <= TWO_STEP_NODES:
            return self._weigh_replies(among)
        return self._grow(lines, among)

    def choice(self, branches: list[Branch]) -> int:
        actions, worths = [each.actions[0] for each in branches], [each.worth for each in branches]
        nodes = int(min(self._limits.nodes, ONE_STEP_NODES))
        return _core.choice(actions, worths, self._seed, nodes)

    def _rank_once(self, among: Collection[int] | None, breadth: Breadth) -> Task[list[Branch]]:
        ((actions, worths, self.nodes, is_solved),) = yield [(self.position, self._seed, breadth)]
        pairs = list(zip(actions, worths, strict=True))
        if among:
            if is_solved and actions[0] not in among:
                return (yield from self._solve(1, among))
            if is_solved or leaves_most(among, actions):
                pairs = [(action, worth) for action, worth in pairs if action in among]
            else:
                ((actions, worths, nodes, _),) = yield [(self.position, self._seed, None)]
                pairs = noticed(actions, worths, among, self._seed, breadth)
                self.nodes += nodes
        self.is_solved = is_solved
        nodes = self.nodes if is_solved and len(actions) == 1 else 1
        return [Branch(worth, [action], is_solved, nodes) for action, worth in pairs]

    def _weigh_replies(self, among: Collection[int] | None) -> Task[list[Branch]]:
        branches = yield from self._rank_once(among, CANDIDATES)
        if self.is_solved or self._limits.must_stop():
            return branches
        moves = [(branch.actions[0], branch.worth) for branch in branches]
        budget = self._limits.nodes - self.nodes
        branches, nodes = yield from weighed(self.position, self._seed, moves, budget)
        self.nodes += nodes
        return branches

    def _solve(self, lines: int, among: Collection[int] | None) -> Task[list[Branch]]:
        ending = Ending(self.position, self._seed, lines, among)
        yield from ending.solve(lambda: self._must_stop(ending))
        self.nodes, self.is_solved = self.nodes + ending.nodes, ending.is_solved
        return ending.ranked()

    def _grow(self, lines: int, among: Collection[int] | None) -> Task[list[Branch]]:
        limits, tree = self._limits, Tree(self.position, self._seed, lines, among)
        yield from tree.start(limits.expected_nodes() / NODES_A_VISIT)
        affordable = inf
        while tree.can_grow and tree.nodes < limits.nodes and not self._must_stop(tree):
            by_nodes = 1 + (limits.nodes - tree.nodes) / (2 * NODES_A_VISIT)
            step = int(min(1 + len(tree) / GROWTH, MOST_OPENINGS, by_nodes, affordable))
            began = time.perf_counter()
            yield from tree.grow(step)
            if limits.deadline < inf:
                # Openings differ in cost, so the next step is to take a quarter of the time left.
                now = time.perf_counter()
                affordable = max(1, step * (limits.deadline - now) / (4 * (now - began) + 1e-9))
        yield from tree.seek_hope()
        self.nodes, self.is_solved = tree.nodes, tree.is_solved
        return tree.ranked()

    def _must_stop(self, method: Tree | Ending) -> bool:
        """Also reports what the method has found, when that is due."""
        if self._report and time.perf_counter() - self._reported > REPORT_SECONDS:
            self._report(method.ranked())
            self._reported = time.perf_counter()
        return self._limits.must_stop()
