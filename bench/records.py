"""Whether the cost of reading records grows no faster than the file: 100,000 games against 10,000.

    python bench/records.py

Each file is read by `tilecode replay` in a process of its own. Memory needs a POSIX system.
"""

import argparse
import tempfile
from pathlib import Path

from command import run
from hardware import describe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=10_000, help="in the smaller file")
    games = parser.parse_args().games
    print(describe())
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (games, 10 * games):
            file = Path(scratch, f"{count}.tcg")
            run("selfplay", "--games", count, "--a", "random", "--b", "random", "--out", file)
            costs.append(cost := run("replay", file))
            print(
                f"{count:>9,} games, {file.stat().st_size / 1e6:5.1f} MB: {cost.seconds:5.1f} s, "
                f"{count / cost.seconds:,.0f} games a second, {cost.megabytes:.1f} MB of memory"
            )
    small, large = costs
    print(
        f"10 x the games: {large.seconds / small.seconds:.1f} x the time, "
        f"{large.megabytes / small.megabytes:.2f} x the memory"
    )


if __name__ == "__main__":
    main()
