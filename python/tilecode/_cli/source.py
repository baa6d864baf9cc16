"""The argument and options by which commands are told what to read."""

import os
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import Annotated

import typer

from tilecode._core import TilecodeError
from tilecode._formats import gamecode
from tilecode._formats.lines import MAX_LINE, lines_of_file, name_of
from tilecode._formats.openings import is_above_the_text, is_position
from tilecode._formats.read import entries_in
from tilecode._game.game import Game
from tilecode._game.position import Position
from tilecode._game.rules import PRESETS
from tilecode._legacy.missed_ring import why_unfinished
from tilecode._shards.source import Numbered, choose, find_game, is_folder, numbered, open_shards
from tilecode._text import aside, name_game, printable

Source = Annotated[
    str,
    typer.Argument(
        metavar="POSITION|FILE",
        help="A position's text in quotes, a preset's name, a game code, a self-play folder, or a "
        "file that holds a position, a code or records. - is standard input.",
    ),
]
Place = Annotated[
    int | None,
    typer.Option("--game", min=1, metavar="N", help="Take the Nth game, counting from 1."),
]
Number = Annotated[
    int | None,
    typer.Option(
        "--number", min=0, metavar="K", help="Take the game that self-play or a match numbered K."
    ),
]
Ply = Annotated[
    int | None,
    typer.Option("--ply", min=0, metavar="N", help="Take the game's position at this ply."),
]
WeightsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Weights from `tilecode train`, in place of the shipped."),
]


def load(source: str, place: int | None, number: int | None, ply: int | None) -> Position | Game:
    """What the argument names. With a ply, that position of the game."""
    check_choice(place, number)
    found = _find(source, place, number)
    if isinstance(found, Position):
        if (place, number, ply) != (None, None, None):
            raise typer.BadParameter(
                "--game, --number and --ply are for a record, and this is a position"
            )
        return found
    game = found.entry
    say_if_cut_short(found)
    if place is not None and "Game" in game.tags and found.number != place:
        aside(f"--game counts from 1, so this is {name_game(found.number)}.")
    if ply is None:
        return game
    first, last = game.start.ply, game.position.ply
    if not first <= ply <= last:
        raise TilecodeError(f"the game runs from ply {first} to {last}, so it has no ply {ply}")
    return game.positions[ply - first]


def say_if_cut_short(found: Numbered) -> None:
    if cause := why_unfinished(found.entry):
        aside(f"--game {found.place} stops at ply {found.entry.position.ply}. {printable(cause)}")


def check_choice(place: int | None, number: int | None) -> None:
    if place is not None and number is not None:
        raise typer.BadParameter("give --game or --number, not both")


def _find(source: str, place: int | None, number: int | None) -> Position | Numbered:
    # Unlike Path.exists, this does not raise for a text that is too long to be a file's name.
    if not os.path.exists(source):  # noqa: PTH110
        if source.lower() in PRESETS:
            return Position(source)
        if is_position(source):
            return Position.from_text(source)
        if not Path(source).suffix and gamecode.is_code(source):
            return choose(numbered([gamecode.decode(source).game]), "a game code", place, number)
    name, is_chosen = name_of(source), (place, number) != (None, None)
    if is_folder(source):
        if not is_chosen and open_shards(source).games > 1:
            _say_there_are_more(name)
        return find_game(source, place, number)
    games = _read(source)
    if isinstance(games, Position):
        return games
    found = choose(games, name, place, number)
    if not is_chosen and _has_more(games):
        _say_there_are_more(name)
    return found


def _read(file: str) -> Position | Iterator[Numbered]:
    name, lines = name_of(file), lines_of_file(file)
    head = _head(lines)
    text = "\n".join(line.partition("#")[0] for line in dropwhile(is_above_the_text, head)).strip()
    is_short = sum(map(len, head)) <= MAX_LINE
    try:
        if is_short and is_position(text):
            return Position.from_text(text)
        if is_short and gamecode.is_code(text := "\n".join(head)):
            return numbered([gamecode.decode(text).game])
    except TilecodeError as error:
        raise type(error)(f"{name}: {error}") from None
    return numbered(entries_in(chain(head, lines), name))


def _head(lines: Iterator[str]) -> list[str]:
    """The whole of a short file. It stops early at a tag, which only a record has."""
    head, length = [], 0
    for line in lines:
        head.append(line)
        length += len(line) + 1
        if length > MAX_LINE or line.lstrip().startswith("["):
            break
    return head


def _has_more(games: Iterator[Numbered]) -> bool:
    try:
        return next(games, None) is not None
    except TilecodeError:  # A fault in a later game is no reason to refuse this one.
        return True


def _say_there_are_more(name: str) -> None:
    aside(f"This is the first game in {printable(name)}; --game N or --number K chooses another.")
