"""Runs `_table` in a browser, as `_web` runs it in a server.

One worker holds the Lobby, and others only think. js/engine.js is the other end of every call.
Calls carry JSON, in which bytes are text with a character for each.
"""

import asyncio
import io
import json
import pickle
import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice
from types import FunctionType
from typing import Any

from tilecode._core import TilecodeError
from tilecode._game.frame import Frame
from tilecode._game.position import Position
from tilecode._machine.machine import Machine
from tilecode._machine.search import Cancel
from tilecode._table import api, limits
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import WATCHER, Row, Saved, from_row, to_row
from tilecode._table.services import T
from tilecode._table.views import Json
from tilecode._text import printable

Page = Callable[..., Awaitable[Any]]
"""Calls the page's function of that name. The call is sent even if nobody awaits it."""

_NOT_HERE = (
    "that game is not saved in this browser. Only the link that SEND gives takes a game to another"
)
_CHECKED_NODES = 5000
_COLUMNS = ("version", "updated", "result", "start", "moves", "details", "checksum")


class Store:
    """The games in js/storage.js, each of which holds a row of the server's database."""

    name = "this browser's storage"

    def __init__(self, page: Page) -> None:
        self._page = page

    async def _put(self, saved: Saved) -> bool:
        columns = dict(zip(_COLUMNS, to_row(saved)[len(saved.links) :], strict=True))
        stored = {"id": saved.links[WATCHER], "links": saved.links, **columns}
        return bool(await self._page("put", stored))

    async def _newest_first(self) -> list[Json]:
        return sorted(await self._page("all"), key=lambda stored: -stored.get("updated", 0))

    async def add(self, saved: Saved, limit: int) -> bool:
        return await self._page("count") < limit and await self._put(saved)

    async def update(self, saved: Saved) -> Saved | None:
        newer = replace(saved, version=saved.version + 1)
        return newer if await self._put(newer) else None

    async def delete(self, saved: Saved) -> None:
        if not await self._page("remove", saved.links[WATCHER]):
            raise RefusalError(Why.NOT_STORED, f"{self.name} did not let the game be deleted")

    async def find(self, link: str) -> Saved | str | None:
        stored = await self._page("find", link)
        return None if stored is None else from_row(_row(stored))

    async def latest(self, count: int, skip: int) -> list[Saved | str]:
        games = sorted(await self._newest_first(), key=lambda stored: stored.get("result") != "*")
        return [from_row(_row(stored)) for stored in games[skip : skip + count]]

    async def matching(self, test: Callable[[Row], bool], count: int) -> list[Saved | str]:
        rows = filter(test, map(_row, await self._newest_first()))
        return [from_row(row) for row in islice(rows, count)]


def _row(stored: Json) -> Row:
    return [*stored.get("links", ()), *(stored.get(name, "") for name in _COLUMNS)]


class Thinkers:
    """Sends each search to a worker of js/thinkers.js."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._ids = count()
        self.callbacks: dict[int, list[FunctionType]] = {}
        """For each running search, the local functions among its arguments, which stay here."""

    async def run(self, work: Callable[[Cancel], T], seconds: float) -> T:
        """`seconds` is not used: it guards a server's other players, and a phone may be slow."""
        search, data = next(self._ids), io.BytesIO()
        callbacks = self.callbacks[search] = []

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> int | None:
                if not isinstance(value, FunctionType) or "<locals>" not in value.__qualname__:
                    return None
                callbacks.append(value)
                return len(callbacks) - 1

        try:
            Pickler(data).dump(work)
            result = await self._page("think", search, data.getvalue().decode("latin-1"))
        finally:
            del self.callbacks[search]
            self._page("abandon", search)
        if "refused" in result:
            raise TilecodeError(result["refused"])
        answer: T = pickle.loads(result["answer"].encode("latin-1"))
        return answer


class _Never:
    def is_set(self) -> bool:
        return False


class Worker:
    """Its public methods are what the page may call. A refusal comes back as {"refused": why}."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._thinkers = Thinkers(page)
        self._lobby = Lobby(Store(page), self._thinkers)
        self._leave: dict[int, Callable[[], None]] = {}

    async def request(self, name: str, secret: str | None, text: str) -> Json:
        if len(text) > limits.REQUEST_BYTES:
            return {"refused": f"a request has at most {limits.REQUEST_BYTES:,} bytes"}
        data = text.encode("latin-1")
        try:
            return {"answer": await api.answer(self._lobby, name, secret, data, is_host=True)}
        except TilecodeError as error:
            return {"refused": printable(str(error))}

    async def known_answer(self) -> int:
        """A checksum of what a few searches find. A browser that finds anything else is wrong."""
        position, found = Position("quick"), []
        while not position.is_over:
            if position.ply % 12 == 1:
                found += Machine().analyse(position, nodes=_CHECKED_NODES)
            moves = position.legal_moves()
            position = position.play(moves[position.ply * 37 % len(moves)])
        lines = [(line.moves, line.points) for line in found]
        return zlib.crc32(repr([position.text(), lines]).encode())

    async def follow(self, follower: int, secret: str) -> None:
        """Send the whole game, and then each change."""
        sent: list[Frame] = []

        def push() -> None:
            if table.is_deleted:
                self._page("end", follower, "this game has been deleted")
            else:
                self._page("update", follower, table.update_for(link, sent))

        try:
            table, link = await self._lobby.find(secret)
            table.join(link, push)
        except RefusalError as error:
            self._page("end", follower, _NOT_HERE if error.why is Why.MISSING else str(error))
        else:
            self._leave[follower] = partial(table.leave, push)

    async def leave(self, follower: int) -> None:
        if leave := self._leave.pop(follower, None):
            leave()

    async def refresh(self, secret: str) -> None:
        """Another tab has changed this game."""
        with suppress(RefusalError):  # It is deleted, and was not open here.
            table, _ = await self._lobby.find(secret)
            await table.refresh()

    async def report(self, search: int, callback: int, args: list[Any]) -> None:
        if callbacks := self._thinkers.callbacks.get(search):
            callbacks[callback](*args)

    async def think(self, work: str) -> Json:
        """Do a search of another worker's Thinkers. It is cancelled by ending this worker."""
        page = self._page

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, callback: int) -> object:
                return lambda *args: page("report", callback, args)

        try:
            result = Unpickler(io.BytesIO(work.encode("latin-1"))).load()(_Never())
        except TilecodeError as error:
            return {"refused": str(error)}
        return {"answer": pickle.dumps(result).decode("latin-1")}


def connect(send: Callable[[str, str], Awaitable[str]]) -> Callable[[str, str], Awaitable[str]]:
    """Takes the function that calls the page, and gives the one that calls a Worker."""

    async def read(answer: Awaitable[str]) -> Any:
        return json.loads(await answer)

    worker = Worker(lambda name, *args: asyncio.create_task(read(send(name, json.dumps(args)))))

    async def serve(name: str, args: str) -> str:
        return json.dumps(await getattr(worker, name)(*json.loads(args)))

    return serve
