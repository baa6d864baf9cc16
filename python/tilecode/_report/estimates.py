"""Shares and scores with their 95% intervals, in the form that the report's JSON has."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

from tilecode._arena.ratings import estimate

Figures = dict[str, Any]
"""A JSON object."""


class Interval(TypedDict):
    value: float
    low: float
    high: float


class Estimator(NamedTuple):
    """Gives the intervals for one source's games, and for any part of them."""

    distinct: float = 1.0
    """The share of the games that repeat no earlier one."""

    def score(self, wins: int, losses: int, draws: int = 0) -> Interval:
        """A draw counts half."""
        worth = self.distinct * (wins + losses + draws)
        found = estimate({1.0: wins, 0.5: draws, 0.0: losses}, worth)
        return {"value": found.score, "low": found.low, "high": found.high}

    def share(self, part: int, whole: int) -> Interval:
        return self.score(part, whole - part)

    def slope(self, results: Mapping[int, Sequence[int]]) -> Interval | None:
        """The least-squares slope of the score on x, from the wins, losses and draws at each x.

        None if every game has the same x.
        """
        sizes = {x: sum(counts) for x, counts in results.items() if any(counts)}
        if len(sizes) < 2:
            return None
        mean = sum(x * size for x, size in sizes.items()) / sum(sizes.values())
        spread = sum((x - mean) ** 2 * size for x, size in sizes.items())
        return combined(
            *(((x - mean) * size / spread, self.score(*results[x])) for x, size in sizes.items())
        )


def compared(folders: Sequence[Figures]) -> list[Figures]:
    """Each with the change in A's score from the first."""
    first, *scores = (each["seats"]["a_score"] for each in folders)
    changes = [None, *(combined((1, score), (-1, first)) for score in scores)]
    return [
        each | {"seats": each["seats"] | {"a_score_change": change}}
        for each, change in zip(folders, changes, strict=True)
    ]


def combined(*terms: tuple[float, Interval]) -> Interval:
    """A weighted sum of independent estimates.

    The distances to their limits add in quadrature, as in Newcombe's interval for a difference.
    """
    value = sum(weight * each["value"] for weight, each in terms)
    reaches = [
        sorted(weight * (limit - each["value"]) for limit in (each["low"], each["high"]))
        for weight, each in terms
    ]
    below, above = (math.hypot(*side) for side in zip(*reaches, strict=True))
    return {"value": value, "low": value - below, "high": value + above}
