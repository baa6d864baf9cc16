"""`analyse --all` on one core and on two, against a loop over `tc.review`; and its memory.

    python bench/analysis.py

Each figure is a whole process, from its start to its exit. It needs a POSIX system.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from command import run
from hardware import describe

LOOP = """
import sys, tilecode as tc
machine = tc.Machine(int(sys.argv[2]))
for game in tc.read_games(sys.argv[1]):
    tc.review(game, machine)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=150)
    parser.add_argument("--level", type=int, default=2)
    options = parser.parse_args()
    games, level = options.games, options.level
    print(describe())
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "games.tcg")
        run(
            "selfplay",
            "--games",
            games,
            "--a",
            "level:2",
            "--b",
            "level:2",
            "--rules",
            "standard",
            "--out",
            file,
        )
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", LOOP, file, str(level)], check=True)
        loop = time.perf_counter() - began
        print(f"a loop over tc.review: {games / loop:6.1f} games a second")
        for workers in (1, 2):
            out = Path(scratch, str(workers))
            cost = run(
                "analyse", file, "--all", "--level", level, "--workers", workers, "--out", out
            )
            print(
                f"--all --workers {workers}:     {games / cost.seconds:6.1f} games a second, "
                f"{loop / cost.seconds:.2f} x the loop, {cost.megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
