"""Whether the machine's picks can be exploited, and how varied they are.

    python bench/picks.py [RULES ...] [--seats A B] [--games 50000] [--tests 3:1000 5:400]

A table of LINES learns one seat's picks from nothing, against level 3, which also plays every turn
for both. Then the table's picks and the machine's own are scored in that seat, at each level.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from hardware import describe
from strength import percent

import tilecode as tc
from tilecode._machine.machine import choose_each, evaluator_for
from tilecode._training.guests import PickLearner, Scores, TablePicks

LEARNING_LEVEL = 3
GAMES_IN_STEP = 50
STEPS_AT_ONCE = 2
"""This many lots of games are played with the same table, so that two cores can share the work."""
MOST_GAIN = 0.1
TEST_SEEDS = 1 << 40


def play(
    machine: tc.Machine, rules: tc.Rules, seat: tc.Player, scores: Scores | None, seeds: range
) -> tuple[list[tc.Position], list[str], Scores | None]:
    """Each game's end and CODE, and how the scores should change. None is the machine's picks."""
    table, evaluator = TablePicks(), evaluator_for(machine)
    table.scores = table.scores if scores is None else scores
    positions, codes = [tc.Position(rules)] * len(seeds), []
    while not (first := positions[0]).is_over:
        if scores is not None and first.is_writing and first.mover is seat:
            actions = table.picks(evaluator, positions, 32 * seeds.start + first.ply)
        else:
            actions = choose_each(machine, positions, seeds)
        positions = list(map(tc.Position.play, positions, actions))
        if first.is_writing and not positions[0].is_writing:
            codes = [kinds_of(position) for position in positions]
    leads = [end.points[seat] - end.points[seat.opponent] for end in positions]
    return positions, codes, None if scores is None else table.slope(leads)


def kinds_of(position: tc.Position) -> str:
    """The CODE without the order of its LINES or the turn of its tiles."""
    lines = ("".join(f"{t.colour}{t.shape}" for t in line if t) for line in position.code)
    return "/".join(sorted(lines))


def lots(first: int, games: int) -> Iterator[range]:
    for start in range(first, first + games, GAMES_IN_STEP):
        yield range(start, min(start + GAMES_IN_STEP, first + games))


def learned(
    pool: ProcessPoolExecutor, weights: str | None, rules: tc.Rules, seat: tc.Player, games: int
) -> Scores:
    learner, machine = PickLearner(), tc.Machine(LEARNING_LEVEL, weights=weights)
    while learner.games < games:
        seeds = lots(learner.games, min(STEPS_AT_ONCE * GAMES_IN_STEP, games - learner.games))
        work = partial(play, machine, rules, seat, learner.guest().scores)
        for ends, _, slope in pool.map(work, seeds):
            assert slope is not None
            learner.learn(slope, len(ends))
    return learner.guest().scores


def tested(
    pool: ProcessPoolExecutor,
    machine: tc.Machine,
    rules: tc.Rules,
    seat: tc.Player,
    scores: Scores | None,
    games: int,
) -> tuple[tc.Estimate, int]:
    """The seat's score, and how many different CODES were written."""
    parts = list(pool.map(partial(play, machine, rules, seat, scores), lots(TEST_SEEDS, games)))
    winners = [end.winner for ends, _, _ in parts for end in ends]
    score = tc.Estimate.of(0.5 if each is None else float(each is seat) for each in winners)
    return score, len(np.unique([code for _, codes, _ in parts for code in codes]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rules", nargs="*", default=["even", "quick", "fair"])
    parser.add_argument("--seats", nargs="+", choices="AB", default=["A", "B"])
    parser.add_argument("--games", type=int, default=50_000, help="that the table learns from")
    parser.add_argument("--tests", nargs="+", default=["3:1000", "5:400"], metavar="LEVEL:GAMES")
    parser.add_argument("--weights")
    parser.add_argument("--workers", type=int, default=STEPS_AT_ONCE)
    options = parser.parse_args()
    print(f"{describe()}; each table learns from {options.games:,} games\n")
    print("| rules | seat | level | games | table's picks | own picks | own CODES | target |")
    print("|---|---|--:|--:|--:|--:|--:|---|")
    with ProcessPoolExecutor(options.workers) as pool:
        for name in options.rules:
            for seat in (tc.Player[each] for each in options.seats):
                rules = tc.Rules.from_text(name)
                scores = learned(pool, options.weights, rules, seat, options.games)
                for level, games in (map(int, each.split(":")) for each in options.tests):
                    machine = tc.Machine(level, weights=options.weights)
                    table, _ = tested(pool, machine, rules, seat, scores, games)
                    own, codes = tested(pool, machine, rules, seat, None, games)
                    gain = table.score - own.score
                    print(
                        f"| {name} | {seat} | {level} | {games} | {percent(table)} "
                        f"| {percent(own)} | {codes} | {gain:+.0%}, at most {MOST_GAIN:+.0%}: "
                        f"{'met' if gain <= MOST_GAIN else 'MISSED'} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
