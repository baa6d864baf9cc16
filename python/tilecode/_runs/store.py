"""Where a run keeps its results: one run writes at a time, and only the same run may go on."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

from tilecode._core import TilecodeError
from tilecode._formats.files import write_whole
from tilecode._players.identity import Identity
from tilecode._text import printable

_LEAST_SECONDS, _MOST_SECONDS = 2.0, 60.0


class Store(ExitStack):
    """A context that holds the lock on a folder of results, or on one file of them.

    A folder is made if need be, and removed again if it stays empty. `command` is for messages.
    """

    def __init__(
        self, path: str | os.PathLike[str], kind: Literal["folder", "file"], command: str
    ) -> None:
        super().__init__()
        self.path, self._kind, self._command = Path(path), kind, command
        real = Path(os.path.realpath(path))  # So that each name of a file finds the same lock.
        # Readers of Parquet folders skip names that start with an underscore.
        self._lock, self._partial = (
            self.path / f"_{name}" if kind == "folder" else real.parent / f".{real.name}.{name}"
            for name in ("lock", "partial")
        )
        self._began = self._written = time.monotonic()

    def __enter__(self) -> Store:
        from filelock import FileLock, Timeout

        if self._kind == "file" and self.path.is_dir():
            raise TilecodeError(f"cannot write {self.path}: it is a folder")
        if self._kind == "file" and self.path.exists() and not self.path.is_file():
            return self  # Such as /dev/null, which keeps nothing.
        with ExitStack() as stack:
            try:
                if self._kind == "folder":
                    self._make_folder(stack)
                self._lock.parent.stat()  # filelock would make a folder that is missing.
                stack.enter_context(FileLock(self._lock, timeout=0))
            except Timeout:
                # Where a file system has no locks of its own, the file alone is the lock.
                raise TilecodeError(
                    f"another {self._command} run is writing to {self.path}; wait for it, or "
                    f"choose another {self._kind}. If there is none, remove {self._lock}"
                ) from None
            except OSError as error:
                raise TilecodeError(f"cannot write {self.path}: {error.strerror}") from None
            # Removed while it is still held. On Windows that fails, and filelock removes it itself.
            stack.callback(_remove, Path.unlink, self._lock)
            _remove(Path.unlink, self._partial)  # A killed run may have left one.
            self.push(stack.pop_all())
        return self

    @property
    def is_due(self) -> bool:
        """Whether it is time to write what is waiting.

        That is soon at first, so that results come early, and then later, so that files are few.
        """
        now = time.monotonic()
        return now - self._written > min(
            max(_LEAST_SECONDS, (now - self._began) / 4), _MOST_SECONDS
        )

    def write(self, data: bytes | Iterable[bytes], name: str = "") -> None:
        """Make or replace the file, or the folder's file of this name: whole, or not at all."""
        try:
            write_whole(self.path / name, data, self._partial)
        except TilecodeError as error:
            raise TilecodeError(f"{error}; nothing is lost, and the same command resumes") from None
        self._written = time.monotonic()

    def require_same(
        self, stored: Mapping[str, object], ours: Mapping[str, object], where: str = ""
    ) -> None:
        """Raise TilecodeError unless what is stored was made with the settings of this run."""
        if found := differences(stored, ours):
            raise self.refusal(where + found)

    def refusal(self, cause: str) -> TilecodeError:
        return TilecodeError(
            printable(
                f"{self.path} is from a run with different settings: {cause}. Use the same, or "
                f"another {self._kind}"
            )
        )

    def _make_folder(self, stack: ExitStack) -> None:
        if self.path.exists() and not self.path.is_dir():
            hint = ", or a name that ends in .tcg" if self._command == "selfplay" else ""
            raise TilecodeError(f"{self.path} is a file; give a folder{hint}")
        for folder in reversed([self.path, *self.path.parents]):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                stack.callback(_remove, Path.rmdir, folder)


def differences(stored: Mapping[str, object], ours: Mapping[str, object]) -> str:
    """Such as `--seed 1, not 2`, with the stored values first. Empty if there are none."""
    found = []
    for name, value in ours.items():
        if isinstance(theirs := stored.get(name), Identity) and isinstance(value, Identity):
            if change := theirs.change_to(value):
                found.append(f"{name} {change}")
        elif theirs != value:
            found.append(f"{name} {theirs}, not {value}")
    return printable("; ".join(found))


def _remove(remove: Callable[[Path], None], path: Path) -> None:
    with suppress(OSError):
        remove(path)
