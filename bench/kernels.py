"""Each kernel set beside the portable one and beside the release, as ratios in one run.

    python bench/kernels.py

The workloads take turns in short rounds on one core, and are timed in processor time.
"""

import argparse
import inspect
import os
import statistics
import time

from beside import released_worker
from cores import pin, usable_cores
from hardware import describe
from released import COMMIT

import tilecode as tc
from tilecode import _core

PLAYOUT_TARGETS = {"portable": 1.1, "avx2": 1.3, "avx512": 1.3}
SEARCH_TARGET = 2


def answer(work: str, isa: str, seed: int) -> float:
    """How many moves, or nodes, a second. Both releases run this same function."""
    os.environ["TILECODE_ISA"] = isa
    if work == "playouts":
        start = time.process_time()
        done = int(tc.playouts(tc.Position("standard"), 8000, seed).plies.sum())
    elif work == "Batch":
        batch = tc.Batch(1024, "standard", seed=seed, auto_reset=True)
        observations, masks = batch.observations(), batch.masks()
        start, done = time.process_time(), 80 * len(batch)
        for _ in range(80):
            batch.step(batch.random_actions())
            batch.observations(out=observations)
            batch.masks(out=masks)
    else:
        positions = [tc.Position("standard")]
        while positions[-1].turn < 22:
            positions.append(positions[-1].play(tc.Machine(3, seed).choose(positions[-1])))
        start, done = time.process_time(), 0
        for position in positions[36::8]:
            tc.Machine(seed=seed).choose(position, nodes=50_000)
            done += 50_000
    return done / (time.process_time() - start)


def ratio(rates: list[float], others: list[float]) -> float:
    return statistics.median(a / b for a, b in zip(rates, others, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    pin(usable_cores()[:1])
    print(f"{describe()}; medians of {rounds} rounds\n")
    print(f"| work | kernels | a second | to portable | to {COMMIT} | target |")
    print("|---|---|--:|--:|--:|---|")
    source = "import os, time, tilecode as tc\n" + inspect.getsource(answer)
    with released_worker(source) as released:
        for work in ("playouts", "Batch", "search"):
            now: dict[str, list[float]] = {isa: [] for isa in _core.ISAS}
            before: dict[str, list[float]] = {isa: [] for isa in _core.ISAS}
            for seed in range(rounds):
                for isa in _core.ISAS:
                    now[isa].append(answer(work, isa, seed))
                    if work != "search":  # Its network is another one, so nodes do not compare.
                        before[isa].append(released(work, isa, seed))
            for isa, rates in now.items():
                wide = ratio(rates, now["portable"])
                gain = ratio(rates, before[isa]) if before[isa] else None
                target = ""
                if work == "playouts" and gain and (least := PLAYOUT_TARGETS.get(isa)):
                    target = f"{least}: {'met' if gain >= least else 'MISSED'}"
                elif work == "search" and isa == "simd128":
                    target = f"{SEARCH_TARGET}: {'met' if wide >= SEARCH_TARGET else 'MISSED'}"
                print(
                    f"| {work} | {isa} | {statistics.median(rates):,.0f} | {wide:.2f} "
                    f"| {f'{gain:.2f}' if gain else ''} | {target} |"
                )


if __name__ == "__main__":
    main()
