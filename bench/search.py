"""The search's habits: its speed, its time in native code and its punctuality.

python bench/search.py
"""

import statistics
import time
from typing import Any

from hardware import describe

import tilecode as tc
from tilecode import _core
from tilecode._machine.machine import LEVEL_NODES


def game_positions(seed: int) -> list[tc.Position]:
    positions = [tc.Position("standard")]
    while not positions[-1].is_over:
        positions.append(positions[-1].play(tc.Machine(4, seed).choose(positions[-1])))
    return positions[:-1]


def seconds_for(machine: tc.Machine, position: tc.Position, limit: float | None = None) -> float:
    began = time.perf_counter()
    machine.choose(position, limit)
    return time.perf_counter() - began


def native_share(positions: list[tc.Position], limit: float) -> float:
    """The timer's own cost counts as Python's."""
    native, rank_moves = 0.0, _core.rank_moves

    def timed(*arguments: Any) -> Any:
        nonlocal native
        began = time.perf_counter()
        answer = rank_moves(*arguments)
        native += time.perf_counter() - began
        return answer

    vars(_core)["rank_moves"] = timed
    total = sum(seconds_for(tc.Machine(), position, limit) for position in positions)
    vars(_core)["rank_moves"] = rank_moves
    return native / total


def main() -> None:
    positions = game_positions(1)
    moves = [position for position in positions if not position.is_writing]
    print(f"{describe()}\n\n| level | nodes | median milliseconds a move |\n|--:|--:|--:|")
    for level, nodes in enumerate(LEVEL_NODES):
        median = statistics.median(seconds_for(tc.Machine(level), each) for each in moves[::5])
        print(f"| {level} | {nodes:,} | {1000 * median:.2f} |")
    print("\n| seconds | searches | worst overrun, ms | allowed | native share |")
    print("|--:" * 5 + "|")
    for limit, sample in ((0.01, positions), (0.2, positions[::3])):
        overrun = max(seconds_for(tc.Machine(), each, limit) for each in sample) - limit
        print(
            f"| {limit} | {len(sample)} | {1000 * overrun:.1f} | {100 * limit + 10:.0f} "
            f"| {native_share(sample, limit):.0%} |"
        )


if __name__ == "__main__":
    main()
