"""Fits all the networks to the samples of recent games."""

from __future__ import annotations

import numpy as np

from tilecode._machine.weights import Weights
from tilecode._training.network import Network, PolicyNetwork, ValueNetwork
from tilecode._training.samples import FAMILY, POLICY_SAMPLE, VALUE_SAMPLE, Rows, Samples

PHASES = ("writing", "b_to_move", "a_to_move")
BATCH = 1024
"""How many positions a step learns from."""
POLICY_PACE = 8
"""The policy networks are small and their targets are not noisy, so they take longer steps."""
CODES_IN_A_BATCH = 96
"""Of the writing's positions, only finished CODES have targets that come from games. The rest have
theirs from the network itself, which soon go out of date. So finished CODES are kept for longer and
drawn more often, and the rest are soon forgotten."""


class Ring:
    """The latest samples."""

    def __init__(self, size: int, dtype: np.dtype[np.void]) -> None:
        self.added = 0
        # As plain bytes, NumPy copies whole rows and does not go field by field.
        self.rows = np.empty(size, f"V{dtype.itemsize}")

    def add(self, rows: Rows) -> None:
        places = np.arange(self.added, self.added + len(rows)) % len(self.rows)
        self.rows[places] = rows.view(self.rows.dtype)
        self.added += len(rows)

    def draw(self, out: Rows, dice: np.random.Generator) -> None:
        places = dice.integers(min(self.added, len(self.rows)), size=len(out))
        out.view(self.rows.dtype)[:] = self.rows.take(places)


class Pupil:
    """A network and its samples."""

    def __init__(self, network: Network, dtype: np.dtype[np.void], batch: int, memory: int) -> None:
        self.network = network
        self.ring = Ring(memory, dtype)
        self.codes: Ring | None = None
        self._batch = np.empty(batch, dtype)
        self._steps_due = 0.0

    def learn(self, rows: Rows, rate: float, epochs: float, dice: np.random.Generator) -> None:
        if not len(rows):
            return
        if not self.ring.added:
            self.network.prepare(rows, dice)
        self.ring.add(rows)
        # The first samples would be drawn again and again, as they have no others beside them.
        fullness = min(1, (self.ring.added / len(self.ring.rows)) ** 0.5 + 0.2)
        self._steps_due += epochs * fullness * len(rows) / len(self._batch)
        while self._steps_due >= 1:
            self._steps_due -= 1
            self.ring.draw(self._batch, dice)
            if self.codes and self.codes.added:
                self.codes.draw(self._batch[: min(CODES_IN_A_BATCH, self.codes.added // 8)], dice)
            self.network.learn(self._batch, rate)


class Learner:
    def __init__(self, start: Weights, seed: int, memory: int) -> None:
        """A network remembers up to `memory` positions."""
        self._start = start
        self._dice = np.random.default_rng(seed)
        self.value, self.policy = [], []
        for phase in PHASES:
            size = memory // 4 if phase == "writing" else memory
            value = ValueNetwork(start.networks, f"{phase}.value.")
            policy = PolicyNetwork(start.networks, f"{phase}.policy.")
            self.value.append(Pupil(value, VALUE_SAMPLE, BATCH, size))
            self.policy.append(Pupil(policy, POLICY_SAMPLE, BATCH // FAMILY, size // FAMILY))
        self._codes = self.value[0].codes = Ring(memory // 4, VALUE_SAMPLE)

    def weights(self) -> Weights:
        networks = bytearray(self._start.networks)
        for pupil in self.value + self.policy:
            pupil.network.export(networks)
        return Weights(bytes(networks))

    def learn(self, samples: Samples, rate: float, epochs: float) -> None:
        """Remember the samples, and take steps: enough to use each about `epochs` times in all, or
        half as often for a policy network."""
        self._codes.add(samples.codes)
        for pupils, rows, pace, uses in (
            (self.value, samples.value, rate, epochs),
            (self.policy, samples.policy, POLICY_PACE * rate, epochs / 2),
        ):
            for phase, pupil in enumerate(pupils):
                pupil.learn(rows.compress(rows["phase"] == phase), pace, uses, self._dice)
