"""The one type for a player: parsed once, sent to any worker, and loaded for each game."""

from __future__ import annotations

import importlib
import inspect
import os
import pickle
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, Literal, TypeAlias, cast

from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import NotationError, TilecodeError
from tilecode._machine.machine import Machine, fingerprint, varied
from tilecode._players import DEFAULT_TIMEOUT, PLAYER_FORMS, identity
from tilecode._players.choosers import (
    BatchChooser,
    Chooser,
    OneAtATime,
    RandomChooser,
    TimedChooser,
    offers_moves,
    plays_batches,
)
from tilecode._players.protocol.client import EngineChooser
from tilecode._text import as_typed, aside, describe_error, for_the_system, printable

PlayerLike: TypeAlias = str | Chooser | BatchChooser | Callable[..., Chooser | BatchChooser]
"""A PLAYER's text, a Machine, the user's own object, or a class or function that makes one."""

MAX_LENGTH = 4096
MAX_SECONDS = 86_400
_MAX_OBJECT_NAME = 100
_SECONDS = r"(?:\s*@\s*([0-9]+(?:\.[0-9]+)?|\.[0-9]+)\s*s?)?"


@dataclass(eq=False)
class Entrant:
    """A player. `load` makes what chooses its moves in one game, and `dismiss` closes that."""

    name: str
    """What records, shards and results call it. A PLAYER has one spelling."""
    kind: Literal["random", "level", "python", "engine"]
    target: str = ""
    """MODULE:NAME, or COMMAND."""
    seconds: float | None = None
    """For each move."""
    machine: Machine | None = None
    """For a level. A pickled Machine carries its weights."""
    pickled: bytes | None = None
    """The user's object, if it cannot be imported."""
    is_batched: bool = field(default=False, init=False)
    """Whether it has `choose_batch`, once it has been tried out."""
    lasting: Chooser | None = field(default=None, init=False)
    """If it is one object that plays every game and has a `close()`, once it has been tried out."""

    @classmethod
    def from_text(cls, text: str) -> Entrant:
        """Reads a PLAYER, and any weights. Case matters only in FILE, MODULE, NAME and COMMAND."""
        if len(instance("a PLAYER", text, str)) > MAX_LENGTH:
            raise NotationError(
                f"the PLAYER {text[:40]!r}... is longer than the limit of {MAX_LENGTH:,} characters"
            )
        text = as_typed(text).strip()
        kind, colon, rest = map(str.strip, text.partition(":"))
        match kind.lower():
            case "random" if not colon:
                return cls("random", "random")
            case "level":
                level, has_file, file = map(str.strip, rest.partition(":"))
                found = re.fullmatch(rf"([0-9]{{1,9}}){_SECONDS}", level.lower())
                if found and bool(has_file) == bool(file):
                    seconds, time = _seconds(found[2])
                    # A shell leaves a tilde alone in the middle of a word.
                    path = os.path.expanduser(for_the_system(file))  # noqa: PTH111
                    machine = Machine(int(found[1]), 0, path or None)
                    name = f"level:{machine.level}{time}{has_file}{file}"
                    return cls(name, "level", seconds=seconds, machine=machine)
                advice = (
                    "write level:3, level:8@0.2 for 0.2 seconds a move, or level:3:mine.weights"
                )
            case "python":
                module, _, name = map(str.strip, rest.partition(":"))
                words = f"{module}.{name}".split(".")
                if all(map(str.isidentifier, words)) and not module.endswith(".py"):
                    return cls(f"python:{module}:{name}", "python", f"{module}:{name}")
                advice = (
                    "write python:MODULE:NAME, such as python:bots:Greedy for the class Greedy in "
                    "bots.py"
                )
            case word if word.partition("@")[0].strip() == "engine":
                if found := re.fullmatch(f"engine{_SECONDS}", word):
                    seconds, time = _seconds(found[1])
                    return cls(f"engine{time}:{rest}", "engine", rest, seconds)
                advice = "write engine:COMMAND, or engine@0.2:COMMAND for 0.2 seconds a move"
            case _:
                advice = f"use {PLAYER_FORMS}"
        raise NotationError(f"{text[:200]!r} is not a PLAYER; {advice}")

    def at_level(self, level: int) -> Entrant:
        """The machine with the same weights, seed and time."""
        if not self.machine:
            raise TilecodeError(
                f"the axis level sets the machine's, and {self.name[:200]} has none"
            )
        name = self.name.replace(f"level:{self.machine.level}", f"level:{level}", 1)
        return Entrant(name, "level", "", self.seconds, varied(self.machine, level=level))

    @property
    def is_built_in(self) -> bool:
        return self.kind in ("random", "level")

    @property
    def searches_in_step(self) -> bool:
        """Whether it is the machine on a node budget, which can search many games at once."""
        return self.machine is not None and self.seconds is None

    def load(self, seed: int = 0, timeout: float = DEFAULT_TIMEOUT) -> Chooser:
        """Raises TilecodeError, with the cause, if it fails. An engine's reply may take `timeout`.

        >>> from tilecode import Position
        >>> Entrant.from_text("random").load(seed=1).choose(Position()) in Position().legal_moves()
        True
        """
        seed = whole_number("seed", seed, 0, MAX_SEED)
        if self.machine:
            machine = varied(self.machine, seed=seed ^ self.machine.seed, threads=1)
            return machine if self.seconds is None else TimedChooser(machine, self.seconds)
        if self.kind == "random":
            return RandomChooser(seed)
        if self.kind == "python":
            return self._make(seed)
        try:
            return EngineChooser(for_the_system(self.target), seed, self.seconds, timeout)
        except TilecodeError as error:
            raise type(error)(self._cannot_load(str(error))) from None

    def try_out(self, close: Callable[[Chooser], None] | None = None, digest: bool = False) -> str:
        """Load it and learn how it plays. Gives its `digest` if asked, while it is still open."""
        close, chooser = close or self.close, self.load()
        self.is_batched = plays_batches(chooser)
        try:
            found = self.digest(chooser) if digest else ""
            if self.kind == "python" and self.should_close(chooser):
                if _own(again := self.load()) is _own(chooser):
                    self.lasting = chooser
                else:
                    close(again)
        finally:
            if self.should_close(chooser):
                close(chooser)
        return found

    def digest(self, loaded: Chooser | None = None) -> str:
        """What the player is, as `Identity` has it. A user's Python needs to have been loaded."""
        if self.machine:
            return identity.of_machine(self.machine, self.seconds)
        if self.kind == "engine":
            return identity.of_engine(for_the_system(self.target), self.seconds)
        return identity.of_python(self._found, _own(loaded)) if self.kind == "python" else ""

    def should_close(self, chooser: Chooser) -> bool:
        """Whether this chooser is to be closed when its game is over."""
        return hasattr(_own(chooser), "close") and _own(chooser) is not _own(self.lasting)

    def dismiss(self, chooser: Chooser) -> None:
        if self.should_close(chooser):
            self.close(chooser)

    def close(self, chooser: Chooser | None = None) -> None:
        """Close this chooser, or else the one that has played every game."""
        if chooser is None:
            chooser, self.lasting = self.lasting, None
        try:
            if chooser is not None:
                _own(chooser).close()
        except (Exception, SystemExit) as error:  # Its games stand.
            aside(printable(f"closing {self.name} failed: {describe_error(error)}"))

    @cached_property
    def _found(self) -> Any:
        """The user's object, or the class or function that makes it."""
        if self.pickled:
            return pickle.loads(self.pickled)
        module, _, name = self.target.partition(":")
        # As under `python -m`, which a console script is not.
        if module != "__main__" and (here := str(Path.cwd())) not in sys.path:
            sys.path.insert(0, here)
        return reduce(getattr, name.split("."), importlib.import_module(for_the_system(module)))

    def _make(self, seed: int) -> Chooser:
        try:
            player = self._found
            if isinstance(player, type) or (callable(player) and not offers_moves(player)):
                player = player(seed=seed) if _takes_seed(player) else player()
        except (Exception, SystemExit) as error:
            raise TilecodeError(self._cannot_load(describe_error(error))) from error
        if not offers_moves(player):
            lack = "which has no choose(position) or choose_batch(batch)"
            raise TilecodeError(self._cannot_load(f"it gives a {type(player).__name__}, {lack}"))
        has_choose = callable(getattr(player, "choose", None))
        return cast(Chooser, player) if has_choose else OneAtATime(player, seed)

    def _cannot_load(self, cause: str) -> str:
        return printable(f"cannot load {self.name[:200]}: {cause}")


def enter(players: Sequence[PlayerLike]) -> list[Entrant]:
    """An Entrant for each of a run's players. Different objects get different names."""
    objects = {id(p): p for p in players if not isinstance(p, str) and type(p) is not Machine}
    names = {key: _object_name(each) for key, each in objects.items()}
    counts, seen = Counter(names.values()), Counter[str]()
    entrants = {}
    for key, name in names.items():
        seen[name] += 1
        own = f"{name} #{seen[name]}" if counts[name] > 1 else name
        entrants[key] = Entrant(own, "python", pickled=_pickled(own, objects[key]))
    return [entrants.get(id(each)) or _named(each) for each in players]


def _named(player: object) -> Entrant:
    if isinstance(player, Machine):
        weights = fingerprint(player)
        details = [f"weights={weights[:12]}"] if weights != fingerprint(Machine()) else []
        details += [f"seed={player.seed}"] if player.seed else []
        return Entrant(" ".join([f"level:{player.level}", *details]), "level", machine=player)
    entrant = Entrant.from_text(str(player))
    if not entrant.name.startswith("python:__main__:"):
        return entrant
    try:  # Workers have another `__main__`, so what this one holds is sent to them.
        found = entrant._found
    except AttributeError as error:
        raise TilecodeError(entrant._cannot_load(describe_error(error))) from None
    return Entrant(entrant.name, "python", pickled=_pickled(entrant.name, found))


def _object_name(player: object) -> str:
    if not (offers_moves(player) or callable(player)):
        raise TypeError(
            "a player must be a PLAYER's text, a Machine, or an object with choose(position) or "
            f"choose_batch(batch), not {type(player).__name__}"
        )
    names = (getattr(player, key, None) for key in ("name", "__name__"))
    name = next((each for each in names if each and isinstance(each, str)), type(player).__name__)
    return "object:" + " ".join(name.split())[:_MAX_OBJECT_NAME]


def _pickled(name: str, player: object) -> bytes:
    import cloudpickle  # Unlike pickle, it carries the code of a class in a notebook or `__main__`.

    try:
        return bytes(cloudpickle.dumps(player))
    except Exception as error:
        raise TilecodeError(
            f"{printable(name)} cannot be sent to a worker ({describe_error(error)}); give a class "
            "or function that makes the player"
        ) from error


def _seconds(text: str | None) -> tuple[float | None, str]:
    """The time for each move, and how a PLAYER's name spells it."""
    if text is None:
        return None, ""
    if not 0 < (seconds := float(text)) <= MAX_SECONDS:
        raise TilecodeError(
            f"the seconds a move must be above 0 and at most {MAX_SECONDS}, not {text[:60]}"
        )
    return seconds, f"@{Decimal(repr(seconds)).normalize():f}"


def _own(chooser: Chooser | None) -> Any:
    """The user's own object."""
    return chooser.player if isinstance(chooser, OneAtATime) else chooser


def _takes_seed(factory: Any) -> bool:
    try:
        return "seed" in inspect.signature(factory).parameters
    except ValueError:  # Some native classes have no signature.
        return False
