"""Reads the bodies of requests. Nothing past this module sees unchecked input."""

import json
import secrets
from typing import TypeVar, cast, get_args

from tilecode._formats.read import parse_games
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.narrate import counted
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.position import Position
from tilecode._game.rules import DEFAULT, Rules
from tilecode._machine.machine import LOWEST_LEVEL, TOP_LEVEL
from tilecode._machine.search import Cancel
from tilecode._table import codes, guide, limits
from tilecode._table.board import as_tree
from tilecode._table.lobby import Plan
from tilecode._table.names import typed_name
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import Mode, new_game_id
from tilecode._table.views import Json

T = TypeVar("T", int, str)

MACHINES = (*map(str, range(LOWEST_LEVEL, TOP_LEVEL + 1)), "bot")
_STARTED = tuple(mode for mode in get_args(Mode) if mode != "puzzle")


def read_body(data: bytes) -> Json:
    try:
        body = json.loads(data)
    except ValueError:
        raise RefusalError(Why.MALFORMED, "the request is not JSON") from None
    except RecursionError:
        body = None
    if not isinstance(body, dict) or any(isinstance(one, dict | list) for one in body.values()):
        raise RefusalError(Why.MALFORMED, "a request is one JSON object, with nothing nested in it")
    return body


def require_small(content: str | bytes) -> None:
    if len(content) > limits.IMPORT_BYTES:
        raise RefusalError(
            Why.INVALID,
            f"that is over {limits.IMPORT_BYTES // 1024} KB; copy the game that you want out of it",
        )


def field(body: Json, name: str, kind: type[T], default: T | None = None) -> T:
    value = body.get(name, default)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise RefusalError(
            Why.MALFORMED, f"{name} must be {'text' if kind is str else 'a whole number'}"
        )
    if isinstance(value, str):  # JSON can carry half a surrogate pair, which UTF-8 cannot.
        require_small(value)
        return value.encode(errors="replace").decode()
    return value


def read_path(body: Json) -> list[Move]:
    return list(map(Move, field(body, "path", str).split()))


def _choice(body: Json, name: str, choices: tuple[str, ...], default: str | None = None) -> str:
    value = body.get(name, default)
    if not isinstance(value, str) or value not in choices:
        raise RefusalError(
            Why.MALFORMED, f"{name} must be one of {', '.join(map(json.dumps, choices))}"
        )
    return value


def read_plan(body: Json, cancel: Cancel | None = None) -> Plan:
    """The new game that a request asks for. `cancel` stops the search through a long record."""
    mode = cast(Mode, _choice(body, "mode", _STARTED))
    if mode == "guide":
        return Plan(mode, Player.A, ("person", "guide"), guide.new_game())
    opening = _read_opening(body, cancel)
    if mode == "analysis":
        return Plan(mode, Player.A, ("person", "person"), as_tree(opening.game))
    game, is_sent = opening.game, mode == "code" and "code" in body
    if game.is_over and mode in ("machine", "code"):
        mode = "screen"  # Nobody at this page played it, so nobody here has won or lost.
    seat = opening.recipient if is_sent else _read_seat(body, game)
    players = ["person", "person"]
    if mode in ("machine", "machines"):
        players[seat.opponent] = _choice(body, "opponent", MACHINES, "1")
    if mode == "machines":
        players[seat] = _choice(body, "player", MACHINES, "1")
    if (name := typed_name(field(body, "name", str, ""))) and not game.is_over:
        game.tags.setdefault(seat.name, name)
    game_id = opening.game_id if is_sent else new_game_id()
    return Plan(mode, seat, (players[0], players[1]), game, opening.random_picks, game_id)


def _read_opening(body: Json, cancel: Cancel | None) -> codes.Letter:
    if "code" in body:
        return codes.read(field(body, "code", str))
    if "position" in body:
        return codes.Letter(Game(Position.from_text(field(body, "position", str))), {})
    if "record" not in body:
        rules = Rules.from_text(field(body, "rules", str, DEFAULT.text()))
        return codes.Letter(Game(Position(rules)), {})
    wanted, count = field(body, "number", int, 1), 0
    for count, game in enumerate(parse_games(field(body, "record", str)), 1):
        if cancel and cancel.is_set():
            raise RefusalError(Why.BUSY, "the record was not read to its end")
        if count == wanted:
            return codes.Letter(game, {})
    raise RefusalError(
        Why.INVALID, f"the record has {counted(count, 'game')}, and no number {wanted}"
    )


def _read_seat(body: Json, game: Game) -> Player:
    seat = _choice(body, "seat", ("A", "B", "random", "mover"), "mover")
    if seat == "random":
        return secrets.choice(PLAYERS)
    if seat != "mover":
        return Player[seat]
    # In the record of a game against a level, the person's side is known, whoever is to move.
    people = [one for one in PLAYERS if not game.tags.get(one.name, "").startswith("level:")]
    return people[0] if len(people) == 1 else game.position.mover or Player.A
