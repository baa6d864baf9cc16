"""Positions as arrays: what the networks are told of each, and what they are fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilecode import _core
from tilecode._core import State
from tilecode._machine.evaluator import Evaluator

Floats = NDArray[np.float32]
Rows = NDArray[np.void]

LINES = 8
FAMILY = 8

_FEATURES = [
    ("counts", np.uint8, _core.VALUE_INPUTS),
    ("code", np.uint16, _core.CODE_PATTERNS),
    ("board", np.uint16, _core.BOARD_PATTERNS),
    ("phase", np.int32),
    ("lead", np.int32),
]
DESCRIBED = np.dtype(
    [*_FEATURES, ("expected_lead", np.int32), ("logit", np.int32), ("is_exact", np.int32)]
)
"""As in cpp/bindings/evaluate.cpp. A position whose result is exact has no inputs."""
VALUE_SAMPLE = np.dtype([*_FEATURES, ("final_lead", np.float32), ("chance", np.float32)])
"""A position with its two targets, which are for A."""
POLICY_SAMPLE = np.dtype(
    [
        ("counts", np.uint8, (FAMILY, _core.POLICY_INPUTS)),
        ("lines", np.uint16, (FAMILY, LINES)),
        ("phase", np.int32),
        ("leads", np.float32, FAMILY),
        ("final_leads", np.float32, FAMILY),
        ("worths", np.float32, FAMILY),
        ("sign", np.float32, (1,)),
    ]
)
"""Some children of one position. The value network gives their final leads, and their worths in
logits. All are for A, and `sign` is -1 if it is B who chooses between them."""


class Samples(NamedTuple):
    value: Rows
    policy: Rows
    codes: Rows
    """Those of `value` that are finished CODES, from which a game was played."""


def describe(evaluator: Evaluator, states: Sequence[State]) -> Rows:
    rows = _core.describe_states(evaluator.networks, evaluator.isa, list(states))
    return np.frombuffer(rows, DESCRIBED)


def line_kinds(described: Rows) -> NDArray[np.uint16]:
    """For each LINE, its three slots as the digits of a number in base 11. An empty slot is 10."""
    return described["code"][..., : 2 * LINES : 2]


def value_samples(described: Rows, targets: NDArray[np.float64]) -> Rows:
    """`targets` has a final lead and a chance for each position."""
    samples = np.empty(len(described), VALUE_SAMPLE)
    for name in np.dtype(_FEATURES).names or ():
        samples[name] = described[name]
    samples["final_lead"], samples["chance"] = targets.T
    return samples.compress(described["is_exact"] == 0)


def policy_samples(children: Rows, movers: Sequence[int]) -> Rows:
    families = children.reshape(-1, FAMILY)
    samples = np.empty(len(families), POLICY_SAMPLE)
    samples["counts"] = families["counts"][..., : _core.POLICY_INPUTS]
    samples["lines"] = line_kinds(families)
    samples["phase"] = families["phase"][:, 0]
    samples["leads"] = families["lead"]
    samples["final_leads"] = families["expected_lead"] / _core.POINT
    samples["worths"] = (families["logit"] + families["expected_lead"]) / _core.LOGIT
    samples["sign"][:, 0] = 1 - 2 * np.array(movers)
    return samples.compress(~families["is_exact"].any(axis=1))
