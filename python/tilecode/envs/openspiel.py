"""The game for OpenSpiel. Importing this registers it as `python_tilecode`.

Its parameters are the five settings, as in `pyspiel.load_game("python_tilecode(size=6,komi=1)")`.
With `reward=lead`, each move pays the change in the lead in points, in place of the result at the
end. Player 0 is A. A state's `position` is its tilecode Position.

`python_tilecode_channels_last` is the same game with observations of shape (8, 8, 21), for
OpenSpiel's convolutional models.
"""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from tilecode import Batch, Move, Player, Position, Rules, TilecodeError
from tilecode._extras import require
from tilecode._game.rules import DEFAULT
from tilecode.envs import _shared

require("openspiel", "pyspiel")

import pyspiel  # noqa: E402
from open_spiel.python.observation import IIGObserverForPublicInfoGame  # noqa: E402

__all__ = ["TilecodeGame", "TilecodeState"]

_LEFT_OUT = -1  # OpenSpiel fills in every parameter that a user does not give.


def _game_type(name: str, reward: str = "result") -> Any:
    models = pyspiel.GameType.RewardModel
    return pyspiel.GameType(
        short_name=name,
        long_name="Python tilecode",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=models.REWARDS if reward == "lead" else models.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=dict.fromkeys(asdict(Rules()), _LEFT_OUT) | {"reward": "result"},
    )


def _settings(params: dict[str, Any]) -> tuple[Rules, str]:
    """With no settings the rules are the default. As in `Rules`, any left out are standard's."""
    given = {key: value for key, value in params.items() if key != "reward" and value != _LEFT_OUT}
    return Rules(**given) if given else DEFAULT, _shared.to_reward(params.get("reward", "result"))


class TilecodeGame(pyspiel.Game):  # type: ignore[misc]
    """Make one with `pyspiel.load_game`."""

    _NAME = "python_tilecode"
    _AXES = (0, 1, 2)

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        rules, reward = _settings(params or {})
        info = pyspiel.GameInfo(
            num_distinct_actions=Batch.ACTIONS,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-_shared.highest_return(rules, reward),
            max_utility=_shared.highest_return(rules, reward),
            utility_sum=0.0,
            max_game_length=rules.plies,
        )
        shown = asdict(rules) | ({} if reward == "result" else {"reward": reward})
        super().__init__(_game_type(self._NAME, reward), info, shown)

    def new_initial_state(self) -> TilecodeState:
        return TilecodeState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(params, self._AXES)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)


class _ChannelsLastGame(TilecodeGame):
    _NAME = "python_tilecode_channels_last"
    _AXES = (1, 2, 0)


class TilecodeState(pyspiel.State):  # type: ignore[misc]
    """An illegal action raises IllegalMoveError and changes nothing."""

    _reward = "result"  # For a pickle that has none.

    def __init__(self, game: TilecodeGame) -> None:
        super().__init__(game)
        rules, self._reward = _settings(game.get_parameters())
        self.position = self._previous = Position(rules)

    def current_player(self) -> int:
        mover = self.position.mover
        return int(pyspiel.PlayerId.TERMINAL if mover is None else mover)

    def is_terminal(self) -> bool:
        return self.position.is_over

    def returns(self) -> list[float]:
        return self._paid_since(Position(self.position.rules))

    def rewards(self) -> list[float]:
        return self._paid_since(self._previous) if self._reward == "lead" else self.returns()

    def _paid_since(self, before: Position) -> list[float]:
        return [_shared.paid(self._reward, before, self.position, player) for player in Player]

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = self.position.legal_actions().tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        self._previous, self.position = self.position, self.position.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(Move(action))

    def __str__(self) -> str:
        return self.position.text()


class _Observer:
    """OpenSpiel's PyObserver: `dict` holds a view of the flat `tensor`."""

    def __init__(self, params: Any, axes: tuple[int, ...]) -> None:
        if params:
            raise TilecodeError(f"observations have no parameters, but were given {params}")
        self._axes = axes
        planes = np.zeros([Batch.OBSERVATION_SHAPE[axis] for axis in axes], np.float32)
        self.tensor = planes.reshape(-1)
        self.dict = {"observation": planes}

    def set_from(self, state: TilecodeState, player: int) -> None:
        planes = _shared.observation(state.position, Player(player))
        self.dict["observation"][...] = planes.transpose(self._axes)

    def string_from(self, state: TilecodeState, player: int) -> str:
        return state.position.text()


for _game in (TilecodeGame, _ChannelsLastGame):
    pyspiel.register_game(_game_type(_game._NAME), _game)
