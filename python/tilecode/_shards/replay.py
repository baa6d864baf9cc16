"""Plays a folder's games again, or only counts their results."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa

from tilecode._game.game import Game
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._legacy.missed_ring import keep_in_comment, play_stored, ply_of_ring
from tilecode._legacy.shards import result_columns, with_true_results
from tilecode._players.fixture import Forfeit
from tilecode._shards.folder import WRONG_RESULT, Folder, ShardFile, damaged
from tilecode._shards.numbers import Selection
from tilecode._shards.shard import DRAW, OPENING_COLUMNS
from tilecode._text import name_game

COLUMNS = ("game", "actions", "points_a", "points_b", "winner", "forfeit", *OPENING_COLUMNS)


def replayed(folder: Folder, selection: Selection) -> Iterator[Game]:
    for shard, numbers in selection:
        for rows in shard.batches(COLUMNS, numbers):
            for row in rows.to_pylist():
                yield replay_row(folder, shard, row)


def corrected(folder: Folder, shard: ShardFile, rows: pa.RecordBatch) -> pa.RecordBatch:
    """For rows that did not replay to their stored results. A missed ring is the only excuse."""
    return with_true_results(rows, partial(replay_row, folder, shard), shard.path)


def start_of(folder: Folder, text: str | None) -> Position:
    """From a row's `start`."""
    return Position(folder.rules) if text is None else Position.from_text(text)


def starts_of(folder: Folder, rows: pa.RecordBatch) -> list[Position]:
    if "start" not in rows.schema.names or rows["start"].null_count == len(rows):
        return [Position(folder.rules)] * len(rows)
    return [start_of(folder, text) for text in rows["start"].to_pylist()]


def replay_row(folder: Folder, shard: ShardFile, row: dict[str, Any]) -> Game:
    try:
        game = Game(start_of(folder, row.get("start")), folder.settings.schedule.tags(row["game"]))
        if unplayed := play_stored(game, row["actions"]):
            termination = None if row["forfeit"] is None else "forfeit"
            keep_in_comment(game, unplayed, _result(row["winner"]), termination)
            return game
        if row["forfeit"] is not None:
            Forfeit(Player(row["winner"]).opponent, row["forfeit"]).end(game)
        is_as_stored = result_columns(game).items() <= row.items()
        if not game.is_over or (not is_as_stored and ply_of_ring(game) is None):
            raise ValueError(WRONG_RESULT)
    except (ValueError, TypeError) as error:
        raise damaged(shard.path, f"in {name_game(row['game'])}, {error}") from None
    return game


def _result(winner: int) -> str:
    return "draw" if winner == DRAW else Player(winner).name
