"""The machine's weights. Their files are read and written in cpp/src/eval/weights_file.cpp."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tilecode import _core
from tilecode._core import TilecodeError
from tilecode._legacy.weights import weights_file

SHIPPED = Path(__file__).with_name("shipped.weights")


@dataclass(frozen=True, slots=True)
class Weights:
    networks: bytes = field(repr=False)
    """As they lie in the core's memory."""
    _file: bytes | None = field(default=None, repr=False, compare=False)

    @property
    def digest(self) -> str:
        """The checksum in their file's header."""
        return hashlib.sha256(self.to_bytes().partition(b"\n")[2]).hexdigest()

    def to_bytes(self) -> bytes:
        """The file that they were read from, or else a new one."""
        return self._file or _core.write_weights(self.networks)

    @classmethod
    def from_bytes(cls, stored: bytes, name: str) -> Weights:
        """Raises TilecodeError, which begins with the name, unless they are whole."""
        try:
            return cls(_core.read_weights(stored), stored)
        except TilecodeError as error:
            raise TilecodeError(f"{name} {error}") from None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Weights:
        try:
            with Path(path).expanduser().open("rb") as file:
                stored = file.read(_core.LONGEST_WEIGHTS_FILE + 1)
        except OSError as error:
            raise TilecodeError(f"cannot read the weights {path}: {error.strerror}") from error
        return cls.from_bytes(stored, str(path))

    def __getstate__(self) -> bytes:
        return self.to_bytes()

    def __setstate__(self, state: bytes | list[bytes]) -> None:
        stored = weights_file(state)
        object.__setattr__(self, "networks", _core.read_weights(stored))
        object.__setattr__(self, "_file", stored)


@cache
def shipped() -> Weights:
    return Weights.load(SHIPPED)
