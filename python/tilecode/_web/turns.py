"""Lets searches take turns at the processor, so that many at once hold up nothing else."""

import threading
import time

TURN_SECONDS = 0.02


class Turns:
    """Only `at_once` searches run. The one that has run least is next, so quick ones end soon."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._running: set[Ticket] = set()
        self._waiting: list[Ticket] = []
        self._lock = threading.Lock()

    def queue(self, ticket: "Ticket") -> None:
        """End the search's turn, and set `may_run` at its next one or if it is cancelled."""
        with self._lock:
            self._running.discard(ticket)
            if not ticket.is_cancelled:
                ticket.may_run.clear()
                self._waiting.append(ticket)
            self._start_next()

    def cancel(self, ticket: "Ticket") -> None:
        """The search takes no more turns, and is free to finish."""
        with self._lock:
            ticket.is_cancelled = True
            ticket.may_run.set()
            self._running.discard(ticket)
            if ticket in self._waiting:
                self._waiting.remove(ticket)
            self._start_next()

    def _start_next(self) -> None:
        while self._waiting and len(self._running) < self._at_once:
            ticket = min(self._waiting, key=lambda ticket: ticket.seconds_run)
            self._waiting.remove(ticket)
            self._running.add(ticket)
            ticket.may_run.set()


class Ticket:
    """A search's place in the queue, and its `cancel`. Asking it waits, once the turn is over."""

    def __init__(self, turns: Turns) -> None:
        self.may_run = threading.Event()
        self.is_cancelled = False
        self.seconds_run = 0.0
        self._turns = turns
        self._turn_began = 0.0

    def wait_for_turn(self) -> None:
        self._turns.queue(self)
        self.may_run.wait()
        self._turn_began = time.perf_counter()

    def is_set(self) -> bool:
        if (seconds := time.perf_counter() - self._turn_began) > TURN_SECONDS:
            self.seconds_run += seconds
            self.wait_for_turn()
        return self.is_cancelled

    def cancel(self) -> None:
        self._turns.cancel(self)
