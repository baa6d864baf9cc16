"""Fits one of the evaluation's networks (cpp/src/evaluate.hpp) with NumPy.

The forward pass uses the rounded weights and is the core's, number for number. Every matrix
product, forward and back, is over whole numbers small enough to be exact in floating point. So
the order in which a BLAS adds them up cannot matter, and a seed gives the same bytes anywhere.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tilecode import _core

Floats = NDArray[np.float64]

INPUTS, FIRST, SECOND = _core.LAYERS
HIDDEN_SCALE, OUTPUT_SCALE = (2**shift for shift in _core.SHIFTS)
TOP = 127
"""The largest weight, input or hidden unit."""
BIAS_UNIT = 128
"""Biases are kept in these units, so that one step size suits them and the weights."""
BATCH = 1024
MAX_ERROR = 6 * _core.POINT
"""A larger error pulls no harder than this one (Huber's loss)."""


class Network:
    """The layers `first`, `second`, `last` and `direct`, with Adam's running averages."""

    SHAPES = ((FIRST, INPUTS), (SECOND, FIRST), (1, SECOND), (1, INPUTS))
    BYTES = sum(outputs * (inputs + 4) for outputs, inputs in SHAPES)

    def __init__(self, random: np.random.RandomState, sample: NDArray[np.uint8]) -> None:
        # Steps are taken as if the inputs were centred on those of the sample, which makes them
        # far better conditioned. The centre is folded into the biases.
        self._centre = (sample.sum(axis=0, dtype=np.int64) // len(sample)).astype(np.float64)
        spreads, biases = (10, 20, 10, 0), (16.0, 16.0, 0.0, 0.0)
        self._parameters: list[Floats] = []
        for shape, spread, bias in zip(self.SHAPES, spreads, biases, strict=True):
            weights = random.randint(-spread, spread + 1, shape, dtype=np.int32)
            self._parameters += [weights.astype(np.float64), np.full(shape[0], bias)]
        self._means = [np.zeros_like(array) for array in self._parameters]
        self._squares = [np.zeros_like(array) for array in self._parameters]
        self._unseen = 1.0  # The share of `_squares` that is still its initial zero.

    def to_bytes(self) -> bytes:
        """As the core's `Network` lies in memory."""
        return b"".join(
            weights.astype("i1").tobytes() + biases.astype("<i4").tobytes()
            for weights, biases in self._rounded()
        )

    def predict(self, features: NDArray[np.uint8]) -> Floats:
        """The core's output for each row."""
        return self._forward(self._rounded(), features.astype(np.float64))[-1]

    def learn(self, features: NDArray[np.uint8], targets: NDArray[np.int32], rate: float) -> None:
        """Take one step towards the targets, on at most BATCH rows."""
        layers = self._rounded()
        inputs = features.astype(np.float64)
        first, second, outputs = self._forward(layers, inputs)
        # Adam ignores the scale of a gradient, so the divisions of the forward pass are left out.
        at_output = np.clip(outputs - targets, -MAX_ERROR, MAX_ERROR)[:, None]
        at_second = (at_output * layers[2][0]) * ((second > 0) & (second < TOP))
        at_first = (at_second @ layers[1][0]) * ((first > 0) & (first < TOP))
        inputs -= self._centre
        gradients = []
        for error, below in (
            (at_first, inputs),
            (at_second, first),
            (at_output, second),
            (at_output, inputs),
        ):
            gradients += [error.T @ below, error.sum(axis=0)]
        self._unseen *= 0.998
        for parameter, mean, square, gradient in zip(
            self._parameters, self._means, self._squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.002 * (gradient * gradient - square)
            parameter -= rate * mean / (np.sqrt(square / (1 - self._unseen)) + 1)
        for weights in self._parameters[::2]:
            weights *= 1 - rate / 4000
            np.clip(weights, -TOP, TOP, out=weights)

    def _rounded(self) -> list[tuple[Floats, Floats]]:
        pairs = zip(self._parameters[::2], self._parameters[1::2], strict=True)
        layers = [(np.rint(weights), np.rint(biases * BIAS_UNIT)) for weights, biases in pairs]
        for weights, biases in (layers[0], layers[3]):
            biases -= weights @ self._centre
        return layers

    @staticmethod
    def _forward(layers: list[tuple[Floats, Floats]], inputs: Floats) -> tuple[Floats, ...]:
        def sums(index: int, below: Floats) -> Floats:
            weights, biases = layers[index]
            return below @ weights.T + biases

        first = np.clip(np.floor(sums(0, inputs) / HIDDEN_SCALE), 0, TOP)
        second = np.clip(np.floor(sums(1, first) / HIDDEN_SCALE), 0, TOP)
        return first, second, np.floor((sums(2, second) + sums(3, inputs))[:, 0] / OUTPUT_SCALE)
