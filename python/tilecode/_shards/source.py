"""The games of a record file or of a self-play folder, numbered in the same way."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._formats.lines import STANDARD_INPUT, lines_of_file, name_of
from tilecode._formats.read import entries_in
from tilecode._game.game import Game
from tilecode._game.narrate import counted

if TYPE_CHECKING:
    from tilecode._shards.folder import Folder


class Numbered(NamedTuple):
    place: int
    """Which game of its source it is, from 1. This is what `--game` takes."""
    number: int
    """Its own number, which `--number` takes: its Game tag, or else its place counted from 0."""
    entry: Game


def is_folder(source: str | os.PathLike[str]) -> bool:
    return os.fspath(source) != STANDARD_INPUT and os.path.isdir(source)  # noqa: PTH112


def open_shards(source: str | os.PathLike[str]) -> Folder:
    require("parquet", "pyarrow")
    from tilecode._shards.folder import open_folder

    return open_folder(source)


def games_of(source: str | os.PathLike[str]) -> Iterator[Numbered]:
    if is_folder(source):
        return _of_folder(open_shards(source), None)
    return numbered(entries_in(lines_of_file(source), name_of(source)))


def numbered(entries: Iterable[Game]) -> Iterator[Numbered]:
    for place, entry in enumerate(entries, 1):
        tag = entry.tags.get("Game", "").strip()
        yield Numbered(place, int(tag) if re.fullmatch("[0-9]{1,18}", tag) else place - 1, entry)


def find_game(source: str, place: int | None, number: int | None) -> Numbered:
    """The game with this own number if one is given, and otherwise the one in this place."""
    if not is_folder(source):
        return choose(games_of(source), name_of(source), place, number)
    folder = open_shards(source)
    if number is None:
        number = next(islice(_numbers(folder), min((place or 1) - 1, folder.games), None), None)
    if number is None:
        raise _too_few(source, folder.games, place)
    return next(_of_folder(folder, number))


def choose(games: Iterator[Numbered], name: str, place: int | None, number: int | None) -> Numbered:
    """As `find_game`, among games that can only be read in order."""
    seen = 0
    for game in games:
        seen = game.place
        if number is None and seen == (place or 1):
            return game
        if game.number == number:
            if twin := next((other for other in _sound(games) if other.number == number), None):
                raise TilecodeError(
                    f"{name} holds more than one game with the number {number}; choose with "
                    f"--game {seen} or --game {twin.place}"
                )
            return game
    if not seen:
        raise TilecodeError(f"{name} is empty: it holds no position and no game")
    if number is not None:
        raise TilecodeError(f"{name} holds {counted(seen, 'game')}, and none has number {number}")
    raise _too_few(name, seen, place)


def _sound(games: Iterator[Numbered]) -> Iterator[Numbered]:
    """A fault in a later game is no reason to refuse an earlier one."""
    try:
        yield from games
    except TilecodeError:
        return


def _too_few(name: str, games: int, place: int | None) -> TilecodeError:
    return TilecodeError(f"{name} holds {counted(games, 'game')}, so it has no game {place}")


def _numbers(folder: Folder) -> Iterator[int]:
    return chain.from_iterable(shard.numbers for shard in folder.shards)


def _of_folder(folder: Folder, only: int | None) -> Iterator[Numbered]:
    from tilecode._shards.numbers import select
    from tilecode._shards.replay import COLUMNS, replay_row

    before = 0
    wanted = {
        shard.path: numbers for shard, numbers in select(folder, None if only is None else [only])
    }
    for shard in folder.shards:
        for rows in shard.batches(COLUMNS, wanted[shard.path]) if shard.path in wanted else ():
            for row in rows.to_pylist():
                number = row["game"]
                place = before + number - shard.numbers.start + 1
                yield Numbered(place, number, replay_row(folder, shard, row))
        before += len(shard.numbers)
