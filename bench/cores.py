"""Holds a benchmark to some of the processor's cores, which only Linux can do."""

import os
import sys


def usable_cores() -> list[int]:
    """Empty where `pin` does nothing."""
    cores: list[int] = []
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
    return cores


def pin(cores: list[int]) -> None:
    """Threads and processes that start later inherit this."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, cores)
