"""The core's speed beside OpenSpiel's, as ratios measured in one run.

    pip install ".[bench]"
    python bench/speed.py

No peer plays tilecode. OpenSpiel plays Go on 9 x 9, a game of like size and length. The workloads
take turns in short rounds, so that a busy spell on the machine slows all of them alike.
"""

import argparse
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

from hardware import describe

import tilecode as tc
from tilecode._machine.evaluator import Breadth, Evaluator
from tilecode._machine.weights import shipped

try:
    import pyspiel
except ImportError:
    sys.exit('The peer is missing: run pip install ".[bench]" in the checkout.')

Work = Callable[[int], int]
"""Takes a seed, does about a tenth of a second's work, and returns how many moves it played."""

GO = pyspiel.load_game("go(board_size=9)")


def go_native(seed: int) -> int:
    bots = [pyspiel.make_uniform_random_bot(player, 2 * seed + player) for player in range(2)]
    moves = 0
    for _ in range(600):
        state = GO.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        moves += state.move_number()
    return moves


def go_loop(seed: int) -> int:
    choice = random.Random(seed).choice
    moves = 0
    for _ in range(400):
        state = GO.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        moves += state.move_number()
    return moves


def tilecode_loop(seed: int) -> int:
    choice = random.Random(seed).choice
    moves = 0
    for _ in range(800):
        position = tc.Position("standard")
        while not position.is_over:
            position = position.play(choice(position.legal_actions()))
        moves += position.ply
    return moves


def playouts(threads: int) -> Work:
    return lambda seed: int(tc.playouts(tc.Position("standard"), 40_000, seed, threads).plies.sum())


def mid_game(level: int | None) -> list[tc.Position]:
    """Turns 7 to 22 of 60 standard games with random picks, played at a level or else at random."""
    positions = []
    for seed in range(60):
        choice = random.Random(seed).choice
        machine = tc.Machine(level, seed) if level else None
        position = tc.Position("standard")
        while position.turn <= 22:
            if position.turn >= 7:
                positions.append(position)
            if machine and not position.is_writing:
                position = position.play(machine.choose(position))
            else:
                position = position.play(choice(position.legal_moves()))
    return positions


def children(positions: list[tc.Position]) -> Work:
    """The search's own call: play and evaluate every child, and hand the best to Python."""
    rank = Evaluator(shipped().networks).rank
    return lambda seed: sum(each[2] for each in rank([(p, seed, Breadth()) for p in positions]))


def rate(work: Work, seed: int, cores: int) -> float:
    if sys.platform == "linux":
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(allowed)[:cores])
    start = time.perf_counter()
    moves = work(seed)
    seconds = time.perf_counter() - start
    if sys.platform == "linux":
        os.sched_setaffinity(0, allowed)
    return moves / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds

    native, loop = "OpenSpiel Go 9x9, evaluate_bots", "OpenSpiel Go 9x9, Python loop"
    # A name, the work, its cores, what it is compared with, and the target for that ratio.
    rows: list[tuple[str, Work, int, str | None, float | None]] = [
        (native, go_native, 1, None, None),
        (loop, go_loop, 1, None, None),
        ("playouts", playouts(1), 1, native, 40),
        ("playouts, 2 threads", playouts(2), 2, "playouts", 1.8),
        ("children, level 3 games", children(mid_game(3)), 1, native, 25),
        ("children, random games", children(mid_game(None)), 1, native, 25),
        ("Python loop", tilecode_loop, 1, loop, 3),
    ]
    rates: dict[str, list[float]] = {row[0]: [] for row in rows}
    for seed in range(rounds):
        for name, work, cores, _, _ in rows:
            rates[name].append(rate(work, seed, cores))

    print(f"{describe()}; OpenSpiel {version('open_spiel')}; medians of {rounds} rounds\n")
    print("| work | moves a second | ratio | to | target |\n|---|--:|--:|---|---|")
    for name, _, _, peer, target in rows:
        comparison = "| |"
        if peer and target:
            ratio = statistics.median(a / b for a, b in zip(rates[name], rates[peer], strict=True))
            verdict = "met" if ratio >= target else "MISSED"
            comparison = f"{ratio:.2f} | {peer} | {target}: {verdict}"
        print(f"| {name} | {statistics.median(rates[name]):,.0f} | {comparison} |")


if __name__ == "__main__":
    main()
