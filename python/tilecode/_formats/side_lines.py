"""Builds the grades, comments and side lines of a game whose record is being read."""

from typing import NamedTuple

from tilecode._core import NotationError, TilecodeError
from tilecode._game.annotations import (
    MAX_COMMENTS,
    MAX_DEPTH,
    MAX_SIDE_MOVES,
    TOO_DEEP,
    TOO_MANY_COMMENTS,
    TOO_MANY_SIDE_MOVES,
    checked_mark,
)
from tilecode._game.game import Game


class _Open(NamedTuple):
    """A side line whose closing bracket is still to come."""

    game: Game
    line: int
    """Of the file, where it opens."""
    comments: dict[int, list[str]]


class TreeBuilder:
    """Each method acts on the innermost side line that is open, or else on `main`."""

    def __init__(self) -> None:
        self.open: list[_Open] = []
        self._comments: dict[int, list[str]] = {}
        self._characters = self._side_moves = 0

    def add_comment(self, main: Game | None, text: str) -> None:
        self._characters += len(text) + 1
        if self._characters > MAX_COMMENTS:
            raise NotationError(TOO_MANY_COMMENTS)
        game, _, comments = self.open[-1] if self.open else (main, 0, self._comments)
        comments.setdefault(_count(game) if game else 0, []).append(text)

    def add_grade(self, main: Game | None, mark: str) -> None:
        game, at = self._last_move(main, "a grade")
        if at in game.grades:
            raise NotationError(f"{game.moves[at]} has two grades")
        try:
            game.grades[at] = checked_mark(mark)
        except TilecodeError as error:
            raise NotationError(str(error)) from None

    def begin(self, main: Game | None, line: int) -> None:
        game, at = self._last_move(main, "a side line")
        if len(self.open) == MAX_DEPTH:
            raise NotationError(TOO_DEEP)
        side = Game(game.positions[at])
        game.variations.setdefault(at, []).append(side)
        self.open.append(_Open(side, line, {}))

    def add_side_move(self, word: str) -> None:
        self._side_moves += 1
        if self._side_moves > MAX_SIDE_MOVES:
            raise NotationError(TOO_MANY_SIDE_MOVES)
        side = self.open[-1].game
        try:
            side.play(word)
        except TilecodeError as error:
            place = f"at ply {side.position.ply}, in {self._innermost()}"
            raise type(error)(f"{place}: {error}") from None

    def end(self) -> None:
        if not self.open:
            raise NotationError("this ) closes no side line")
        side, _, comments = self.open[-1]
        if not _count(side):
            raise NotationError(f"{self._innermost()} has no moves")
        side.comments = _joined(comments)
        self.open.pop()

    def finish(self, main: Game) -> None:
        if self.open:
            raise NotationError(f"{self._innermost()} lacks its ), or the record is cut short")
        if self._comments:
            main.comments = _joined(self._comments)

    def _last_move(self, main: Game | None, what: str) -> tuple[Game, int]:
        game = self.open[-1].game if self.open else main
        if game is None or not _count(game):
            raise NotationError(f"{what} must come after the move that it is for")
        return game, _count(game) - 1

    def _innermost(self) -> str:
        side, line, _ = self.open[-1]
        return f"the side line from ply {side.start.ply} that opens on line {line}"


def _count(game: Game) -> int:
    return game.position.ply - game.start.ply


def _joined(comments: dict[int, list[str]]) -> dict[int, str]:
    return {count: "\n".join(lines) for count, lines in comments.items()}
