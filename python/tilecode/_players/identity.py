"""Knows a player by what it is, so that a resumed run cannot mix two players' games."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from tilecode import _core
from tilecode._game.position import Position
from tilecode._game.rules import PRESETS
from tilecode._machine.machine import LEVEL_NODES, Machine, fingerprint, varied
from tilecode._players.contents import Contents

_DIGITS = 12
_CHANGES = {
    "weights": "its weights have",
    "search": "tilecode's search has",
    "code": "its code has",
    "state": "its data has",
    "files": "a file of its command has",
}
_signatures: dict[str, str] = {}  # By the digest of the weights.


class Identity(NamedTuple):
    """A player as a stored run knows it."""

    name: str
    digest: str = ""
    """Its parts, such as `code=1f0c state=9ab2`. Empty for `random`, and where none was stored."""

    @property
    def parts(self) -> dict[str, str]:
        return dict(word.partition("=")[::2] for word in self.digest.split())

    def without(self, part: str) -> Identity:
        kept = (f"{name}={value}" for name, value in self.parts.items() if name != part)
        return self._replace(digest=" ".join(kept))

    def change_to(self, other: Identity) -> str | None:
        """Why the other is not this player. Names count only where digests cannot be compared."""
        if self == other:
            return None
        ours, theirs = self.parts, other.parts
        shared = [part for part in ours if part in theirs]
        changed = [part for part in shared if ours[part] != theirs[part]]
        if self.name != other.name and (changed or not shared or ours.keys() != theirs.keys()):
            return f"{self.name}, not {other.name}"
        if changed:
            cause = _CHANGES.get(changed[0], f"its {changed[0]} has")
            return f"{self.name} is another player now, since {cause} changed"
        return None


def of_machine(machine: Machine, seconds: float | None = None) -> str:
    plays = _digest(repr((machine.level, machine.seed, seconds)).encode())
    weights = fingerprint(machine)[:_DIGITS]
    return f"level={plays} weights={weights} search={search_signature(machine)}"


def of_engine(command: str, seconds: float | None) -> str:
    """From the words of its command, and the contents of the files that they name."""
    program, *arguments = shlex.split(command, posix=sys.platform != "win32")
    files = hashlib.sha256()
    for word in (shutil.which(program.strip('"')) or program, *arguments):
        for name in dict.fromkeys([word.strip('"'), word.partition("=")[2]]):
            if os.path.isfile(name):  # noqa: PTH113
                with Path(name).open("rb") as file:
                    while chunk := file.read(2**20):
                        files.update(chunk)
    words = _digest(repr((command, seconds)).encode())
    return f"command={words} files={files.hexdigest()[:_DIGITS]}"


def of_python(found: object, loaded: object) -> str:
    """From what a PLAYER names, and from the object that is made of it for a game."""
    contents = Contents()
    state = contents.of([found, loaded])
    return f"code={contents.code()[:_DIGITS]} state={state.hex()[:_DIGITS]}"


class Build(NamedTuple):
    """Two installations with the same of these play the same games."""

    version: str
    weights: str
    signature: str

    @classmethod
    def installed(cls) -> Build:
        return cls(_core.VERSION, fingerprint(Machine())[:_DIGITS], search_signature(Machine()))

    def __str__(self) -> str:
        return f"tilecode {self.version} (weights {self.weights}, signature {self.signature})"


def search_signature(machine: Machine) -> str:
    """A digest of two short games, which changes with the rules, the search or the generator."""
    if (weights := fingerprint(machine)) not in _signatures:
        position, searched = Position(PRESETS["quick"]), []
        at_random = _core.random_games(position, 1, 0, 1, 0)[0].tolist()
        while not position.is_over:
            level = 4 if position.ply % 15 == 0 else 2
            searched.append(varied(machine, level=level, seed=1).choose(position).action)
            position = position.play(searched[-1])
        played = (_core.VERSION, LEVEL_NODES, at_random, searched)
        _signatures[weights] = _digest(repr(played).encode())
    return _signatures[weights]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGITS]
