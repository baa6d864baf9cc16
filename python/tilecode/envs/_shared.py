"""What the adapters have in common."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np

from tilecode import Batch, Game, IllegalMoveError, Player, Position, Rules, TilecodeError
from tilecode._players.openings import Openings
from tilecode.envs._image import draw

if TYPE_CHECKING:
    from numpy.typing import NDArray

RENDER_MODES = ("human", "ansi", "rgb_array")
RENDER_FPS = 2
REWARDS = ("result", "lead")
_PICKS = 24


def to_seat(seat: Player | str | None) -> Player | None:
    if seat is None or isinstance(seat, Player):
        return seat
    if not isinstance(seat, str) or seat.upper() not in Player.__members__:
        raise TilecodeError(f'seat must be "A", "B" or None, not {seat!r}')
    return Player[seat.upper()]


def to_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise TilecodeError(f"render_mode must be {', '.join(RENDER_MODES)} or None, not {mode!r}")
    return mode


def require_moves(openings: Openings, seat: Player | None) -> None:
    """An episode must have a step. A makes the last move of a game, so only B can be left none."""
    for place, opening in openings.listed.items():
        if seat != Player.A and opening.ply + 1 == opening.start.rules.plies:
            raise TilecodeError(f"{openings.file}, opening {place + 1} leaves B no move")


def begin(openings: Openings, rules: Rules, number: int) -> Game:
    """An episode's game after its opening, which the random number chooses."""
    return openings.deal(rules, 0, number).game()


def render(position: Position, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "human":
        print(position, end="\n\n")
    elif mode == "ansi":
        return str(position)
    elif mode == "rgb_array":
        return draw(position)
    return None


def to_reward(reward: str) -> str:
    if not isinstance(reward, str) or reward not in REWARDS:
        raise TilecodeError(f'reward must be "result" or "lead", not {reward!r}')
    return reward


def lead(position: Position, player: Player) -> int:
    return position.points[player] - position.points[player.opponent]


def paid(reward: str, before: Position, after: Position, player: Player) -> float:
    """What the player is paid for the moves between two positions of a game."""
    if reward == "lead":
        return float(lead(after, player) - lead(before, player))
    return 0.0 if after.winner is None else 1.0 if after.winner == player else -1.0


def highest_return(rules: Rules, reward: str) -> float:
    """No game pays or costs more in all. A forfeit costs this, so that giving up never pays."""
    # A move gives away `patch` points or places one tile. When that tile leaves the BOARD, it
    # scores 1 if it burns, and at most 6 as the middle of two copies.
    moves = rules.plies - _PICKS
    return float(max(6, rules.patch) * moves) if reward == "lead" else 1.0


def warn_of_forfeit(stacklevel: int) -> None:
    message = "an illegal action forfeits the game; choose by the action mask"
    warnings.warn(message, stacklevel=stacklevel)


def forfeit(game: Game, player: Player, error: IllegalMoveError) -> dict[str, str]:
    """End the game for an illegal action, with a warning. Returns what to add to `info`."""
    warn_of_forfeit(stacklevel=4)
    game.forfeit(player)
    return {"illegal_action": str(error)}


def observation(position: Position, player: Player) -> NDArray[np.uint8]:
    slot = Batch.from_positions([position])
    return slot.observations(player=player).reshape(Batch.OBSERVATION_SHAPE)


def highest_observation() -> NDArray[np.uint8]:
    """The upper bounds. They ignore the rules, so that a saved policy loads under any."""
    highest = np.ones(Batch.OBSERVATION_SHAPE, np.uint8)
    highest[Batch.PLANES["counts"]] = np.iinfo(np.uint8).max
    return highest


def action_mask(game: Game, player: Player) -> NDArray[np.int8]:
    """The legal actions as int8, which `Discrete.sample` requires. Only the mover has any."""
    mask = np.zeros(Batch.ACTIONS, np.int8)
    if game.position.mover == player and not game.is_over:
        mask[game.position.legal_actions()] = 1
    return mask
