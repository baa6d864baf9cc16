"""Plays a folder's games again, or only counts their results."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from tilecode._game.bulk import MAX_GAMES
from tilecode._game.game import Game
from tilecode._game.pieces import Player
from tilecode._legacy.missed_ring import MissedRingError, missed_ring, play_stored
from tilecode._players.fixture import Forfeit
from tilecode._shards.folder import WRONG_RESULT, Folder, ShardFile, damaged
from tilecode._shards.numbers import Selection
from tilecode._shards.shard import DRAW
from tilecode._text import name_game

COLUMNS = ("game", "actions", "points_a", "points_b", "winner", "forfeit")


def replayed(folder: Folder, selection: Selection) -> Iterator[Game]:
    """A game that no longer fits raises MissedRingError, but only after all the others."""
    misfit = None
    for shard, numbers in selection:
        for rows in shard.batches(COLUMNS, numbers):
            for row in rows.to_pylist():
                try:
                    yield replay_row(folder, shard, row)
                except MissedRingError as error:
                    misfit = misfit or error
    if misfit:
        raise misfit


def count_results(folder: Folder, below: int = MAX_GAMES) -> Counter[str]:
    """How many games with lower numbers are stored as "A", "B", "draw" and "forfeit"."""
    found: Counter[str] = Counter()
    for shard in folder.shards:
        if wanted := shard.numbers[: max(0, below - shard.numbers.start)]:
            for rows in shard.batches(["winner", "forfeit"], wanted):
                whole = rows["winner"].filter(rows["forfeit"].is_null())
                found["forfeit"] += len(rows) - len(whole)
                for each in whole.value_counts().to_pylist():
                    result = "draw" if each["values"] == DRAW else Player(each["values"]).name
                    found[result] += each["counts"]
    return found


def corrected(folder: Folder, shard: ShardFile, rows: pa.RecordBatch) -> pa.RecordBatch:
    """The rows, of which some did not replay to their stored results, with the right results.

    A missed ring is the only excuse. A game whose later move no longer fits is left out, with a
    warning.
    """
    kept = []
    for row in rows.to_pylist():
        try:
            game = replay_row(folder, shard, row)
        except MissedRingError as error:
            warnings.warn(f"{error}; it is left out", stacklevel=1)
        else:
            kept.append(row | _result(game))
    return pa.RecordBatch.from_pylist(kept, rows.schema)


def _result(game: Game) -> dict[str, int]:
    a, b = game.position.points
    return {"points_a": a, "points_b": b, "winner": DRAW if game.winner is None else game.winner}


def replay_row(folder: Folder, shard: ShardFile, row: dict[str, Any]) -> Game:
    game = folder.settings.schedule.fixture(row["game"]).begin()
    try:
        for action in row["actions"]:
            play_stored(game, action)
        if row["forfeit"] is not None:
            Forfeit(Player(row["winner"]).opponent, row["forfeit"]).end(game)
        if not game.is_over or not (_result(game).items() <= row.items() or missed_ring(game)):
            raise ValueError(WRONG_RESULT)
    except (ValueError, TypeError) as error:
        cause = f"in {name_game(row['game'])}, {error}"
        if isinstance(error, MissedRingError):
            raise MissedRingError(f"{shard.path}: {cause}") from None
        raise damaged(shard.path, cause) from None
    return game
