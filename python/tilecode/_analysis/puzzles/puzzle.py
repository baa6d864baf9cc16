"""A puzzle, and the files that hold them: one JSON object a line."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from tilecode._core import NotationError, TilecodeError
from tilecode._formats.lines import MAX_LINE, lines_of_file, name_of
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.machine import LOWEST_LEVEL, TOP_LEVEL

T = TypeVar("T")

FORMAT = 1
SHIPPED = Path(__file__).with_name("shipped.jsonl")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


@dataclass(frozen=True, slots=True)
class Puzzle:
    """A position in which one idea wins or saves the game for the mover."""

    position: Position
    solution: tuple[Move, ...]
    """The solver's move, and the best play after it until the idea has paid off."""
    accepted: tuple[Move, ...]
    """Every first move that is as good."""
    themes: tuple[str, ...]
    difficulty: int
    """The lowest level that finds it."""
    is_proven: bool
    """Whether every move's result was solved exactly."""

    def as_dict(self) -> dict[str, Any]:
        """As plain values, ready for JSON."""
        return {
            "format": FORMAT,
            "position": self.position.text(),
            "solution": list(map(str, self.solution)),
            "accepted": list(map(str, self.accepted)),
            "themes": list(self.themes),
            "difficulty": self.difficulty,
            "is_proven": self.is_proven,
        }

    def _repr_svg_(self) -> str:
        return self.position.svg()


def read_puzzles(path: str | os.PathLike[str] | None = None) -> Iterator[Puzzle]:
    """Read a file of puzzles one at a time, checking each; by default, those that are shipped.

    A bad line raises NotationError, which names the file, the line and the cause.
    """
    path = SHIPPED if path is None else path
    for number, line in enumerate(lines_of_file(path), 1):
        if line.strip():
            yield read_line(line, f"{name_of(path)}, line {number}")[0]


def read_line(line: str, place: str) -> tuple[Puzzle, dict[str, Any]]:
    """The puzzle, and all of its line's keys."""
    try:
        fields = _fields(line)
        return _puzzle(fields), fields
    except TilecodeError as error:
        raise NotationError(f"{place}: {error}") from None


def identity(position: Position) -> str:
    """The same for a position and all its turned and mirrored twins."""
    return min(position.transformed(symmetry).text() for symmetry in range(8))


def _fields(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise TilecodeError(f"the line is longer than the limit of {MAX_LINE:,} characters")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise TilecodeError("expected a puzzle, as one whole JSON object")
    if (version := _field(fields, "format", int)) != FORMAT:
        raise TilecodeError(
            f"this puzzle is in format {version!s:.20}, and this tilecode reads format {FORMAT}"
        )
    return fields


def _puzzle(fields: dict[str, Any]) -> Puzzle:
    position = Position.from_text(_field(fields, "position", str))
    solution, accepted = (tuple(map(Move, _words(fields, key))) for key in ("solution", "accepted"))
    reduce(Position.play, solution, position)
    for move in accepted:
        position.play(move)
    if not solution or solution[0] not in accepted:
        raise TilecodeError("the solution must begin with an accepted move")
    if not LOWEST_LEVEL <= (difficulty := _field(fields, "difficulty", int)) <= TOP_LEVEL:
        raise TilecodeError(f"difficulty must be from {LOWEST_LEVEL} to {TOP_LEVEL}")
    themes, is_proven = _words(fields, "themes"), _field(fields, "is_proven", bool)
    return Puzzle(position, solution, accepted, themes, difficulty, is_proven)


def _field(fields: dict[str, Any], key: str, kind: type[T]) -> T:
    if type(value := fields.get(key)) is not kind:
        raise TilecodeError(f"a puzzle needs {key}, as {_KINDS[kind]}")
    return value


def _words(fields: dict[str, Any], key: str) -> tuple[str, ...]:
    if not all(isinstance(word, str) for word in _field(fields, key, list)):
        raise TilecodeError(f"{key} must hold only text")
    return tuple(fields[key])
