"""How fast records are read against the release, and how the cost grows with the file.

    python bench/records.py

The first figure is the best of several turns at `read_games`, taken alternately, in processor
time. The second runs `tilecode replay` on a file and on one ten times as long, and needs POSIX.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from command import run
from hardware import describe
from released import COMMIT, released_python

READ = """
import sys, time, tilecode
began = time.process_time()
games = sum(1 for game in tilecode.read_games(sys.argv[1]))
print(games / (time.process_time() - began))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=5000, help="in the smaller file")
    games = parser.parse_args().games
    print(describe())
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small.tcg"), Path(scratch, "large.tcg")
        players = ("--a", "random", "--b", "random")
        run("selfplay", "--rules", "standard", "--games", games, *players, "--out", small)
        large.write_bytes(10 * small.read_bytes())
        pythons = (released_python(), Path(sys.executable))
        turns = [[rate(python, small) for python in pythons] for _ in range(3)]
        before, now = map(max, zip(*turns, strict=True))
        print(
            f"read_games: {now:,.0f} games a second, {now / before:.1f} x {COMMIT}'s {before:,.0f}"
        )
        for count, file in ((games, small), (10 * games, large)):
            cost = run("replay", file)
            print(f"replay, {count:>7,} games: {cost.seconds:5.1f} s, {cost.megabytes:.0f} MB")


def rate(python: Path, file: Path) -> float:
    return float(subprocess.check_output([python, "-c", READ, file]))


if __name__ == "__main__":
    main()
