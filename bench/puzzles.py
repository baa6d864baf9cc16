"""Puzzles a minute on one core, and how often level 8 with another seed agrees with them.

    python bench/puzzles.py

It agrees if its move is an accepted one. That is tried on the new puzzles, and on those shipped.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from hardware import describe

import tilecode as tc


def agreement(puzzles: Sequence[tc.Puzzle]) -> str:
    machine = tc.Machine(8, seed=12345)
    agreed = [one for one in puzzles if machine.choose(one.position) in one.accepted]
    estimates = [sum(not one.is_proven for one in some) for some in (agreed, puzzles)]
    return (
        f"level 8 agrees on {len(agreed)} of {len(puzzles)} ({len(agreed) / len(puzzles):.1%}), "
        f"and on {estimates[0]} of the {estimates[1]} that are not proven"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=60, help="0 for only the shipped puzzles")
    parser.add_argument("--shipped", type=int, default=1, metavar="N", help="every Nth; 0 for none")
    options = parser.parse_args()
    print(describe())
    if options.games:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "games.tcg")
            tc.selfplay("level:2", games=options.games, out=file, rules="fair", seed=99, workers=1)
            began = time.process_time()  # One worker is a thread of this process.
            found = tc.puzzles(file, workers=1)
            rate = 60 * len(found) / (time.process_time() - began)
        print(f"{len(found)} puzzles in {found.games} games, {rate:.0f} a minute")
        print(f"new: {agreement(found)}", flush=True)
    if options.shipped:
        print(f"shipped: {agreement(list(tc.read_puzzles())[:: options.shipped])}")


if __name__ == "__main__":
    main()
