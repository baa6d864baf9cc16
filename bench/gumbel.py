"""`tc.search` beside mctx's `gumbel_muzero_policy` on Pgx's Othello.

    pip install ".[bench]"
    python bench/gumbel.py

Both search 256 games with 32 simulations, from positions spread evenly over random games, with a
network that returns the same arrays every time. They take turns in short rounds, on one core.
"""

import argparse
import itertools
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

GAMES, SIMULATIONS, STAGES = 256, 32, 4
TARGET = 3

Work = Callable[[], None]
"""One search at each of the STAGES of a game."""


def stages(plies: int) -> list[int]:
    return [plies * (2 * stage + 1) // (2 * STAGES) for stage in range(STAGES)]


def othello() -> Work:
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx

    env = pgx.make("othello")
    step = jax.jit(jax.vmap(env.step))
    zeros = jnp.zeros(GAMES)

    def logits(state: Any) -> Any:
        return jnp.where(state.legal_action_mask, 0.0, jnp.finfo(jnp.float32).min)

    def recurrent(_: None, key: Any, action: Any, state: Any) -> Any:
        after = step(state, action)
        return mctx.RecurrentFnOutput(
            reward=after.rewards[jnp.arange(GAMES), state.current_player],
            discount=jnp.where(after.terminated, 0.0, -1.0),
            prior_logits=logits(after),
            value=zeros,
        ), after

    def search(key: Any, state: Any) -> Any:
        root = mctx.RootFnOutput(prior_logits=logits(state), value=zeros, embedding=state)
        found = mctx.gumbel_muzero_policy(
            None, key, root, recurrent, SIMULATIONS, invalid_actions=~state.legal_action_mask
        )
        return found.action, found.action_weights

    keys = jax.random.split(jax.random.PRNGKey(0), GAMES)
    states = [jax.jit(jax.vmap(env.init))(keys)]
    for key in keys[:60]:
        states.append(step(states[-1], jax.random.categorical(key, logits(states[-1]))))
    jitted = jax.jit(search)

    def work() -> None:
        for ply in stages(60):
            jax.block_until_ready(jitted(keys[ply], states[ply]))

    return work


def ours(spread: float) -> Work:
    logits = np.random.default_rng(0).normal(0, spread, (GAMES, tc.Batch.ACTIONS)).astype("f4")
    values, seeds = np.zeros(GAMES, np.float32), itertools.count()
    batches = [tc.Batch(GAMES, "standard") for _ in range(STAGES)]
    for batch, plies in zip(batches, stages(tc.Rules().plies), strict=True):
        for _ in range(plies):
            batch.step(batch.random_actions())

    def network(_: Any, masks: Any) -> tuple[Any, Any]:
        return logits[: len(masks)], values[: len(masks)]

    def work() -> None:
        for batch in batches:
            tc.search(batch, network, SIMULATIONS, next(seeds))

    return work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    if not (find_spec("pgx") and find_spec("mctx")):
        sys.exit('The peer is missing: run pip install ".[bench]" in the checkout.')
    os.environ["JAX_PLATFORMS"] = "cpu"
    if not usable_cores():
        print("Only Linux can hold JAX to one core, so mctx may use more here.", file=sys.stderr)
    pin(usable_cores()[:1])

    peer, blank = "mctx on Pgx Othello, equal logits", "`tc.search`, equal logits"
    works = {peer: othello(), blank: ours(0), "`tc.search`, random logits": ours(1)}
    rates: dict[str, list[float]] = {name: [] for name in works}
    for round_ in range(1 + rounds):
        for name, work in works.items():
            start = time.process_time()
            work()
            if round_:  # The first round compiles and warms up.
                rates[name].append(STAGES * GAMES * SIMULATIONS / (time.process_time() - start))

    def ratio(name: str) -> float:
        return statistics.median(a / b for a, b in zip(rates[name], rates[peer], strict=True))

    packages = ", ".join(f"{name} {version(name)}" for name in ("mctx", "pgx", "jax"))
    print(f"{describe()}; {packages}; medians of {rounds} rounds\n")
    print("| search | simulations a second | to mctx |\n|---|--:|--:|")
    for name in works:
        print(f"| {name} | {statistics.median(rates[name]):,.0f} | {ratio(name):.1f} |")
    print(f"\nTarget, {TARGET} x mctx: {'met' if ratio(blank) >= TARGET else 'MISSED'}.")


if __name__ == "__main__":
    main()
