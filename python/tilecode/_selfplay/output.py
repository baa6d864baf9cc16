"""The `.tcg` file that a run writes."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from tilecode._core import TilecodeError


class RecordFile:
    """A context that appends games as they finish. The file always holds whole games."""

    def __init__(
        self, path: str | os.PathLike[str], overwrite: bool, how_to_replace: str = "--force"
    ) -> None:
        self._path = Path(path)
        self._length = 0
        try:
            self._file = self._path.open("wb" if overwrite else "xb", buffering=0)
        except OSError as error:
            if isinstance(error, FileExistsError) and not self._path.is_dir():
                raise TilecodeError(
                    f"{self._path} already exists; choose another name, or replace it with "
                    + how_to_replace
                ) from None
            cause = "it is a folder" if self._path.is_dir() else error.strerror
            raise TilecodeError(f"cannot write {self._path}: {cause}") from None

    def __enter__(self) -> RecordFile:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, number: int, record: str) -> None:
        text = ("\n" if self._length else "") + record
        data = text.encode(errors="backslashreplace")
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._length)
            raise TilecodeError(
                f"cannot write {self._path}: {error.strerror}; "
                f"it holds the games before game {number}"
            ) from None
        self._length += len(data)
