"""Best-first minimax: the tree grows where a move's worth, plus a bonus for doubt, is highest.

Opening a position ranks its moves natively, and keeps the best few as edges. Each edge holds the
minimax worth of what lies below it. Unlike a search by depth, this has no horizon at which A's last
word, just before the CODE executes, could tilt every line at once.

A position that is visited often is ranked again with more care, and gains edges. It counts as
solved only when it has an edge for every legal move, and each of those is solved.

The tree grows by several positions in one native call, which threads can share. Each position
hands its part of them to its edges, the most promising first, and an edge takes no more than a
third of the visits that it has had.

The tree is a set of flat arrays. They are compact, and give Python's garbage collector nothing to
count, so it does not pause a search that is short of time.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import inf, sqrt
from typing import NamedTuple

from tilecode import _core
from tilecode._core import State
from tilecode._game.position import Position
from tilecode._machine.evaluator import Breadth, Ranking, Request, Task
from tilecode._machine.one_step import OPENING
from tilecode._machine.outcomes import Branch


class Stage(NamedTuple):
    """How the moves of a position are ranked, once it has had this many visits."""

    visits: float
    breadth: Breadth | None
    """None has the value network judge every move."""
    edges: int


STAGES = (
    Stage(0, OPENING, 12),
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


@dataclass(slots=True)
class _Growth:
    """What one native call is to add to a tree."""

    requests: list[Request] = field(default_factory=list)
    purposes: list[tuple[int, int, int]] = field(default_factory=list)
    """For each request: its position, that one's next stage, and the root's action above it."""
    trail: list[tuple[int, int, int]] = field(default_factory=list)
    """The edges that were followed, deepest first: a position, the edge's place there, its ply."""
    reached: set[int] = field(default_factory=set)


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
        yield from self._widen_root(_LAST_STAGE - 1 if self._lines > 1 else stage)

    def grow(self, most: int) -> Task[None]:
        """Open up to `most` more positions."""
        if stage := self._stage_due(0, self._root_visits):
            yield from self._widen_root(stage)
        growth, budget = _Growth(), min(most, MAX_POSITIONS - len(self._states))
        self._root_visits += self._share_out(
            growth, 0, self._root_ply, self._root_visits, budget, -1
        )
        rankings = yield growth.requests
        for (node, stage, action), ranking in zip(growth.purposes, rankings, strict=True):
            self.nodes += ranking[2]
            self._nodes_below[action] += ranking[2]
            if stage:
                self._widen(node, stage, ranking)
            else:
                self._add_position(ranking)
        self._carry_back(growth.trail)
        self.is_solved = self._is_solved(0)

    def seek_hope(self) -> Task[None]:
        """If each of the root's edges is proven to lose, give it the moves that were left out."""
        edges = range(self._first[0], self._end[0])
        if all(self._doubt[edge] == _SOLVED and self._worth[edge] < 0 for edge in edges):
            if self._stage[0] < _LAST_STAGE:
                yield from self._widen_root(_LAST_STAGE)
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

    def _share_out(
        self, growth: _Growth, node: int, ply: int, visits: int, budget: int, root_action: int
    ) -> int:
        """Choose what to open below a position. Returns how much of the budget that takes."""
        growth.reached.add(node)
        if node and (stage := self._stage_due(node, visits)):
            growth.requests.append((self._states[node], self._seed, STAGES[stage].breadth))
            growth.purposes.append((node, stage, root_action))
        first, unopened = self._first[node], self._next[node]
        end = min(unopened + budget, self._end[node])
        worths, doubt = self._worth[first:end], self._doubt
        if not node and self._lines > 1:
            ceiling = self._ceiling()
            worths = array("q", (min(worth, ceiling) for worth in worths))
        # Square roots, unlike logarithms, are rounded alike on every computer.
        bonus = CURIOSITY * sqrt(sqrt(sqrt(visits)))
        scores = [
            each + bonus * unsure for each, unsure in zip(worths, doubt[first:end], strict=True)
        ]
        left = budget
        while left and (top := max(scores)) > _SOLVED:
            edge = first + (place := scores.index(top))
            scores[place] = _SOLVED
            action, seen, spent = root_action if node else self._action[edge], self._visits[edge], 1
            if edge >= unopened:
                self._open(growth, node, edge, action)
            elif (child := self._child[edge]) not in growth.reached:
                share = min(1 + seen // 3, left)
                spent = self._share_out(growth, child, ply + 1, seen, share, action) or 1
            self._visits[edge] = seen + spent
            growth.trail.append((node, place, ply))
            left -= spent
        return budget - left

    def _stage_due(self, node: int, visits: int) -> int:
        """The stage to rank a position's moves at again, or 0 if it is not time."""
        if (stage := self._stage[node]) == _LAST_STAGE:
            return 0
        if visits >= STAGES[stage + 1].visits:
            return stage + 1
        return _LAST_STAGE if self._edges_are_solved(node) else 0

    def _open(self, growth: _Growth, node: int, edge: int, root_action: int) -> None:
        """Give the edge its position, and ask for that one's moves unless they are known."""
        self._next[node] = edge + 1
        state = _core.play(self._states[node], self._action[edge])
        child = self._child[edge] = self._table.setdefault(state, len(self._states))
        if child == len(self._states):
            self._states.append(state)
            growth.requests.append((state, self._seed, STAGES[0].breadth))
            growth.purposes.append((child, 0, root_action))

    def _add_position(self, ranking: Ranking) -> None:
        actions, worths, _, is_solved = ranking
        first, edges = len(self._action), 1 if is_solved else STAGES[0].edges
        self._add_edges(actions[:edges], worths[:edges])
        self._first.append(first)
        self._next.append(first + is_solved)
        self._end.append(len(self._action))
        self._stage.append(_LAST_STAGE if is_solved else 0)
        if is_solved:
            self._doubt[first] = _SOLVED

    def _carry_back(self, trail: list[tuple[int, int, int]]) -> None:
        worth, first, end = self._worth, self._first, self._end
        for node, place, ply in trail:
            child = self._child[edge := first[node] + place]
            below = max(worth[first[child] : end[child]])
            below = below if ply == _LAST_PICK else -below  # B picks last and moves first.
            if self._is_solved(child):
                worth[edge], self._doubt[edge] = below, _SOLVED
            else:
                worth[edge] = below + int(PRIOR * (self._prior[edge] - below))
                self._doubt[edge] = 1 / sqrt(self._visits[edge] + 1)

    def _is_solved(self, node: int) -> bool:
        return self._stage[node] == _LAST_STAGE and self._edges_are_solved(node)

    def _edges_are_solved(self, node: int) -> bool:
        first, end = self._first[node], self._end[node]
        return self._next[node] == end and max(self._doubt[first:end]) == _SOLVED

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

    def _widen_root(self, stage: int) -> Task[None]:
        breadth = STAGES[stage].breadth
        (ranking,) = yield [(self._states[0], self._seed, breadth)]
        self.nodes += ranking[2]
        if self._among and breadth and not leaves_most(self._among, ranking[0]):
            yield from self._widen_root(_LAST_STAGE - 1)
        else:
            self._widen(0, stage, ranking)

    def _widen(self, node: int, stage: int, ranking: Ranking) -> None:
        """Replace the edges that are not opened yet. Those that are keep their places."""
        (actions, worths, _, _), edges = ranking, STAGES[stage].edges
        lines, among = (1, None) if node else (self._lines, self._among)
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
