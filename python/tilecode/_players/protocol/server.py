"""Serves requests from a stream, and sees that each gets exactly one final reply.

One thread reads, and answers at once whatever needs no search. Searches run on other threads.
"""

import threading
from collections.abc import Callable

from tilecode._core import TilecodeError
from tilecode._machine.machine import Machine
from tilecode._players.protocol import commands, wire
from tilecode._players.protocol.commands import Search
from tilecode._players.protocol.requests import FieldError, Id, Request
from tilecode._players.protocol.wire import Message

MAX_SEARCHES = 1000
"""The most that may be running or waiting."""
GRACE_SECONDS = 0.5
"""How long searches may go on after the end of input."""

_TICK = 0.1  # On Windows, Ctrl-C cannot interrupt a wait.


class Server:
    """Runs `threads` searches at once. In a `batch`, each is accepted and runs to its end."""

    def __init__(
        self, write: Callable[[bytes], object], defaults: Machine, threads: int, batch: bool = False
    ) -> None:
        self._write = write
        self._defaults = defaults
        self._batch = batch
        self._write_error: OSError | None = None
        # One lock guards the output and the searches, so an id is free once its reply is written.
        self._changed = threading.Condition()
        self._open: dict[Id, Search] = {}
        self._waiting: dict[Id, Search] = {}
        self._workers, self._most_workers = 0, threads

    def serve(self, stream: wire.Stream) -> None:
        """Answer until the stream ends. Raises OSError if the replies cannot be written."""
        try:
            for line in wire.read_lines(stream):
                self._handle(line)
                if self._write_error:
                    break
            if self._write_error or not self._batch:
                with self._changed:
                    self._changed.wait_for(lambda: not self._open, GRACE_SECONDS)
                    self._cancel_all()
            self._wait_until_open(0)
        finally:
            self._cancel_all()
        if self._write_error:
            raise self._write_error

    def _handle(self, line: bytes) -> None:
        request_id = None
        try:
            if (message := wire.decode(line)) is None:
                return
            request = Request(message)
            request_id = self._unused(request.identifier("id"))
            result = self._carry_out(request_id, request)
        except Exception as error:
            result = _describe_error(error)
        if result is not None:
            self._reply(request_id, result)

    def _unused(self, request_id: Id) -> Id:
        with self._changed:
            if request_id in self._open:
                raise FieldError("id", f"id {request_id!r} belongs to a search that has not ended")
        return request_id

    def _carry_out(self, request_id: Id, request: Request) -> Message | None:
        """The result, unless a search will give it later."""
        match request.command():
            case "version":
                return commands.version()
            case "observe":
                return commands.observe(request)
            case "legal":
                return commands.legal(request)
            case "play":
                return commands.play(request)
            case "cancel":
                return {"found": self._cancel(request.identifier("target"))}
            case "evaluate":
                return commands.evaluate(request, self._defaults)
            case "review":
                self._submit(request_id, commands.GameReview(request, self._defaults))
            case _:
                self._submit(request_id, commands.PositionSearch(request, self._defaults))
        return None

    def _submit(self, request_id: Id, search: Search) -> None:
        if self._batch:
            self._wait_until_open(MAX_SEARCHES - 1)
        with self._changed:
            if len(self._open) >= MAX_SEARCHES:
                raise TilecodeError(f"{MAX_SEARCHES} searches are open; wait for one to end")
            if self._workers < self._most_workers:
                self._start_worker()
            self._open[request_id] = self._waiting[request_id] = search

    def _start_worker(self) -> None:
        try:
            # A daemon, so that Ctrl-C does not wait on a client that has stopped reading.
            threading.Thread(target=self._work, name="tilecode-search", daemon=True).start()
        except RuntimeError:  # The system allows no more, so the search waits for one of those.
            if not self._workers:
                raise TilecodeError("the system will not start a thread for the search") from None
        else:
            self._workers += 1

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._waiting:
                    self._workers -= 1
                    return
                request_id = next(iter(self._waiting))
                search = self._waiting.pop(request_id)
            self._run(request_id, search)

    def _run(self, request_id: Id, search: Search) -> None:
        try:
            result = search.run(lambda partial: self._reply(request_id, partial, final=False))
        except Exception as error:
            result = _describe_error(error)
        with self._changed:
            self._reply(request_id, result)
            del self._open[request_id]
            self._changed.notify_all()

    def _cancel(self, target: Id) -> bool:
        with self._changed:
            search = self._open.get(target)
            if search is None:
                return False
            search.cancel.set()
            was_waiting = self._waiting.pop(target, None)
        if was_waiting:  # A cancelled search ends at once, so it need not wait for a thread.
            self._run(target, search)
        return True

    def _cancel_all(self) -> None:
        # Without the lock, which a blocked write may hold.
        for search in self._open.copy().values():
            search.cancel.set()

    def _wait_until_open(self, most: int) -> None:
        with self._changed:
            while len(self._open) > most:
                self._changed.wait(_TICK)

    def _reply(self, request_id: Id | None, result: Message, final: bool = True) -> None:
        line = wire.encode({"id": request_id, "final": final} | result)
        with self._changed:
            try:
                self._write(line)
            except OSError as error:
                self._write_error = error
                self._cancel_all()


def _describe_error(error: Exception) -> Message:
    if isinstance(error, MemoryError):
        text = "the engine ran out of memory"
    else:
        text = str(error) if isinstance(error, TilecodeError) else f"the engine failed: {error!r}"
    return {"error": text, "field": error.field if isinstance(error, FieldError) else None}
