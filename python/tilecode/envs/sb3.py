"""Many games against one opponent, as a Stable-Baselines3 VecEnv: `TilecodeVecEnv`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from tilecode._extras import require

require("sb3", "stable_baselines3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402

from tilecode.envs._vector import GAME_METHODS, TilecodeBatchEnv  # noqa: E402

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from tilecode import Batch, Player
    from tilecode._game.rules import RulesLike
    from tilecode._players.openings import OpeningsLike
    from tilecode.envs._opponents import BatchOpponentLike

    _Indices = int | Iterable[int] | None
    _Info = dict[str, Any]

__all__ = ["TilecodeVecEnv"]


class TilecodeVecEnv(VecEnv):  # type: ignore[misc]
    """What a DummyVecEnv of `num_envs` Tilecode-v0 gives, with the options of TilecodeBatch-v0.

    MaskablePPO finds its masks. The step that ends a game starts the next one, and its info holds
    the ended game's `terminal_observation`.
    """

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
        reward: str = "result",
        threads: int = 1,
        max_episode_steps: int | None = None,
    ) -> None:
        self._games = games = TilecodeBatchEnv(
            num_envs,
            opponent,
            rules=rules,
            openings=openings,
            seat=seat,
            strict=strict,
            render_mode=render_mode,
            autoreset_mode="SameStep",
            reward=reward,
            threads=threads,
            max_episode_steps=max_episode_steps,
        )
        self._actions: ArrayLike = ()
        super().__init__(games.num_envs, games.single_observation_space, games.single_action_space)

    @property
    def batch(self) -> Batch:
        """The games as they stand."""
        return self._games.batch

    @property
    def seats(self) -> NDArray[np.int8]:
        """Your seat in each game: 0 for A and 1 for B."""
        return self._games.seats

    def reset(self) -> NDArray[np.uint8]:
        observations, info = self._games.reset(seed=self._seeds)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = _for_each_game(info)
        return observations

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[_Info]]:
        observations, rewards, terminated, truncated, info = self._games.step(self._actions)
        infos, ended = _for_each_game(info), terminated | truncated
        if ended.any():
            finals = _for_each_game(info["final_info"])
            for slot in np.flatnonzero(ended).tolist():
                self.reset_infos[slot] = infos[slot]
                infos[slot] = finals[slot] | {"terminal_observation": info["final_obs"][slot]}
        for each, is_cut in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            each["TimeLimit.truncated"] = is_cut
        return observations, rewards.astype(np.float32), ended, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal in each game."""
        return self._games.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: _Indices = None, **kwargs: Any
    ) -> list[Any]:
        results = self._games.call(method_name, *args, **kwargs)
        return [results[slot] for slot in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        if attr_name not in GAME_METHODS:
            return self.env_method(attr_name, indices=indices)
        return [partial(self._call_one, attr_name, slot) for slot in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: object, indices: _Indices = None) -> None:
        self._games.set_attr(attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        is_drawn = self.render_mode == "rgb_array"
        return self.env_method("render") if is_drawn else [None] * self.num_envs

    def close(self) -> None:
        self._games.close()

    def _call_one(self, method_name: str, slot: int) -> Any:
        return self._games.call(method_name)[slot]


def _for_each_game(info: _Info) -> list[_Info]:
    """Gymnasium gives a dict of arrays, and Stable-Baselines3 a list of dicts."""
    pairs = zip(info["action_mask"], info["lead"].tolist(), strict=True)
    infos = [{"action_mask": mask, "lead": lead} for mask, lead in pairs]
    for slot in np.flatnonzero(info.get("_illegal_action", ())):
        infos[slot]["illegal_action"] = info["illegal_action"][slot]
    return infos
