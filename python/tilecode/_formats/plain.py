"""A game's comments, grades and side lines as plain values, for `replay --json` and saved games."""

from collections.abc import Mapping
from typing import Any

from tilecode._game.game import Game


def describe_annotations(game: Game) -> dict[str, Any]:
    """A key is left out if it would hold nothing."""
    variations = {
        at: [{"moves": list(map(str, side.moves)), **describe_annotations(side)} for side in sides]
        for at, sides in game.variations.items()
    }
    found = {"comments": game.comments, "grades": game.grades, "variations": variations}
    return {key: value for key, value in found.items() if value}


def restore_annotations(game: Game, described: Mapping[str, Any]) -> None:
    """The inverse, after JSON has made the numbers that are keys into text."""
    game.comments = {int(at): text for at, text in described.get("comments", {}).items()}
    game.grades = {int(at): mark for at, mark in described.get("grades", {}).items()}
    for at, sides in described.get("variations", {}).items():
        for side in sides:
            restore_annotations(game.add_variation(int(at), side["moves"]), side)
