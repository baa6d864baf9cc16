"""How fair some rules are between equal machines that make their own picks, how their games are
won, and how true the machine's forecasts are in them.

    python bench/balance.py [RULES ...] [--levels 2:2000 5:400] [--weights FILE]
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from hardware import describe
from strength import percent

import tilecode as tc
from tilecode import _core
from tilecode._arena.ratings import Estimate
from tilecode._machine.machine import think_each

A, B = tc.Player
GAMES_IN_STEP = 25
FORECASTING_LEVEL = 4
"""The least whose forecasts are checked. Lower levels do not search."""
EVENTS = ("PATCHES", "rings", "SUBs", "HACKS")


class Played(NamedTuple):
    score: float
    """A's."""
    lead: int
    earned: tuple[int, int]
    """A's and B's points from burns and SUBs."""
    events: Counter[str]
    chances: list[float]
    """A's, as the mover's search gave them before each move of the turns."""


def play(machine: tc.Machine, rules: tc.Rules, seeds: range) -> list[Played]:
    positions = [tc.Position(rules) for _ in seeds]
    moves: list[list[tc.Move]] = [[] for _ in seeds]
    chances: list[list[float]] = [[] for _ in seeds]
    for _ in range(rules.plies):
        for game, (move, lines) in enumerate(think_each(machine, positions, seeds)):
            chance = lines[0].chance
            chances[game].append(chance if positions[game].mover is A else 1 - chance)
            moves[game].append(move)
            positions[game] = positions[game].play(move)
    return [summed_up(rules, *each) for each in zip(moves, chances, strict=True)]


def summed_up(rules: tc.Rules, moves: list[tc.Move], chances: list[float]) -> Played:
    game = tc.Game(tc.Position(rules))
    for move in moves:
        game.play(move)
    events: Counter[str] = Counter()
    fees = {A: 0, B: rules.komi}
    for frame in game.trace:
        if frame.op == "PATCH" and frame.player is not None:
            events["PATCHES"] += 1
            fees[frame.player.opponent] += rules.patch
        events["SUBs"] += len(frame.copies) if frame.op == "SUB" else 0
        for removal in frame.removals:
            events["HACKS"] += frame.op == "HACK"
            events["rings"] += frame.op != "HACK" and removal.by == "ring"
    (a, b), winner = game.position.points, game.position.winner
    score = 0.5 if winner is None else float(winner is A)
    return Played(score, a - b, (a - fees[A], b - fees[B]), events, chances[_core.PICKS :])


def balance(level: object, games: list[Played]) -> str:
    earned = np.array([game.earned for game in games])
    events = (f"{np.mean([game.events[name] for game in games]):.2f}" for name in EVENTS)
    return (
        f"| {level} | {len(games)} | {percent(Estimate.of(game.score for game in games))} "
        f"| {np.median([game.lead for game in games]):+.0f} "
        f"| {earned[:, A].mean():.1f} / {earned[:, B].mean():.1f} "
        f"| {np.mean(earned[:, B] == 0):.0%} | {' | '.join(events)} |"
    )


def calibration(games: list[Played]) -> Iterator[str]:
    said, scored = np.array([(chance, game.score) for game in games for chance in game.chances]).T
    bands = np.minimum(10 * said, 9).astype(int)
    means = np.array([[each[bands == k].mean() for k in range(10)] for each in (said, scored)])
    for name, row in zip(("A's forecast", "A's score"), means, strict=True):
        yield f"| {name} | {' | '.join(f'{mean:.0%}' for mean in row)} |"
    gap = 100 * np.abs(means[0] - means[1]).max()
    verdict = "met" if gap <= 5 else "MISSED"
    yield f"\nIn {len(games)} games the widest gap is {gap:.1f} points (at most 5: {verdict})."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n\n")[0])
    parser.add_argument("rules", nargs="*", default=["even", "standard", "quick"])
    parser.add_argument(
        "--levels", nargs="+", default=["2:1000", "3:1000", "4:1000", "5:400", "6:150"]
    )
    parser.add_argument("--weights")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    print(describe())
    columns = ["level", "games", "A's score", "median lead", "earned, A / B", "B earns none"]
    with ProcessPoolExecutor(options.workers) as pool:
        for rules in map(tc.Rules.from_text, options.rules):
            print(f"\n{rules.text()}\n\n| {' | '.join([*columns, *EVENTS])} |\n{'|--:' * 10}|")
            by_level = {}
            for level, count in (map(int, each.split(":")) for each in options.levels):
                seeds = range(options.seed << 32, (options.seed << 32) + count)
                parts = [seeds[at : at + GAMES_IN_STEP] for at in range(0, count, GAMES_IN_STEP)]
                machine = tc.Machine(level, weights=options.weights)
                played = pool.map(partial(play, machine, rules), parts)
                by_level[level] = [game for part in played for game in part]
                print(balance(level, by_level[level]), flush=True)
            mean = np.mean([np.mean([game.score for game in each]) for each in by_level.values()])
            print(f"\nA's mean score over these levels is {mean:.1%}.\n")
            searched = [each for level, each in by_level.items() if level >= FORECASTING_LEVEL]
            if searched:
                print(*calibration([game for each in searched for game in each]), sep="\n")


if __name__ == "__main__":
    main()
