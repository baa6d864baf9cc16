"""Whole commands on one core, each beside the same command of the release, as ratios in one run.

    python bench/commands.py [ROW ...]

The two versions take turns. strength.py's part `speed` shows that level 4 holds its own against the
release's. It needs a POSIX system.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from command import run
from cores import pin, usable_cores
from hardware import describe
from released import COMMIT, ROOT, released_python

import tilecode as tc


class Row(NamedTuple):
    command: str
    """`{out}` is a new path, `{games}` a folder of random games and `{record}` a level's."""
    games: int
    target: float = 1


def selfplay(player: str, games: int, more: str = "", target: float = 1) -> Row:
    options = f"--a {player} --b {player} --games {games} --rules standard"
    return Row(f"selfplay {options} --out {{out}}{more}", games, target)


BOT = "python:commands:First"
ROWS = {
    "random": selfplay("random", 500_000),
    "records": selfplay("random", 20_000, ".tcg"),
    "level3": selfplay("level:3", 500),
    "level4": selfplay("level:4", 200, target=5),
    "cluster": selfplay("level:1", 300, " --cluster local"),
    "match": Row(f"match {BOT} random --games 400 --rules standard", 400),
    "sweep": Row("sweep komi=0..3 --games 100 --rules standard --out {out}", 400),
    "report": Row("report {games} --json", 50_000),
    "analyse": Row("analyse {record} --all --level 4 --out {out}", 100, 4),
}


class First:
    def choose(self, position: tc.Position) -> int:
        return int(position.legal_actions()[0])


def seconds(row: Row, python: object, **paths: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        words = [word.format(out=Path(scratch, "out"), **paths) for word in row.command.split()]
        return run(*words, "--workers", 1, python=python).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--rounds", type=int, default=3)
    options, old = parser.parse_args(), released_python()
    print(f"{describe()}\n\n| row | games a second | to {COMMIT} | target |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(ROOT / "bench")
        paths = {"games": Path(scratch, "games"), "record": Path(scratch, "games.tcg")}
        for player, name, path in (("random", "report", "games"), ("level:3", "analyse", "record")):
            made = selfplay(player, ROWS[name].games).command.split()[:-1]
            run(*made, paths[path], python=old)
        pin(usable_cores()[:1])
        for name in options.rows:
            row = ROWS[name]
            rounds = [
                [seconds(row, python, **paths) for python in (old, sys.executable)]
                for _ in range(options.rounds)
            ]
            ratio = statistics.median(before / now for before, now in rounds)
            rate = row.games / statistics.median(now for _, now in rounds)
            verdict = "met" if ratio >= row.target else "MISSED"
            print(f"| {name} | {rate:,.1f} | {ratio:.2f} | {row.target}: {verdict} |", flush=True)


if __name__ == "__main__":
    main()
