"""Many games against one opponent, as a Gymnasium vector environment on a Batch."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from tilecode._batch.arrays import to_actions, to_flags
from tilecode._batch.batch import Batch
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game.move import Move
from tilecode._game.pieces import Player
from tilecode._game.rules import RulesLike
from tilecode._legacy.envs import vector_env_state
from tilecode._players.openings import Openings, OpeningsLike, to_openings
from tilecode.envs import _shared
from tilecode.envs._duels import Duels
from tilecode.envs._opponents import BatchOpponentLike, choose_in_all, to_batch_opponent

_Array = NDArray[Any]
_Info = dict[str, Any]

_MAX_STEPS = 2**63 - 1
GAME_METHODS = ("action_masks", "render")
"""The methods of Tilecode-v0 that `call` gives."""


class TilecodeBatchEnv(gymnasium.vector.VectorEnv):
    """`num_envs` games of Tilecode-v0, stepped together, with the same observations and rewards.

    `opponent` is "random", "level:N", or an object with `choose_batch(batch)`. `seat` is yours:
    "A", "B", or None to draw it for each episode. `info["action_mask"]` gives the legal actions.
    No result depends on `threads`. An episode is truncated after `max_episode_steps`.

    By default the step after a game's last one ignores its action, and starts the next game.
    `autoreset_mode` takes Gymnasium's other two modes. A step that raises has changed no game.
    """

    __module__ = "tilecode.envs.gymnasium"  # The name under which it is pickled.

    metadata = {  # noqa: RUF012
        "render_modes": list(_shared.RENDER_MODES),
        "render_fps": _shared.RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        opponent: BatchOpponentLike = "random",
        *,
        rules: RulesLike | None = None,
        openings: OpeningsLike = "own",
        seat: Player | str | None = None,
        strict: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        reward: str = "result",
        threads: int = 1,
        max_episode_steps: int | None = None,
    ) -> None:
        self._openings, rules = to_openings(openings, rules)
        self.batch = Batch(num_envs, rules, threads=threads)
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
        self._opponent = to_batch_opponent(opponent)
        self._fixed_seat = _shared.to_seat(seat)
        _shared.require_moves(self._openings, self._fixed_seat)
        self._strict = instance("strict", strict, bool)
        self._reward = _shared.to_reward(reward)
        self._threads = int(threads)
        self._max_steps = None
        if max_episode_steps is not None:
            self._max_steps = whole_number("max_episode_steps", max_episode_steps, 1, _MAX_STEPS)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._is_over = np.ones(self.num_envs, np.bool_)
        # The first reset draws these, so that copies which are made before it differ.
        self._streams: NDArray[np.uint64] | None = None

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[_Array, _Info]:
        """Start new games everywhere, or where the flags in `options["reset_mask"]` say.

        `seed` is one for all the games, or a list with one for each. With None, a slot's random
        numbers go on from where they were.
        """
        chosen = np.ones(self.num_envs, np.bool_)
        if options is not None and "reset_mask" in options:
            chosen = to_flags("reset_mask", options["reset_mask"], self.num_envs)
        if self._streams is None and not chosen.all():
            raise gymnasium.error.ResetNeeded("the first reset() must be of all the games")
        duels = self._copy(self._seeded(seed, chosen))
        duels.start(np.flatnonzero(chosen), self._fixed_seat)
        self._keep(duels, self._is_over & ~chosen, self._steps * ~chosen)
        return _observe(duels, self._is_over, present=chosen)

    def step(self, actions: ArrayLike) -> tuple[_Array, _Array, _Array, _Array, _Info]:
        mode = self.metadata["autoreset_mode"]
        waiting = self._is_over | self._is_truncated(self._steps)
        if self._streams is None or (mode == AutoresetMode.DISABLED and waiting.any()):
            raise gymnasium.error.ResetNeeded(
                f"no game is in progress in slot {waiting.argmax()}: call reset() before step()"
            )
        duels = self._copy(self._streams)
        rewards, terminated, extra = self._play(duels, np.flatnonzero(~waiting), actions)
        steps = (self._steps + 1) * ~waiting
        truncated = self._is_truncated(steps)
        starting = terminated | truncated if mode == AutoresetMode.SAME_STEP else waiting
        if mode == AutoresetMode.SAME_STEP and starting.any():
            seen, info = _observe(duels, terminated, present=starting)
            finals = {slot: seen[slot].copy() for slot in np.flatnonzero(starting).tolist()}
            extra = {"final_info": info | extra, "_final_info": starting.copy()}
            extra |= _sparse("final_obs", finals, self.num_envs)
        duels.start(np.flatnonzero(starting), self._fixed_seat)
        self._keep(duels, terminated & ~starting, steps * ~starting)
        observations, info = _observe(duels, self._is_over, np.ones(self.num_envs, np.bool_))
        return observations, rewards, terminated, truncated, info | extra

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal in each game."""
        return _masks(self.batch, self._is_over)

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing, because no render_mode was given.")
        return tuple(_shared.render(position, self.render_mode) for position in self.batch)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What this method or attribute of Tilecode-v0 would give, for each game."""
        if name in GAME_METHODS:
            return tuple(getattr(self, name)(*args, **kwargs))
        if name == "seat":
            return tuple(map(Player, self.seats.tolist()))
        common = {
            "action_space": self.single_action_space,
            "observation_space": self.single_observation_space,
            "metadata": {k: v for k, v in self.metadata.items() if k != "autoreset_mode"},
            "render_mode": self.render_mode,
        }
        if name not in common:
            raise AttributeError(
                f"the games of a batch have no {name!r}; they have action_masks, render, seat, "
                f"{', '.join(common)}"
            )
        return (common[name],) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """The same as `call(name)`, as in Gymnasium's own vectors."""
        return self.call(name)

    def set_attr(self, name: str, values: object) -> None:
        """Always raises AttributeError: there is no environment for each game to set it on."""
        raise AttributeError(
            f"{name!r} cannot be set on the games of a batch; give options when you make it"
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_openings": self._openings.saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = vector_env_state(state)
        vars(self).update(state, _openings=Openings.restored(state["_openings"]))

    def _seeded(self, seed: object, chosen: _Array) -> NDArray[np.uint64]:
        """The slots' generators, after a reset of the chosen ones with this seed."""
        each: list[int | None] = []
        if isinstance(seed, Sequence) or getattr(seed, "shape", ()) != ():
            each, seed = _to_seeds(seed, self.num_envs), None
        elif seed is not None:
            super().reset(seed=whole_number("seed", seed, 0, 2**128 - 1))
        if self._streams is None or seed is not None:
            drawn = self.np_random.integers(2**64, size=self.num_envs, dtype=np.uint64)
        else:
            drawn = self._streams.copy()
        for slot, own in enumerate(each):
            if own is not None:
                drawn[slot] = own
        return drawn if self._streams is None else np.where(chosen, drawn, self._streams)

    def _copy(self, streams: NDArray[np.uint64]) -> Duels:
        opponent = partial(choose_in_all, self._opponent, threads=self._threads)
        return Duels(self.batch, self.seats, streams, opponent, self._openings)

    def _keep(self, duels: Duels, is_over: _Array, steps: _Array) -> None:
        self.batch, self.seats, self._streams = duels.batch, duels.seats, duels.streams
        self._is_over, self._steps = is_over, steps
        if self.render_mode == "human":
            self.render()

    def _is_truncated(self, steps: _Array) -> NDArray[np.bool_]:
        return steps >= (self._max_steps or _MAX_STEPS)

    def _play(self, duels: Duels, playing: _Array, given: object) -> tuple[_Array, _Array, _Info]:
        """Play the actions and the replies. Gives the rewards, the games that ended, and info."""
        actions, before, faults = to_actions(given, self.num_envs), duels.leads(), {}
        try:
            duels.play(playing, actions[playing])
        except IllegalMoveError:
            faults = self._faults(playing, actions)
            playing = np.setdiff1d(playing, list(faults))
            duels.play(playing, actions[playing])
        duels.reply(playing)
        rewards = (duels.leads() - before if self._reward == "lead" else duels.results) * 1.0
        ended = np.zeros(self.num_envs, np.bool_)
        ended[playing] = duels.batch.movers()[playing] < 0
        if not faults:
            return rewards, ended, {}
        _shared.warn_of_forfeit(stacklevel=4)
        rewards[list(faults)] = -_shared.highest_return(self.batch.rules, self._reward)
        ended[list(faults)] = True
        return rewards, ended, _sparse("illegal_action", faults, self.num_envs)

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


def _masks(batch: Batch, is_over: _Array) -> NDArray[np.bool_]:
    masks = batch.masks()
    masks[is_over] = False  # A forfeited game still has legal moves.
    return masks


def _observe(duels: Duels, is_over: _Array, present: _Array) -> tuple[_Array, _Info]:
    """`present` flags the games that the info is meant for. The other rows are true as well."""
    return duels.observations(is_over), {
        "action_mask": _masks(duels.batch, is_over).view(np.int8),
        "_action_mask": present.copy(),
        "lead": duels.leads(),
        "_lead": present.copy(),
    }


def _sparse(key: str, by_slot: dict[int, Any], slots: int) -> _Info:
    """Gymnasium's form for an entry of `info` that only some games have."""
    values, present = np.full(slots, None, object), np.zeros(slots, np.bool_)
    for slot, value in by_slot.items():
        values[slot], present[slot] = value, True
    return {key: values, f"_{key}": present}


def _to_seeds(seeds: Any, games: int) -> list[int | None]:
    if isinstance(seeds, str | bytes):
        raise TypeError(f"seed must be an integer or a list of them, not {type(seeds).__name__}")
    if len(seeds) != games:
        raise TilecodeError(
            f"a list of seeds must have one for each of the {games} games, not {len(seeds)}"
        )
    return [
        None if seed is None else whole_number(f"the seed of slot {slot}", seed, 0, MAX_SEED)
        for slot, seed in enumerate(seeds)
    ]


def _to_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(each.value for each in AutoresetMode)
        raise TilecodeError(f"autoreset_mode must be one of {names}, not {mode!r}") from None
