"""The vector environments beside their libraries' own vectors of Tilecode-v0.

    pip install ".[sb3]"
    python bench/vector_env.py

Each plays whole standard games, with the first legal action in the mask. The time includes getting
the masks and choosing that action. They take turns in short rounds, on one core unless a row has
threads. Without Stable-Baselines3, its row is left out.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import gymnasium
from cores import pin, usable_cores
from hardware import describe

RULES = "standard"
STEPS = 41  # One game, and the step that starts the next.
ONE, MANY = "tilecode.envs.gymnasium:Tilecode-v0", "tilecode.envs.gymnasium:TilecodeBatch-v0"
GYMNASIUM_TARGET, SB3_TARGET = 30, 10


def gymnasium_rate(env: Any) -> float:
    _, info = env.reset(seed=0)
    start = time.perf_counter()
    for _ in range(STEPS):
        *_, info = env.step(info["action_mask"].view(bool).argmax(axis=1))
    return float(STEPS * env.num_envs / (time.perf_counter() - start))


def sb3_rate(env: Any) -> float:
    from sb3_contrib.common.maskable.utils import get_action_masks

    env.seed(0)
    env.reset()
    start = time.perf_counter()
    for _ in range(STEPS):
        env.step(get_action_masks(env).argmax(axis=1))
    return float(STEPS * env.num_envs / (time.perf_counter() - start))


def compare(label: str, rate: Callable[[Any], float], peer: Any, ours: Any, rounds: int) -> float:
    """Print a row, and return its ratio."""
    pairs = [(rate(peer), rate(ours)) for _ in range(rounds)]
    slow, fast = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    ratio = statistics.median(b / a for a, b in pairs)
    print(f"| {label} | {ours.num_envs:,} | {slow:,.0f} | {fast:,.0f} | {ratio:.1f} |", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    rounds, cores = parser.parse_args().rounds, usable_cores()
    pin(cores[:1])
    print(f"{describe()}; gymnasium {version('gymnasium')}; medians of {rounds} rounds\n")
    print("| ours, and the peer | opponent | games | the peer's steps a second | ours | ratio |")
    print("|---|---|--:|--:|--:|--:|")
    ratios = []
    for opponent, games in [("random", 1024), ("random", 64), ("level:1", 256)]:
        peer, ours = (
            gymnasium.make_vec(name, games, opponent=opponent, rules=RULES) for name in (ONE, MANY)
        )
        label = f"`TilecodeBatch-v0`, `make_vec` | `{opponent}`"
        ratios.append(compare(label, gymnasium_rate, peer, ours, rounds))
    targets = [("TilecodeBatch-v0 in the first row", GYMNASIUM_TARGET, ratios[0])]

    if find_spec("sb3_contrib"):
        from stable_baselines3.common.vec_env import DummyVecEnv

        from tilecode.envs.sb3 import TilecodeVecEnv

        dummy = DummyVecEnv([partial(gymnasium.make, ONE, rules=RULES)] * 256)
        label = "`TilecodeVecEnv`, `DummyVecEnv` | `random`"
        ratio = compare(label, sb3_rate, dummy, TilecodeVecEnv(256, rules=RULES), rounds)
        targets.append(("TilecodeVecEnv", SB3_TARGET, ratio))

    if len(cores) > 1:
        pin(cores[:2])
        one, two = (
            gymnasium.make_vec(MANY, 256, opponent="level:1", rules=RULES, threads=n)
            for n in (1, 2)
        )
        compare("`threads=2`, `threads=1` | `level:1`", gymnasium_rate, one, two, rounds)

    print()
    for name, target, ratio in targets:
        print(f"Target, {target} x for {name}: {'met' if ratio >= target else 'MISSED'}.")


if __name__ == "__main__":
    main()
