"""Plays a sweep."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, replace
from itertools import chain, islice, product, takewhile
from pathlib import Path

from tilecode import _core
from tilecode._arena import BATCH_SIZE
from tilecode._arena.arena import Arena
from tilecode._arena.referee import Referee
from tilecode._checks import instance, whole_number
from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._game.bulk import MAX_GAMES
from tilecode._game.rules import DEFAULT, OLD_DEFAULT, Rules, RulesLike
from tilecode._machine.machine import LOWEST_LEVEL, TOP_LEVEL
from tilecode._players import DEFAULT_TIMEOUT
from tilecode._players.entrant import Entrant, PlayerLike, enter
from tilecode._players.openings import OpeningsLike, to_openings
from tilecode._runs.run import Run
from tilecode._shards.grid import point_name, points_in
from tilecode._shards.settings import SelfPlay
from tilecode._sweep.result import LEVEL, Sweep, SweepCell

MAX_CELLS = 1000
_AXES = {**_core.SETTINGS, LEVEL: (LOWEST_LEVEL, TOP_LEVEL)}


def sweep(
    grid: Mapping[str, Iterable[int]],
    a: PlayerLike = "level:1",
    b: PlayerLike | None = None,
    games: int = 100,
    *,
    out: str | os.PathLike[str],
    rules: RulesLike | None = None,
    openings: OpeningsLike = "own",
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    batch_size: int = BATCH_SIZE,
    progress: bool = True,
) -> Sweep:
    """Run `selfplay` for each point of a grid such as `{"patch": [1, 2], "komi": range(8)}`.

    `rules` gives the other settings, and the axis `level` sets both players' level. Each point has
    a folder of `games` games inside `out`, so the same call resumes, and a wider grid or more games
    plays only what is missing. Ctrl-C or SIGTERM raises Interrupted, whose `result` is the Sweep so
    far.
    """
    axes, (dealt, base) = _axes(grid), to_openings(openings, rules)
    games = whole_number("games", games, 1, MAX_GAMES)
    players = enter([a, a if b is None else b])
    _check_folder(Path(out), axes, is_default=rules is None and base == DEFAULT)
    seated = {level: [each.at_level(level) for each in players] for level in axes.get(LEVEL, ())}
    cells, schedules = {}, {}
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        level = point.pop(LEVEL, None)
        settings, (first, second) = (
            replace(base, **point),
            players if level is None else seated[level],
        )
        dealt.under(settings)  # One that does not suit is refused before any game.
        schedules[values] = SelfPlay((first.name, second.name), seed, settings, openings=dealt)
        folder = Path(out, point_name(settings, level))
        cells[values] = SweepCell(settings, folder, 0, 0, 0, 0, level=_level_of(first, second))

    def schedule_at(values: tuple[int, ...]) -> SelfPlay:
        return replace(schedules[values], openings=dealt.under(schedules[values].rules))

    referee = Referee([*chain(*seated.values())] or players, timeout, batch_size)
    with Run(games * len(cells), workers, cluster, progress) as run:
        require("parquet", "pyarrow")
        from tilecode._arena.sharding import Sharding

        sharding = Sharding(Arena(run, referee, games, keeps_identities=True))
        for values, cell in takewhile(lambda _: not run.stop(), cells.items()):
            sharding.check(cell.folder, schedule_at(values), games)
        for values, cell in takewhile(lambda _: not run.stop(), cells.items()):
            run.progress.note(" ".join(map("{}={}".format, axes, values)))
            totals = sharding.fill(cell.folder, schedule_at(values), games)
            if totals.kept or totals.games:
                cells[values] = _counted(cell, games, run.workers)
        run.progress.note("")
    a, b = (
        re.sub("^level:[0-9]", "level:N", each.name) if seated else each.name for each in players
    )
    result = Sweep(axes, (a, b), schedules[values].seed, cells, run.stop(), dealt.name)
    run.stop.check(result)
    return result


def _level_of(first: Entrant, second: Entrant) -> int | None:
    levels = {each.machine.level if each.machine else None for each in (first, second)}
    return levels.pop() if len(levels) == 1 else None


def _check_folder(out: Path, axes: Collection[str], is_default: bool) -> None:
    if any(out.glob("games-*.parquet")):
        raise TilecodeError(f"{out} is a self-play folder; a sweep needs a folder of its own")
    old, new = ({k: v for k, v in asdict(r).items() if k not in axes} for r in (Rules(), DEFAULT))
    if is_default and old != new and any(old.items() <= p.items() for p in points_in(out).values()):
        raise TilecodeError(f"{out} holds a sweep of the standard rules: {OLD_DEFAULT}")


def _axes(grid: Mapping[str, Iterable[int]]) -> dict[str, tuple[int, ...]]:
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a dict of settings and values, not {type(grid).__name__}")
    axes = {}
    for name, values in grid.items():
        if instance("a setting's name", name, str) not in _AXES:
            known = ", ".join(_AXES)
            raise TilecodeError(f"no setting is named {name[:40]!r}; there are {known}")
        given = islice(values, MAX_CELLS + 1) if isinstance(values, Iterable) else [values]
        checked = (whole_number(name, value, *_AXES[name]) for value in given)
        axes[name] = tuple(dict.fromkeys(checked))
    count = math.prod(map(len, axes.values())) if axes else 0
    if not 1 <= count <= MAX_CELLS:
        raise TilecodeError(f"a grid must have from 1 to {MAX_CELLS} points, not {count}")
    return axes


def _counted(cell: SweepCell, games: int, threads: int) -> SweepCell:
    """With what its folder's first `games` games show."""
    from tilecode._report.census import take_census
    from tilecode._report.summary import course_of_play, results_of
    from tilecode._shards.folder import open_folder

    census = take_census(open_folder(cell.folder), threads, below=games)
    a_wins, b_wins, draws = results_of(census.endings)
    counts = a_wins, b_wins, draws, census.forfeits, census.repeats.count
    play = course_of_play(census) if census.games else {}
    return SweepCell(cell.rules, cell.folder, *counts, cell.level, **play)
