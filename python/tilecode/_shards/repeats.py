"""Counts the games that repeat an earlier one, move for move."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

MAX_REMEMBERED = 100_000
"""Distinct games. A repeat of a later one is missed, so that memory does not grow."""


class Repeats:
    def __init__(self, games: Iterable[Hashable] = ()) -> None:
        self.count = 0
        self._seen: set[int] = set()
        self.add(games)

    def add(self, games: Iterable[Hashable]) -> None:
        """Each game is given as its actions, always in the same form."""
        self._add(list(map(hash, games)))

    def merge(self, other: Repeats) -> None:
        self.count += other.count
        self._add(list(other._seen))

    def _add(self, hashes: list[int]) -> None:
        new = set(hashes) - self._seen
        self.count += len(hashes) - len(new)
        if len(self._seen) < MAX_REMEMBERED:
            self._seen |= new
