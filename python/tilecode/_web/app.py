"""Carries the page's requests over HTTP, and each game's changes over a WebSocket."""

import asyncio
import contextlib
import mimetypes
import secrets
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from tilecode._core import TilecodeError
from tilecode._game.frame import Frame
from tilecode._table import api, limits
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.table import Table
from tilecode._text import printable
from tilecode._web.addresses import Site
from tilecode._web.guard import Guard

STATIC = Path(__file__).with_name("static")
CLOSED_FOR_GOOD = 4000  # A WebSocket's close code is this plus the HTTP status.
MAX_SILENCE = 10  # Seconds. Browsers hide pings, so a page needs messages to know that it is live.
_STATUS = {
    Why.MALFORMED: 400,
    Why.FORBIDDEN: 403,
    Why.MISSING: 404,
    Why.NOT_NOW: 409,
    Why.INVALID: 422,
    Why.TOO_MANY: 429,
    Why.DAMAGED: 500,
    Why.BOT_FAILED: 502,
    Why.BUSY: 503,
    Why.TOO_SLOW: 504,
    Why.NOT_STORED: 507,
}


def create_app(lobby: Lobby, site: Site, host_key: str) -> Starlette:
    # On Windows the registry may give other types, and browsers then refuse the page.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    respond = partial(_respond, lobby, site, host_key)
    routes: list[BaseRoute] = [
        Route("/api/{path:path}", respond, methods=["GET", "POST", "DELETE"]),
        WebSocketRoute("/api/games/{link}/live", partial(_follow, lobby)),
        Mount("/", StaticFiles(directory=STATIC, html=True)),
    ]
    if site.prefix:  # Some proxies pass on the path of --public-url, and others take it off.
        to_page = Route(site.prefix, lambda _: RedirectResponse(str(site.public_url)))
        routes = [to_page, Mount(site.prefix, routes=routes), *routes]
    return Starlette(routes=routes, middleware=[Middleware(Guard, site=site)])


def _named(method: str, path: str) -> tuple[str, str | None]:
    """Which of the page's requests this is, and its link's secret. js/http.js does the reverse."""
    match method, path.split("/"):
        case "GET", ["server"]:
            return "server", None
        case "POST", ["games"]:
            return "start", None
        case "GET", ["games"]:
            return "saved", None
        case "POST", [name]:
            return name, None
        case "GET", ["games", secret]:
            return "view", secret
        case "DELETE", ["games", secret]:
            return "delete", secret
        case "GET", ["games", secret, "record" | "code" as name]:
            return name, secret
        case "POST", ["games", secret, name]:
            return name, secret
    raise RefusalError(Why.MISSING, "there is no such request")


async def _respond(lobby: Lobby, site: Site, host_key: str, request: Request) -> Response:
    path, method = request.path_params["path"], request.method.replace("HEAD", "GET")
    # A key, because a friend who comes through a tunnel also arrives from loopback.
    given = request.headers.get("x-host-key", "")
    is_host = secrets.compare_digest(given.encode(), host_key.encode())
    try:
        name, secret = _named(method, path)
        content_type = "application/octet-stream" if name.endswith("file") else "application/json"
        data = await _read_bytes(request, content_type) if method == "POST" else b"{}"
        answer = await api.answer(lobby, name, secret, data, is_host=is_host)
    except TilecodeError as error:
        why = error.why if isinstance(error, RefusalError) else Why.INVALID
        return JSONResponse({"error": printable(str(error))}, _STATUS[why])
    except HTTPException as error:
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(answer, str):
        download = {"Content-Disposition": 'attachment; filename="tilecode-game.tcg"'}
        return PlainTextResponse(answer, headers=download)
    if name == "server":
        answer["reach"], answer["bases"] = site.reach()
    return JSONResponse(answer, 201 if name == "start" else 200)


async def _read_bytes(request: Request, content_type: str) -> bytes:
    # Another site's page cannot send our types without a preflight, which is never granted.
    if request.headers.get("content-type", "").partition(";")[0].strip() != content_type:
        raise HTTPException(415, f"this request's Content-Type must be {content_type}")
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limits.REQUEST_BYTES:
                raise HTTPException(413, f"a request has at most {limits.REQUEST_BYTES:,} bytes")
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(data)


async def _follow(lobby: Lobby, socket: WebSocket) -> None:
    """Send the whole game, and then each change. Nothing that a page sends here is read."""
    await socket.accept()
    changed = asyncio.Event()
    listener = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
    try:
        table, link = await lobby.find(socket.path_params["link"])
        table.join(link, listener)
    except RefusalError as error:
        await socket.send_json({"error": str(error)})  # A closing frame holds only 123 bytes.
        await socket.close(CLOSED_FOR_GOOD + _STATUS[error.why])
        return
    pushing = asyncio.create_task(_push(socket, table, link, changed))
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
    finally:
        pushing.cancel()
        table.leave(listener)


async def _push(socket: WebSocket, table: Table, link: int, changed: asyncio.Event) -> None:
    """A slow page gets several changes in one message, so nothing queues up for it."""
    sent: list[Frame] = []
    with contextlib.suppress(WebSocketDisconnect):
        while not table.is_deleted:
            update = table.update_for(link, sent) if changed.is_set() else {}
            changed.clear()
            await socket.send_json({**update, "silence": MAX_SILENCE})
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(changed.wait(), MAX_SILENCE)
        await socket.close(CLOSED_FOR_GOOD + 404, "the host has deleted this game")
