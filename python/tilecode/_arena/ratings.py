"""Scores, Elo, their intervals, and the sequential test.

A sample is the mean score of a seat-swapped pair: 0, 1/4, 1/2, 3/4 or 1. The two games of a pair
share an opening, so pairs are independent and games are not. Both the interval and the test rest
on the likeliest distribution on [0, 1] with a given mean, which may put weight on a result that
has not been seen. That keeps them honest when every pair has ended the same way.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tilecode._core import TilecodeError

_CHI_SQUARED_95 = 3.841458820694124
MAX_ELO = 2000


def elo_of(score: float) -> float:
    """The rating difference at which this score is expected; infinite at 0 and 1."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score from 0 to 1 with its 95% interval."""

    score: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: Iterable[float]) -> Estimate:
        """The interval inverts Rao's score test; on wins and losses alone it is Wilson's."""
        return estimate(Counter(samples))

    @property
    def elo(self) -> float:
        return elo_of(self.score)

    @property
    def elo_interval(self) -> tuple[float, float]:
        return elo_of(self.low), elo_of(self.high)

    def __str__(self) -> str:
        return f"{self.score:.1%} [{100 * self.low:.1f}, {100 * self.high:.1f}]"


def estimate(counts: Mapping[float, int], worth: float | None = None) -> Estimate:
    """From how many samples had each score. Matches, sweeps and reports all come here.

    Every sample counts towards the score. The interval is as wide as that of `worth` independent
    samples, which is fewer than there are if some of them repeat others.
    """
    found = tuple(sorted(item for item in counts.items() if item[1]))
    return _estimate(found, sum(counts.values()) if worth is None else worth)


def clustered_estimate(samples: Sequence[tuple[int, float]], distinct: int) -> Estimate:
    """From scores that each name a cluster, within which they may not be independent.

    The distinct ones count for less by as much as the clusters' sums vary more than independence
    allows.
    """
    counts = Counter(score for _, score in samples)
    size, clusters = len(samples), len({cluster for cluster, _ in samples})
    if len(counts) == 1 or clusters in (1, size):
        return estimate(counts, distinct)
    mean = sum(score * count for score, count in counts.items()) / size
    sums: dict[int, float] = defaultdict(float)
    for cluster, score in samples:
        sums[cluster] += score - mean
    between = sum(each**2 for each in sums.values()) * clusters / (clusters - 1)
    within = sum(count * (score - mean) ** 2 for score, count in counts.items()) * size / (size - 1)
    return estimate(counts, distinct / max(1.0, between / within))


@lru_cache(maxsize=4096)  # The pairings of a large round robin have few different results.
def _estimate(counts: tuple[tuple[float, int], ...], worth: float) -> Estimate:
    mean = sum(score * count for score, count in counts) / sum(count for _, count in counts)
    mirrored = [(1 - score, count) for score, count in counts]
    low, high = _lower_bound(counts, mean, worth), 1 - _lower_bound(mirrored, 1 - mean, worth)
    return Estimate(mean, low, high)


def _lower_bound(counts: Sequence[tuple[float, int]], mean: float, size: float) -> float:
    """The least mean that the score test accepts.

    The likeliest laws with lower means divide the frequency of each x by 1 - v + v x, for v from 0
    to 1. Those lower still put weight on an unseen 0, and there the bound has a closed form.
    """
    if not mean:
        return 0.0
    if all(score in (0, 1) for score, _ in counts):  # Wilson's, which is quicker.
        reach = math.sqrt(_CHI_SQUARED_95 * (size * mean * (1 - mean) + _CHI_SQUARED_95 / 4))
        return (size * mean + _CHI_SQUARED_95 / 2 - reach) / (size + _CHI_SQUARED_95)

    def mean_at(v: float) -> float:
        scored = total = 0.0
        for score, count in counts:
            weight = count / (1 - v + v * score)
            scored += score * weight
            total += weight
        return scored / total

    def room(v: float) -> float:
        guess = mean_at(v)
        return _CHI_SQUARED_95 - size * (mean - guess) * v / (1 - v + v * guess)

    return min(mean_at(_root(room, 0.0, 1.0)), mean * size / (size + _CHI_SQUARED_95))


@dataclass(frozen=True, slots=True)
class Sprt:
    """A sequential test of whether a lead is `elo0` (H0) or `elo1` (H1).

    `alpha` is the chance of accepting H1 when H0 is true, and `beta` that of the reverse.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -MAX_ELO <= self.elo0 < self.elo1 <= MAX_ELO:
            raise TilecodeError(
                f"an SPRT needs ELO0 below ELO1, both from {-MAX_ELO} to {MAX_ELO}, "
                f"not {self.elo0:g} and {self.elo1:g}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise TilecodeError(
                "an SPRT needs ALPHA and BETA above 0 and below 0.5, "
                f"not {self.alpha:g} and {self.beta:g}"
            )

    @classmethod
    def read(cls, given: str | Sequence[float]) -> Sprt:
        """From `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`, as text or as numbers."""
        text = str(given)
        try:
            words = text.replace(",", " ").split() if isinstance(given, str) else given
            numbers = [float(word) for word in words]
        except (ValueError, TypeError):
            numbers = []
        if len(numbers) not in (2, 4):
            raise TilecodeError(
                f"an SPRT is ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,20, not {text[:60]!r}"
            )
        return cls(*numbers)

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Mapping[float, int]) -> float:
        """The generalised log-likelihood ratio, from how many pairs had each score."""
        return _misfit(counts, score_of(self.elo0)) - _misfit(counts, score_of(self.elo1))

    def verdict(self, llr: float) -> Literal["H0", "H1"] | None:
        lower, upper = self.bounds
        return "H0" if llr <= lower else "H1" if llr >= upper else None


def _tilt(counts: Mapping[float, int], mean: float) -> float:
    """The t for which frequency(x) / (1 + t (x - mean)) is the likeliest law with this mean.

    At either end of t's range, the weight that is left over lies on an unseen 0 or 1.
    """

    def slope(t: float) -> float:
        return sum(n * (x - mean) / max(1 + t * (x - mean), 1e-300) for x, n in counts.items())

    return _root(slope, -1 / (1 - mean), 1 / mean)


def _misfit(counts: Mapping[float, int], mean: float) -> float:
    """The log-likelihood that is lost by requiring this mean."""
    t = _tilt(counts, mean)
    return sum(n * math.log1p(t * (x - mean)) for x, n in counts.items())


def _root(function: Callable[[float], float], positive: float, negative: float) -> float:
    """Where a monotonic function changes sign between two ends, which are never evaluated."""
    for _ in range(44):
        middle = (positive + negative) / 2
        if function(middle) > 0:
            positive = middle
        else:
            negative = middle
    return (positive + negative) / 2
