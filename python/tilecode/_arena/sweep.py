"""Self-play over a grid of settings, to see where the game is even."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilecode import _core
from tilecode._arena import BATCH_SIZE, plots
from tilecode._arena.arena import Arena
from tilecode._arena.ratings import Estimate, estimate
from tilecode._arena.referee import Referee
from tilecode._checks import instance, whole_number
from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._game.bulk import MAX_GAMES
from tilecode._game.rules import Rules, RulesLike, to_rules
from tilecode._legacy.results import accept_fewer_fields
from tilecode._players import DEFAULT_TIMEOUT
from tilecode._players.entrant import PlayerLike, enter
from tilecode._runs.run import Run
from tilecode._shards.settings import SelfPlay
from tilecode._text import as_typed, html_table, text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_CELLS = 1000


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

    @property
    def games(self) -> int:
        return self.a_wins + self.b_wins + self.draws

    @property
    def a_score(self) -> Estimate | None:
        """With a draw as half; None if there are no games."""
        counts = {1.0: self.a_wins, 0.5: self.draws, 0.0: self.b_wins}
        return estimate(counts, self.games - self.repeats) if self.games else None


accept_fewer_fields(SweepCell)


@dataclass(frozen=True, slots=True, repr=False)
class Sweep:
    """What `sweep` found. `print` gives a table, and a notebook adds the heat map."""

    grid: dict[str, tuple[int, ...]]
    players: tuple[str, str]
    seed: int
    cells: dict[tuple[int, ...], SweepCell]
    """By the values of the grid's settings, in its order."""
    interrupted: bool

    def as_dict(self) -> dict[str, Any]:
        """What `tilecode sweep --json` prints."""
        return {
            "grid": {name: list(values) for name, values in self.grid.items()},
            "a": self.players[0],
            "b": self.players[1],
            "seed": self.seed,
            "cells": [
                dict(zip(self.grid, values, strict=True)) | _cell_dict(cell)
                for values, cell in self.cells.items()
            ],
            "interrupted": self.interrupted,
        }

    def plot(self) -> Figure:
        """A heat map of A's score, with the grid's last setting across. It needs `report`."""
        *down, across = self.grid
        rows = list(product(*(self.grid[name] for name in down)))
        return plots.heat_map(
            [[self.cells[(*row, x)].a_score for x in self.grid[across]] for row in rows],
            ", ".join(down),
            [", ".join(map(str, row)) for row in rows],
            across,
            list(map(str, self.grid[across])),
        )

    def __str__(self) -> str:
        return text_table(self._table())

    def __repr__(self) -> str:
        return f"<Sweep of {' by '.join(self.grid)}: {len(self.cells)} cells>"

    def _repr_html_(self) -> str:
        return plots.as_html(self.plot, "A heat map of A's score") + html_table(self._table())

    def _table(self) -> list[list[str]]:
        cells = self.cells.values()
        rare = [name for name in ("forfeits", "repeats") if any(getattr(c, name) for c in cells)]
        rows = [[*self.grid, "games", "A-draw-B", "A's score [95%]", *rare]]
        for values, cell in self.cells.items():
            figures = [cell.games, f"{cell.a_wins}-{cell.draws}-{cell.b_wins}", cell.a_score or ""]
            rows.append(list(map(str, [*values, *figures, *(getattr(cell, n) for n in rare)])))
        return rows


def sweep(
    grid: Mapping[str, Iterable[int]],
    a: PlayerLike = "level:1",
    b: PlayerLike | None = None,
    games: int = 100,
    *,
    out: str | os.PathLike[str],
    rules: RulesLike = "standard",
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    batch_size: int = BATCH_SIZE,
    progress: bool = True,
) -> Sweep:
    """Run `selfplay` for each point of a grid such as `{"patch": [1, 2], "komi": range(8)}`.

    `rules` gives the other settings. Each point has a folder of `games` games inside `out`, so the
    same call resumes, and a wider grid or more games plays only what is missing. Ctrl-C or SIGTERM
    raises Interrupted, whose `result` is the Sweep so far.
    """
    axes, base = _axes(grid), to_rules(rules)
    games = whole_number("games", games, 1, MAX_GAMES)
    first, second = enter([a, a if b is None else b])
    schedule = SelfPlay((first.name, second.name), seed, base)
    referee = Referee([first, second], timeout, batch_size)
    if any(Path(out).glob("games-*.parquet")):
        raise TilecodeError(f"{out} is a self-play folder; a sweep needs a folder of its own")
    cells = {}
    for values in product(*axes.values()):
        settings = replace(base, **dict(zip(axes, values, strict=True)))
        # Parquet readers would take "komi=3" in a folder's name for a column.
        folder = Path(out, settings.text().replace("=", "").replace(" ", "-"))
        cells[values] = SweepCell(settings, folder, 0, 0, 0, 0)
    with Run(games * len(cells), workers, cluster, progress) as run:
        require("parquet", "pyarrow")
        from tilecode._arena.sharding import Sharding

        sharding = Sharding(Arena(run, referee, games, keeps_identities=True))
        for cell in takewhile(lambda _: not run.stop(), cells.values()):
            sharding.check(cell.folder, replace(schedule, rules=cell.rules), games)
        for values, cell in takewhile(lambda _: not run.stop(), cells.items()):
            run.progress.note(" ".join(map("{}={}".format, axes, values)))
            totals = sharding.fill(cell.folder, replace(schedule, rules=cell.rules), games)
            if totals.kept or totals.games:
                cells[values] = _cell(cell.folder, games)
        run.progress.note("")
    result = Sweep(axes, schedule.players, schedule.seed, cells, run.stop())
    run.stop.check(result)
    return result


def _axes(grid: Mapping[str, Iterable[int]]) -> dict[str, tuple[int, ...]]:
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a dict of settings and values, not {type(grid).__name__}")
    axes = {}
    for name, values in grid.items():
        if instance("a setting's name", name, str) not in _core.SETTINGS:
            known = ", ".join(_core.SETTINGS)
            raise TilecodeError(f"no setting is named {name[:40]!r}; there are {known}")
        given = islice(values, MAX_CELLS + 1) if isinstance(values, Iterable) else [values]
        checked = (whole_number(name, value, *_core.SETTINGS[name]) for value in given)
        axes[name] = tuple(dict.fromkeys(checked))
    count = math.prod(map(len, axes.values())) if axes else 0
    if not 1 <= count <= MAX_CELLS:
        raise TilecodeError(f"a grid must have from 1 to {MAX_CELLS} points, not {count}")
    return axes


def _cell(path: Path, games: int) -> SweepCell:
    from tilecode._shards.folder import open_folder
    from tilecode._shards.results import count_results

    found = count_results(folder := open_folder(path), games)
    counts = (found[key] for key in ("A", "B", "draw", "forfeit", "repeat"))
    return SweepCell(folder.rules, path, *counts)


def _cell_dict(cell: SweepCell) -> dict[str, Any]:
    counts, score = ("games", "a_wins", "b_wins", "draws", "forfeits", "repeats"), cell.a_score
    return {
        "rules": cell.rules.text(),
        "folder": as_typed(cell.folder),
        **{name: getattr(cell, name) for name in counts},
        "a_score": score and score.score,
        "a_score_interval": score and [score.low, score.high],
    }
