"""Many games, stepped in one native call."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, SupportsIndex

import numpy as np

from tilecode import _core
from tilecode._batch import layout
from tilecode._batch.arrays import Output, to_actions, to_chosen, to_slot, to_slots
from tilecode._batch.locks import fork_safe_lock
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError
from tilecode._game.move import MoveLike
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._game.rules import Rules, RulesLike
from tilecode._isa import chosen_isa

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

STRIDE = 0x9E3779B97F4A7C15
"""Odd and large, so that adding its multiples to small seeds makes no two of them meet."""


class Step(NamedTuple):
    """What `Batch.step` did, one row a slot."""

    rewards: NDArray[np.float32]
    """Shape (n, 2): A's and B's. 1 and -1 on the step that decides a game, and otherwise 0."""
    done: NDArray[np.bool_]
    """Whether the game is over after the move."""


class _Clock(NamedTuple):
    """How far a batch has come. Its random numbers follow from this and its seed.

    Changes count as well as draws, so the numbers move on even if they are all drawn from copies.
    """

    changes: int = 0
    """Calls that have played in the games or replaced them."""
    draws: int = 0
    """Calls of `random_actions` since the last change."""


class Batch:
    """Many games under the same rules, each in its own slot.

    >>> batch = Batch(1024, Rules.named("quick"), seed=1)
    >>> batch.observations().shape, batch.masks().shape
    ((1024, 21, 8, 8), (1024, 1361))
    >>> rewards, done = batch.step(batch.random_actions())
    >>> batch[0].ply
    1

    A method that returns an array fills `out` if you give it, and otherwise makes a new array. A
    call that raises has changed no game. Calls release the GIL and use up to `threads` threads, on
    which no result depends. Calls from several Python threads take turns.

    A game that is over stays in its slot, and takes the action -1, until you `reset` it. With
    `auto_reset`, the step that ends a game also starts the next one; see `before_reset`.
    """

    OBSERVATION_SHAPE: ClassVar[tuple[int, int, int]] = layout.OBSERVATION_SHAPE
    """Of one slot: planes, ranks and files, at every BOARD size."""
    PLANES: ClassVar[Mapping[str, slice]] = layout.PLANES
    """The planes of an observation, by name."""
    ACTIONS: ClassVar[int] = _core.ACTIONS

    __module__ = "tilecode"  # The name under which it is pickled.
    __slots__ = ("_auto_reset", "_clock", "_games", "_lock", "_n", "_rules", "_seed", "_threads")

    def __init__(
        self,
        n: int,
        rules: RulesLike | None = None,
        seed: int = 0,
        threads: int = 1,
        *,
        auto_reset: bool = False,
    ) -> None:
        start = Position(rules)
        self._n = whole_number("the number of games", n, 1, _core.MAX_SLOTS)
        self._rules = start.rules
        self._seed = whole_number("seed", seed, 0, MAX_SEED)
        self._threads = whole_number("threads", threads, 1, _core.MAX_THREADS)
        self._auto_reset = instance("auto_reset", auto_reset, bool)
        self._games = _core.games_new(self._n, start, self._threads, auto_reset, chosen_isa())
        self._clock = _Clock()
        self._lock = fork_safe_lock()

    @classmethod
    def from_positions(
        cls,
        positions: Iterable[Position],
        *,
        seed: int = 0,
        threads: int = 1,
        auto_reset: bool = False,
    ) -> Batch:
        """A batch with these positions in its slots. They must all have the same rules."""
        given = list(islice(positions, _core.MAX_SLOTS + 1))
        if len(given) > _core.MAX_SLOTS:
            raise TilecodeError(f"a batch holds at most {_core.MAX_SLOTS} positions")
        rules = instance("slot 0: the position", given[0], Position).rules if given else None
        batch = cls(len(given), rules, seed, threads, auto_reset=auto_reset)
        for slot, position in enumerate(given):
            batch._put(slot, position)
        return batch

    @property
    def rules(self) -> Rules:
        return self._rules

    def __len__(self) -> int:
        return self._n

    def __getitem__(self, slot: SupportsIndex) -> Position:
        return _core.games_get(self._games, Position, to_slot(operator.index(slot), self._n))

    def __setitem__(self, slot: SupportsIndex, position: Position) -> None:
        number = to_slot(operator.index(slot), self._n)
        with self._lock:
            self._put(number, position)
            self._clock = _Clock(self._clock.changes + 1)

    def _put(self, slot: int, position: Position) -> None:
        if not isinstance(position, Position):
            instance(f"slot {slot}: the position", position, Position)
        try:
            _core.games_set(self._games, slot, position)
        except TilecodeError as error:
            raise TilecodeError(
                f"{error}: {position.rules.text()}, not {self._rules.text()}"
            ) from None

    def __iter__(self) -> Iterator[Position]:
        """The positions as they are now, whatever is played meanwhile."""
        with self._lock:
            return iter([self[slot] for slot in range(self._n)])

    def take(self, slots: ArrayLike, *, seed: int | None = None) -> Batch:
        """A new batch of copies of the slots given by number, which may repeat, or by flags.

        It has this batch's settings, and draws the same random numbers unless given a new `seed`.
        """
        numbers = to_slots(slots, self._n)
        whole_number("the number of slots", len(numbers), 1, _core.MAX_SLOTS)
        new_seed = self._seed if seed is None else seed
        batch = Batch(1, self._rules, new_seed, self._threads, auto_reset=self._auto_reset)
        with self._lock:
            batch._n, batch._games = len(numbers), _core.games_take(self._games, numbers)
            batch._clock = self._clock if seed is None else _Clock()
        return batch

    def put(self, slots: ArrayLike, source: Batch) -> None:
        """The reverse of `take`: copy the games of `source`, in order, into these slots."""
        numbers = to_slots(slots, self._n)
        if len(instance("source", source, Batch)) != len(numbers):
            raise TilecodeError(f"{len(source)} games cannot go into {len(numbers)} slots")
        if source is self:
            source = self.take(np.arange(self._n))
        with self._lock:
            _core.games_put(self._games, numbers, source._games)
            self._clock = _Clock(max(self._clock.changes, source._clock.changes) + 1)

    def observations(
        self, *, out: NDArray[np.uint8] | None = None, player: Player | None = None
    ) -> NDArray[np.uint8]:
        """Shape (n, 21, 8, 8): each position from its mover's side, or else from `player`'s.

        `PLANES` names the planes. A game that is over has no mover, and is seen from B's side.
        """
        viewer = -1 if player is None else whole_number("player", player, Player.A, Player.B)
        output = Output(out, (self._n, *layout.OBSERVATION_SHAPE), np.uint8)
        with self._lock:
            _core.games_observations(self._games, output.buffer, viewer)
        return output.filled()

    def masks(self, *, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Shape (n, 1361): whether each action is legal. None is in a game that is over."""
        output = Output(out, (self._n, _core.ACTIONS), np.bool_)
        with self._lock:
            _core.games_masks(self._games, output.buffer)
        return output.filled()

    def movers(self, *, out: NDArray[np.int8] | None = None) -> NDArray[np.int8]:
        """Shape (n,): 0 where A is to move, 1 where B is, and -1 where the game is over."""
        output = Output(out, (self._n,), np.int8)
        with self._lock:
            _core.games_movers(self._games, output.buffer)
        return output.filled()

    def points(self, *, out: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        """Shape (n, 2): A's and B's, komi included."""
        output = Output(out, (self._n, 2), np.int32)
        with self._lock:
            _core.games_points(self._games, output.buffer)
        return output.filled()

    def random_actions(self, *, out: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        """Shape (n,): a uniformly random legal action for each slot; -1 where the game is over.

        Each depends only on the seed, the slot's number and position, and the calls so far.
        """
        output = Output(out, (self._n,), np.int32)
        with self._lock:
            changes, draws = self._clock
            draw = (changes + draws * STRIDE) & MAX_SEED
            _core.games_random_actions(self._games, output.buffer, self._seed, draw)
            self._clock = _Clock(changes, draws + 1)
        return output.filled()

    def step(
        self,
        actions: ArrayLike | Sequence[MoveLike],
        *,
        out: tuple[NDArray[np.float32], NDArray[np.bool_]] | None = None,
    ) -> Step:
        """Play one action in each slot, and all that follows it. `out` may be an earlier result.

        Raises IllegalMoveError, which names the first slot at fault, before any move is played.
        """
        if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
            raise TypeError("out must be a pair of arrays: (rewards, done)")
        rewards = Output(out and out[0], (self._n, 2), np.float32, "rewards in out")
        done = Output(out and out[1], (self._n,), np.bool_, "done in out")
        numbers = to_actions(actions, self._n)
        with self._lock:
            _core.games_step(self._games, numbers, rewards.buffer, done.buffer)
            self._clock = _Clock(self._clock.changes + 1)
        return Step(rewards.filled(), done.filled())

    def reset(self, slots: ArrayLike | None = None) -> None:
        """Start a new game in every slot, or in those given by number or by flags like `done`."""
        chosen = np.ones(self._n, np.bool_) if slots is None else to_chosen(slots, self._n)
        with self._lock:
            _core.games_reset(self._games, chosen)

    def before_reset(self) -> Batch:
        """A copy without auto-reset, in which the games that the last step ended are still over."""
        batch = Batch(1, self._rules, self._seed, self._threads)
        with self._lock:
            batch._n, batch._games = self._n, _core.games_before_reset(self._games)
            batch._clock = self._clock
        return batch

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            positions, clock = list(self), self._clock
            finals = self.before_reset() if self._auto_reset else ()
        ended = {slot: final for slot, final in enumerate(finals) if final != positions[slot]}
        return positions, ended, self._seed, self._threads, self._auto_reset, *clock

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        positions, ended, seed, threads, auto_reset, *clock = state
        Batch.__init__(
            self, len(positions), positions[0].rules, seed, threads, auto_reset=auto_reset
        )
        if ended:  # Stepping a finished game records it for `before_reset`.
            for slot, final in ended.items():
                self[slot] = final
            self.step(self.random_actions())
        for slot, position in enumerate(positions):
            self[slot] = position
        self._clock = _Clock(*clock)

    def __repr__(self) -> str:
        return (
            f"Batch({self._n}, {self._rules!r}, seed={self._seed}, threads={self._threads}, "
            f"auto_reset={self._auto_reset})"
        )


def present_seed(batch: Batch) -> int:
    """A seed that follows from the batch's own, and is new after each change of its games."""
    return (batch._seed + batch._clock.changes * STRIDE) & MAX_SEED


def seeded_actions(batch: Batch, seeds: NDArray[np.uint64]) -> NDArray[np.int32]:
    """As `random_actions`, but each depends only on its slot's position and its own seed."""
    actions = np.empty(len(batch), np.int32)
    with batch._lock:
        _core.games_seeded_actions(batch._games, actions, seeds)
    return actions
