"""Does jobs on worker processes, and replaces those that hang or die. None outlives the pool."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic

from tilecode._core import TilecodeError
from tilecode._runs.runner import ACTIVITY, TICK, Job, Loss, Result, Runner, Say, Stop, Work
from tilecode._runs.worker import Inbox, Link, Worker

_EXIT_SECONDS = 0.5
_IDLE = "idle"


@dataclass(slots=True)
class _Duty(Generic[Job, Result]):
    """What a worker is busy with: a job, or else closing."""

    job: Job | None
    attempt: int = 1
    results: list[Result] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)
    """Its activity at the last tick."""
    waited: float = 0.0
    """Seconds for which that has not changed."""
    has_gone: bool = False


class Pool(Runner[Job, Result]):
    def __init__(self, work: Work[Job, Result], workers: int, stop: Stop, say: Say) -> None:
        super().__init__(work, workers, stop, say)
        self._inbox = Inbox()
        self._idle: list[Worker] = []
        self._busy: dict[Worker, _Duty[Job, Result]] = {}
        self._returned: list[_Duty[Job, Result]] = []  # From lost workers, the first to do last.
        self._last_tick = time.monotonic()

    def close(self) -> None:
        """Let the workers close their Work, within its limit, and end them."""
        try:
            self._abandon()
            while self._idle:
                self._busy[worker := self._idle.pop()] = _Duty(None)
                worker.send(None)
            deadline = time.monotonic() + _EXIT_SECONDS
            while self._busy and not (self.stop() and time.monotonic() > deadline):
                self._collect([])
        finally:
            for worker in (*self._idle, *self._busy):
                worker.end()

    def _has_room(self) -> bool:
        return len(self._busy) < self.workers

    def _is_busy(self) -> bool:
        return bool(self._busy)

    def _give(self, job: Job) -> None:
        self._assign(_Duty(job))

    def _assign(self, duty: _Duty[Job, Result]) -> None:
        # All start at once, so that none waits for the first job of another.
        while len(self._idle) + len(self._busy) < self.workers:
            service = partial(_serve, self.work)
            self._idle.insert(0, Worker(service, self._inbox, self.work.log_size))
        self._busy[worker := self._idle.pop()] = duty
        worker.send([duty.job])

    def _collect(self, done: list[tuple[Job, Result]]) -> None:
        self._receive(TICK, done)
        now, elapsed = time.monotonic(), 0.0
        if now - self._last_tick >= TICK:
            # A long gap means that this process was suspended, which is no worker's fault.
            elapsed, self._last_tick = min(now - self._last_tick, 5 * TICK), now
        for worker, duty in list(self._busy.items()):
            if worker not in self._busy:  # It finished while another was being replaced.
                continue
            if duty.has_gone or (elapsed and not worker.child.is_running()):
                self._replace(worker, None, done)
            elif elapsed and (limit := self._limit_outlasted(worker, duty, elapsed)):
                self._replace(worker, limit, done)
        while self._returned and self._has_room() and not self.stop():
            self._assign(self._returned.pop())

    def _abandon(self) -> list[tuple[Job, Result]]:
        busy = list(self._busy)
        for worker in busy:  # All before waiting for any, so that none competes for the cores.
            worker.child.kill()
        for worker in busy:
            worker.end()
        done = [
            (job, message[0])
            for worker, message in self._inbox.messages(0)
            if isinstance(message, list) and worker in self._busy
            if (job := self._busy[worker].job) is not None
        ]
        self._busy, self._returned = {}, []
        return done

    def _receive(self, timeout: float, done: list[tuple[Job, Result]]) -> None:
        for worker, message in self._inbox.messages(timeout):
            if not (duty := self._busy.get(worker)):
                if message is None and worker in self._idle:
                    self._idle.remove(worker)
                    worker.end()
            elif isinstance(message, Exception):
                raise message
            elif message is None:
                duty.has_gone = True
            elif message == _IDLE:
                del self._busy[worker]
                self._idle.append(worker)
            elif duty.job is not None:
                duty.results += message
                done.append((duty.job, message[0]))

    def _limit_outlasted(
        self, worker: Worker, duty: _Duty[Job, Result], elapsed: float
    ) -> float | None:
        if (activity := worker.log[:ACTIVITY].tolist()) != duty.seen:
            duty.seen, duty.waited = activity, 0.0
            return None
        duty.waited += elapsed
        limit = self.work.limit(duty.job, activity, duty.waited, self.say)
        return limit if duty.waited > limit else None

    def _replace(
        self, worker: Worker, hung_for: float | None, done: list[tuple[Job, Result]]
    ) -> None:
        ending = worker.end(grace=0 if hung_for else _EXIT_SECONDS)
        self._receive(0, done)
        if (duty := self._busy.pop(worker, None)) is None or self.stop():
            return
        # One that hung may have moved on since, and the blame must not move with it.
        activity = duty.seen if hung_for else worker.log[:ACTIVITY].tolist()
        ending = f"gave no answer in {hung_for:g} s" if hung_for else ending
        is_from_outside = not hung_for and worker.was_killed
        loss = Loss(ending, hung_for, is_from_outside, activity, worker.log, duty.attempt)
        results, jobs = self.work.recover(duty.job, duty.results, loss, self.say)
        if duty.job is not None:
            done += [(duty.job, result) for result in results]
            self._returned += [_Duty(job, duty.attempt + 1) for job in reversed(jobs)]


def _serve(work: Work[Any, Any], link: Link) -> None:
    """What a worker does. Jobs and results travel in lists, to tell them from other messages."""
    work.open(link.log)
    while message := link.receive():
        try:
            for result in work.do(message[0], lambda: False):
                link.send([result])
        except (TilecodeError, OSError, MemoryError) as error:
            link.send(error)
            break
        link.send(_IDLE)
    work.close()
