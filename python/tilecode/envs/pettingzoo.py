"""The game as a PettingZoo AEC environment: `env()`."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from tilecode import Batch, Game, IllegalMoveError, Move, Player, Position, Rules
from tilecode._checks import instance
from tilecode._extras import require
from tilecode._legacy.envs import table_env_state
from tilecode._players.openings import Openings, OpeningsLike, to_openings
from tilecode.envs import _shared

require("pettingzoo", "pettingzoo")

from gymnasium import logger, spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402
from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # noqa: E402

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["env", "raw_env"]

_PLAYERS = {"player_0": Player.A, "player_1": Player.B}


def env(
    rules: Rules | str | None = None,
    *,
    openings: OpeningsLike = "own",
    strict: bool = False,
    render_mode: str | None = None,
    reward: str = "result",
) -> AECEnv:
    """`raw_env`, wrapped so that using it before `reset` is a clear error."""
    return OrderEnforcingWrapper(
        raw_env(rules, openings=openings, strict=strict, render_mode=render_mode, reward=reward)
    )


class raw_env(AECEnv):  # type: ignore[misc]  # noqa: N801 (PettingZoo's own name for it)
    """`player_0` is A and `player_1` is B, who acts twice in a row when the writing ends.

    An observation is a dict of "observation", as `Batch` gives it from that agent's side, and
    "action_mask". The last move pays 1 and -1, or 0 for a draw. With `reward="lead"`, each move
    instead pays the change in each agent's lead in points. The seed of `reset` chooses only among
    the `openings`.

    As in PettingZoo's own board games, an illegal action forfeits, with a warning. That agent's
    `info["illegal_action"]` names the rule. With `strict` it raises instead.
    """

    metadata = {  # noqa: RUF012
        "name": "tilecode_v0",
        "render_modes": list(_shared.RENDER_MODES),
        "render_fps": _shared.RENDER_FPS,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules | str | None = None,
        *,
        openings: OpeningsLike = "own",
        strict: bool = False,
        render_mode: str | None = None,
        reward: str = "result",
    ) -> None:
        super().__init__()
        self._openings, rules = to_openings(openings, rules)
        self._dice = random.Random()
        self.game = Game(Position(rules))
        """The episode so far, to read or to save as a record."""
        self.render_mode = _shared.to_render_mode(render_mode)
        self._strict = instance("strict", strict, bool)
        self._reward = _shared.to_reward(reward)
        self.possible_agents = list(_PLAYERS)
        self.state_space = spaces.Box(0, _shared.highest_observation(), dtype=np.uint8)
        self.action_spaces = {agent: spaces.Discrete(Batch.ACTIONS) for agent in _PLAYERS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _shared.highest_observation(), dtype=np.uint8),
                action_mask=spaces.Box(0, 1, (Batch.ACTIONS,), np.int8),
            )
            for agent in _PLAYERS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dice.seed(int(seed))
        self.game = _shared.begin(self._openings, self.game.start.rules, self._dice.getrandbits(63))
        self.agents = list(_PLAYERS)
        self.rewards = dict.fromkeys(_PLAYERS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0.0)
        self.terminations = dict.fromkeys(_PLAYERS, False)
        self.truncations = dict.fromkeys(_PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _PLAYERS}
        self._follow_game()

    def step(self, action: SupportsIndex | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is still playing, so None is not an action")
        agent, move, before = self.agent_selection, Move(action), self.game.position
        mover = _PLAYERS[agent]
        try:
            self.game.play(move)
        except IllegalMoveError as error:
            if self._strict:
                raise
            self.infos[agent] = _shared.forfeit(self.game, mover, error)
            gain = -_shared.highest_return(before.rules, self._reward)
        else:
            gain = _shared.paid(self._reward, before, self.game.position, mover)
        self.rewards = {each: gain if each == agent else 0.0 - gain for each in _PLAYERS}
        self._cumulative_rewards[agent] = 0.0  # `last` gives what came since an agent's own move.
        self._accumulate_rewards()
        self._follow_game()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        return {
            "observation": _shared.observation(self.game.position, _PLAYERS[agent]),
            "action_mask": _shared.action_mask(self.game, _PLAYERS[agent]),
        }

    def state(self) -> NDArray[np.uint8]:
        """Nothing is hidden, so this is A's observation."""
        return _shared.observation(self.game.position, Player.A)

    def render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode is None:
            logger.warn("render() does nothing, because no render_mode was given.")
        return _shared.render(self.game.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_openings": self._openings.saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = table_env_state(state)
        self.__dict__.update(state, _openings=Openings.restored(state["_openings"]))

    def _follow_game(self) -> None:
        mover = self.game.position.mover
        self.agent_selection: str = self.possible_agents[Player.B if mover is None else mover]
        if self.game.is_over:
            self.terminations = dict.fromkeys(_PLAYERS, True)
        if self.render_mode == "human":
            self.render()
