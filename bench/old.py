"""The release's machine as PLAYERS, for strength.py.

An engine would be started afresh for each game, which takes longer than the game does. Here each
worker keeps one process of the release.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from beside import released_worker
from released import ROOT

import tilecode as tc

TRAINED = ROOT / "build" / "old-trained.weights"
SECONDS = 0.05
_SOURCE = """
import functools, tilecode as tc
machine = functools.lru_cache(4)(lambda level, seed, weights: tc.Machine(level, seed, weights))
def answer(text, seconds, *which):
    return machine(*which).choose(tc.Position.from_text(text), seconds).action
"""
_until_exit = ExitStack()


@cache
def _release() -> Callable[..., Any]:
    return _until_exit.enter_context(released_worker(_SOURCE))


@dataclass(frozen=True)
class Released:
    seed: int
    level: int = 8
    seconds: float | None = None
    weights: str | None = None

    def choose(self, position: tc.Position) -> int:
        return int(_release()(position.text(), self.seconds, self.level, self.seed, self.weights))


level_2, level_4 = partial(Released, level=2), partial(Released, level=4)
timed = partial(Released, seconds=SECONDS)
trained = partial(Released, level=3, weights=str(TRAINED))
