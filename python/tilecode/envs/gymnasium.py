"""The Gymnasium environments. Importing this registers Tilecode-v0 and TilecodeBatch-v0."""

from __future__ import annotations

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from tilecode import Batch, Game, IllegalMoveError, Move, Player, Position, Rules, TilecodeError
from tilecode._checks import instance
from tilecode._extras import require
from tilecode._legacy.envs import env_state
from tilecode._players.openings import Openings, OpeningsLike, to_openings
from tilecode.envs import _shared
from tilecode.envs._opponents import Opponent, OpponentLike

require("gymnasium", "gymnasium")

import gymnasium  # noqa: E402

from tilecode.envs._vector import TilecodeBatchEnv  # noqa: E402

__all__ = ["TilecodeBatchEnv", "TilecodeEnv"]

_Observation = NDArray[np.uint8]


class TilecodeEnv(gymnasium.Env[_Observation, SupportsIndex]):
    """An episode is one game. A step plays your action, then the opponent's until yours is due.

    `opponent` is a PLAYER or a Machine, which gets a new seed for each episode, or any object with
    `choose(position)` or `choose_batch(batch)`. `seat` is yours: "A", "B", or None to draw it for
    each episode.

    Observations are those of `Batch`, from your side. `info["action_mask"]` and `action_masks()`
    give the legal actions. The last step pays 1, 0 or -1. With `reward="lead"`, each step instead
    pays the change in your lead in points.

    Gymnasium requires that any action can be taken, so an illegal one forfeits the game, with a
    warning, and `info["illegal_action"]` names the rule. With `strict` it raises instead.
    """

    metadata = {  # noqa: RUF012
        "render_modes": list(_shared.RENDER_MODES),
        "render_fps": _shared.RENDER_FPS,
    }

    def __init__(
        self,
        opponent: OpponentLike = "random",
        *,
        rules: Rules | str | None = None,
        openings: OpeningsLike = "own",
        seat: Player | str | None = None,
        strict: bool = False,
        render_mode: str | None = None,
        reward: str = "result",
    ) -> None:
        self._openings, rules = to_openings(openings, rules)
        self.game = Game(Position(rules))
        """The episode so far, to read or to save as a record."""
        self.seat = Player.A
        """Your seat in this episode."""
        self.render_mode = _shared.to_render_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(Batch.ACTIONS)
        self.observation_space = gymnasium.spaces.Box(
            0, _shared.highest_observation(), dtype=np.uint8
        )
        self._fixed_seat = _shared.to_seat(seat)
        _shared.require_moves(self._openings, self._fixed_seat)
        self._strict = instance("strict", strict, bool)
        self._reward = _shared.to_reward(reward)
        self._opponent = Opponent(opponent)
        self._opponent.try_out()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        drawn_seat, opponent_seed = self.np_random.integers([2, 2**63]).tolist()
        self.seat = Player(drawn_seat) if self._fixed_seat is None else self._fixed_seat
        self.game = _shared.begin(self._openings, self.game.start.rules, opponent_seed)
        self._opponent.start(opponent_seed)
        try:
            self._play([], self.game.position)
        except BaseException:
            self._opponent.dismiss()  # Otherwise `step` would play for the opponent.
            raise
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        if not self._opponent.is_playing or self.game.is_over:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset() before step()")
        move, before, fault = Move(action), self.game.position, {}
        try:
            reached = before.play(move)
        except IllegalMoveError as error:
            if self._strict:
                raise
            fault = _shared.forfeit(self.game, self.seat, error)
            reward = -_shared.highest_return(before.rules, self._reward)
        else:
            self._play([move], reached)
            reward = _shared.paid(self._reward, before, self.game.position, self.seat)
        observation, info = self._observe()
        return observation, reward, self.game.is_over, False, info | fault

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal, under the name that MaskablePPO looks for."""
        return _shared.action_mask(self.game, self.seat).astype(np.bool_)

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing, because no render_mode was given.")
        return _shared.render(self.game.position, self.render_mode)

    def close(self) -> None:
        """Close an opponent that was given as a PLAYER, such as an engine's process."""
        self._opponent.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {
            "_opponent": self._opponent.saved(),
            "_openings": self._openings.saved(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = env_state(state)
        vars(self).update(state, _opponent=Opponent.restored(*state["_opponent"]))
        self._openings = Openings.restored(state["_openings"])

    def _play(self, moves: list[Move], reached: Position) -> None:
        """Play the moves and the opponent's replies. If the opponent fails, play none."""
        while reached.mover == self.seat.opponent:
            answer = self._opponent.choose(reached)
            try:
                moves.append(Move(answer))
                reached = reached.play(moves[-1])
            except (TilecodeError, TypeError) as error:
                raise TilecodeError(f"the opponent gave a bad move: {error}") from error
        for move in moves:
            self.game.play(move)

    def _observe(self) -> tuple[_Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        position = self.game.position
        return _shared.observation(position, self.seat), {
            "action_mask": _shared.action_mask(self.game, self.seat),
            "lead": _shared.lead(position, self.seat),
        }


gymnasium.register("Tilecode-v0", entry_point=f"{__name__}:TilecodeEnv")
gymnasium.register("TilecodeBatch-v0", vector_entry_point=f"{__name__}:TilecodeBatchEnv")
