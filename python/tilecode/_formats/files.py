"""Writes files that a crash or a full disk cannot leave in part."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from tilecode._core import TilecodeError

if sys.platform == "darwin":
    import fcntl


def sync(file: IO[bytes]) -> None:
    """Return once what was written to the file would outlast a power cut."""
    file.flush()
    if sys.platform == "darwin":
        # There `fsync` leaves the bytes in the drive's cache. Network shares offer no more.
        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


def write_whole(
    path: str | os.PathLike[str], data: bytes | Iterable[bytes], partial: Path | None = None
) -> None:
    """Make or replace a file, which keeps its old bytes unless all the new ones are written.

    They are first written to `partial`, or else to a new name beside the file.
    """
    target, pieces = Path(os.path.realpath(path)), [data] if isinstance(data, bytes) else data
    partial = partial or target.parent / f".tilecode-{uuid.uuid4().hex}"
    try:
        if Path(path).exists() and not Path(path).is_file():  # Such as /dev/stdout.
            with Path(path).open("wb") as file:
                file.writelines(pieces)
            return
        with partial.open("xb") as file:
            file.writelines(pieces)
            sync(file)
        with suppress(OSError):
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise TilecodeError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
