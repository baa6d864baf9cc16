"""A worker process: the parent's handle on it, and its own end of the connection.

It is a fresh interpreter that never imports the user's `__main__`, so scripts need no guard.
Threads carry its messages, so that any number of workers can be awaited on any system.
"""

from __future__ import annotations

import gc
import mmap
import os
import pickle
import signal
import sys
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from tilecode._core import TilecodeError
from tilecode._players.process import Child

_PROGRAM = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[3:]; "
    "from tilecode._runs.worker import serve; serve()"
)
_GREETING = b"tilecode worker\n"  # Whatever is printed before this is no message.
# Workers share the computer, so no library in one may take every core, or most of a GPU's memory.
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
}
_serving: int | None = None  # The id of this process, if it is a worker.


class Inbox:
    """The messages of some workers. A worker's last is None, once its output has closed."""

    def __init__(self) -> None:
        self.queue: SimpleQueue[tuple[Worker, Any]] = SimpleQueue()

    def messages(self, timeout: float) -> Iterator[tuple[Worker, Any]]:
        """Those that are waiting, or else the first to come in this time."""
        with suppress(Empty):
            yield self.queue.get(timeout=timeout)
            while True:
                yield self.queue.get_nowait()


class Worker:
    """A process that calls `service`, which must be picklable, with its Link."""

    def __init__(self, service: Callable[[Link], None], inbox: Inbox, log_size: int = 1) -> None:
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self.send(service)
        try:
            self._start(8 * log_size)
        except OSError as error:
            raise TilecodeError(
                f"cannot start a worker: {error.strerror}; ask for fewer with --workers"
            ) from None
        self._reader = threading.Thread(target=self._read, args=[inbox], daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, daemon=True).start()

    def _start(self, log_bytes: int) -> None:
        options: dict[str, Any] = {"env": _ENVIRONMENT | dict(os.environ)}
        with ExitStack() as stack:
            if sys.platform == "win32":
                name = f"tilecode-{uuid.uuid4().hex}"
            else:
                file = stack.enter_context(tempfile.TemporaryFile())
                file.write(bytes(log_bytes))
                file.flush()
                name, options["pass_fds"] = str(file.fileno()), [file.fileno()]
            self.log = _shared_log(name, log_bytes)
            """Whole numbers that the worker writes, which can be read even after it has died."""
            self.child = Child(
                [sys.executable, "-c", _PROGRAM, name, str(log_bytes), *map(str, sys.path)],
                **options,
            )

    def send(self, message: object) -> None:
        self._outbox.put(pickle.dumps(message))

    @property
    def was_killed(self) -> bool:
        """Whether it ended by a signal that another process sends, and no fault of its own does."""
        status = self.child.process.returncode
        return sys.platform != "win32" and status in (-signal.SIGKILL, -signal.SIGTERM)

    def end(self, grace: float = 0) -> str:
        """As `Child.end`. All that it sent is then in the inbox."""
        self._outbox.put(b"")
        ending = self.child.end(grace) or "closed its output"
        self._reader.join(5)  # Only a process that has left the group can hold the pipe open.
        return ending

    def _write(self) -> None:
        pipe = self.child.process.stdin
        assert pipe
        with suppress(OSError), pipe:  # The reader reports a worker that has gone.
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, inbox: Inbox) -> None:
        pipe = self.child.process.stdout
        assert pipe
        try:
            with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
                if any(line.endswith(_GREETING) for line in pipe):
                    while True:
                        inbox.queue.put((self, pickle.load(pipe)))
        finally:
            inbox.queue.put((self, None))


class Link:
    """A worker's connection to its parent."""

    def __init__(self, log: memoryview) -> None:
        self.log = log
        # The pipes move out of the reach of what a player reads, prints or starts.
        self._input: IO[bytes] = os.fdopen(os.dup(0), "rb")
        self._output: IO[bytes] = os.fdopen(os.dup(1), "wb")
        self._null = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._null, 0)
        os.dup2(2 if sys.stderr else self._null, 1)
        sys.stdout = sys.stderr
        self._output.write(_GREETING)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self.close)

    def receive(self) -> Any:
        """The parent's next message; None if it has no more."""
        try:
            return pickle.load(self._input)
        except EOFError:
            return None

    def send(self, message: object) -> None:
        exit_if_forked()
        data = pickle.dumps(message)
        try:
            self._output.write(data)
            self._output.flush()
        except OSError:  # The parent has gone. Windows says EINVAL, not EPIPE.
            os._exit(1)

    def close(self) -> None:
        for pipe in (self._input, self._output):
            os.dup2(self._null, pipe.fileno(), inheritable=False)


def exit_if_forked() -> None:
    """End a copy of a worker that a player forked, which must not go on as a second worker."""
    if _serving and os.getpid() != _serving:
        error = sys.exc_info()[1]
        status = (error.code or 0) if isinstance(error, SystemExit) else int(error is not None)
        os._exit(status if isinstance(status, int) else 1)


def _shared_log(name: str, size: int) -> memoryview:
    if sys.platform == "win32":
        memory = mmap.mmap(-1, size, tagname=name)
    else:
        memory = mmap.mmap(int(name), size)
    return memoryview(memory).cast("q")


def serve() -> None:
    """What a worker process runs."""
    global _serving
    _serving = os.getpid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    link = Link(_shared_log(sys.argv[1], int(sys.argv[2])))
    del sys.argv[1:]
    service = link.receive()
    gc.freeze()  # Our imports leave no garbage, and searching them would slow the start and exit.
    gc.enable()
    if service:
        service(link)
    link.close()
