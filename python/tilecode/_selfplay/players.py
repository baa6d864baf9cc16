"""Turns a PLAYER, such as `level:3` or `python:bots:Greedy`, into something that chooses moves."""

from __future__ import annotations

import hashlib
import importlib
import inspect
import re
import sys
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import IllegalMoveError, NotationError, TilecodeError
from tilecode._move import MOVES, Move, MoveLike
from tilecode._position import Position
from tilecode._selfplay import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from tilecode import Machine

FORMS = "random, level:N, level:N@SECONDS, python:MODULE:NAME or engine:COMMAND"
MAX_SECONDS = 86_400
_SECONDS = r"(?:@([0-9]*\.?[0-9]+)s?)?"


class Chooser(Protocol):
    """Anything that can play. Its answer is unchecked: a user's own may give any value."""

    def choose(self, position: Position, /) -> MoveLike: ...


def derive_seed(*parts: int | str) -> int:
    """A 64-bit seed that is the same on every computer, and unrelated to that of other parts."""
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")


@dataclass(frozen=True, slots=True)
class RandomChooser:
    """Plays uniformly at random. Like a Machine, it keeps no state between moves."""

    seed: int

    def choose(self, position: Position) -> Move:
        actions = position.legal_actions()
        if not len(actions):
            raise IllegalMoveError("the game is over")
        return MOVES[int(actions[derive_seed(self.seed, position.ply) % len(actions)])]


@dataclass(frozen=True, slots=True)
class TimedChooser:
    """A Machine with a time for each move in place of its node budget."""

    machine: Machine
    seconds: float

    def choose(self, position: Position) -> Move:
        return self.machine.choose(position, seconds=self.seconds)


def load_player(spec: str, seed: int = 0, timeout: float = DEFAULT_TIMEOUT) -> Chooser:
    """The player that a PLAYER names. Raises TilecodeError, with the cause, if there is none.

    An `engine:` player has a `close()`, and waits `timeout` seconds for a reply that is due.

    >>> load_player("random", seed=1).choose(Position()) in Position().legal_moves()
    True
    """
    seed = whole_number("seed", seed, 0, MAX_SEED)
    kind, colon, rest = instance("a PLAYER", spec, str).strip().partition(":")
    match kind.lower():
        case "random" if not colon:
            return RandomChooser(seed)
        case "level":
            return _load_machine(rest, seed)
        case "python":
            return _load_python(rest, seed)
        case word if word.partition("@")[0] == "engine":
            return _load_engine(word, rest, seed, timeout)
    raise NotationError(f"{spec[:60]!r} is not a PLAYER; use {FORMS}")


def thinking_time(spec: str) -> float:
    """The seconds that a PLAYER which loads is meant to spend on a move; 0 if it does not say."""
    kind = spec.strip().lower().partition(":")[0]
    if kind.startswith("engine@"):
        return _engine_seconds(kind) or 0.0
    if kind != "level":
        return 0.0
    player = load_player(spec)
    return player.seconds if isinstance(player, TimedChooser) else 0.0


def describe_error(error: BaseException) -> str:
    """One short line for whatever a user's code raised."""
    text = " ".join(str(error).split())[:200]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _load_machine(text: str, seed: int) -> Chooser:
    from tilecode import Machine

    found = re.fullmatch(rf"([0-9]{{1,9}}){_SECONDS}", text)
    if not found:
        raise NotationError(
            f"{'level:' + text[:60]!r} is not a PLAYER; write level:3, or level:8@0.2 for 0.2 "
            "seconds a move"
        )
    machine = Machine(level=int(found[1]), seed=seed)
    return machine if found[2] is None else TimedChooser(machine, _seconds(found[2]))


def _seconds(text: str) -> float:
    if not 0 < float(text) <= MAX_SECONDS:
        raise TilecodeError(
            f"the seconds a move must be above 0 and at most {MAX_SECONDS}, not {text[:60]}"
        )
    return float(text)


def _engine_seconds(kind: str) -> float | None:
    found = re.fullmatch(f"engine{_SECONDS}", kind)
    if not found:
        raise NotationError(
            f"{kind[:60]!r} does not begin a PLAYER; write engine:COMMAND, or engine@0.2:COMMAND "
            "for 0.2 seconds a move"
        )
    return None if found[1] is None else _seconds(found[1])


def _load_engine(kind: str, command: str, seed: int, timeout: float) -> Chooser:
    from tilecode._protocol.client import EngineChooser

    seconds = _engine_seconds(kind)
    try:
        return EngineChooser(command, seed, seconds, timeout)
    except TilecodeError as error:
        raise type(error)(f"cannot load {kind}:{command[:200]}: {error}") from None


def _load_python(text: str, seed: int) -> Chooser:
    spec = f"python:{text[:200]}"
    module, _, name = text.partition(":")
    if module.endswith(".py") or not all(
        word.isidentifier() for word in f"{module}.{name}".split(".")
    ):
        raise NotationError(
            f"{spec!r} is not a PLAYER; write python:MODULE:NAME, such as python:bots:Greedy for "
            "the class Greedy in bots.py"
        )
    # As under `python -m`, which a console script is not.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    try:
        player: Any = reduce(getattr, name.split("."), importlib.import_module(module))
        if isinstance(player, type) or (callable(player) and not hasattr(player, "choose")):
            player = player(seed=seed) if _takes_seed(player) else player()
    except (Exception, SystemExit) as error:
        raise TilecodeError(f"cannot load {spec}: {describe_error(error)}") from error
    if not callable(getattr(player, "choose", None)):
        raise TilecodeError(
            f"cannot load {spec}: it gives a {type(player).__name__}, which has no choose(position)"
        )
    return cast(Chooser, player)


def _takes_seed(factory: Any) -> bool:
    try:
        return "seed" in inspect.signature(factory).parameters
    except ValueError:  # Some native classes have no signature.
        return False
