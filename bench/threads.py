"""One search on two threads against one: nodes a second, and its score at equal time.

python bench/threads.py [--games 200] [--seconds 0.05]
"""

import argparse
import statistics
import time

from hardware import describe
from search import game_positions
from strength import percent

import tilecode as tc
from tilecode._players.openings import RANDOM

NODES = 2_500_000


def seconds_for(position: tc.Position, threads: int) -> float:
    """Both search the very same nodes."""
    began = time.perf_counter()
    tc.Machine(threads=threads).choose(position, nodes=NODES)
    return time.perf_counter() - began


def pair_score(number: int, seconds: float) -> float:
    """Of two threads, from both seats of a random CODE."""
    score = 0.0
    for seat in tc.Player:
        position = RANDOM.deal(tc.Rules.named("quick"), 0, number).position
        while not position.is_over:
            machine = tc.Machine(seed=number, threads=1 + (position.mover is seat))
            position = position.play(machine.choose(position, seconds))
        score += 0.25 if position.winner is None else 0.5 * (position.winner is seat)
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.05)
    options = parser.parse_args()
    positions = [each for seed in range(4) for each in game_positions(seed)[25:74:5]]
    times = [(seconds_for(each, 1), seconds_for(each, 2)) for each in positions]
    rate = NODES / statistics.median(one for one, _ in times)
    ratio = statistics.median(one / two for one, two in times)
    print(
        f"{describe()}\n{rate:,.0f} nodes a second; two threads: {ratio:.2f} x (target 1.6)",
        flush=True,
    )
    if options.games:
        score = tc.Estimate.of(pair_score(k, options.seconds) for k in range(options.games // 2))
        print(f"at {options.seconds} s a move on quick, two score {percent(score)} (target 55%)")


if __name__ == "__main__":
    main()
