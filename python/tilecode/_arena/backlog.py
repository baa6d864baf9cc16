"""The games that are still to be handed out."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable


class Backlog:
    """Game numbers in ascending runs, taken from the front."""

    def __init__(self, runs: Iterable[range]) -> None:
        self._runs = deque(run for run in runs if run)
        self._count = sum(map(len, self._runs))

    def __len__(self) -> int:
        return self._count

    @property
    def first(self) -> int:
        return self._runs[0].start

    def take(self, most: int) -> range:
        """Up to this many consecutive numbers."""
        run = self._runs.popleft()
        if len(run) > most:
            self._runs.appendleft(run[most:])
        self._count -= len(run[:most])
        return run[:most]


def missing(held: Iterable[range], games: int) -> list[range]:
    """Which of games 0 to `games` - 1 are not in these ascending runs."""
    runs = list(held)
    starts = [0, *(numbers.stop for numbers in runs)]
    stops = [*(min(numbers.start, games) for numbers in runs), games]
    return [gap for gap in map(range, starts, stops) if gap]
