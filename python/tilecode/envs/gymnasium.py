"""The Gymnasium environments. Importing this registers Tilecode-v0 and TilecodeBatch-v0."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from tilecode import Batch, Game, IllegalMoveError, Move, Player, Position, Rules, TilecodeError
from tilecode._checks import instance
from tilecode._extras import require
from tilecode._players.choosers import OneAtATime
from tilecode._players.entrant import Entrant
from tilecode.envs import _shared

require("gymnasium", "gymnasium")

import gymnasium  # noqa: E402

from tilecode.envs._vector import TilecodeBatchEnv  # noqa: E402

if TYPE_CHECKING:
    from tilecode._players.choosers import Chooser

__all__ = ["TilecodeBatchEnv", "TilecodeEnv"]

_Observation = NDArray[np.uint8]


class TilecodeEnv(gymnasium.Env[_Observation, SupportsIndex]):
    """An episode is one game. A step plays your action, then the opponent's until yours is due.

    `opponent` is a PLAYER, which is loaded with a new seed for each episode, or any object with
    `choose(position)`. `seat` is yours: "A", "B", or None to draw it for each episode.

    Observations are those of `Batch`, from your side. `info["action_mask"]` and `action_masks()`
    give the legal actions. The last step pays 1, 0 or -1.

    Gymnasium requires that any action can be taken, so an illegal one forfeits the game, with a
    warning, and `info["illegal_action"]` names the rule. With `strict` it raises instead.
    """

    metadata = {  # noqa: RUF012
        "render_modes": list(_shared.RENDER_MODES),
        "render_fps": _shared.RENDER_FPS,
    }

    def __init__(
        self,
        opponent: str | Chooser = "random",
        *,
        rules: Rules | str = "standard",
        seat: Player | str | None = None,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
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
        self._strict = instance("strict", strict, bool)
        self._opponent = opponent
        self._chooser: Chooser | None = None
        self._opponent_seed = 0
        if isinstance(opponent, str):
            self._entrant.try_out()
        elif isinstance(opponent, type) or not callable(getattr(opponent, "choose", None)):
            raise TypeError(
                "opponent must be a PLAYER, or an object with choose(position), "
                f"not {type(opponent).__name__}"
            )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        drawn_seat, self._opponent_seed = self.np_random.integers([2, 2**63]).tolist()
        self._dismiss()
        self.seat = Player(drawn_seat) if self._fixed_seat is None else self._fixed_seat
        self.game = Game(self.game.start)
        if isinstance(self._opponent, str):
            self._chooser = self._entrant.load(self._opponent_seed)
        else:
            self._chooser = self._opponent
        try:
            self._play(self._chooser, [], self.game.start)
        except BaseException:
            self._dismiss()  # Otherwise `step` would play for the opponent.
            raise
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        if self._chooser is None or self.game.is_over:
            raise gymnasium.error.ResetNeeded("no game is in progress: call reset() before step()")
        move, fault = Move(action), {}
        try:
            reached = self.game.position.play(move)
        except IllegalMoveError as error:
            if self._strict:
                raise
            fault = _shared.forfeit(self.game, self.seat, error)
        else:
            self._play(self._chooser, [move], reached)
        observation, info = self._observe()
        reward = _shared.outcome(self.game.winner, self.seat)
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
        self._dismiss()
        if isinstance(self._opponent, str):
            self._entrant.close()

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        """An engine's process cannot be copied, so a copy starts its own."""
        attributes = {name: value for name, value in vars(self).items() if name != "_entrant"}
        is_engine = isinstance(self._opponent, str) and self._entrant.kind == "engine"
        if is_engine and self._chooser is not None:
            return attributes | {"_chooser": None}, True
        return attributes, False

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        attributes, needs_engine = state
        vars(self).update({k: v for k, v in attributes.items() if k not in ("_cleanup", "_lineup")})
        if isinstance(self._chooser, OneAtATime):
            self._chooser = OneAtATime(self._chooser.player, self._opponent_seed)
        if needs_engine:
            self._chooser = self._entrant.load(self._opponent_seed)

    def _play(self, chooser: Chooser, moves: list[Move], reached: Position) -> None:
        """Play the moves and the opponent's replies. If the opponent fails, play none."""
        while reached.mover == self.seat.opponent:
            answer = chooser.choose(reached)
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
            "lead": position.points[self.seat] - position.points[self.seat.opponent],
        }

    @cached_property
    def _entrant(self) -> Entrant:
        return Entrant.from_text(str(self._opponent))

    def _dismiss(self) -> None:
        if self._chooser is not None and isinstance(self._opponent, str):
            self._entrant.dismiss(self._chooser)
        self._chooser = None


gymnasium.register("Tilecode-v0", entry_point=f"{__name__}:TilecodeEnv")
gymnasium.register("TilecodeBatch-v0", vector_entry_point=f"{__name__}:TilecodeBatchEnv")
