"""The schedule: each generation plays with the last one's weights, and then learns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tilecode._machine.evaluator import Evaluator, Spread
from tilecode._machine.fit.experience import Samples, forecasts, samples
from tilecode._machine.fit.network import BATCH, Network

T = TypeVar("T")
Map = Callable[[Callable[[range], T], list[range]], Iterable[T]]
"""Like `map`, perhaps over several processes."""


class Generation(NamedTuple):
    games: int
    nodes: int
    """For each move. With 1, every legal move is evaluated and none is searched."""
    rate: float
    """The first step size, which falls to nothing while it learns."""
    memory: int
    """It learns from the games of this many generations."""


SCHEDULE = (
    *8 * [Generation(500, 1, 1.0, 2)],
    *8 * [Generation(2000, 1, 0.8, 3)],
    *4 * [Generation(1500, 4000, 0.6, 4)],
    Generation(1500, 4000, 0.3, 6),
)
CALIBRATION = Generation(800, 20_000, 0, 1)
EPOCHS = 4
CHUNK = 50
FIRST_SPREAD = (0.3, 0.5, 0.0)


def fit(
    seed: int,
    schedule: Sequence[Generation] = SCHEDULE,
    calibration: Generation = CALIBRATION,
    mapper: Map = map,  # type: ignore[type-arg]
) -> Iterator[Evaluator]:
    """The evaluator after each generation, and last the one whose winning chance is fitted too."""
    random = np.random.RandomState(seed)

    def chunks(generation: Generation) -> list[range]:
        first = int(random.randint(2**30, dtype=np.int32)) << 32
        games = range(first, first + generation.games)
        return [games[start : start + CHUNK] for start in range(0, len(games), CHUNK)]

    evaluator = Evaluator(bytes(3 * Network.BYTES), FIRST_SPREAD)
    networks: list[Network] = []
    history: list[Samples] = []
    for generation in schedule:
        played = mapper(partial(samples, evaluator, generation.nodes), chunks(generation))
        history = [Samples.join(list(played)), *history][: max(each.memory for each in schedule)]
        known = Samples.join(history[: generation.memory])
        for phase in range(3):
            features, targets = (rows[known.phases == phase] for rows in known[::2])
            if len(networks) == phase:
                networks.append(Network(random, features))
            _learn(networks[phase], features, targets, generation.rate, random)
        evaluator = Evaluator(b"".join(each.to_bytes() for each in networks), FIRST_SPREAD)
        yield evaluator
    rows = mapper(partial(forecasts, evaluator, calibration.nodes), chunks(calibration))
    yield Evaluator(evaluator.weights, _likeliest_spread(np.concatenate(list(rows))))


def _learn(
    network: Network,
    features: NDArray[np.uint8],
    targets: NDArray[np.int32],
    rate: float,
    random: np.random.RandomState,
) -> None:
    steps = 1 + EPOCHS * len(targets) // BATCH
    for step in range(steps):
        rows = random.randint(len(targets), size=BATCH, dtype=np.int32)
        network.learn(features[rows], targets[rows], rate * (1 - step / steps))


def _likeliest_spread(rows: NDArray[np.float64]) -> Spread:
    """Climbs over a grid of thousandths, which is too coarse for rounding errors to steer."""
    left, lead, score = rows.T
    terms = np.stack([np.ones_like(left), np.sqrt(left), left], axis=1) / 1000

    def loss(point: tuple[int, ...]) -> float:
        odds = lead / (terms @ point)
        return float(np.mean(np.logaddexp(0, odds) - score * odds))

    best = tuple(round(1000 * value) for value in FIRST_SPREAD)
    for step in (64, 16, 4, 1):
        while True:
            around = [
                (best[0] + step * (a - 1), best[1] + step * (b - 1), best[2] + step * (c - 1) // 4)
                for a, b, c in np.ndindex(3, 3, 3)
            ]
            # No term may be negative, so that the scale is positive in a game of any length.
            better = min((each for each in around if min(each) >= 0 and each[0] > 0), key=loss)
            if loss(better) > loss(best) - 1e-9:
                break
            best = better
    return best[0] / 1000, best[1] / 1000, best[2] / 1000
