"""Shards of format 1, whose stored results may come from a missed ring."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from tilecode._game.game import Game
from tilecode._legacy.missed_ring import why_unfinished
from tilecode._shards.shard import DRAW
from tilecode._text import name_game


def result_columns(game: Game) -> dict[str, int]:
    a, b = game.position.points
    return {"points_a": a, "points_b": b, "winner": DRAW if game.winner is None else game.winner}


def with_true_results(
    rows: pa.RecordBatch, replay: Callable[[dict[str, Any]], Game], path: Path
) -> pa.RecordBatch:
    """The rows with the results of their replays. An unfinished game is left out, and named."""
    kept = []
    for row in rows.to_pylist():
        game = replay(row)
        if cause := why_unfinished(game):
            warnings.warn(f"{path}: {name_game(row['game'])} is left out: {cause}", stacklevel=1)
        else:
            kept.append(row | result_columns(game))
    return pa.RecordBatch.from_pylist(kept, rows.schema)
