"""Brings the results of earlier releases, as pickles and as JSON, into today's shape."""

from __future__ import annotations

from dataclasses import astuple
from typing import Any


def match_state(state: Any) -> dict[str, Any]:
    """An old pickle held the whole scoreboard. Its figures are worked out again from its games."""
    if isinstance(state, dict):
        return state
    slots = state[1]
    board, schedule = slots["_board"], vars(slots["_board"].schedule)
    return {
        "schedule": (schedule["specs"], schedule["seed"], schedule["rules"], ()),
        "openings": "own" if schedule["own_picks"] else "random",
        "anchor": None,
        "sprt": board.sprt and astuple(board.sprt),
        "games": [(*game[:3], game.forfeit and tuple(game.forfeit)) for game in board.games],
        "seconds": slots["seconds"],
        "interrupted": slots["interrupted"],
    }


def dataset_state(state: Any) -> dict[str, Any]:
    if isinstance(state, dict):
        return state
    folder = state[1]["_folder"]
    shards = [(shard.path, shard.numbers, shard.crc) for shard in folder.shards]
    return {
        "folder": (folder.path, folder.settings.text(), shards),
        "summary": state[1].get("_summary"),
    }


def accept_fewer_fields(kind: Any) -> None:
    """Have a frozen dataclass with slots give their defaults to fields that its pickle lacks."""
    kind.__setstate__ = lambda value, fields: kind.__init__(value, *fields)


def complete_report(figures: dict[str, Any]) -> None:
    """Add the counts that earlier reports lack."""
    for each in figures["folders"]:
        each.setdefault("partial", 0)
        each.setdefault("repeats", 0)
        each.setdefault("openings", "own")
        each.setdefault("earns_nothing", None)
