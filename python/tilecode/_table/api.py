"""The page's requests and their answers, whatever connection carries them.

They are private to the page: the two always come from the same install. Bodies are flat JSON
objects, and static/js/types.js describes the answers.
"""

from dataclasses import asdict
from functools import partial

from tilecode import _core
from tilecode._formats import gamecode
from tilecode._formats.lines import lines_of_text
from tilecode._game.move import Move
from tilecode._game.pieces import TILES
from tilecode._game.position import Position
from tilecode._game.rules import DEFAULT
from tilecode._machine.search import Cancel
from tilecode._table import codes, limits, puzzles
from tilecode._table.board import Board
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import AbandonedError, RefusalError, Why
from tilecode._table.requests import field, read_body, read_path, read_plan, require_small
from tilecode._table.table import Table
from tilecode._table.views import Json, state_view

_FOR_THE_HOST = ("saved", "records", "delete")


async def answer(
    lobby: Lobby, request: str, secret: str | None, data: bytes, *, is_host: bool
) -> Json | str:
    """The answer to a request, such as "move". One that is about a game has its link's secret.

    A record is text. A refusal is a TilecodeError, whose message is for the player.
    """
    if request in _FOR_THE_HOST and not is_host:
        raise RefusalError(
            Why.FORBIDDEN, "only the host may, from the address that tilecode play prints"
        )
    if request == "file":
        require_small(data)
        return {"text": "\n".join(lines_of_text(data))}
    if request == "puzzle-file":
        return await lobby.thinkers.run(partial(puzzles.list_of_file, data), limits.MOVE_SECONDS)
    body = read_body(data)
    if secret is None:
        return await _about_no_game(lobby, request, body, is_host)
    table, link = await lobby.find(secret)
    if request == "record":
        return table.saved.game.record()
    try:
        done = await _about_a_game(lobby, table, link, request, body, is_host)
    except AbandonedError:  # It is what UNDO and NEW GAME are meant to do.
        done = {"isAbandoned": True}
    return {**done, "version": table.saved.version}


async def _about_no_game(lobby: Lobby, request: str, body: Json, is_host: bool) -> Json:
    match request:
        case "server":
            return _describe(lobby, is_host)
        case "kind":
            judge = partial(_is_code, field(body, "text", str))
            return {"isCode": await lobby.thinkers.run(judge, limits.MOVE_SECONDS)}
        case "saved":
            return await lobby.listing(min(max(field(body, "skip", int, 0), 0), limits.GAMES))
        case "records":
            return {"text": await lobby.records()}
        case "puzzles":
            return puzzles.shipped_list()
        case "puzzle":
            return {"link": lobby.open_puzzle(field(body, "token", str))}
        case "start":
            return await _start(lobby, body, is_host)
    raise RefusalError(Why.MISSING, "there is no such request")


def _is_code(text: str, _: Cancel) -> bool:
    return gamecode.is_code(text)


def _describe(lobby: Lobby, is_host: bool) -> Json:
    house, start = lobby.house, Position(DEFAULT)
    return {
        "version": _core.VERSION,
        "isHost": is_host,
        "bot": lobby.bot.name if lobby.bot else None,
        "faces": {tile.face: tile.quarters for tile in TILES},
        "settings": _core.SETTINGS,
        "presets": {name: asdict(rules) for name, rules in house.presets.items()},
        "hasHouseRules": house.rules is not None,
        "weights": house.weights_name,
        "idle": {"rules": asdict(DEFAULT), "state": state_view(start), "position": start.text()},
        "nameLength": limits.NAME_LENGTH,
        "importBytes": limits.IMPORT_BYTES,
        "puzzleBytes": limits.REQUEST_BYTES,
    }


def _held(body: Json) -> set[str]:
    return set(field(body, "held", str, "").split())


async def _start(lobby: Lobby, body: Json, is_host: bool) -> Json:
    if "record" in body:  # It may hold hundreds of games.
        plan = await lobby.thinkers.run(partial(read_plan, body), limits.MOVE_SECONDS)
    else:
        plan = read_plan(body)
    if body["mode"] == "code" and "code" in body:
        letter, held = codes.read(body["code"]), _held(body)
        secret, note = await lobby.open_code(letter, plan, held, is_host=is_host)
        table, _ = await lobby.find(secret)
        return {"link": secret, "version": table.saved.version, "note": note}
    saved = await lobby.create(plan, by_host=is_host)
    return {"link": saved.links[saved.seat]}


async def _about_a_game(
    lobby: Lobby, table: Table, link: int, request: str, body: Json, is_host: bool
) -> Json:
    answer: Json = {}
    match request:
        case "view":
            answer = table.update_for(link, [])
        case "code":
            answer = {"code": codes.write(table.saved, link)}
        case "delete":
            await lobby.delete(table)
        case "draft":
            answer = table.draft(link, field(body, "ply", int), Move(field(body, "move", str)))
        case "move":
            await table.move(link, field(body, "ply", int), Move(field(body, "move", str)))
        case "advance":
            await lobby.advance(table, link, field(body, "ply", int))
        case "fill":
            await table.fill(link)
        case "undo":
            await table.undo(link, field(body, "ply", int))
        case "resign":
            await table.resign(link)
        case "name":
            await table.rename(link, field(body, "name", str))
        case "reply":
            has_moved = await table.take_code(link, codes.read(field(body, "code", str)))
            if has_moved is False:
                raise RefusalError(
                    Why.NOT_NOW, "this code holds no new move; is it the one that you sent?"
                )
            answer = {"continued": bool(has_moved)}
        case "rematch":
            answer = {"link": await lobby.rematch(table, link, _held(body), by_host=is_host)}
        case "hint":
            answer = await lobby.hint(table, link, field(body, "ply", int))
        case "review":
            answer = await lobby.review(table)
        case "analyse":
            known = field(body, "board", str, "")
            answer = {"link": await lobby.open_board(table, read_path(body), known, is_host)}
        case "go" if isinstance(table, Board):
            await table.go(link, read_path(body))
        case "promote" if isinstance(table, Board):
            await table.promote(link, read_path(body))
        case "prune" if isinstance(table, Board):
            await table.prune(link, read_path(body))
        case "lines" if isinstance(table, Board):
            answer = await lobby.lines(table, field(body, "depth", int))
        case _:
            raise RefusalError(Why.MISSING, "a game has no such request")
    return answer
