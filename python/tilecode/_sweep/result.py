"""What a sweep found: as figures, JSON, a table and a picture."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilecode._arena import plots
from tilecode._arena.ratings import Estimate, estimate
from tilecode._game.rules import Rules
from tilecode._legacy.results import accept_fewer_fields
from tilecode._sweep.picture import heat_maps
from tilecode._text import as_typed, html_table, text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEVEL = "level"
_SHOWN = {"ring_event": "ring", "sub": "SUB", "patch": "PATCH", "write": "write"}


@dataclass(frozen=True, slots=True)
class SweepCell:
    """The games of one point of a sweep's grid. Forfeited games are counted only as forfeits."""

    rules: Rules
    folder: Path
    """A self-play folder."""
    a_wins: int
    b_wins: int
    draws: int
    forfeits: int
    repeats: int = 0
    """The games that repeat an earlier one move for move. They count, and widen the interval."""
    level: int | None = None
    """If both players are the machine at one level."""
    mechanisms: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """This and the next two are as in a report's JSON, and empty if there are no games."""
    earns_nothing: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    lead_changes: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def games(self) -> int:
        return self.a_wins + self.b_wins + self.draws

    @property
    def a_score(self) -> Estimate | None:
        """With a draw as half; None if there are no games."""
        counts = {1.0: self.a_wins, 0.5: self.draws, 0.0: self.b_wins}
        return estimate(counts, self.games - self.repeats) if self.games else None


@dataclass(frozen=True, slots=True, repr=False)
class Sweep:
    """What `sweep` found. `print` gives a table, and a notebook adds the heat map."""

    grid: dict[str, tuple[int, ...]]
    players: tuple[str, str]
    seed: int
    cells: dict[tuple[int, ...], SweepCell]
    """By the values of the grid's axes, in its order."""
    interrupted: bool
    openings: str = "own"

    def as_dict(self) -> dict[str, Any]:
        """What `tilecode sweep --json` prints."""
        return {
            "grid": {name: list(values) for name, values in self.grid.items()},
            "a": self.players[0],
            "b": self.players[1],
            "seed": self.seed,
            "openings": self.openings,
            "cells": [
                dict(zip(self.grid, values, strict=True)) | _cell_dict(cell)
                for values, cell in self.cells.items()
            ],
            "ranking": [rules.text() for rules in self.ranking],
            "interrupted": self.interrupted,
        }

    @property
    def ranking(self) -> list[Rules]:
        """The settings, fairest first: by how far A's score is from a half at their worst level."""
        worst: dict[Rules, float] = defaultdict(float)
        for cell in self.cells.values():
            score = cell.a_score
            worst[cell.rules] = max(worst[cell.rules], abs(score.score - 0.5) if score else 1)
        return sorted(worst, key=worst.__getitem__)

    def plot(self) -> Figure:
        """Heat maps of A's score, with the grid's last axis across. It needs `report`."""
        return heat_maps(self.grid, {at: cell.a_score for at, cell in self.cells.items()})

    def __str__(self) -> str:
        return f"{text_table(self._table())}\n\n{self._legend()}"

    def __repr__(self) -> str:
        return f"<Sweep of {' by '.join(self.grid)}: {len(self.cells)} cells>"

    def _repr_html_(self) -> str:
        picture = plots.as_html(self.plot, "A heat map of A's score")
        return f"{picture}{html_table(self._table())}<p>{self._legend()}</p>"

    def _legend(self) -> str:
        worst = ", by their worst level" if LEVEL in self.grid else ""
        return (
            f"The fairest settings are first{worst}.\nPercentages are of games: with a ring, a "
            "SUB, a PATCH or a write by the CODE, or\nin which a player earns nothing. `leads` is "
            "how often the lead changes in a game."
        )

    def _table(self) -> list[list[str]]:
        cells, rank = self.cells.values(), {rules: at for at, rules in enumerate(self.ranking)}
        rare = [name for name in ("forfeits", "repeats") if any(getattr(c, name) for c in cells)]
        play = [*_SHOWN.values(), "nothing", "leads"]
        rows = [[*self.grid, "games", "A-draw-B", "A's score [95%]", *play, *rare]]
        for values, cell in sorted(self.cells.items(), key=lambda item: rank[item[1].rules]):
            figures = [cell.games, f"{cell.a_wins}-{cell.draws}-{cell.b_wins}", cell.a_score or ""]
            figures += _play(cell) if cell.mechanisms else [""] * len(play)
            rows.append(list(map(str, [*values, *figures, *(getattr(cell, n) for n in rare)])))
        return rows


accept_fewer_fields(SweepCell)
accept_fewer_fields(Sweep)


def _play(cell: SweepCell) -> list[str]:
    shares = [
        *(cell.mechanisms[name]["games_share"] for name in _SHOWN),
        cell.earns_nothing["either"],
    ]
    return [*(f"{each['value']:.0%}" for each in shares), f"{cell.lead_changes['mean']:.1f}"]


def _cell_dict(cell: SweepCell) -> dict[str, Any]:
    counts, score = (
        (LEVEL, "games", "a_wins", "b_wins", "draws", "forfeits", "repeats"),
        cell.a_score,
    )
    return {
        "rules": cell.rules.text(),
        "folder": as_typed(cell.folder),
        **{name: getattr(cell, name) for name in counts},
        "a_score": score and score.score,
        "a_score_interval": score and [score.low, score.high],
        **{name: getattr(cell, name) for name in ("mechanisms", "earns_nothing", "lead_changes")},
    }
