"""The counts that a self-play run reports."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from tilecode._game.narrate import counted
from tilecode._game.pieces import Player
from tilecode._game.rules import Rules
from tilecode._players.fixture import Outcome
from tilecode._text import html_table, printable


@dataclass(slots=True)
class Totals:
    """What a run wrote, or what a shard holds."""

    games: int = 0
    a_wins: int = 0
    b_wins: int = 0
    draws: int = 0
    forfeits: int = 0
    moves: int = 0
    kept: int = 0
    """The games that the folder held already, which the other counts leave out."""

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.a_wins += outcome.winner is Player.A
        self.b_wins += outcome.winner is Player.B
        self.draws += outcome.winner is None
        self.forfeits += outcome.forfeit is not None
        self.moves += len(outcome.actions)

    def merge(self, other: Totals) -> None:
        for name in ("games", "a_wins", "b_wins", "draws", "forfeits", "moves"):
            setattr(self, name, getattr(self, name) + getattr(other, name))


@dataclass(frozen=True, slots=True)
class SelfplaySummary:
    """What one call of `selfplay` wrote. `print` gives the command's sentence."""

    out: str
    a: str
    b: str
    seed: int
    rules: Rules
    games: int
    a_wins: int
    b_wins: int
    draws: int
    forfeits: int
    """The wins that were by forfeit."""
    moves: int
    seconds: float
    kept: int
    """The games that the folder held already, which the other counts leave out."""
    interrupted: bool

    def as_dict(self) -> dict[str, Any]:
        """What `tilecode selfplay --json` prints."""
        found = {each.name: getattr(self, each.name) for each in fields(self)}
        return found | {"rules": self.rules.text()}

    def __str__(self) -> str:
        out = printable(self.out)
        if not self.games and not self.interrupted:
            return f"{out} holds {counted(self.kept, 'game')} already."
        forfeits = f" ({self.forfeits} by forfeit)" if self.forfeits else ""
        in_all = f" It now holds {self.kept + self.games}." if self.kept else ""
        return (
            f"Wrote {counted(self.games, 'game')} to {out} in {self.seconds:.1f} s: "
            f"A won {self.a_wins}, B won {self.b_wins}, {self.draws} drawn{forfeits}.{in_all}"
        )

    def _repr_html_(self) -> str:
        found = self.as_dict() | {"seconds": f"{self.seconds:.1f}"}
        return html_table([list(found), list(map(str, found.values()))])
