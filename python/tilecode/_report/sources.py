"""What a report is made from: a self-play folder, or the whole games of a record file."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tilecode._core import TilecodeError
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._report.census import Census, count_games, take_census
from tilecode._report.words import VARIOUS
from tilecode._shards.folder import Folder
from tilecode._shards.source import games_of

_GAMES_AT_A_TIME = 1000


class Counted(NamedTuple):
    """One source's run, and the sums over its games."""

    path: Path
    rules: Rules
    players: tuple[str, str]
    seed: int | None
    openings: str
    census: Census


def count(source: Folder | Path, threads: int, advance: Callable[[int], None]) -> Counted:
    if isinstance(source, Path):
        return _count_file(source, advance)
    census = take_census(source, threads, advance)
    if not census.games:
        raise TilecodeError(f"every game in {source.path} was forfeited, so none can be studied")
    openings = source.settings.schedule.openings.name
    return Counted(source.path, source.rules, source.players, source.seed, openings, census)


def _count_file(path: Path, advance: Callable[[int], None]) -> Counted:
    census, start = Census(), None
    tags: dict[str, str] = {}
    waiting: list[list[int]] = []
    for place, _, game in games_of(path):
        if game.termination == "forfeit":
            census.forfeits += 1
        elif not game.position.is_over or game.start != Position(game.start.rules):
            census.partial += 1
        else:
            start = start or game.start
            if game.start != start:
                raise TilecodeError(
                    f"{path} holds games under different rules: {start.rules.text()}, and then "
                    f"{game.start.rules.text()} (--game {place}); give a file for each"
                )
            for name in ("A", "B", "Seed", "Openings"):
                value = game.tags.get(name, "unknown")
                if tags.setdefault(name, value) != value:
                    tags[name] = VARIOUS
            waiting.append([move.action for move in game.moves])
            if len(waiting) == _GAMES_AT_A_TIME:
                census.merge(count_games(start, waiting))
                advance(len(waiting))
                waiting.clear()
    if start is None:
        raise TilecodeError(f"{path} holds no game that was played from the first pick to the end")
    if waiting:
        census.merge(count_games(start, waiting))
        advance(len(waiting))
    seed = tags["Seed"]
    is_seed = seed.isascii() and seed.isdigit() and len(seed) <= 20
    return Counted(
        path,
        start.rules,
        (tags["A"], tags["B"]),
        int(seed) if is_seed else None,
        tags["Openings"],
        census,
    )
