"""Reads the bodies of requests. Nothing past this module sees unchecked input."""

from __future__ import annotations

import itertools
import json
import secrets
from typing import TypeVar, cast, get_args

from starlette.requests import ClientDisconnect, Request

from tilecode import _gamecode
from tilecode._game import Game
from tilecode._pieces import PLAYERS, Player
from tilecode._position import Position
from tilecode._record.read import parse_games
from tilecode._rules import Rules
from tilecode._web import guide, limits
from tilecode._web.limits import RefusalError
from tilecode._web.lobby import Plan
from tilecode._web.store import Mode
from tilecode._web.views import Json

T = TypeVar("T", int, str)

MACHINES = ("1", "2", "3", "4", "5", "6", "7", "8", "bot")


async def read_body(request: Request) -> Json:
    # Another site's page cannot send this type without a preflight, which is never granted.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise RefusalError(415, "a request's Content-Type must be application/json")
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limits.REQUEST_BYTES:
                raise RefusalError(413, f"a request has at most {limits.REQUEST_BYTES:,} bytes")
    except ClientDisconnect:
        raise RefusalError(400, "the request was cut short") from None
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        raise RefusalError(400, "the request is not JSON") from None
    if not isinstance(body, dict):
        raise RefusalError(400, "the request must be a JSON object")
    return body


def field(body: Json, name: str, kind: type[T], default: T | None = None) -> T:
    value = body.get(name, default)
    if isinstance(value, bool) or not isinstance(value, kind):
        raise RefusalError(400, f"{name} must be {'text' if kind is str else 'a whole number'}")
    if isinstance(value, str):  # JSON can carry half a surrogate pair, which UTF-8 cannot.
        return value.encode(errors="replace").decode()
    return value


def _choice(body: Json, name: str, choices: tuple[str, ...], default: str | None = None) -> str:
    value = body.get(name, default)
    if not isinstance(value, str) or value not in choices:
        raise RefusalError(400, f"{name} must be one of {', '.join(map(json.dumps, choices))}")
    return value


def read_plan(body: Json) -> Plan:
    """The new game that a request asks for."""
    mode = cast(Mode, _choice(body, "mode", get_args(Mode)))
    if mode == "guide":
        return Plan(mode, Player.A, ("person", "guide"), guide.new_game())
    game, random_picks = _read_opening(body)
    seat = _recipient(game) if mode == "code" else _read_seat(body, game)
    players = ["person", "person"]
    if mode in ("machine", "machines"):
        players[seat.opponent] = _choice(body, "opponent", MACHINES, "1")
    if mode == "machines":
        players[seat] = _choice(body, "player", MACHINES, "1")
    if name := field(body, "name", str, ""):
        game.tags[seat.name] = name
    return Plan(mode, seat, (players[0], players[1]), game, random_picks)


def _read_opening(body: Json) -> _gamecode.Coded:
    if "code" in body:
        return _gamecode.decode(field(body, "code", str))
    if "record" not in body:
        rules = Rules.from_text(field(body, "rules", str, "standard"))
        return _gamecode.Coded(Game(Position(rules)), frozenset())
    number = field(body, "number", int, 1)
    if not 1 <= number <= limits.REQUEST_BYTES:
        raise RefusalError(400, "number must count the record's games from 1")
    games = parse_games(field(body, "record", str))
    game = next(itertools.islice(games, number - 1, None), None)
    if game is None:
        raise RefusalError(422, f"the record has no game number {number}")
    return _gamecode.Coded(game, frozenset())


def _recipient(game: Game) -> Player:
    """Who is sent this game's code: the mover, or whoever did not end it. A makes the last move."""
    waiting = game.winner if game.termination else game.position.mover
    return Player.B if waiting is None else waiting


def _read_seat(body: Json, game: Game) -> Player:
    seat = _choice(body, "seat", ("A", "B", "random", "mover"), "mover")
    if seat == "random":
        return secrets.choice(PLAYERS)
    return (game.position.mover or Player.A) if seat == "mover" else Player[seat]
