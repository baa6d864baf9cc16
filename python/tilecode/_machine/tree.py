"""Best-first minimax: the tree grows where a move's worth, plus a bonus for doubt, is highest.

Opening a position ranks its moves natively, and keeps the best few as edges. Each edge holds the
minimax worth of what lies below it. Unlike a search by depth, this has no horizon at which A's last
word, just before the CODE executes, could tilt every line at once.

A position that is visited often is ranked again with more care, and gains edges. It counts as
solved only when it has an edge for every legal move, and each of those is solved.

The tree is a set of flat arrays. They are compact, and give Python's garbage collector nothing to
count, so it does not pause a search that is short of time.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from math import inf, sqrt
from typing import NamedTuple

from tilecode import _core
from tilecode._core import State
from tilecode._game.position import Position
from tilecode._machine.evaluator import Breadth, Task
from tilecode._machine.outcomes import Branch


class Stage(NamedTuple):
    """How the moves of a position are ranked, once it has had this many visits."""

    visits: float
    breadth: Breadth | None
    """None has the value network judge every move."""
    edges: int


STAGES = (
    Stage(0, Breadth(least=8, most=16, width=12), 12),
    Stage(4, Breadth(least=64, most=64, width=24), 24),
    Stage(60, None, 40),
    Stage(inf, None, _core.ACTIONS),  # Only for a position whose edges are all solved.
)
CURIOSITY = 0.35 * _core.LOGIT
"""The scale of the bonus for doubt."""
CAUTION = 0.3 * _core.LOGIT
"""The scale of what is taken off a move's worth for doubt, when the root's moves are ranked."""
PRIOR = 0.2
"""A move's first estimate keeps this share of its worth. Every estimate is noisy, so a line is
better judged by all the positions along it than by the last alone."""
MAX_POSITIONS = 400_000
"""The search stops when its table holds this many."""

_LAST_PICK = _core.PICKS - 1
_LAST_STAGE = len(STAGES) - 1
_SOLVED = -inf


def leaves_most(among: Collection[int], favourites: Sequence[int]) -> bool:
    """Whether a search that is held to some moves can make do with its usual favourites.

    If it can, it must: judging every move instead would make a level stronger than it is.
    """
    return 2 * sum(action in among for action in favourites) > len(favourites)


class Tree:
    def __init__(
        self, root: Position, seed: int, lines: int = 1, among: Collection[int] | None = None
    ) -> None:
        """Search the moves `among`, or all, with equal care for the best `lines` of them."""
        self.nodes = 0
        self.is_solved = False
        self._seed = seed
        self._lines = lines
        self._among = among
        self._root_ply = root.ply
        self._root_visits = 1
        self._nodes_below: Counter[int] = Counter()  # By the root's action.
        # By position. The table makes transpositions share a subtree.
        self._table: dict[State, int] = {}
        self._states = [_core.recast(State, root)]
        self._first = array("i", [0])  # Its edges are those from _first up to _end.
        self._next = array("i", [0])  # They are opened in order, and this is the first that is not.
        self._end = array("i", [0])
        self._stage = array("b", [-1])
        # By edge.
        self._action = array("h")
        self._worth = array("q")
        self._prior = array("q")
        self._child = array("i")
        self._visits = array("i")
        self._doubt = array("d")  # 1 / sqrt(visits + 1), or _SOLVED.

    def __len__(self) -> int:
        return len(self._states)

    @property
    def can_grow(self) -> bool:
        return not self.is_solved and len(self._states) < MAX_POSITIONS

    def start(self, visits: float) -> Task[None]:
        """Rank the root's moves, with the care that suits about this many visits to come."""
        stage = max(index for index, each in enumerate(STAGES[:-1]) if each.visits <= visits)
        # The policy network's favourites leave out near twins that would be among the best lines.
        yield from self._widen(0, _LAST_STAGE - 1 if self._lines > 1 else stage)

    def grow(self, most: int) -> Task[None]:
        """Open from one to `most` more positions."""
        budget = min(most, MAX_POSITIONS - len(self._states))
        self.is_solved = yield from self._grow(0, self._root_ply, self._root_visits, budget)
        self._root_visits += budget

    def seek_hope(self) -> Task[None]:
        """If each of the root's edges is proven to lose, give it the moves that were left out."""
        edges = range(self._first[0], self._end[0])
        if all(self._doubt[edge] == _SOLVED and self._worth[edge] < 0 for edge in edges):
            if self._stage[0] < _LAST_STAGE:
                yield from self._widen(0, _LAST_STAGE)
            self.is_solved = self._next[0] == self._end[0]

    def ranked(self) -> list[Branch]:
        """The root's moves, best first. One that has had little search must be clearly better."""
        worth, doubt = self._worth, self._doubt

        def merit(edge: int) -> tuple[bool, bool, bool, float]:
            is_won = doubt[edge] == _SOLVED and worth[edge] > 0
            is_lost = doubt[edge] == _SOLVED and worth[edge] < 0
            is_opened = edge < self._next[0]
            return is_won, not is_lost, is_opened, worth[edge] - CAUTION * max(0, doubt[edge])

        def branch(edge: int) -> Branch:
            nodes = 1 + self._nodes_below[self._action[edge]]
            return Branch(worth[edge], self._continuation(edge), doubt[edge] == _SOLVED, nodes)

        edges = range(self._first[0], self._end[0])
        return [branch(edge) for edge in sorted(edges, key=merit, reverse=True)]

    def _grow(self, node: int, ply: int, visits: int, budget: int) -> Task[bool]:
        """Spend the budget below a position. Returns whether it is solved."""
        worth, doubt, edge_visits = self._worth, self._doubt, self._visits
        stage = self._stage[node]
        if stage < _LAST_STAGE and visits >= STAGES[stage + 1].visits:
            yield from self._widen(node, stage + 1)
        while budget:
            first, end = self._first[node], self._end[node]
            edge = unopened = self._next[node]
            if unopened > first:
                # Square roots, unlike logarithms, are rounded alike on every computer.
                bonus = CURIOSITY * sqrt(sqrt(sqrt(visits)))
                ceiling = self._ceiling() if not node and self._lines > 1 else inf
                edge, top = -1, _SOLVED
                for each in range(first, unopened + 1 if unopened < end else end):
                    known = worth[each]
                    score = (known if known < ceiling else ceiling) + bonus * doubt[each]
                    if score > top:
                        edge, top = each, score
            if edge < 0:
                if self._stage[node] == _LAST_STAGE:
                    return True
                yield from self._widen(node, _LAST_STAGE)
                continue
            seen, before = edge_visits[edge], self.nodes
            if edge == unopened:
                self._next[node] = edge + 1
                spent, is_solved = 1, (yield from self._open(node, edge))
            else:
                # A well-trodden edge gets several openings at once, which saves walking down again.
                spent = 1 + seen // 3
                spent = spent if spent < budget else budget
                is_solved = yield from self._grow(self._child[edge], ply + 1, seen, spent)
            if not node:
                self._nodes_below[self._action[edge]] += self.nodes - before
            below = self._worth_of(self._child[edge])
            below = below if ply == _LAST_PICK else -below  # B picks last and moves first.
            worth[edge] = below if is_solved else below + int(PRIOR * (self._prior[edge] - below))
            edge_visits[edge] = seen = seen + spent
            doubt[edge] = _SOLVED if is_solved else 1 / sqrt(seen + 1)
            visits += spent
            budget -= spent
        return False

    def _worth_of(self, node: int) -> int:
        """For the position's mover."""
        return max(self._worth[self._first[node] : self._end[node]])

    def _open(self, node: int, edge: int) -> Task[bool]:
        """Give the edge its position. Returns whether that is solved as it stands."""
        states = self._states
        state = _core.play(states[node], self._action[edge])
        child = self._child[edge] = self._table.setdefault(state, len(states))
        if child == len(states):
            actions, worths, nodes, is_solved = yield state, self._seed, STAGES[0].breadth
            self.nodes += nodes
            first = len(self._action)
            self._add_edges(actions, worths)
            states.append(state)
            self._first.append(first)
            self._next.append(first + is_solved)
            self._end.append(first + (1 if is_solved else len(actions)))
            self._stage.append(_LAST_STAGE if is_solved else 0)
            if is_solved:
                self._doubt[first] = _SOLVED
        return self._stage[child] == _LAST_STAGE and all(
            doubt == _SOLVED for doubt in self._doubt[self._first[child] : self._end[child]]
        )

    def _add_edges(self, actions: list[int], worths: list[int]) -> None:
        self._action.fromlist(actions)
        self._worth.fromlist(worths)
        self._prior.fromlist(worths)
        # Extending these for many positions at once is quicker than for each.
        if (lacking := len(self._action) - len(self._child)) > 0:
            lacking += min(len(self._action), 4096)
            self._child += array("i", [0]) * lacking
            self._visits += array("i", [0]) * lacking
            self._doubt += array("d", [1]) * lacking

    def _widen(self, node: int, stage: int) -> Task[None]:
        """Rank a position's moves again, and replace the edges that are not opened yet."""
        _, breadth, edges = STAGES[stage]
        actions, worths, nodes, _ = yield self._states[node], self._seed, breadth
        self.nodes += nodes
        lines, among = (1, None) if node else (self._lines, self._among)
        if among and breadth and not leaves_most(among, actions):
            yield from self._widen(node, _LAST_STAGE - 1)
            return
        opened = range(self._first[node], self._next[node])
        first = len(self._action)
        kept = {self._action[edge]: self._worth[edge] for edge in opened}
        # Moves of equal worth are nearly always twins, of which one can stand for all.
        twins: Counter[int] = Counter()
        for action, worth in zip(actions, worths, strict=True):
            if not among or action in among:
                twins[worth] += 1
                if twins[worth] <= lines or stage == _LAST_STAGE:
                    kept.setdefault(action, worth)
                if len(kept) >= len(opened) + edges + lines:
                    break
        self._add_edges(list(kept), list(kept.values()))
        for new, old in enumerate(opened, first):
            self._child[new], self._visits[new] = self._child[old], self._visits[old]
            self._doubt[new], self._prior[new] = self._doubt[old], self._prior[old]
        self._first[node], self._next[node] = first, first + len(opened)
        self._end[node], self._stage[node] = first + len(kept), stage

    def _ceiling(self) -> int:
        """The worth of the last of the lines wanted. Those above it count as no better."""
        return sorted(self._worth[self._first[0] : self._end[0]])[-self._lines :][0]

    def _continuation(self, edge: int) -> list[int]:
        actions = [self._action[edge]]
        while node := self._child[edge]:  # Only the root is 0, and it is nobody's child.
            edges = range(self._first[node], min(self._next[node] + 1, self._end[node]))
            edge = max(edges, key=self._worth.__getitem__)
            actions.append(self._action[edge])
        return actions
