"""Writes a game's moves with their comments, grades and side lines, within the reader's limits."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from tilecode import _core
from tilecode._checks import instance, whole_number
from tilecode._core import TilecodeError
from tilecode._game.move import Move
from tilecode._game.position import Position

MARKS = ("!!", "!", "!?", "?!", "?", "??")
"""The grades that a move can carry, from brilliant to a blunder, as in chess."""
MOVES_A_LINE = 8  # Even, and a divisor of the picks, so that turns are never split.

MAX_COMMENTS = 10_000_000
"""Characters in all of one game's comments."""
MAX_DEPTH = 50
MAX_SIDE_MOVES = 50_000
TOO_MANY_COMMENTS = f"the game's comments are longer than the limit of {MAX_COMMENTS:,} characters"
TOO_DEEP = f"side lines are nested deeper than the limit of {MAX_DEPTH}"
TOO_MANY_SIDE_MOVES = f"the game's side lines have more than the limit of {MAX_SIDE_MOVES:,} moves"


class Annotated(Protocol):
    """What is read here of a Game."""

    @property
    def positions(self) -> Sequence[Position]: ...
    @property
    def moves(self) -> Sequence[Move]: ...
    @property
    def comments(self) -> Mapping[int, str]: ...
    @property
    def grades(self) -> Mapping[int, str]: ...
    @property
    def variations(self) -> Mapping[int, Sequence[Annotated]]: ...


def checked_mark(mark: str) -> str:
    if mark not in MARKS:
        raise TilecodeError(f"a grade must be one of {' '.join(MARKS)}, not {mark!r:.40}")
    return mark


def turn_number(ply: int) -> str:
    """What is written before the move at this ply."""
    return f"{(ply - _core.PICKS) // 2 + 1}. " if ply >= _core.PICKS and ply % 2 == 0 else ""


def format_annotated(game: Annotated) -> str:
    """All of a record that follows its tags."""
    writer = _Writer()
    writer.write(game, 0)
    return "\n" * bool(game.moves) + "".join(f"{row}\n" for row in writer.rows)


class _Writer:
    def __init__(self) -> None:
        self.rows: list[str] = []
        self._has_room = False  # Whether the last row can take another word.
        self._characters = self._side_moves = 0

    def write(self, line: Annotated, depth: int) -> None:
        moves, positions, indent = line.moves, line.positions, "  " * depth
        self._check(line, len(moves), depth)
        if 0 in line.comments:
            self._comment(line.comments[0], indent if moves else "  ")
        for at, move in enumerate(moves):
            ply = positions[at].ply
            if at and ply % MOVES_A_LINE == 0:
                self._has_room = False
            grade = checked_mark(line.grades[at]) if at in line.grades else ""
            self._word(f"{turn_number(ply)}{move}{grade}", indent, " " if at else "")
            if at + 1 in line.comments:
                self._comment(line.comments[at + 1], indent + "  ")
            for side in line.variations.get(at, ()):
                if not side.moves or side.positions[0] != positions[at]:
                    fault = "starts from another position" if side.moves else "has no moves"
                    raise TilecodeError(f"a side line at ply {ply} {fault}")
                self.rows.append(f"{indent}  (")
                self._has_room = True
                self.write(side, depth + 1)
                self._word(")", indent + "  ", "")
                self._has_room = False

    def _word(self, word: str, indent: str, gap: str) -> None:
        if self._has_room:
            self.rows[-1] += gap + word
        else:
            self.rows.append(indent + word)
        self._has_room = True

    def _comment(self, comment: str, indent: str) -> None:
        """It ends the row. The indent of its further rows tells the reader that they belong to this
        game, even when another game's tags follow."""
        self._characters += len(instance("a comment", comment, str)) + 1
        if self._characters > MAX_COMMENTS:
            raise TilecodeError(TOO_MANY_COMMENTS)
        for text in re.split(r"\r\n?|\n", comment):
            self._word(f"# {text}".rstrip(), indent, "  ")
            self._has_room = False

    def _check(self, line: Annotated, moves: int, depth: int) -> None:
        self._side_moves += moves if depth else 0
        if depth > MAX_DEPTH:
            raise TilecodeError(TOO_DEEP)
        if self._side_moves > MAX_SIDE_MOVES:
            raise TilecodeError(TOO_MANY_SIDE_MOVES)
        for at in line.comments:
            whole_number("the number of moves before a comment", at, 0, moves)
        for at in (*line.grades, *line.variations):
            whole_number("the index of a move with a grade or a side line", at, 0, moves - 1)
