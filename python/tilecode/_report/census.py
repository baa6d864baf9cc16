"""Replays every game of a self-play folder, and keeps only sums."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tilecode import _core
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game.bulk import MAX_GAMES
from tilecode._game.position import Position
from tilecode._shards.folder import WRONG_RESULT, Folder, ShardFile, damaged
from tilecode._shards.repeats import Repeats
from tilecode._shards.replay import COLUMNS, corrected, starts_of
from tilecode._shards.shard import DRAW
from tilecode._text import name_game

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import NDArray

# In the order of the enumerations in cpp/bindings/census.hpp.
MECHANISMS = ("size_event", "ring_event", "size_hack", "ring_hack", "sub", "patch", "pass", "write")
SQUARE_MAPS = ("placed", "overwritten", "burned", "hacked", "subbed", "left")
FAMILIES = ("capture", "defect", "reshape", "renew")
LEVEL = 2
"""A sign is 0 where A is ahead, 1 where B is, and this where they are level."""

MAX_THREADS = 8
"""Each holds a few megabytes, and one thread's reading cannot feed many more."""


@dataclass(slots=True)
class Census:
    """Sums over the games that were played to the end."""

    forfeits: int = 0
    partial: int = 0
    """Games of a record file that were resigned, unfinished, or begun from a set-up position."""
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games by A's points less B's, and by the sign of the tiles on the BOARD."""
    lead_changes: Counter[int] = field(default_factory=Counter)
    sums: dict[str, NDArray[np.int64]] = field(default_factory=dict)
    """`points` by player, `earns_nothing` for A, B and either, and the native Census's tables."""
    repeats: Repeats = field(default_factory=Repeats)

    @property
    def games(self) -> int:
        return self.endings.total()

    def merge(self, other: Census) -> None:
        self.forfeits += other.forfeits
        self.repeats.merge(other.repeats)
        self.endings.update(other.endings)
        self.lead_changes.update(other.lead_changes)
        for name, table in other.sums.items():
            self.sums[name] = self.sums.get(name, 0) + table


def take_census(
    folder: Folder, threads: int, advance: Callable[[int], object] = int, below: int = MAX_GAMES
) -> Census:
    """Of the games with numbers `below` this. Calls `advance` with each number of games read.

    Raises TilecodeError for a damaged shard.
    """
    total = Census()
    threads = min(threads, MAX_THREADS)
    pending: deque[Future[Census]] = deque()

    def count(shard: ShardFile, rows: pa.RecordBatch) -> Census:
        try:
            return _count(folder, rows, shard.path)
        except TilecodeError:
            return _count(folder, corrected(folder, shard, rows), shard.path)

    def collect(leave: int) -> None:
        while len(pending) > leave:
            part = pending.popleft().result()
            total.merge(part)
            advance(part.games + part.forfeits)

    with ThreadPoolExecutor(threads) as pool:
        for shard in folder.shards:
            wanted = shard.numbers[: max(0, below - shard.numbers.start)]
            for rows in shard.batches(COLUMNS, wanted) if wanted else ():
                pending.append(pool.submit(count, shard, rows))
                collect(leave=threads)
        collect(leave=0)
    return total


def _count(folder: Folder, rows: pa.RecordBatch, path: Path) -> Census:
    played = (
        rows.filter(rows["forfeit"].is_null()) if rows["forfeit"].null_count < len(rows) else rows
    )
    if not len(played):
        return Census(forfeits=len(rows))
    numbers = _values(played["game"], path)

    def require(sound: NDArray[np.bool_], cause: str) -> None:
        if not sound.all():
            raise damaged(path, f"in {name_game(numbers[sound.argmin()])}, {cause}")

    starts, offsets = starts_of(folder, played), _values(played["actions"].offsets, path)
    plies = folder.rules.plies - np.fromiter(map(_core.ply, starts), int)
    require(np.diff(offsets) == plies, f"there are not {plies[0]} actions")
    actions = _values(played["actions"].values[offsets[0] : offsets[-1]], path)
    try:
        sums, endings = _core.census(starts, actions, numbers.tolist())
    except IllegalMoveError as error:
        raise damaged(path, str(error)) from None
    a, b, result, *_ = endings.T
    require(
        (a == _values(played["points_a"], path))
        & (b == _values(played["points_b"], path))
        & (np.where(result == LEVEL, DRAW, result) == _values(played["winner"], path)),
        WRONG_RESULT,
    )
    data, ends = actions.tobytes(), pairwise((2 * (offsets - offsets[0])).tolist())
    games = zip(starts, (data[first:last] for first, last in ends), strict=True)
    return _summed(games, sums, endings, forfeits=len(rows) - len(played))


def count_games(start: Position, games: list[list[int]]) -> Census:
    """The sums over the actions of whole games that are known to be legal."""
    actions, numbers = np.array(games, np.int16), list(range(len(games)))
    return _summed(map(bytes, actions), *_core.census([start] * len(games), actions, numbers))


def _summed(
    games: Iterable[Hashable],
    sums: dict[str, NDArray[np.int64]],
    endings: NDArray[np.int32],
    forfeits: int = 0,
) -> Census:
    a, b, _, tiles, lead_changes, *earned = endings.T
    nothing = np.array([earned[0], earned[1], np.minimum(*earned)]) == 0
    return Census(
        forfeits,
        endings=Counter(zip((a - b).tolist(), tiles.tolist(), strict=True)),
        lead_changes=Counter(lead_changes.tolist()),
        sums=sums
        | {
            "points": endings[:, :2].sum(axis=0, dtype=np.int64),
            "earns_nothing": nothing.sum(axis=1),
        },
        repeats=Repeats(games),
    )


def _values(column: pa.Array, path: Path) -> NDArray[Any]:
    """As `to_numpy`, which would import pandas if it is installed."""
    if column.null_count:
        raise damaged(path, "a value is missing")
    dtype = np.dtype(str(column.type))
    return np.frombuffer(column.buffers()[1], dtype, len(column), column.offset * dtype.itemsize)
