"""The search of levels 0 to 3, which rank the moves once, and the handicaps of the lowest.

A budget smaller than the number of moves overlooks a random share of the squares and LINES. A
small one also misjudges the moves that it sees. If it only overlooked moves, that would favour B,
since A has most of the tactics.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tilecode import _core
from tilecode._game.move import MOVES
from tilecode._machine.evaluator import Breadth

CAREFUL_NODES = 1000
MISJUDGEMENT = 5 * _core.LOGIT // 2
"""Below CAREFUL_NODES, luck adds up to this to the worth of each move."""


def breadth_for(nodes: float) -> Breadth:
    judged = 8 if nodes < CAREFUL_NODES else 16
    return Breadth(seen=int(min(nodes, _core.ACTIONS)), least=judged, most=judged, width=judged)


def choice(actions: Sequence[int], worths: Sequence[int], seed: int, nodes: float) -> int:
    """The action to play, of those that a search with this budget ranked."""
    if nodes >= CAREFUL_NODES:
        return actions[0]

    def misjudged_worth(index: int) -> int:
        return worths[index] + _luck(seed, worths[index], actions[index]) % MISJUDGEMENT

    return actions[max(range(len(actions)), key=misjudged_worth)]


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
