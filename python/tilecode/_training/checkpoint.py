"""What a stopped run needs to go on: one line of JSON, and then its latest weights' file."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from tilecode import _core
from tilecode._core import TilecodeError
from tilecode._machine.weights import Weights

FORMAT = "tilecode training"
VERSION = 1
SUFFIX = ".unfinished"
_MOST = 10**15


@dataclass
class Checkpoint:
    latest: Weights
    settings: dict[str, object]
    seconds: float = 0
    games: int = 0
    top_score: float = 0.5
    """The best in any trial so far."""
    written: list[str] = field(default_factory=list)
    """The digests of the last two weights that went to the run's file, which holds one of them."""

    def to_bytes(self) -> bytes:
        header = {"format": FORMAT, "version": VERSION} | vars(self)
        del header["latest"]
        return json.dumps(header).encode() + b"\n" + self.latest.to_bytes()

    @classmethod
    def from_bytes(cls, stored: bytes, name: str) -> Checkpoint:
        """Raises TilecodeError, which begins with the name, unless it is whole."""
        line, _, weights = stored.partition(b"\n")
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        match header:
            case {
                "settings": dict(settings),
                "seconds": float(seconds) | int(seconds),
                "games": int(games),
                "top_score": float(score) | int(score),
                "written": list(written),
                **rest,
            } if (
                rest == {"format": FORMAT, "version": VERSION}
                and all(0 <= number <= _MOST for number in (seconds, games, score))
                and all(isinstance(digest, str) for digest in written)
            ):
                latest = Weights.from_bytes(weights, name)
                return cls(latest, settings, seconds, games, score, written)
        raise TilecodeError(f"{name} is not a stopped training run of version {VERSION}")

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        try:
            with path.open("rb") as file:
                return cls.from_bytes(file.read(_core.LONGEST_WEIGHTS_FILE), str(path))
        except OSError as error:
            raise TilecodeError(f"cannot read {path}: {error.strerror}") from error
