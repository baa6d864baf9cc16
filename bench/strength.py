"""The machine's strength: matches in seat-swapped pairs, on all cores.

    pip install ".[bench]"
    python bench/strength.py [PART ...] [--share 0.5]

`timed` is played against the clock, and `trained` first runs both versions' `tilecode train` for
three minutes, so those two need a computer that is otherwise idle.
"""

import argparse
import subprocess
import sys
from dataclasses import dataclass
from typing import NamedTuple

import baselines
import old
from hardware import describe
from released import COMMIT, ROOT, released_python

import tilecode as tc
from tilecode._arena.ratings import Estimate
from tilecode._players.choosers import RandomChooser

TWO_PLY, FOUR_PLY = "python:baselines:two_ply", "python:baselines:four_ply"
IN_C = "python:opponent:Opponent"
PICKING_LEVEL = 4
TIMED = f"level:8@{old.SECONDS}"
TRAINED = ROOT / "build" / "trained.weights"
TRAINED_RULES = "size=5 stock=7 event=8 patch=0 komi=2"


@dataclass(frozen=True)
class RandomPicker:
    """Picks at random, and then plays as the machine does."""

    seed: int

    def choose(self, position: tc.Position) -> tc.Move:
        if position.is_writing:
            return RandomChooser(self.seed).choose(position)
        return tc.Machine(PICKING_LEVEL, self.seed).choose(position)


class Contest(NamedTuple):
    player: str
    opponent: str
    games: int
    least: float = 0
    most: float = 1
    rules: str = "standard"
    own_picks: bool = False


PARTS = {
    "timed": [
        Contest(TIMED, "python:old:timed", 400, 0.85, rules="even", own_picks=True),
        Contest(TIMED, "python:old:timed", 400, 0.7, rules="even"),
        Contest(TIMED, "python:old:timed", 400, 0.7),
    ],
    "speed": [Contest("level:4", "python:old:level_4", 2000, 0.5)],
    "ladder": [
        Contest("level:0", "random", 400, 0.6, rules="fair"),
        Contest("level:1", "level:0", 1000, 0.7, 0.9, "fair"),
        *(
            Contest(f"level:{level}", f"level:{level - 1}", games, 0.6, rules="fair")
            for level, games in enumerate((1000, 1000, 1000, 400, 200, 100, 60), start=2)
        ),
    ],
    "picks": [
        Contest(f"level:{PICKING_LEVEL}", "python:strength:RandomPicker", 200, 0.6, own_picks=True)
    ],
    "settings": [
        Contest("level:5", FOUR_PLY, 100),
        Contest("level:5", TWO_PLY, 100, rules="size=5 stock=12 event=4"),
        Contest("level:5", TWO_PLY, 100, rules="size=7 event=10 patch=5"),
        Contest("level:5", TWO_PLY, 200, 0.75, rules="size=5 event=9 patch=0 komi=0"),
    ],
    "c": [
        Contest(IN_C, "python:old:level_2", 400, 0.6),
        *(Contest(IN_C, f"level:{level}", 400, rules="fair") for level in (3, 4)),
    ],
    "trained": [
        Contest(f"level:3:{TRAINED}", "python:old:trained", 1000, 0.65, 1, TRAINED_RULES, True),
    ],
}


def percent(estimate: Estimate) -> str:
    return f"{estimate.score:.1%} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"


def train_both() -> None:
    TRAINED.parent.mkdir(exist_ok=True)
    train = ["-m", "tilecode", "train", "--rules", TRAINED_RULES, "--minutes", "3", "--force"]
    for python, out in ((sys.executable, TRAINED), (released_python(), old.TRAINED)):
        subprocess.run([str(python), *train, "--out", str(out)], check=True)


def row(contest: Contest, share: float, seed: int) -> str:
    games = 2 * max(1, round(share * contest.games / 2))
    match = tc.match(
        [contest.player, contest.opponent],
        games=games,
        seed=seed,
        rules=contest.rules,
        own_picks=contest.own_picks,
        timeout=3600,
        progress=False,
    )
    if forfeits := match.as_dict()["forfeits"]:
        raise SystemExit(f"a game was forfeited: {forfeits[0]['reason']}")
    estimate = match.players[contest.player].overall
    verdict = "met" if contest.least <= estimate.score <= contest.most else "MISSED"
    target = f"{contest.least:.0%} to {contest.most:.0%}: {verdict}" if contest.least else ""
    return (
        f"| {contest.player} | {contest.opponent} | {contest.rules} "
        f"| {'own' if contest.own_picks else 'random'} | {games} "
        f"| {percent(estimate)} | {estimate.elo:+.0f} | {target} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--share", type=float, default=1, help="play this share of the games")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    print(f"{describe()}\n`old` is {COMMIT}.")
    for part in options.parts or PARTS:
        print(f"\n{part}\n", flush=True)
        if part == "settings":
            baselines.build()
        if part == "trained":
            train_both()
        print("| player | opponent | rules | picks | games | score (95% interval) | Elo | target |")
        print("|---|---|---|---|--:|--:|--:|---|")
        for contest in PARTS[part]:
            print(row(contest, options.share, options.seed), flush=True)


if __name__ == "__main__":
    main()
