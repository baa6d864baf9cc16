"""What a review finds."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

from tilecode._core import TilecodeError
from tilecode._game.move import Move
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.position import Position
from tilecode._machine.outcomes import Variation
from tilecode._machine.review.reason import Reason

Grade = Literal["forced", "best", "good", "inaccuracy", "mistake", "blunder"]
GRADES: tuple[Grade, ...] = get_args(Grade)
FAULTS: tuple[Grade, ...] = ("inaccuracy", "mistake", "blunder")

Part = Literal["game", "picks", "turns"]
PARTS: tuple[Part, ...] = get_args(Part)
_CHANCE_SCALE, _POINTS_SCALE = 0.25, 4.0
"""Losing this much chance, or this many points, divides a move's accuracy by e. The points count
because a player who is far behind has no chance left to lose."""


@dataclass(frozen=True, slots=True, repr=False)
class Verdict:
    """The review of one pick or move. Points and chances are those of the player who made it."""

    position: Position
    """Where the move was made, and where both lines start."""
    grade: Grade
    played: Variation
    """The move, and then the best play that was found: for a bad move, its refutation."""
    best: Variation
    """The better move and its line; the same as `played` if none was found."""
    reason: Reason | None = None
    """Given for every inaccuracy, mistake and blunder."""

    @property
    def move(self) -> Move:
        return self.played.moves[0]

    @property
    def player(self) -> Player:
        assert self.position.mover is not None  # A move was made.
        return self.position.mover

    @property
    def chance_lost(self) -> float:
        return max(0.0, self.best.chance - self.played.chance)

    @property
    def points_lost(self) -> float:
        return max(0.0, self.best.points - self.played.points)

    def as_dict(self) -> dict[str, Any]:
        """As plain values, ready for JSON."""
        return {
            "ply": self.position.ply,
            "position": self.position.text(),
            "player": self.player.name,
            "move": str(self.move),
            "grade": self.grade,
            "chance_lost": round(self.chance_lost, 4),
            "points_lost": round(self.points_lost, 2),
            "played": describe_variation(self.played),
            "best": describe_variation(self.best),
            "reason": self.reason and self.reason.as_dict(),
        }

    def __repr__(self) -> str:
        return f"<Verdict ply={self.position.ply} {self.player} {self.move} {self.grade}>"


@dataclass(frozen=True, slots=True, repr=False)
class Review:
    """A graded game."""

    verdicts: tuple[Verdict, ...]
    """One for each of `game.moves`, or for the first of them if the review was cancelled."""
    chances: tuple[float, ...]
    """A's winning chance before each graded move, and then after the last one."""
    is_complete: bool

    @property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The inaccuracies, mistakes and blunders."""
        return tuple(verdict for verdict in self.verdicts if verdict.grade in FAULTS)

    def counts(self, player: Player) -> dict[str, int]:
        """How many of the player's moves have each grade."""
        grades = [verdict.grade for verdict in self.verdicts if verdict.player == Player(player)]
        return {grade: grades.count(grade) for grade in GRADES}

    def accuracy(self, player: Player, part: Part = "game") -> float:
        """From 0 to 100, over the player's moves in the "game", or its "picks" or "turns" alone.

        It is 100 if nothing was lost, as when there was no move to choose.
        """
        scores = self._scores(player, part) or [100.0]
        return sum(scores) / len(scores)

    def _scores(self, player: Player, part: Part) -> list[float]:
        if part not in PARTS:
            raise TilecodeError(f'part must be "game", "picks" or "turns", not {part!r:.40}')
        player = Player(player)
        return [
            100 * math.exp(-each.chance_lost / _CHANCE_SCALE - each.points_lost / _POINTS_SCALE)
            for each in self.verdicts
            if each.player is player and each.grade != "forced"
            if part in ("game", "picks" if each.position.is_writing else "turns")
        ]

    def as_dict(self) -> dict[str, Any]:
        """As plain values, ready for JSON."""
        return {
            "complete": self.is_complete,
            "chances": [round(chance, 4) for chance in self.chances],
            "counts": {player.name: self.counts(player) for player in PLAYERS},
            "accuracy": {player.name: accuracies(self, player) for player in PLAYERS},
            "verdicts": [verdict.as_dict() for verdict in self.verdicts],
        }

    def __repr__(self) -> str:
        cancelled = "" if self.is_complete else " cancelled"
        return f"<Review moves={len(self.verdicts)} mistakes={len(self.mistakes)}{cancelled}>"


def accuracies(review: Review, player: Player) -> dict[Part, float | None]:
    """For showing: a part in which the player chose no move has None."""
    return {
        part: round(review.accuracy(player, part), 1) if review._scores(player, part) else None
        for part in PARTS
    }


def describe_variation(line: Variation) -> dict[str, Any]:
    return {
        "moves": [str(move) for move in line.moves],
        "points": round(line.points, 2),
        "chance": round(line.chance, 4),
        "nodes": line.nodes,
        "is_proven": line.is_proven,
    }
