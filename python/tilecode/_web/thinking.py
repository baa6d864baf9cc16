"""Runs the machine and the host's bot away from the event loop, within the limits."""

import asyncio
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from tilecode._core import TilecodeError
from tilecode._cores import usable_cores
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.search import Cancel
from tilecode._players.entrant import Entrant
from tilecode._table import limits
from tilecode._table.refusals import RefusalError, Why
from tilecode._text import describe_error, printable
from tilecode._web.turns import Ticket, Turns

T = TypeVar("T")

THINKERS = 100
SEARCHES_AT_ONCE = min(4, max(1, usable_cores() // 2))  # More would only contend for the GIL.
WRAP_UP_SECONDS = 10  # A search is told to stop this long before its answer is given up.
CLOSE_SECONDS = 0.6  # For a bot. An engine that has not exited is killed just before.
_MARGIN_SECONDS = 1
_BUSY = "the machine is busy with other games; try again in a moment"


class Thinkers:
    """Gives each search a thread of its own, and its turns at the processor."""

    def __init__(self, at_once: int = SEARCHES_AT_ONCE) -> None:
        self._turns = Turns(at_once)
        self._running: set[Ticket] = set()

    def stop(self) -> None:
        for ticket in self._running.copy():
            ticket.cancel()

    async def run(self, work: Callable[[Cancel], T], seconds: float) -> T:
        if len(self._running) >= THINKERS:
            raise RefusalError(Why.BUSY, _BUSY)
        ticket = Ticket(self._turns)
        answer: Future[T] = Future()
        answer.set_running_or_notify_cancel()

        def think() -> None:
            try:
                ticket.wait_for_turn()
                answer.set_result(work(ticket))
            except Exception as error:
                answer.set_exception(error)
            finally:
                ticket.cancel()
                self._running.discard(ticket)

        self._running.add(ticket)
        # A daemon, because a bot that hangs must not keep the server from ending.
        thread = threading.Thread(target=think, name="tilecode-thinker", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system has no room for another thread.
            self._running.discard(ticket)
            raise RefusalError(Why.BUSY, _BUSY) from None
        time_up = asyncio.get_running_loop().call_later(seconds - WRAP_UP_SECONDS, ticket.cancel)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(answer), seconds)
        except asyncio.TimeoutError:
            raise RefusalError(Why.TOO_SLOW, f"no answer came within {seconds} seconds") from None
        except MemoryError:
            raise RefusalError(Why.BUSY, "the server is out of memory") from None
        finally:
            time_up.cancel()
            ticket.cancel()


class Bot:
    """The PLAYER that the host named with --opponent. No request and no saved game can name one."""

    def __init__(self, spec: str) -> None:
        self.name, self._entrant = printable(spec.strip()), Entrant.from_text(spec)
        # A silent engine is ended just before the page gives up, so that it can be asked again.
        patience = limits.MOVE_SECONDS - _MARGIN_SECONDS - (self._entrant.seconds or 0)
        if patience < _MARGIN_SECONDS:
            raise TilecodeError(
                f"an opponent may think for at most {limits.MOVE_SECONDS - 2 * _MARGIN_SECONDS} "
                "seconds a move"
            )
        self._player = self._entrant.load(seed=secrets.randbits(32), timeout=patience)
        self._turn = threading.Lock()  # A user's object may not expect to be called from two games.
        self._is_closed = False
        self._thinkers = Thinkers(THINKERS)  # It could not be made to wait for a turn.

    async def ask(self, position: Position) -> Move:
        return await self._thinkers.run(partial(self.choose, position), limits.MOVE_SECONDS)

    def choose(self, position: Position, cancel: Cancel) -> Move:
        while not self._turn.acquire(timeout=0.1):
            if cancel.is_set():
                raise RefusalError(Why.TOO_SLOW, f"{self.name} is still busy with an earlier move")
        try:
            if self._is_closed:  # An engine would start afresh.
                raise TilecodeError("the server is stopping")
            move = Move(self._player.choose(position))
            if reason := position.why_illegal(move):
                raise TilecodeError(f"{move} is illegal: {reason}")
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, TilecodeError) else describe_error(error)
            raise RefusalError(Why.BOT_FAILED, f"the bot failed: {cause}") from error
        finally:
            self._turn.release()
        return move

    def close(self) -> None:
        """End an engine's program, even in the middle of a move. A second call does nothing."""
        if self._is_closed:
            return
        self._is_closed = True
        # On a daemon, because a user's own `close` may hang.
        thread = threading.Thread(target=self._entrant.dismiss, args=(self._player,), daemon=True)
        thread.start()
        thread.join(CLOSE_SECONDS)
