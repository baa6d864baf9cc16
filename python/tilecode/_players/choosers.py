"""What chooses moves: the two ways in which a user's object can, and the built-in choosers."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tilecode._batch.arrays import to_numpy
from tilecode._batch.batch import Batch
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game.move import MOVES, Move, MoveLike
from tilecode._game.position import Position
from tilecode._machine.machine import Machine


class Chooser(Protocol):
    """Anything that can play. Its answer is unchecked: a user's own may give any value."""

    def choose(self, position: Position, /) -> MoveLike: ...


class BatchChooser(Protocol):
    """A player that moves in many games at once."""

    def choose_batch(self, batch: Batch, /) -> Any:
        """An action for each slot, or an object with `actions`, `policies` and `values`."""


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
    """A Machine with a time for each move."""

    machine: Machine
    seconds: float

    def choose(self, position: Position) -> Move:
        return self.machine.choose(position, seconds=self.seconds)


@dataclass(frozen=True, slots=True)
class OneAtATime:
    """Gives `choose` to a player that has only `choose_batch`."""

    player: BatchChooser
    seed: int

    def choose_batch(self, batch: Batch) -> Any:
        return self.player.choose_batch(batch)

    def choose(self, position: Position) -> MoveLike:
        batch = Batch.from_positions([position], seed=derive_seed(self.seed, position.ply))
        return actions_in(self.choose_batch(batch), 1)[0]


def offers_moves(player: object) -> bool:
    return any(callable(getattr(player, name, None)) for name in ("choose", "choose_batch"))


def plays_batches(player: object) -> bool:
    """A Machine's own `choose_batch` does not count, since a subclass may override `choose`."""
    method = getattr(player, "choose_batch", None)
    return callable(method) and getattr(method, "__func__", None) is not Machine.choose_batch


def actions_in(answer: object, games: int) -> Sequence[MoveLike]:
    """What `choose_batch` chose for each slot, whether it is legal or not."""
    actions = getattr(answer, "actions", answer)
    if isinstance(actions, list | tuple):
        shape: tuple[int, ...] = (len(actions),)
    else:
        array = to_numpy(actions)
        shape, actions = array.shape, array.tolist()
    if shape != (games,):
        raise TilecodeError(f"its actions must have shape ({games},), not {shape}")
    return list(actions)
