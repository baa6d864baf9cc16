"""Where a run writes its records: a `.tcg` file, or standard output."""

from __future__ import annotations

import errno
import os
import select
import sys
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from io import FileIO
from itertools import chain
from pathlib import Path

from tilecode._core import TilecodeError

STANDARD_OUTPUT = "-"

_PIECE = 512  # A pipe that has any room takes this many bytes without blocking, by POSIX.
_PATIENCE = 0.1


class Records(AbstractContextManager["Records"]):
    """A context that takes games as they finish."""

    @abstractmethod
    def add(self, number: int, record: str) -> None: ...

    def __exit__(self, *_: object) -> None:
        pass


def require_new(path: str | os.PathLike[str], overwrite: bool) -> None:
    """Raise TilecodeError if a file is there that may not be replaced."""
    if not overwrite and os.path.lexists(path) and not Path(path).is_dir():
        raise TilecodeError(
            f"{Path(path)} already exists; choose another name, or replace it with --force (in "
            "Python, overwrite=True)"
        )


class RecordFile(Records):
    """A file that always holds whole games. It is not touched until there is a game to put there.

    `replace` writes the file whole. It is given the bytes of the first game, after those of the
    records that `kept` gives; later games are appended.
    """

    def __init__(
        self, path: Path, replace: Callable[[Iterable[bytes]], None], kept: Iterable[str] = ()
    ) -> None:
        self._path, self._replace, self._kept = path, replace, kept
        self._file: FileIO | None = None
        self._is_device = path.exists() and not path.is_file()  # Such as a pipe.

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def add(self, number: int, record: str) -> None:
        data, length = encoded(record, is_first=not self._file), None
        if not self._file and not self._is_device:
            self._replace(joined(chain(self._kept, [record])))
            data = b""
        try:
            self._file = self._file or self._path.open("ab", buffering=0)
            length = None if self._is_device else self._file.tell()
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            if self._file and length is not None:
                with suppress(OSError):
                    self._file.truncate(length)
            raise TilecodeError(
                f"cannot write {self._path}: {error.strerror}; "
                f"it holds the games before game {number}"
            ) from None


class RecordStream(Records):
    """Standard output. A reader that is not reading cannot hold up Ctrl-C."""

    def __init__(self, stop: Callable[[], bool]) -> None:
        if sys.stdout is None:
            raise TilecodeError("standard output is closed")
        self._descriptor, self._stop, self._is_first = sys.stdout.fileno(), stop, True

    def add(self, number: int, record: str) -> None:
        data, self._is_first = encoded(record, self._is_first), False
        while data:
            if sys.platform == "win32" or select.select([], [self._descriptor], [], _PATIENCE)[1]:
                data = data[self._write(data[:_PIECE]) :]
            elif self._stop():
                raise KeyboardInterrupt

    def _write(self, piece: bytes) -> int:
        try:
            return os.write(self._descriptor, piece)
        except OSError as error:
            if self._stop() and is_broken_pipe(error):  # The same Ctrl-C ended the reader.
                raise KeyboardInterrupt from None
            raise


def is_broken_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has gone. Windows gives EINVAL for that."""
    is_windows = sys.platform == "win32"
    return isinstance(error, BrokenPipeError) or (
        is_windows and error.errno == errno.EINVAL and error.filename is None
    )


def encoded(record: str, is_first: bool) -> bytes:
    return (record if is_first else "\n" + record).encode(errors="backslashreplace")


def joined(records: Iterable[str]) -> Iterator[bytes]:
    """The bytes of a file of these records."""
    return (encoded(record, not index) for index, record in enumerate(records))
