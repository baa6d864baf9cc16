"""The search of levels 0 to 3, which rank the moves once. See cpp/src/eval/levels.hpp."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tilecode import _core
from tilecode._game.move import MOVES
from tilecode._machine.evaluator import Breadth

ONE_STEP_NODES = _core.ACTIONS
"""With no more than this, the moves are ranked once."""
OPENING = Breadth(least=8, most=16, width=16)
"""How larger budgets first rank a pick or a reply, so that searches can share their rankings."""


def breadth_for(nodes: float) -> Breadth:
    return Breadth(*_core.breadth_for(int(nodes))) if nodes <= ONE_STEP_NODES else OPENING


def noticed(
    actions: Sequence[int],
    worths: Sequence[int],
    among: Collection[int],
    seed: int,
    breadth: Breadth,
) -> list[tuple[int, int]]:
    """From a ranking of every legal move, those `among` that this breadth would rank, with worths.

    As in the core, a square or LINE is seen or overlooked whole, at least one is seen, and one of
    several equal moves stands for all.
    """
    draws = {action: _luck(seed, worths[0], _target(action)) % len(actions) for action in among}
    bar = max(breadth.seen, min(draws.values()) + 1)
    by_worth: dict[int, int] = {}
    for action, worth in zip(actions, worths, strict=True):
        if draws.get(action, bar) < bar:
            by_worth.setdefault(worth, action)
    return [(action, worth) for worth, action in by_worth.items()][: breadth.width]


def _target(action: int) -> int:
    """A number for the move's square or LINE."""
    line = MOVES[action].line
    return action // 15 if line is None else _core.ACTIONS + line


def _luck(seed: int, worth: int, number: int) -> int:
    # The worth stands for the position, so that the luck differs from move to move.
    return (seed + (worth << 11) + number) * 0x9E3779B97F4A7C15 >> 32
