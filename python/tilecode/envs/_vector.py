"""Many games against one opponent, as a Gymnasium vector environment on a Batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from tilecode._batch.arrays import to_actions, to_slots
from tilecode._batch.batch import Batch
from tilecode._checks import instance
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game.move import Move
from tilecode._game.pieces import Player
from tilecode._game.rules import RulesLike
from tilecode._machine.machine import Machine, choose_each
from tilecode._players.choosers import BatchChooser
from tilecode._players.entrant import Entrant
from tilecode.envs import _shared

_Array = NDArray[Any]
_Info = dict[str, Any]


class TilecodeBatchEnv(gymnasium.vector.VectorEnv):
    """`num_envs` games of Tilecode-v0, stepped together, with the same observations and rewards.

    `opponent` is "random", "level:N", or an object with `choose_batch(batch)`. `seat` is yours:
    "A", "B", or None to draw it for each episode. `info["action_mask"]` gives the legal actions.

    By default the step after a game's last one ignores its action, and starts the next game.
    `autoreset_mode` takes Gymnasium's other two modes. A step that raises has changed no game.
    """

    metadata = {  # noqa: RUF012
        "render_modes": list(_shared.RENDER_MODES),
        "render_fps": _shared.RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        opponent: str | BatchChooser = "random",
        *,
        rules: RulesLike = "standard",
        seat: Player | str | None = None,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.batch = Batch(num_envs, rules)
        """The games as they stand. Each step and reset replaces it with a new Batch."""
        self.num_envs = len(self.batch)
        self.seats = np.zeros(self.num_envs, np.int8)
        """Your seat in each game: 0 for A and 1 for B."""
        self.render_mode = _shared.to_render_mode(render_mode)
        self.metadata = self.metadata | {"autoreset_mode": _to_mode(autoreset_mode)}
        self.single_action_space = gymnasium.spaces.Discrete(Batch.ACTIONS)
        self.single_observation_space = gymnasium.spaces.Box(
            0, _shared.highest_observation(), dtype=np.uint8
        )
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._opponent = _to_opponent(opponent)
        self._fixed_seat = _shared.to_seat(seat)
        self._strict = instance("strict", strict, bool)
        self._ended = np.ones(self.num_envs, np.bool_)
        self._was_reset = False

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Array, _Info]:
        """Start new games everywhere, or where `options["reset_mask"]` says."""
        if isinstance(seed, Sequence):  # One generator serves all the games.
            seed = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
        super().reset(seed=seed)
        games, seats, slots = self._copy(), self.seats.copy(), np.arange(self.num_envs)
        if options and "reset_mask" in options:
            if not self._was_reset:
                raise gymnasium.error.ResetNeeded("the first reset() must be of all the games")
            slots = np.unique(to_slots(options["reset_mask"], self.num_envs))
        self._start(games, seats, slots)
        self.batch, self.seats, self._was_reset = games, seats, True
        self._ended[slots] = False
        return self._show()

    def step(self, actions: ArrayLike) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        mode = self.metadata["autoreset_mode"]
        if not self._was_reset or (mode == AutoresetMode.DISABLED and self._ended.any()):
            raise gymnasium.error.ResetNeeded(
                f"no game is in progress in slot {self._ended.argmax()}: call reset() before step()"
            )
        numbers = to_actions(actions, self.num_envs)
        games, seats = self._copy(), self.seats.copy()
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)
        playing, faults = np.flatnonzero(~self._ended), {}
        try:
            _play(games, seats, playing, numbers[playing], rewards)
        except IllegalMoveError:
            faults = self._faults(playing, numbers)
            playing = np.setdiff1d(playing, list(faults))
            _play(games, seats, playing, numbers[playing], rewards)
            rewards[list(faults)], ended[list(faults)] = -1, True
        self._reply(games, seats, playing, rewards)
        ended[playing] = games.movers()[playing] < 0

        extra: _Info = {}
        if faults:
            _shared.warn_of_forfeit(stacklevel=3)
            extra = _sparse("illegal_action", faults, self.num_envs)
        if mode == AutoresetMode.SAME_STEP and ended.any():
            seen, info = _observe(games, seats, ended, present=ended)
            finals = {slot: seen[slot].copy() for slot in np.flatnonzero(ended).tolist()}
            extra = {"final_info": info | extra, "_final_info": ended.copy()}
            extra |= _sparse("final_obs", finals, self.num_envs)
        is_same_step = mode == AutoresetMode.SAME_STEP
        self._start(games, seats, np.flatnonzero(ended if is_same_step else self._ended))
        self.batch, self.seats, self._ended = games, seats, ended & (not is_same_step)
        observations, info = self._show()
        return observations, rewards, ended, np.zeros(self.num_envs, np.bool_), info | extra

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal in each game."""
        return self.batch.masks() & ~self._ended[:, None]

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing, because no render_mode was given.")
        return tuple(_shared.render(position, self.render_mode) for position in self.batch)

    def _copy(self) -> Batch:
        """The games to work on, so that a call which raises has changed none."""
        return self.batch.take(np.arange(self.num_envs), seed=int(self.np_random.integers(2**63)))

    def _start(self, games: Batch, seats: _Array, slots: _Array) -> None:
        if not len(slots):
            return
        games.reset(slots)
        drawn = self.np_random.integers(2, size=len(slots))
        seats[slots] = drawn if self._fixed_seat is None else self._fixed_seat
        self._reply(games, seats, slots, np.zeros(self.num_envs))

    def _reply(self, games: Batch, seats: _Array, slots: _Array, rewards: _Array) -> None:
        """Play the opponent's moves in these slots, until yours is due or the game is over."""
        while len(slots := slots[games.movers()[slots] == 1 - seats[slots]]):
            answer = self._choose(games, slots)
            try:
                _play(games, seats, slots, getattr(answer, "actions", answer), rewards)
            except (TilecodeError, TypeError) as error:
                raise TilecodeError(f"the opponent gave a bad move: {error}") from error

    def _choose(self, games: Batch, slots: _Array) -> Any:
        if self._opponent is None:
            return games.random_actions()[slots]
        due = games.take(slots, seed=int(self.np_random.integers(2**63)))
        if type(self._opponent) is Machine:
            # With one seed for all, games that are the same so far would stay the same.
            seeds = self.np_random.integers(2**63, size=len(due)).tolist()
            return np.array(choose_each(self._opponent, list(due), seeds))
        return self._opponent.choose_batch(due)

    def _faults(self, playing: _Array, actions: _Array) -> dict[int, str]:
        """Why each illegal action is illegal. Raises under `strict`, or if one is no action."""
        faults = {}
        is_legal = self.batch.masks()[playing, actions[playing] % Batch.ACTIONS]
        is_legal &= actions[playing] // Batch.ACTIONS == 0
        for slot in playing[~is_legal].tolist():
            move = None
            try:
                move = Move(actions[slot])
                self.batch[slot].play(move)
            except IllegalMoveError as error:
                if self._strict or move is None:
                    raise IllegalMoveError(f"slot {slot}: {error}") from None
                faults[slot] = str(error)
        return faults

    def _show(self) -> tuple[_Array, _Info]:
        if self.render_mode == "human":
            self.render()
        return _observe(self.batch, self.seats, self._ended, np.ones(self.num_envs, np.bool_))


def _play(games: Batch, seats: _Array, slots: _Array, actions: Any, rewards: _Array) -> None:
    """Play an action in each of these slots, given in ascending order, and set `rewards`."""
    if len(slots):
        moved = games if len(slots) == len(games) else games.take(slots)
        rewards[slots] = moved.step(actions).rewards[np.arange(len(slots)), seats[slots]]
        if moved is not games:
            games.put(slots, moved)


def _observe(games: Batch, seats: _Array, ended: _Array, present: _Array) -> tuple[_Array, _Info]:
    """`present` flags the games that the info is meant for."""
    observations, masks = games.observations(), games.masks().view(np.int8)
    masks[ended] = 0
    # You are the mover wherever there is one, and a finished game is seen from B's side.
    if (finished_as_a := ended & (seats == Player.A)).any():
        observations[finished_as_a] = games.take(finished_as_a).observations(player=Player.A)
    a_points, b_points = games.points().T.astype(np.int64)
    return observations, {
        "action_mask": masks,
        "_action_mask": present.copy(),
        "lead": (a_points - b_points) * (1 - 2 * seats),
        "_lead": present.copy(),
    }


def _sparse(key: str, by_slot: dict[int, Any], slots: int) -> _Info:
    """Gymnasium's form for an entry of `info` that only some games have."""
    values, present = np.full(slots, None, object), np.zeros(slots, np.bool_)
    for slot, value in by_slot.items():
        values[slot], present[slot] = value, True
    return {key: values, f"_{key}": present}


def _to_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(each.value for each in AutoresetMode)
        raise TilecodeError(f"autoreset_mode must be one of {names}, not {mode!r}") from None


def _to_opponent(opponent: str | BatchChooser) -> Machine | BatchChooser | None:
    """None stands for `random`."""
    forms = 'opponent must be "random", "level:N" or an object with choose_batch(batch)'
    if not isinstance(opponent, str):
        if isinstance(opponent, type) or not callable(getattr(opponent, "choose_batch", None)):
            raise TypeError(f"{forms}, not {type(opponent).__name__}")
        return opponent
    entrant = Entrant.from_text(opponent)
    if entrant.searches_in_step:
        return entrant.machine
    if entrant.kind != "random":
        raise TilecodeError(f"{forms}, not {opponent!r}; Tilecode-v0 takes any PLAYER")
    return None
