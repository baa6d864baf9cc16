"""Batch beside Pgx's jitted Othello, and beside copying the same number of bytes.

    pip install ".[bench]"
    python bench/batch.py

Both play random legal moves in 1024 games, restart the games that end, and write observations and
masks at every step. The workloads take turns in short rounds, on one core, so that a busy spell on
the machine slows all of them alike.
"""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import numpy as np
from cores import pin, usable_cores
from hardware import describe

import tilecode as tc

GAMES = 1024
STEPS = 240  # Three games of tilecode.
TARGET = 8

Work = Callable[[], int]
"""Plays on for a fraction of a second, and returns how many moves that was."""


def othello(scanned: bool) -> Work:
    """One jitted call for each step, or else one for all the steps of a round."""
    import jax
    import jax.numpy as jnp
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("othello")
    play = jax.vmap(auto_reset(env.step, env.init))

    def step(carried: Any, _: None = None) -> Any:
        state, key = carried
        key, choosing, resetting = jax.random.split(key, 3)
        # One draw a game, where Pgx's own act_randomly would make one for each action.
        below = jnp.cumsum(state.legal_action_mask, axis=1)
        draws = jax.random.uniform(choosing, (GAMES, 1)) * below[:, -1:]
        actions = (below <= draws).sum(axis=1)
        return (play(state, actions, jax.random.split(resetting, GAMES)), key), None

    key = jax.random.PRNGKey(0)
    carried = jax.jit(jax.vmap(env.init))(jax.random.split(key, GAMES)), key
    steps = 60  # About one game.
    call = jax.jit(
        lambda start: jax.lax.scan(step, start, length=steps) if scanned else step(start)
    )

    def work() -> int:
        nonlocal carried
        for _ in range(1 if scanned else steps):
            carried = call(carried)[0]
        jax.block_until_ready(carried)
        return steps * GAMES

    return work


def batch(games: int = GAMES, threads: int = 1, reuse: bool = True) -> Work:
    slots = tc.Batch(games, "standard", threads=threads, auto_reset=True)
    observations, masks = (slots.observations(), slots.masks()) if reuse else (None, None)
    steps = max(STEPS * GAMES // games, 80)

    def work() -> int:
        for _ in range(steps):
            slots.step(slots.random_actions())
            slots.observations(out=observations)
            slots.masks(out=masks)
        return steps * games

    return work


def bytes_per_move() -> int:
    slot = tc.Batch(1, "standard")
    return slot.observations().nbytes + slot.masks().nbytes


def copying(from_source: bool) -> Work:
    source, target = np.ones((2, GAMES * bytes_per_move()), np.uint8)

    def work() -> int:
        for _ in range(STEPS):
            if from_source:
                np.copyto(target, source)
            else:
                target.fill(2)
        return STEPS * GAMES

    return work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    if not find_spec("pgx"):
        sys.exit('The peer is missing: run pip install ".[bench]" in the checkout.')
    os.environ["JAX_PLATFORMS"] = "cpu"
    cores = usable_cores()
    if not cores:
        print("Only Linux can hold JAX to one core, so Pgx may use more here.", file=sys.stderr)
    pin(cores[:1])

    stepped, scanned = "Pgx Othello, one jitted call a step", "Pgx Othello, steps in lax.scan"
    ours, fresh = "Batch, with out=", "Batch, new arrays"
    copy, fill = f"copying {bytes_per_move():,} bytes a move", "only filling those bytes"
    large, threaded = "Batch of 8,192", "Batch of 8,192, 2 threads"
    works = {
        stepped: othello(scanned=False),
        scanned: othello(scanned=True),
        ours: batch(),
        fresh: batch(reuse=False),
        copy: copying(from_source=True),
        fill: copying(from_source=False),
        large: batch(8192),
        threaded: batch(8192, threads=2),
    }
    rates: dict[str, list[float]] = {name: [] for name in works}
    for round_ in range(1 + rounds):
        for name, work in works.items():
            pin(cores[: 2 if name == threaded else 1])
            start = time.perf_counter()
            moves = work()
            if round_:  # The first round compiles and warms up.
                rates[name].append(moves / (time.perf_counter() - start))

    def ratio(name: str, other: str) -> float:
        return statistics.median(a / b for a, b in zip(rates[name], rates[other], strict=True))

    peer = max(stepped, scanned, key=lambda name: statistics.median(rates[name]))
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pgx", "jax"))
    print(f"{describe()}; {packages}; medians of {rounds} rounds\n")
    print("| work | moves a second | to the faster Pgx |\n|---|--:|--:|")
    for name in works:
        print(f"| {name} | {statistics.median(rates[name]):,.0f} | {ratio(name, peer):.1f} |")
    verdict = "met" if ratio(ours, peer) >= TARGET else "MISSED"
    print(f"\nTarget, {TARGET} x Pgx: {verdict}.")
    print(f"Batch runs at {ratio(ours, copy):.2f} of the rate of copying its output.")
    print(f"Two threads give {ratio(threaded, large):.2f} x one.")


if __name__ == "__main__":
    main()
