"""A digest of a user's Python object, which is the same in every process.

A pickle would not do. It names imported code without holding it, and its bytes vary with the order
of sets, with addresses and with where a file lies.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from tilecode._batch.arrays import to_numpy
from tilecode._machine.machine import Machine, fingerprint

# What these hold belongs to one process, and says nothing of how well a player plays.
_RESOURCES = (
    "_io", "_random", "_thread", "asyncio", "concurrent", "logging", "multiprocessing",
    "numpy.random", "queue", "random", "socket", "subprocess", "tempfile", "threading",
)  # fmt: skip
_PLAIN = (type(None), bool, int, float, complex, str, range, type(...))


class Contents:
    """Follows all that an object holds, and all of the user's own code that it can reach.

    Installed libraries are known by name alone, but for the one that the player comes from.
    """

    def __init__(self) -> None:
        self._code: set[bytes] = set()
        self._seen: dict[int, tuple[object, bytes]] = {}  # Kept alive, so that no id is used again.
        self._home: set[str] = set()

    def of(self, players: list[Any]) -> bytes:
        """A digest of their data."""
        owners = (each if isinstance(each, type | FunctionType) else type(each) for each in players)
        self._home = {_package(each.__module__) for each in owners} - {"tilecode", "functools"}
        return self._digest(players)

    def code(self) -> str:
        """A digest of the code that was met, without its comments, docstrings and line numbers."""
        return _joined(sorted(self._code)).hex()

    def _digest(self, value: Any) -> bytes:
        if type(value) in _PLAIN:
            return ascii(hex(value) if type(value) is int else value).encode()
        if id(value) not in self._seen:
            self._seen[id(value)] = value, b"itself"
            try:
                found = _joined(self._parts(value))
            except Exception:  # It cannot be pickled, so only its class is known.
                found = self._digest(type(value))
            self._seen[id(value)] = value, found
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[bytes]:
        kind = type(value)
        if kind in (bytes, bytearray):
            return [value]
        if kind in (list, tuple):
            return map(self._digest, value)
        if isinstance(value, set | frozenset):
            return sorted(map(self._digest, value))
        if kind is dict:
            return sorted(map(self._digest, value.items()))
        if isinstance(value, ModuleType):
            return [value.__name__.encode()]
        if isinstance(value, type) or kind is FunctionType:
            if not self._is_users(value.__module__):
                return [f"{value.__module__}.{value.__qualname__}".encode()]
            return map(self._digest, self._definition(value))
        if any(f"{kind.__module__}.".startswith(f"{name}.") for name in _RESOURCES):
            return [kind.__name__.encode()]
        if isinstance(value, np.ndarray) or hasattr(kind, "__dlpack__"):
            array = to_numpy(value)
            data = array.tolist() if array.dtype.hasobject else array.tobytes()
            return map(self._digest, [str(array.dtype), array.shape, data])
        return map(self._digest, _held_by(value))

    def _definition(self, value: Any) -> list[Any]:
        """All that a user's class or function is made of and refers to."""
        if isinstance(value, type):
            members = {
                name: member
                for name, member in vars(value).items()
                if not name.startswith(("__", "_abc_")) or isinstance(member, FunctionType)
            }
            return [value.__qualname__, value.__bases__, members]
        names = sorted(set(self._note_code(value.__code__, value.__doc__)))
        used = {name: value.__globals__[name] for name in names if name in value.__globals__}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        # What it takes from the user's other modules, also from those that it imports when called.
        modules = [*used.values(), *cells, *map(sys.modules.get, names)]
        for module in modules:
            if isinstance(module, ModuleType) and self._is_users(module.__name__):
                for name in names:
                    if name in vars(module) and (key := f"{module.__name__}.{name}") not in used:
                        used[key] = vars(module)[name]
                        modules.append(used[key])
        used = {name: each for name, each in used.items() if not name.endswith("__")}
        return [value.__qualname__, value.__defaults__, value.__kwdefaults__, cells, used]

    def _note_code(self, code: CodeType, docstring: str | None = None) -> Iterator[str]:
        """Gives the names that it uses."""
        constants = [c for c in code.co_consts if not isinstance(c, CodeType)]
        constants = [None if isinstance(c, str) and c == docstring else c for c in constants]
        self._code.add(self._digest([code.co_name, code.co_code, code.co_names, constants]))
        yield from code.co_names
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from self._note_code(inner)

    def _is_users(self, module: str | None) -> bool:
        return _package(module) in self._home or not _is_library(_package(module))


def _held_by(value: Any) -> list[Any]:
    """As for a pickle, so that `__getstate__` can leave out a cache or a counter."""
    if isinstance(value, Machine):  # By its weights, and not by the path that they came from.
        own = {k: v for k, v in vars(value).items() if k != "weights" and not k.startswith("_")}
        return [type(value), fingerprint(value), own]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    if wrapped := getattr(value, "__wrapped__", None):  # A static method, or one that is compiled.
        return [wrapped]
    reduced = value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [type(value), *reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _joined(parts: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(b"%d:" % len(part))
        digest.update(part)
    return digest.digest()


def _package(module: str | None) -> str:
    return (module or "__main__").partition(".")[0]


@cache
def _is_library(package: str) -> bool:
    if package == "tilecode" or (package in sys.stdlib_module_names and package != "__main__"):
        return True
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
