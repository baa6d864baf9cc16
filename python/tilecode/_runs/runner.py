"""A job goes in and its results come out, whether threads, processes or a cluster do the work."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from tilecode._core import TilecodeError

Job = TypeVar("Job")
Result = TypeVar("Result")

Stop: TypeAlias = Callable[[], bool]
"""Says whether the run has been told to stop."""
Say: TypeAlias = Callable[[str], None]
"""Takes a line that the user should see."""

TICK = 0.1
"""Seconds between looks at whether a run should stop, and at its workers."""
MAX_ATTEMPTS = 3
"""At one job, when workers are lost and no player is to blame."""
ACTIVITY = 7
"""How many numbers at the start of a worker's log say what it is doing."""


class Loss(NamedTuple):
    """How a worker process was lost."""

    ending: str
    """Such as "exited with status 3"."""
    hung_for: float | None
    """The limit that it outlasted, if that is why it was ended."""
    is_from_outside: bool
    """Whether another process killed it, as the system does when memory runs short."""
    activity: list[int]
    log: memoryview
    attempt: int
    """At its job, from 1."""


class Work(ABC, Generic[Job, Result]):
    """What a run does with each job. It, its jobs and their results must be picklable.

    Each worker has a copy, on which `open`, `do` and `close` are called. The other methods are
    called where the workers are watched.
    """

    uses_threads = False
    """Whether to do without worker processes. Then `do` must heed `stop`, and may not crash."""
    log_size = ACTIVITY

    def open(self, log: memoryview) -> None:
        """`log` holds whole numbers that can be read even after the worker has died."""

    @abstractmethod
    def do(self, job: Job, stop: Stop) -> Iterable[Result]:
        """Each result is handed over as soon as it is given. A TilecodeError ends the run."""

    def close(self) -> None:
        """The worker has done its last job."""

    def limit(self, job: Job | None, activity: list[int], waited: float, say: Say) -> float:
        """For how many seconds this activity may last before the worker is taken to have hung."""
        return float("inf")

    def recover(
        self, job: Job | None, results: list[Result], loss: Loss, say: Say
    ) -> tuple[list[Result], list[Job]]:
        """The results to add for a lost worker that had given `results`, and the jobs to do again.

        There is no job if the worker was closing.
        """
        if loss.attempt >= MAX_ATTEMPTS:
            raise TilecodeError(f"a worker process {loss.ending} at each try of one job")
        return [], [] if job is None else [job]


class Call(Work[Job, Result]):
    """Work in which a picklable function gives each job's one result."""

    def __init__(self, function: Callable[[Job], Result], uses_threads: bool = False) -> None:
        self._function, self.uses_threads = function, uses_threads

    def do(self, job: Job, stop: Stop) -> Iterable[Result]:
        return [self._function(job)]


class Runner(ABC, Generic[Job, Result]):
    """Workers for one Work. They last from one call of `results` to the next, until `close`."""

    job_seconds = 0.25
    """How long a job should take, for the cost of handing it out to be small."""

    def __init__(self, work: Work[Job, Result], workers: int, stop: Stop, say: Say) -> None:
        self.work, self.workers, self.stop, self.say = work, workers, stop, say

    def results(self, jobs: Iterable[Job | None]) -> Iterator[tuple[Job, Result]]:
        """Each result with its job, as they come. A job is taken only when there is room for it.

        None among the jobs means "not yet", and ends the call if nothing is running. After a stop
        or before an error, the results that were ready are still given.
        """
        waiting = iter(jobs)
        done: list[tuple[Job, Result]] = []
        try:
            while not self.stop():
                while self._has_room() and (job := next(waiting, None)) is not None:
                    self._give(job)
                if not done and not self._is_busy():
                    return
                # Only now, so that the workers need not wait for the caller.
                ready, done = done, []
                yield from ready
                if self._is_busy():
                    self._collect(done)
        except TilecodeError:
            yield from done + self._abandon()
            raise
        yield from done + self._abandon()

    def close(self) -> None:
        self._abandon()

    @abstractmethod
    def _has_room(self) -> bool: ...

    @abstractmethod
    def _is_busy(self) -> bool: ...

    @abstractmethod
    def _give(self, job: Job) -> None: ...

    @abstractmethod
    def _collect(self, done: list[tuple[Job, Result]]) -> None:
        """Add the results that have come, after waiting a tick at most for the first."""

    @abstractmethod
    def _abandon(self) -> list[tuple[Job, Result]]:
        """End the jobs that are running, and give their last results."""


class Threads(Runner[Job, Result]):
    """For work that is native, and so releases the GIL, or that has only one worker."""

    def __init__(self, work: Work[Job, Result], workers: int, stop: Stop, say: Say) -> None:
        super().__init__(work, workers, stop, say)
        self._threads = ThreadPoolExecutor(workers)
        self._running: dict[Future[list[Result]], Job] = {}
        self._abandoned = threading.Event()

    def close(self) -> None:
        super().close()
        self._threads.shutdown()

    def _has_room(self) -> bool:
        return len(self._running) <= self.workers

    def _is_busy(self) -> bool:
        return bool(self._running)

    def _give(self, job: Job) -> None:
        def do() -> list[Result]:
            return list(self.work.do(job, lambda: self._abandoned.is_set() or self.stop()))

        self._running[self._threads.submit(do)] = job

    def _collect(self, done: list[tuple[Job, Result]]) -> None:
        wait(self._running, TICK, FIRST_COMPLETED)
        for future in [each for each in self._running if each.done()]:
            job = self._running.pop(future)
            done += [(job, result) for result in future.result()]

    def _abandon(self) -> list[tuple[Job, Result]]:
        self._abandoned.set()
        running, self._running = self._running, {}
        sound = [future for future in running if not future.exception()]
        return [(running[future], result) for future in sound for result in future.result()]


class Pace:
    """How many items to put in a job. It follows how long the latest items took."""

    def __init__(self, seconds: float, most: int) -> None:
        self.size = 1
        self._seconds, self._most = seconds, most

    def note(self, items: int, seconds: float) -> None:
        fitting = int(items * self._seconds / max(seconds, 1e-6))
        self.size = max(1, min(fitting, 4 * items, self._most))
