"""Fits the chances that are shown to the results of games between machines that search.

The networks learn from games with hardly any search, whose results are less sure, and which suit
one seat better. Search does not use the calibration, so it changes no move.
"""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilecode import _core
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.machine import LEVEL_NODES, best_actions
from tilecode._machine.weights import Weights
from tilecode._training.parameters import layers_in
from tilecode._training.syllabus import Subject

LEVEL = 4
PRIOR = 4
"""How strongly each number is drawn towards no correction: as if it were known to within a half."""
STEPS = 200


class Rehearsal(NamedTuple):
    """A game that the weights play against themselves, with their own picks."""

    weights: Weights
    subject: Subject
    rules: Rules
    seed: int


class Forecasts(NamedTuple):
    logits: NDArray[np.float64]
    """A's, at each ply. Where the result is known already, it is NaN."""
    score: float
    seconds: float


def rehearse(rehearsal: Rehearsal) -> Forecasts:
    began, evaluator = time.perf_counter(), Evaluator(rehearsal.weights.networks)
    positions = [Position(rehearsal.rules)]
    while not positions[-1].is_over:
        (action,) = best_actions(evaluator, LEVEL_NODES[LEVEL], positions[-1:], [rehearsal.seed])
        positions.append(positions[-1].play(action))
    _, logits, is_exact = np.array(evaluator.estimates([*positions[:-1]]), np.float64).T
    winner = positions[-1].winner
    return Forecasts(
        np.where(is_exact, np.nan, logits / _core.LOGIT),
        0.5 if winner is None else 1 - winner,
        time.perf_counter() - began,
    )


def correction(games: Sequence[Forecasts]) -> NDArray[np.float64]:
    """The slopes and biases of a Calibration (cpp/src/eval/weights.hpp), by logistic regression."""
    parts = []
    for logits, score, _ in games:
        plies, knots = np.arange(len(logits)), [0, _core.PICKS, len(logits)]
        shares = np.array([np.interp(plies, knots, row) for row in np.eye(3)])
        # A game has one result, so all its picks count as one observation, and its turns as two.
        weights = np.where(plies < _core.PICKS, 1 / _core.PICKS, 2 / (len(logits) - _core.PICKS))
        part = np.vstack(
            [shares * logits, shares[:2], logits, np.full_like(logits, score), weights]
        )
        parts.append(part[:, ~np.isnan(logits)])
    table = np.hstack(parts)
    terms, (logits, scores, weights) = table[:5], table[5:]
    # Newton's method with the most curvature that there can be, so that no step overshoots.
    curvature, fitted = (terms * weights / 4) @ terms.T + PRIOR * np.eye(5), np.zeros(5)
    for _ in range(STEPS):
        errors = scores - (np.tanh((logits + fitted @ terms) / 2) + 1) / 2
        fitted += np.linalg.solve(curvature, terms @ (weights * errors) - PRIOR * fitted)
    return fitted


def calibrated(weights: Weights, games: Mapping[Subject, Sequence[Forecasts]]) -> Weights:
    """With a calibration for each subject.

    Those for other settings are dropped, as they were made for other networks. The one for any
    settings is kept unless there is a new one, since it says how little those are known.
    """
    networks = bytearray(weights.networks)
    table = layers_in(networks, "")["calibrations"]
    general = next((row.copy() for row in table if row[0] == 0), np.zeros_like(table[0]))
    rows = {(0, 0, 0, 0): general[4:]}
    for rules, played in games.items():
        settings = (rules.size, rules.stock, rules.event, rules.patch) if rules else (0, 0, 0, 0)
        rows[settings] = np.rint(_core.LOGIT * correction(played))
    table[:] = 0
    for row, settings in zip(table, sorted(rows, reverse=True), strict=False):
        row[:] = *settings, *rows[settings]
    return Weights(bytes(networks))
