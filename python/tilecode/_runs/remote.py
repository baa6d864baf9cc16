"""The part of a cluster run that happens on a Dask worker.

Each of the worker's threads drives a Pool of one process. So forfeits and the seeding of global
generators are as on one computer, and no player can hang or crash the Dask worker itself.
"""

from __future__ import annotations

import pickle
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from distributed import Worker, get_worker

from tilecode._core import TilecodeError
from tilecode._players.identity import Build
from tilecode._runs.pool import Pool
from tilecode._runs.runner import Runner, Threads, Work

_IDLE_SECONDS = 3.0  # A Runner is kept this long, so that the run's next job need not start one.

_idle: dict[Runner[Any, Any], str] = {}  # Each with its run's id.
_changed = threading.Condition()


def _installed() -> str:
    return f"Python {sys.version_info.major}.{sys.version_info.minor} and {Build.installed()}"


class Request(NamedTuple):
    """What is sent with each job of a run.

    Dask is only asked to call `pickle.loads` on bytes that name `answer`. So the scheduler needs no
    tilecode, and a worker with another Python, which could not load our code, can still say so.
    """

    installed: str
    run: str
    work: bytes

    @classmethod
    def for_work(cls, work: Work[Any, Any]) -> Request:
        return cls(_installed(), f"tilecode-{uuid.uuid4().hex}", pickle.dumps(work))

    def pickled(self, name: str = "", job: object = None) -> bytes:
        """With no job, it only asks whether the worker is fit for the run."""
        arguments = (self.run, self.work, name, pickle.dumps(job)) if name else ()
        return pickle.dumps(_Answering((self.installed, *arguments)))


class _Answering(NamedTuple):
    arguments: tuple[str | bytes, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[str | bytes, ...]]:
        return answer, self.arguments


def answer(
    installed: str, run: str = "", work: bytes = b"", name: str = "", job: bytes = b""
) -> bytes | str | None:
    """The job's results and notes, pickled, or why there are none. None if it was stopped."""
    refusal = None
    if _installed() != installed:
        refusal = f"is refused: it has {_installed()}, and this run has {installed}"
    if not job:
        return refusal
    worker = get_worker()
    if refusal:
        return f"the worker at {worker.address} {refusal}"
    worker.log_event(run, name)  # The run counts how many workers a job has cost.
    key, stopped = worker.get_current_task(), threading.Event()
    notes: list[str] = []

    def stop() -> bool:
        state = worker.state.tasks.get(key)
        if _is_closing(worker) or state is None or state.state == "cancelled":
            stopped.set()  # For good, although Dask may resume a cancelled task.
        return stopped.is_set()

    try:
        with ExitStack() as stack:
            if not (runner := _take_idle(run)):
                loaded = pickle.loads(work)
                runner = (Threads if loaded.uses_threads else Pool)(loaded, 1, stop, notes.append)
            runner.stop, runner.say = stop, notes.append
            stack.callback(runner.close)
            results = [result for _, result in runner.results([pickle.loads(job)])]
            if stopped.is_set():
                return None
            stack.pop_all()
    except (TilecodeError, OSError, MemoryError) as error:
        return None if stop() else f"the worker at {worker.address} failed: {error}"
    _keep_idle(runner, run, worker)
    return pickle.dumps((results, notes))


def _take_idle(run: str) -> Runner[Any, Any] | None:
    with _changed:
        runner = next((runner for runner, owner in _idle.items() if owner == run), None)
        if runner:
            del _idle[runner]
            _changed.notify_all()
        return runner


def _keep_idle(runner: Runner[Any, Any], run: str, worker: Worker) -> None:
    def close_unless_taken() -> None:
        deadline = time.monotonic() + _IDLE_SECONDS
        with _changed:
            while runner in _idle and time.monotonic() < deadline and not _is_closing(worker):
                _changed.wait(0.05)
            if _idle.pop(runner, None) is None:
                return
        runner.stop = lambda: _is_closing(worker)
        runner.close()

    with _changed:
        _idle[runner] = run
    threading.Thread(target=close_unless_taken, daemon=True).start()


def _is_closing(worker: Worker) -> bool:
    return worker.status.name in ("closing", "closed", "failed")
