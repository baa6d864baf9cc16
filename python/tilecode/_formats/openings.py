"""Reads a file of openings: records, or positions with one to a line."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, islice
from typing import NamedTuple

from tilecode import _core
from tilecode._core import TilecodeError
from tilecode._formats.lines import lines_of_file, name_of
from tilecode._formats.read import MAX_TITLE_LINES, entries_in
from tilecode._formats.titles import is_title
from tilecode._game.game import Game
from tilecode._game.position import Position

MAX_OPENINGS = 100_000
_MAX_HEAD = 10_000  # Lines of comment that may come before the first opening.


class Opening(NamedTuple):
    """What a game is given before its players take over."""

    start: Position
    actions: tuple[int, ...] = ()

    @property
    def position(self) -> Position:
        return reduce(_core.play, self.actions, self.start)

    @property
    def ply(self) -> int:
        return self.start.ply + len(self.actions)

    @property
    def is_set_up(self) -> bool:
        return self.start != Position(self.start.rules)

    def game(self, tags: dict[str, str] | None = None) -> Game:
        game = Game(self.start, tags)
        for action in self.actions:
            game.play(action)
        return game


def is_position(text: str) -> bool:
    """Whether the text is meant as a position, even a mistyped one, and not as a record or path."""
    text = text.lower()
    has_fields = "ply=" in text or "board=" in text or re.match(r"\W*size=\d+\s+stock", text)
    return bool(has_fields) and "[" not in text


def is_above_the_text(line: str) -> bool:
    """Whether it is blank, a comment or a title."""
    text = line.partition("#")[0].strip()
    return not text or (is_title(line) and not re.search(r"\w\s*=", text))


def read_openings(path: str | os.PathLike[str]) -> list[Opening]:
    """An unfinished record gives all its moves, and a finished one its CODE."""
    name, lines, head = name_of(path), lines_of_file(path), []
    for line in islice(lines, _MAX_HEAD + MAX_TITLE_LINES):
        head.append(line)
        if not is_above_the_text(line):
            break
    if head and is_position(head[-1].partition("#")[0]):
        found = _positions(enumerate(chain(head[-1:], lines), len(head)), name)
    else:
        found = map(_opening_of, entries_in(chain(head, lines), name))
    openings = list(islice(found, MAX_OPENINGS + 1))
    if not 1 <= len(openings) <= MAX_OPENINGS:
        count = f"more than the limit of {MAX_OPENINGS:,}" if openings else "no"
        raise TilecodeError(f"{name} holds {count} openings")
    for number, opening in enumerate(openings, 1):
        if opening.ply == opening.start.rules.plies:
            raise TilecodeError(f"{name}, opening {number}: the game is over")
    return openings


def _positions(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Opening]:
    for number, line in lines:
        if text := line.partition("#")[0].strip():
            try:
                yield Opening(Position.from_text(text))
            except TilecodeError as error:
                raise type(error)(f"{name}, line {number}: {error}") from None


def _opening_of(game: Game) -> Opening:
    moves = game.moves[: max(0, _core.PICKS - game.start.ply)] if game.is_over else game.moves
    return Opening(game.start, tuple(move.action for move in moves))
