"""Self-play into Parquet shards: rate, scaling, memory, a cluster's overhead, and reading.

    python bench/selfplay.py [rate] [tables] [scaling] [memory] [cluster] [reading]

With no names it runs them all. Times are of the whole command, from its start to its exit, except
where a line says otherwise. Memory needs a POSIX system.
"""

from __future__ import annotations

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import command
from cores import pin, usable_cores
from hardware import describe

import tilecode as tc

MILLION = 1_000_000
RANDOM = ("--a", "random", "--b", "random")
MACHINES = ("--a", "level:1", "--b", "level:1")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of its largest process."""
    size: int
    """Of its shards, in bytes."""


def selfplay(games: int, *options: object, keep: Path | None = None) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        out = keep or Path(scratch)
        cost = command.run(
            "selfplay", "--games", games, "--rules", "standard", "--out", out, *options
        )
        return Run(*cost, sum(path.stat().st_size for path in out.iterdir()))


def rate() -> None:
    """One core each. They take turns, so that a noisy spell falls on both."""
    cores = usable_cores()
    pin(cores[:1])
    native, written = [], []
    for _ in range(3):
        began = time.perf_counter()
        tc.playouts(tc.Position("standard"), MILLION, threads=1)
        native.append(time.perf_counter() - began)
        written.append(selfplay(MILLION, *RANDOM, "--workers", 1))
    pin(cores)
    base, ours = statistics.median(native), statistics.median(run.seconds for run in written)
    print(f"playouts, a million games on one core: {MILLION / base:,.0f} games/s")
    print(
        f"random against random into shards:     {MILLION / ours:,.0f} games/s, "
        f"{base / ours:.2f} of that (target 0.75); {written[0].size / MILLION:.0f} bytes a game"
    )


def tables() -> None:
    """In this process. The quickest games that there are, so that the tables' share is largest."""
    began = time.perf_counter()
    match = tc.match(["random"] * 100, 2, rules="standard", progress=False)
    str(match), match.as_dict()
    rest = time.perf_counter() - began - match.seconds
    print(f"100 players: {match.games} games in {match.seconds:.1f} s, and tables in {rest:.2f} s")


def scaling() -> None:
    games, players = 400, ("--a", "level:4", "--b", "level:4")
    one, two = (selfplay(games, *players, "--workers", workers).seconds for workers in (1, 2))
    print(
        f"level:4 against level:4, {games} games: {games / one:.1f} games/s on one worker and "
        f"{games / two:.1f} on two: {one / two:.2f} times (target 1.7)"
    )


def memory() -> None:
    for name, games, options in [
        ("random", 10_000, RANDOM),
        ("random", 100_000, RANDOM),
        ("level:1", 1_000, MACHINES),
        ("level:1 with --search", 100, (*MACHINES, "--search")),
    ]:
        few, many = (selfplay(n, *options, "--workers", 2).megabytes for n in (games, 10 * games))
        print(
            f"peak memory, {name}: {few:.0f} MB at {games:,} games and {many:.0f} MB at ten times "
            f"as many: {many / few - 1:+.0%} (target at most +20%)"
        )


def cluster() -> None:
    """The same games, in one shard and in a shard each. What differs is the cost of the shards."""
    games = 500
    options = ("--a", "level:1", "--b", "random", "--rules", "size=4 stock=3", "--workers", 1)
    without = selfplay(games, *options).seconds
    whole, split = (
        selfplay(games, *options, "--cluster", "local", "--shard-size", size).seconds
        for size in (games, 1)
    )
    print(f"each further shard on a local cluster: {1000 * (split - whole) / (games - 1):.0f} ms")
    print(f"starting and closing that cluster: {whole - without:.1f} s")


def reading() -> None:
    """In this process, on one core."""
    from tilecode.dataset import Dataset

    with tempfile.TemporaryDirectory() as scratch:
        selfplay(5000, *RANDOM, keep=Path(scratch))
        data = Dataset(scratch)
        began = time.perf_counter()
        games = sum(1 for _ in data)
        print(f"reading games: {games / (time.perf_counter() - began):,.0f} games/s")
        began = time.perf_counter()
        rows = sum(len(batch.actions) for batch in data.batches(1024, shuffle=True, augment=True))
        seconds = time.perf_counter() - began
        print(f"shuffled and augmented batches of 1,024: {rows / seconds:,.0f} positions/s")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__: part for part in (rate, tables, scaling, memory, cluster, reading)
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    print(describe())
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
