"""`tilecode replay`."""

import json
from typing import Annotated, Any

import typer

from tilecode._cli.source import Number, Place, check_choice, say_if_cut_short
from tilecode._formats.lines import name_of
from tilecode._formats.plain import describe_annotations
from tilecode._game.frame import describe_frame
from tilecode._game.game import Game
from tilecode._shards.source import find_game, games_of
from tilecode._text import aside, printable


def replay(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="Records, or a self-play folder; - is standard input."),
    ],
    trace: Annotated[bool, typer.Option("--trace", help="Print each game's stack too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a game.")] = False,
    game: Place = None,
    number: Number = None,
) -> None:
    """Check every game of a file or folder, and print its last position."""
    check_choice(game, number)
    is_all = game is None and number is None
    place = 0
    for found in games_of(file) if is_all else [find_game(file, game, number)]:
        place, own_number, entry = found
        say_if_cut_short(found)
        if as_json:
            print(json.dumps({"game": place, "number": own_number, **_describe(entry, trace)}))
        else:
            print(*(entry.trace if trace else ()), entry.position.text(), sep="\n")
    if not place:
        aside(f"There are no games in {printable(name_of(file))}.")


def _describe(game: Game, trace: bool) -> dict[str, Any]:
    return {
        "tags": game.tags,
        "start": game.start.text(),
        "moves": [str(move) for move in game.moves],
        "position": game.position.text(),
        "points": game.position.points,
        "result": game.result,
        "termination": game.termination,
        **describe_annotations(game),
        **({"trace": [describe_frame(frame) for frame in game.trace]} if trace else {}),
    }
