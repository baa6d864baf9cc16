"""Does jobs on a Dask cluster. Results come back through Dask, so workers need no shared disk."""

from __future__ import annotations

import asyncio
import logging
import math
import pickle
import tempfile
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import distributed
from distributed import Client, KilledWorker, LocalCluster
from distributed.versions import VersionMismatchWarning

from tilecode._core import TilecodeError
from tilecode._runs.remote import Request
from tilecode._runs.runner import Job, Result, Runner, Say, Stop, Work
from tilecode._runs.worker import Inbox, Link, Worker
from tilecode._text import describe_error

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10
MAX_LOST_WORKERS = 20
"""That may die or retire over one job. Dask itself counts only deaths, and allows four."""

_TICK = 0.05


class Cluster(Runner[Job, Result]):
    """The workers of the Dask scheduler at `address`; or, for "local", this many new ones.

    `workers` follows the number of the cluster's threads. A stop drops the jobs that are running.
    """

    job_seconds = 2.0

    def __init__(
        self, address: str, work: Work[Job, Result], workers: int, stop: Stop, say: Say
    ) -> None:
        super().__init__(work, workers, stop, say)
        self._address, self._request = address, Request.for_work(work)
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._answers: SimpleQueue[tuple[Job, bytes] | None] = SimpleQueue()
        self._unanswered = 0
        self._starts: Counter[str] = Counter()  # How many workers have begun each running job.
        self._said: set[str] = set()
        self._abandoned = threading.Event()
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)  # See Request.
        warnings.filterwarnings("ignore", "Sending large graph")  # A player may be large.
        # Dask gets a thread of its own, since a notebook's has an event loop already.
        self._thread = ThreadPoolExecutor(1)
        self._session = self._thread.submit(asyncio.run, self._until_abandoned())
        self._session.add_done_callback(lambda _: self._answers.put(None))

    def _has_room(self) -> bool:
        return self._unanswered < 2 * self.workers

    def _is_busy(self) -> bool:
        return self._unanswered > 0

    def _give(self, job: Job) -> None:
        self._unanswered += 1
        self._jobs.put(job)

    def _collect(self, done: list[tuple[Job, Result]]) -> None:
        try:
            answer = self._answers.get(timeout=_TICK)
        except Empty:
            return
        if not answer:
            self._session.result()  # It raises what ended the session.
            return
        self._unanswered -= 1
        results, notes = pickle.loads(answer[1])
        done += [(answer[0], result) for result in results]
        for note in notes:
            if note not in self._said:
                self._said.add(note)
                self.say(note)

    def _abandon(self) -> list[tuple[Job, Result]]:
        self._abandoned.set()
        self._thread.shutdown()
        return []

    async def _until_abandoned(self) -> None:
        async def work() -> None:
            address = self._address
            watch: Callable[[], None] | None = None
            if address.lower() == "local":
                address, watch = await stack.enter_async_context(_local_cluster(self.workers))
            client = await stack.enter_async_context(_connected(address))
            with suppress(OSError, CancelledError):  # Dask can raise before its status changes.
                await _unless(lambda: client.status != "running", self._dispatch(client, watch))
            raise TilecodeError(
                "the connection to the scheduler was lost; the same command resumes"
            )

        # What `work` opens is closed out here, where the closing is not cancelled with it.
        async with AsyncExitStack() as stack:
            await _unless(self._abandoned.is_set, work())

    async def _dispatch(self, client: Any, watch: Callable[[], None] | None) -> None:
        """Submit the jobs as they are given, and follow the workers as they come and go."""
        await self._check_workers(client)
        client.subscribe_topic(self._request.run, self._note_start)
        running: set[asyncio.Task[None]] = set()
        counted_at, had_workers = -math.inf, True
        try:
            while True:
                if time.monotonic() - counted_at > 1:
                    counted_at, threads = time.monotonic(), sum((await client.nthreads()).values())
                    if watch:
                        watch()
                    else:
                        if had_workers and not threads:
                            self.say("the cluster has no workers; waiting for them")
                        had_workers, self.workers = bool(threads), max(1, threads)
                while not self._jobs.empty():
                    running.add(asyncio.create_task(self._fetch(client, self._jobs.get())))
                await asyncio.sleep(_TICK / 20)
                for each in [each for each in running if each.done()]:
                    running.remove(each)
                    each.result()
                if max(self._starts.values(), default=0) > MAX_LOST_WORKERS:
                    raise _too_many_lost()
        finally:
            for each in running:
                each.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _check_workers(self, client: Any) -> None:
        answers = await client.run(pickle.loads, self._request.pickled(), on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, ImportError | AttributeError):
                answer = f"is refused: it needs this tilecode, with its cluster extra ({answer})"
            if isinstance(answer, str):
                raise TilecodeError(f"the worker at {worker} {answer}")

    def _note_start(self, event: tuple[float, str]) -> None:
        if (key := event[1]) in self._starts:
            self._starts[key] += 1

    async def _fetch(self, client: Any, job: Job) -> None:
        name, answer, killed = uuid.uuid4().hex, None, 0
        request, self._starts[name] = self._request.pickled(name, job), 0
        while answer is None:  # A worker that is closing gives nothing.
            try:
                key = f"tilecode-{uuid.uuid4().hex}"
                answer = await client.submit(pickle.loads, request, key=key)
            except KilledWorker as error:
                if (killed := killed + error.allowed_failures + 1) >= MAX_LOST_WORKERS:
                    raise _too_many_lost() from None
            except (ImportError, AttributeError):  # From a worker that has joined since the check.
                await self._check_workers(client)
                raise
        del self._starts[name]
        if isinstance(answer, str):
            raise TilecodeError(answer)
        self._answers.put((job, answer))


def _too_many_lost() -> TilecodeError:
    return TilecodeError(
        f"{MAX_LOST_WORKERS} workers died or expired over one job; give them a longer lifetime, "
        "and the same command resumes"
    )


async def _unless(stop: Stop, work: Coroutine[Any, Any, None]) -> None:
    """Do the work, but cancel it once `stop` is true."""
    task = asyncio.create_task(work)
    try:
        while not task.done() and not stop():
            await asyncio.wait([task], timeout=_TICK)
    finally:
        task.cancel()
        [result] = await asyncio.gather(task, return_exceptions=True)
    if isinstance(result, Exception) and not stop():
        raise result


@asynccontextmanager
async def _connected(address: str) -> AsyncIterator[Any]:
    async with AsyncExitStack() as stack:
        # It logs a traceback for what is reported here in a line.
        log = logging.getLogger("distributed.client")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        try:
            client = Client(  # type: ignore[no-untyped-call]
                address, timeout=CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
            stack.push_async_callback(client.close)  # Even if it never connects.
            await client
        except (OSError, ValueError, asyncio.TimeoutError) as error:
            raise TilecodeError(
                f"cannot reach a Dask scheduler at {address[:200]} ({describe_error(error)}); "
                "give one's address, such as tcp://HOST:8786, or local"
            ) from None
        yield client


@asynccontextmanager
async def _local_cluster(count: int) -> AsyncIterator[tuple[str, Callable[[], None]]]:
    """A scheduler's address, and a function that replaces any of its workers that have died."""
    cluster: Any = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=0,
        threads_per_worker=1,
        processes=True,
        host=LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
        silence_logs=logging.CRITICAL,
        asynchronous=True,
    )
    workers: list[Worker] = []
    deaths = 0

    def watch() -> None:
        nonlocal deaths
        for worker in [each for each in workers if not each.child.is_running()]:
            workers.remove(worker)
            ending, deaths = worker.end(), deaths + 1
            if deaths >= MAX_LOST_WORKERS * count:
                raise TilecodeError(f"the local cluster's workers keep dying; the last {ending}")
        while len(workers) < count:
            workers.append(Worker(partial(_serve_dask, cluster.scheduler_address, folder), Inbox()))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            await cluster
            watch()
            yield cluster.scheduler_address, watch
        finally:
            for worker in workers:
                worker.end()
            await cluster.close()


def _serve_dask(scheduler: str, folder: str, _: Link) -> None:
    async def serve() -> None:
        async with distributed.Worker(
            scheduler,
            nthreads=1,
            memory_limit=0,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            local_directory=folder,
            silence_logs=logging.CRITICAL,
        ) as worker:
            await worker.finished()

    asyncio.run(serve())
