"""One call of a long command: where its jobs are done, its progress, and how it is stopped."""

from __future__ import annotations

import os
import time
from contextlib import ExitStack

from tilecode._checks import whole_number
from tilecode._core import TilecodeError
from tilecode._cores import usable_cores
from tilecode._extras import require
from tilecode._formats.output import STANDARD_OUTPUT, RecordFile, Records, RecordStream, require_new
from tilecode._runs.interrupts import StopSignals
from tilecode._runs.pool import Pool
from tilecode._runs.progress import progress_for
from tilecode._runs.runner import Job, Result, Runner, Threads, Work
from tilecode._runs.store import Store

MAX_WORKERS = 1024


class Run(ExitStack):
    """A context in which Ctrl-C and SIGTERM are only noted, in `stop`. No worker outlives it.

    `total` and `unit` are for the progress bar. Once it has ended, `stop.check` raises Interrupted
    if a signal came.
    """

    def __init__(
        self,
        total: int | None,
        workers: int | None = None,
        cluster: str | None = None,
        progress: bool | None = True,
        unit: str = "games",
    ) -> None:
        super().__init__()
        self.workers = worker_count(workers)
        self.cluster = None if cluster is None else _address(cluster)
        self.progress = progress_for(progress, total, unit)
        self.stop = StopSignals()
        self._began = time.perf_counter()

    def __enter__(self) -> Run:
        self.enter_context(self.progress)
        self.enter_context(self.stop)
        return self

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    def runner(self, work: Work[Job, Result], most: int = MAX_WORKERS) -> Runner[Job, Result]:
        """Workers that last as long as the run. No more than `most` are started."""
        workers, say = max(1, min(self.workers, most)), self.progress.say
        runner: Runner[Job, Result]
        if self.cluster:
            from tilecode._runs.cluster import Cluster

            runner = Cluster(self.cluster, work, workers, self.stop, say)
        elif work.uses_threads:
            runner = Threads(work, min(workers, usable_cores()), self.stop, say)
        else:
            runner = Pool(work, workers, self.stop, say)
        self.callback(runner.close)
        return runner

    def records(self, out: str | os.PathLike[str], command: str, overwrite: bool) -> Records:
        """A new record file, or standard output, for as long as the run lasts."""
        if os.fspath(out) == STANDARD_OUTPUT:
            return RecordStream(self.stop)
        store = self.enter_context(Store(out, "file", command))
        require_new(out, overwrite)
        return self.enter_context(RecordFile(store.path, store.write))


def worker_count(workers: int | None) -> int:
    """The number that was asked for, checked; or else one for each core that may be used."""
    if workers is None:
        return min(usable_cores(), MAX_WORKERS)
    return whole_number("workers", workers, 1, MAX_WORKERS)


def _address(cluster: object) -> str:
    if not isinstance(cluster, str):
        raise TypeError(f'cluster must be an address or "local", not {type(cluster).__name__}')
    if not cluster.strip():  # Dask would take that as leave to start a cluster of its own.
        raise TilecodeError("--cluster needs a Dask scheduler's address, or local")
    require("cluster", "distributed")
    return cluster.strip()
