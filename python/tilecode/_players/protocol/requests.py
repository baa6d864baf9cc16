"""Reads a request's fields. Every refusal names the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from tilecode._checks import whole_number
from tilecode._core import TilecodeError
from tilecode._formats.read import parse_games
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._players.protocol.wire import Message, kind_of

Id = str | int

MAX_ID_LENGTH = 256
MAX_ID_NUMBER = 2**53 - 1  # Beyond it, a client whose numbers are doubles could not match replies.

_WHERE = ("position", "rules", "moves")
_EFFORT = ("level", "seed", "seconds", "nodes")
_SEARCH = (*_WHERE, "among", *_EFFORT)
FIELDS = {
    "version": (),
    "legal": _WHERE,
    "play": (*_WHERE, "move"),
    "choose": _SEARCH,
    "analyse": (*_SEARCH, "lines", "report_every"),
    "cancel": ("target",),
    "evaluate": _WHERE,
    "observe": _WHERE,
    "review": (*_WHERE, "record", *_EFFORT, "report_every"),
}
"""What each command takes, besides `id` and `command`."""


class FieldError(TilecodeError):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


@contextmanager
def blaming(field: str, place: str = "") -> Iterator[None]:
    """Name this field in any error that the block raises."""
    try:
        yield
    except TilecodeError as error:
        raise FieldError(field, f"{field}{place}: {error}") from None


class Request:
    """A request's object. A field that is null counts as left out."""

    def __init__(self, message: Message) -> None:
        self._fields = {name: value for name, value in message.items() if value is not None}

    def identifier(self, field: str) -> Id:
        value = self._required(field)
        if isinstance(value, str) and len(value) <= MAX_ID_LENGTH:
            return value
        if type(value) is int and abs(value) <= MAX_ID_NUMBER:
            return value
        raise FieldError(
            field,
            f"{field} must be a string of at most {MAX_ID_LENGTH} characters, or an integer of at "
            "most 53 bits",
        )

    def command(self) -> str:
        """The command, once it is known to take every field that was given."""
        command = self._fields.get("command")
        if not isinstance(command, str) or command not in FIELDS:
            raise FieldError("command", f"command must be one of {', '.join(FIELDS)}")
        known = ("id", "command", *FIELDS[command])
        for field in self._fields:
            if field not in known:
                name = field[:40]
                raise FieldError(
                    name, f"{command} has no field {name!r}; it takes {', '.join(known)}"
                )
        return command

    def integer(self, field: str, least: int, most: int) -> int | None:
        value = self._fields.get(field)
        if isinstance(value, float) and value.is_integer():  # Some languages write 1000 as 1e3.
            value = int(value)
        if value is None:
            return None
        if type(value) is not int:
            raise self._wrong_kind(field, "an integer")
        try:
            return whole_number(field, value, least, most)
        except TilecodeError as error:
            raise FieldError(field, str(error)) from None

    def number(self, field: str, most: float) -> float | None:
        value = self._fields.get(field)
        if value is None:
            return None
        if type(value) not in (int, float) or not 0 <= value <= most:
            raise self._wrong_kind(field, f"a number from 0 to {most}")
        return float(value)

    def game(self) -> Game:
        """The game in `record`, or the one that `position` or `rules` starts, after `moves`."""
        if (record := self._text("record")) is not None:
            if other := next((field for field in _WHERE if field in self._fields), None):
                raise FieldError(other, f"{other} cannot go with record, which has its own")
            with blaming("record"):
                return _only_game(record)
        text, rules = self._text("position"), self._text("rules")
        if text is not None and rules is not None:
            raise FieldError("rules", "rules cannot go with position, whose text has its own")
        if text is not None:
            with blaming("position"):
                game = Game(Position.from_text(text))
        else:
            with blaming("rules"):
                game = Game(Position(Rules() if rules is None else Rules.from_text(rules)))
        for index, value in enumerate(self._list("moves") or ()):
            with blaming("moves", f"[{index}]"):
                game.play(_move(value))
        return game

    def unfinished_position(self) -> Position:
        game = self.game()
        if game.is_over:
            field = "moves" if game.moves else "position"
            raise FieldError(field, f"{field}: the game is over")
        return game.position

    def move(self) -> Move:
        value = self._required("move")
        with blaming("move"):
            return _move(value)

    def among(self, position: Position) -> set[Move] | None:
        """The moves that a search may begin with; None if they are all the legal ones."""
        values = self._list("among")
        if values is None:
            return None
        if not values:
            raise FieldError("among", "among must hold at least one move")
        legal, moves = set(position.legal_moves()), set()
        for index, value in enumerate(values):
            with blaming("among", f"[{index}]"):
                moves.add(move := _move(value))
                if move not in legal:
                    position.play(move)  # It raises, and names the rule.
        return None if moves == legal else moves

    def _required(self, field: str) -> object:
        if field not in self._fields:
            raise FieldError(field, f"{field} is missing")
        return self._fields[field]

    def _text(self, field: str) -> str | None:
        value = self._fields.get(field)
        if value is None or isinstance(value, str):
            return value
        raise self._wrong_kind(field, "a string")

    def _list(self, field: str) -> list[object] | None:
        value = self._fields.get(field)
        if value is None or isinstance(value, list):
            return value
        raise self._wrong_kind(field, "a list of moves")

    def _wrong_kind(self, field: str, wanted: str) -> FieldError:
        return FieldError(field, f"{field} must be {wanted}, not {kind_of(self._fields[field])}")


def _only_game(record: str) -> Game:
    games = list(islice(parse_games(record), 2))
    if len(games) != 1:
        raise TilecodeError(f"it must hold one game, not {'several' if games else 'none'}")
    return games[0]


def _move(value: object) -> Move:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TilecodeError(f"a move is its text or its action number, not {kind_of(value)}")
    return Move(value)
