"""The core's networks (cpp/src/eval/weights.hpp), with their losses and the slopes of those."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tilecode import _core
from tilecode._training.parameters import Layers, Parameters, layers_in
from tilecode._training.samples import FAMILY, LINES, Floats, Rows

MAX_ERROR = 3
"""An error of more points than this pulls no harder (Huber's loss)."""
LEAD_WEIGHT = 0.06
"""Of the lead's loss beside the chance's, which makes them about as large."""
SHARED_ERROR = 0.75
"""The policy network only orders siblings, so this share of their common error is ignored."""
CHOICE_WEIGHT = 48
"""Of its other loss: the cross-entropy between its choice of a sibling and the value network's.
Only its favourites are ever judged, so an error matters most among the best moves."""
LEAD_SPREAD, SPREAD = 0.3, 0.1
"""The temperatures of those two choices, in points and in logits."""

_TOP_UNIT = 127
_MIDDLE_UNIT = 64
_HIDDEN_SCALE = 2.0**-_core.HIDDEN_SHIFT
_PATTERN_SCALE = 2.0**-_core.PATTERN_SHIFT
_OUTPUT_UNITS = np.array(_core.OUTPUT_UNITS, np.float32)
_LEAST_SHARPNESS = _core.LEAST_SHARPNESS / _core.OUTPUT_UNITS[1]


class Network:
    """What the policy and value networks share: two hidden layers and a direct one, on counts."""

    def __init__(self, networks: bytes, prefix: str) -> None:
        self._prefix = prefix
        self._parameters = Parameters(networks, prefix)
        self._layers, self._slopes = self._parameters.rounded, self._parameters.slopes
        self._centres: Layers = {}

    def prepare(self, samples: Rows, dice: np.random.Generator) -> None:
        """Get ready to learn from samples like these. It must be called once, before `learn`."""
        counts = samples["counts"].reshape(-1, self._layers["first"].shape[1])
        mean = counts.mean(axis=0, dtype=np.float32)
        self._centre("first", mean)
        self._centre("direct", mean)

    def learn(self, samples: Rows, rate: float) -> None:
        raise NotImplementedError

    def export(self, networks: bytearray) -> None:
        """Write the network into the core's memory."""
        layers = {name: np.rint(layer) for name, layer in self._parameters.average.items()}
        for name, centre in self._centres.items():
            layers[_biases_of(name)] -= (layers[name] @ centre)[:, None]
        for name, stored in layers_in(networks, self._prefix).items():
            stored[:] = np.rint(layers[name])

    def _centre(self, name: str, centre: Floats) -> None:
        """Have a layer read its inputs less their mean, which makes steps far better aimed."""
        self._centres[name] = centre
        for layers in (self._parameters.exact, self._parameters.average):
            layers[_biases_of(name)] += (np.rint(layers[name]) @ centre)[:, None]
        self._parameters.round()

    def _inputs(self, samples: Rows) -> Floats:
        inputs: Floats = samples["counts"].astype(np.float32)
        inputs -= self._centres["first"]
        return inputs.reshape(-1, inputs.shape[-1])

    def _sums(self, name: str, below: Floats) -> Floats:
        sums: Floats = below @ self._layers[name].T
        sums += self._layers[f"{name}.biases"].T
        return sums

    def _forward(self, inputs: Floats, more: Floats | None = None) -> tuple[Floats, Floats, Floats]:
        """The two hidden layers and the outputs. `more` is added to the first layer's sums."""
        sums = self._sums("first", inputs)
        if more is not None:
            sums += more
        first = _units(sums, _HIDDEN_SCALE)
        second = _units(self._sums("second", first), _HIDDEN_SCALE)
        return first, second, self._sums("last", second) + self._sums("direct", inputs)

    def _note_slopes(self, name: str, below: Floats, at_sums: Floats) -> None:
        np.matmul(at_sums.T, below, out=self._slopes[name])
        self._slopes[f"{name}.biases"][:, 0] = np.ones(len(at_sums), np.float32) @ at_sums

    def _backward(
        self, layers: tuple[Floats, Floats, Floats], at_outputs: Floats, more: Floats | float = 0
    ) -> Floats:
        """Returns the slope at the first layer's sums. `more` adds to that at the second layer."""
        inputs, first, second = layers
        at_second = _through(at_outputs @ self._layers["last"] + more, second, _HIDDEN_SCALE)
        at_first = _through(at_second @ self._layers["second"], first, _HIDDEN_SCALE)
        self._note_slopes("direct", inputs, at_outputs)
        self._note_slopes("last", second, at_outputs)
        self._note_slopes("second", first, at_second)
        self._note_slopes("first", inputs, at_first)
        return at_first


class PolicyNetwork(Network):
    def learn(self, samples: Rows, rate: float) -> None:
        inputs, lines = self._inputs(samples), samples["lines"].reshape(-1, LINES).astype(np.intp)
        first, second, outputs = self._forward(inputs)
        scores = self._layers["lines"][:, 0]
        outputs[:, 0] += scores.take(lines) @ np.full(LINES, _core.LINE_SCORE_UNIT, np.float32)
        leads, sign = outputs.reshape(-1, FAMILY) / _OUTPUT_UNITS[0], samples["sign"]
        leads += samples["leads"]
        errors = leads - samples["final_leads"]
        errors -= SHARED_ERROR * errors.mean(axis=1, keepdims=True)
        excess = _softmax(sign * leads / LEAD_SPREAD) - _softmax(sign * samples["worths"] / SPREAD)
        at_outputs = np.clip(errors, -MAX_ERROR, MAX_ERROR) + CHOICE_WEIGHT * sign * excess
        at_outputs = at_outputs.reshape(-1, 1)
        at_outputs /= _OUTPUT_UNITS[0] * len(inputs)
        self._backward((inputs, first, second), at_outputs)
        at_lines = np.repeat(_core.LINE_SCORE_UNIT * at_outputs, LINES)
        self._slopes["lines"][:, 0] = np.bincount(lines.ravel(), at_lines, len(scores))
        self._parameters.descend(rate)


class ValueNetwork(Network):
    """It is not told the lead, so its chance for A can only rise with A's points."""

    def prepare(self, samples: Rows, dice: np.random.Generator) -> None:
        super().prepare(samples, dice)
        exact, average = self._parameters.exact, self._parameters.average
        self._centre("patterns", np.full(exact["patterns"].shape[1], _MIDDLE_UNIT, np.float32))
        for layers in (exact, average):
            layers["first"][:, _core.LEAD_INPUTS] = layers["direct"][:, _core.LEAD_INPUTS] = 0
        # Tables of zeros and weights of zero from them would hold each other there for ever.
        if not exact["patterns"].any():
            exact["patterns"][:] = average["patterns"][:] = dice.normal(
                0, 6, exact["patterns"].shape
            )
        self._parameters.round()

    def predict(self, samples: Rows) -> tuple[Floats, Floats]:
        """The core's expected leads and logits, but for its rounding of the hidden units."""
        _, second, outputs = self._forward(self._inputs(samples), self._from(self._units(samples)))
        return _judged(samples["lead"], outputs, self._sums("steps", second))

    def learn(self, samples: Rows, rate: float) -> None:
        inputs, units = self._inputs(samples), self._units(samples)
        first, second, outputs = self._forward(inputs, self._from(units))
        steps = self._sums("steps", second)
        lead, logit = _judged(samples["lead"], outputs, steps)

        at_logit = (np.tanh(logit / 2) / 2 + 0.5 - samples["chance"]) / len(samples)
        at_lead = np.clip(lead - samples["final_lead"], -MAX_ERROR, MAX_ERROR) / len(samples)
        at_sharpness = at_logit * np.clip(lead, -20, 20)
        at_steps = _climbed(samples["lead"], steps.shape[1]) * (at_logit / _core.LOGIT)[:, None]
        # Below their floors these have no effect, but they must be able to rise again.
        at_sharpness *= (outputs[:, 1] > _core.LEAST_SHARPNESS) | (at_sharpness < 0)
        at_steps *= (steps > 0) | (at_steps < 0)
        at_outputs = np.stack([LEAD_WEIGHT * at_lead, at_sharpness, at_logit], 1) / _OUTPUT_UNITS

        self._note_slopes("steps", second, at_steps)
        from_steps = at_steps @ self._layers["steps"]
        at_first = self._backward((inputs, first, second), at_outputs, from_steps)
        np.matmul(at_first.T, units - _MIDDLE_UNIT, out=self._slopes["patterns"])
        at_units = _through(at_first @ self._layers["patterns"], units, _PATTERN_SCALE)
        for table, at_sums in zip(("code", "board"), np.hsplit(at_units, 2), strict=True):
            self._slopes[table].fill(0)
            _core.spread_rows(self._slopes[table], samples[table].copy(), at_sums.copy())
        self._parameters.descend(rate)

    def _inputs(self, samples: Rows) -> Floats:
        inputs = super()._inputs(samples)
        inputs[:, _core.LEAD_INPUTS] = 0
        return inputs

    def _units(self, samples: Rows) -> Floats:
        """Those that sum up the patterns of the CODE, and then those of the BOARD."""
        shape = 2, len(samples), self._layers["code"].shape[1]
        sums = np.full(shape, _MIDDLE_UNIT / _PATTERN_SCALE, np.float32)
        for table, each in zip(("code", "board"), sums, strict=True):
            _core.sum_rows(self._layers[table], samples[table].copy(), each)
        return _units(np.hstack(tuple(sums)), _PATTERN_SCALE)

    def _from(self, units: Floats) -> Floats:
        return (units - _MIDDLE_UNIT) @ self._layers["patterns"].T


def _biases_of(name: str) -> str:
    return "first.biases" if name == "patterns" else f"{name}.biases"


def _softmax(rows: Floats) -> Floats:
    odds: Floats = np.exp(np.maximum(rows - rows.max(axis=1, keepdims=True), -30))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _units(sums: Floats, scale: float) -> Floats:
    sums *= scale
    sums -= (1 - scale) / 2  # The core rounds down.
    return np.clip(sums, 0, _TOP_UNIT, out=sums)


def _through(at_units: Floats, units: Floats, scale: float) -> Floats:
    """The slope at the sums that `_units` was given."""
    at_units *= (units > 0) & (units < _TOP_UNIT)
    at_units *= scale
    return at_units


def _climbed(leads: NDArray[np.int32], steps: int) -> Floats:
    """For each step, 1 if a lead has climbed it, -1 if it has come down it, and otherwise 0."""
    tops = np.arange(steps) + 1 - steps // 2
    return (leads[:, None] >= tops).astype(np.float32) - (tops <= 0)


def _judged(leads: NDArray[np.int32], outputs: Floats, steps: Floats) -> tuple[Floats, Floats]:
    outlook, sharpness, offset = (outputs / _OUTPUT_UNITS).T
    lead = leads.astype(np.float32) + outlook
    height = np.einsum("ij,ij->i", _climbed(leads, steps.shape[1]), np.maximum(steps, 0))
    return lead, lead * np.maximum(sharpness, _LEAST_SHARPNESS) + offset + height / _core.LOGIT
