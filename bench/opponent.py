"""The C library's opponent against the release's level 2, and its time for a move.

python bench/opponent.py
"""

import argparse
import ctypes
import statistics
import sys
import time
from pathlib import Path

from beside import released_worker
from hardware import describe
from released import COMMIT

import tilecode as tc
from tilecode import _core

TARGET = 0.6
NAMES = {"win32": "tilecode.dll", "darwin": "libtilecode.dylib"}
LIBRARY = Path(_core.__file__).with_name("lib") / NAMES.get(sys.platform, "libtilecode.so")
LEVEL_2 = """
import tilecode as tc
def answer(text, seed):
    return tc.Machine(2, seed).choose(tc.Position.from_text(text)).action
"""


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--rules", nargs="+", default=["standard", "quick"])
    arguments = parser.parse_args()
    print(f"{describe()}; {arguments.games} games, half in each seat, with their own picks\n")
    print(f"| rules | score against {COMMIT}'s level 2 | mean ms a move | longest | target |")
    print("|---|--:|--:|--:|---|")
    with released_worker(LEVEL_2) as level_2:
        for rules in arguments.rules:
            ours, scores = Opponent(), []
            for seed in range(arguments.games):
                seat, position = tc.Player(seed % 2), tc.Position(tc.Rules.from_text(rules))
                while not position.is_over:
                    if position.mover is seat:
                        position = position.play(ours.choose(position, seed))
                    else:
                        position = position.play(level_2(position.text(), seed))
                scores.append(0.5 if position.winner is None else float(position.winner is seat))
            score, error = statistics.mean(scores), statistics.stdev(scores) / len(scores) ** 0.5
            print(
                f"| {rules} | {score:.1%} ± {1.96 * error:.1%} "
                f"| {statistics.mean(ours.milliseconds):.2f} | {max(ours.milliseconds):.1f} "
                f"| {TARGET:.0%}: {'met' if score >= TARGET else 'MISSED'} |"
            )


if __name__ == "__main__":
    main()
