"""How a line of play ends: proven or estimated. Only a proof can make a chance 0 or 1."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from tilecode import _core
from tilecode._core import LEAST_CHANCE
from tilecode._game.move import Move


@dataclass(frozen=True, slots=True)
class Proven:
    """A win, draw or loss that best play cannot change. The sign of the points says which."""

    points: float

    @property
    def chance(self) -> float:
        return 0.5 if self.points == 0 else float(self.points > 0)

    def for_opponent(self) -> Proven:
        return Proven(0 - self.points)


@dataclass(frozen=True, slots=True)
class Estimated:
    """An opinion, which is never certain."""

    points: float
    opinion: float

    @property
    def chance(self) -> float:
        return min(max(self.opinion, LEAST_CHANCE), 1 - LEAST_CHANCE)

    def for_opponent(self) -> Estimated:
        return Estimated(0 - self.points, 1 - self.chance)


Outcome = Proven | Estimated


class Branch(NamedTuple):
    """A move at the root with its best continuation, and the worth of that for the root's mover."""

    worth: int
    actions: list[int]
    is_proven: bool
    nodes: int = 1


class _Values(NamedTuple):
    moves: tuple[Move, ...]
    points: float
    """The expected lead at the end of the game. A win on tiles counts as half a point."""
    chance: float
    """The winning chance, from 0 to 1, with a draw as half. It is 0 or 1 only when proven."""


class Variation(_Values):
    """A line of play, as judged for the player who makes its first move.

    It unpacks and compares as `moves`, `points` and `chance`.
    """

    _nodes = 0
    _is_proven = False

    @property
    def nodes(self) -> int:
        """How many positions the search evaluated for this line's first move."""
        return self._nodes

    @property
    def is_proven(self) -> bool:
        """Whether the first move is proven to win, draw or lose, so that `chance` is exact."""
        return self._is_proven


def variation(moves: tuple[Move, ...], outcome: Outcome, nodes: int) -> Variation:
    """Every line that the machine gives is made here, so its chance follows from the type."""
    line = Variation(moves, outcome.points, outcome.chance)
    line._nodes, line._is_proven = nodes, isinstance(outcome, Proven)
    return line


def outcome_of(line: Variation) -> Outcome:
    return Proven(line.points) if line.is_proven else Estimated(line.points, line.chance)


def best_of_some(line: Variation) -> Variation:
    """The best of only some moves, as the verdict on a whole position.

    One winning move proves a position won. A draw or a loss proves nothing while another move
    might do better.
    """
    if line.chance == 1:
        return line
    return variation(line.moves, Estimated(line.points, line.chance), line.nodes)


def worth(line: Variation) -> float:
    """In points, what the search maximises: the chance first, and then the lead."""
    chance = min(max(line.chance, LEAST_CHANCE / 2), 1 - LEAST_CHANCE / 2)
    return math.log(chance / (1 - chance)) * _core.LOGIT / _core.POINT + line.points
