"""The C library's opponent among the levels, and its time for a move.

python bench/opponent.py
"""

import argparse
import ctypes
import statistics
import sys
import time
from pathlib import Path

from hardware import describe
from strength import percent

import tilecode as tc
from tilecode import _core
from tilecode._players.openings import RANDOM

NAMES = {"win32": "tilecode.dll", "darwin": "libtilecode.dylib"}
LIBRARY = Path(_core.__file__).with_name("lib") / NAMES.get(sys.platform, "libtilecode.so")


class Opponent:
    def __init__(self) -> None:
        self._c = ctypes.CDLL(str(LIBRARY))
        self.milliseconds: list[float] = []

    def choose(self, position: tc.Position, seed: int) -> int:
        handle, action = ctypes.c_void_p(), ctypes.c_int32()
        self._c.tilecode_position_from_text(position.text().encode(), ctypes.byref(handle))
        start = time.process_time()
        status = self._c.tilecode_choose(handle, ctypes.c_uint64(seed), ctypes.byref(action))
        self.milliseconds.append(1000 * (time.process_time() - start))
        self._c.tilecode_position_free(handle)
        assert status == 0
        return action.value


def pair_score(ours: Opponent, level: int, rules: tc.Rules, number: int) -> float:
    """From both seats of a random CODE."""
    score, machine = 0.0, tc.Machine(level, number)
    for seat in tc.Player:
        position = RANDOM.deal(rules, 0, number).position
        while not position.is_over:
            is_ours = position.mover is seat
            move = ours.choose(position, number) if is_ours else machine.choose(position)
            position = position.play(move)
        score += 0.25 if position.winner is None else 0.5 * (position.winner is seat)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--rules", type=tc.Rules.from_text, default="fair")
    options, ours = parser.parse_args(), Opponent()
    print(f"{describe()}; {options.games} games a level, from random CODES")
    for level in (2, 3, 4):
        pairs = [pair_score(ours, level, options.rules, k) for k in range(options.games // 2)]
        print(f"against level {level}: {percent(tc.Estimate.of(pairs))}", flush=True)
    print(
        f"{statistics.mean(ours.milliseconds):.2f} ms a move, at most {max(ours.milliseconds):.1f}"
    )


if __name__ == "__main__":
    main()
