"""The layers of one network as floats, and Adam's method of improving them."""

from __future__ import annotations

import numpy as np

from tilecode import _core
from tilecode._training.samples import Floats

Layers = dict[str, Floats]

# How far each sort of number moves in a step, at a rate of 1.
WEIGHT_STEP = 64
BIAS_STEP = 64 * 128
TABLE_STEPS = {"code": 32, "board": 128, "lines": 128}
# The share of each that is lost in such a step.
WEIGHT_DECAY = 0.02
TABLE_DECAY = 0.2
TABLE_DAMPING = 2e-7
"""Slopes below this move a row of a table less than a full step, so rare rows stay small."""
AVERAGING = 0.01
"""What is exported is a running average of the numbers, which moves this far in a step."""


def layers_in(networks: bytes | bytearray, prefix: str) -> dict[str, np.ndarray]:
    """Views of the layers whose names have this prefix. A table's sets of patterns are joined."""
    places: dict[str, tuple[int, int, int, int]] = {}
    for name, size, rows, columns, offset in _core.layers():
        if name.startswith(prefix):
            _, above, _, start = places.get(name, (size, 0, columns, offset))
            places[name] = size, above + rows, columns, start
    return {
        name.removeprefix(prefix): np.ndarray((rows, columns), f"<i{size}", networks, offset)
        for name, (size, rows, columns, offset) in places.items()
    }


class Parameters:
    """Every number is in the core's own units, so that rounding it gives what the core holds."""

    def __init__(self, networks: bytes, prefix: str) -> None:
        stored = layers_in(networks, prefix)
        self._shapes = {name: layer.shape for name, layer in stored.items()}
        self._exact = np.concatenate([layer.ravel() for layer in stored.values()], dtype="f4")
        self._average = self._exact.copy()
        zeros = np.zeros((8, len(self._exact)), np.float32)
        self._rounded, self._slope, self._mean, self._square, self._scratch = zeros[:5]
        self._step, self._decay, self._damping = zeros[5:]
        for name, step in self._split(self._step).items():
            is_table, is_bias = name in TABLE_STEPS, name.endswith(".biases")
            step[:] = TABLE_STEPS.get(name, BIAS_STEP if is_bias else WEIGHT_STEP)
            decay = TABLE_DECAY if is_table else 0 if is_bias else WEIGHT_DECAY
            self._split(self._decay)[name][:] = decay
            self._split(self._damping)[name][:] = TABLE_DAMPING if is_table else 1e-7 / step
        self._steps = 0
        self.exact, self.average = self._split(self._exact), self._split(self._average)
        self.rounded, self.slopes = self._split(self._rounded), self._split(self._slope)
        self.round()

    def round(self) -> None:
        """Bring `rounded` up to date with `exact`."""
        for name, layer in self.exact.items():
            if not name.endswith(".biases"):
                np.clip(layer, -127, 127, out=layer)
        np.rint(self._exact, out=self._rounded)

    def descend(self, rate: float) -> None:
        """Take a step against `slopes`. It works in place, as new arrays would take longer."""
        self._steps += 1
        # The first steps are short, so that they do not undo a network that is already good.
        rate *= min(1, self._steps / 100)
        scratch = self._scratch
        self._blend(self._mean, self._slope, 0.1)
        # The constant keeps unused rows from decaying into subnormal numbers, which are slow.
        self._mean += 1e-25
        np.square(self._slope, out=scratch)
        scratch += 1e-30
        self._blend(self._square, scratch, max(0.002, 1 / self._steps))
        np.sqrt(self._square, out=scratch)
        scratch += self._damping
        np.divide(self._mean, scratch, out=scratch)
        scratch *= self._step
        scratch += np.multiply(self._decay, self._exact, out=self._rounded)
        scratch *= rate
        self._exact -= scratch
        self.round()
        self._blend(self._average, self._exact, AVERAGING)

    def _blend(self, average: Floats, new: Floats, share: float) -> None:
        np.subtract(new, average, out=self._scratch)
        self._scratch *= share
        average += self._scratch

    def _split(self, flat: Floats) -> Layers:
        layers = {}
        for name, (rows, columns) in self._shapes.items():
            layers[name], flat = (
                flat[: rows * columns].reshape(rows, columns),
                flat[rows * columns :],
            )
        return layers
