"""The league's guests. Each makes one seat's picks in some games, and the machine does the rest.

So the machine meets CODES that it would not write itself, and learns what they are worth.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tilecode import _core
from tilecode._core import State
from tilecode._machine.evaluator import Breadth, Evaluator
from tilecode._machine.weights import Weights
from tilecode._training.samples import LINES, describe, line_kinds

Scores = NDArray[np.float64]

FIRST_RATE = 0.15
RATE_STEPS = 30
"""A learner's rate falls as one over the root of its steps, once it has taken about this many."""

_STATES = 11**3
# By the state of a LINE, its pattern of colours: in each slot A's, B's or nothing.
_COLOURS = (np.arange(_STATES)[:, None] // [121, 11, 1] % 11 // 5 @ [9, 3, 1]).astype(np.intp)
# By a pick's action less _FIRST_PICK: its LINE, the place of its slot's digit, and its kind.
_FIRST_PICK = 960
_SHAPES = np.repeat(np.arange(5), [4, 4, 2, 4, 1])
_LINE = np.repeat(np.arange(LINES), 50)
_PLACE = np.tile(np.repeat([121, 11, 1], [10, 10, 30]), LINES)
_KIND = np.tile(np.concatenate([np.arange(20) % 10, _SHAPES, 5 + _SHAPES]), LINES)
# The faces of one shape share the chance of their kind.
_SHARE = np.tile(np.concatenate([np.ones(20), *[1 / np.bincount(_SHAPES)[_SHAPES]] * 2]), LINES)


class Guest(Protocol):
    def picks(self, evaluator: Evaluator, states: Sequence[State], seed: int) -> list[int]:
        """An action for each position."""


@dataclass(frozen=True)
class EarlierSelf:
    weights: Weights

    def picks(self, evaluator: Evaluator, states: Sequence[State], seed: int) -> list[int]:
        dice, breadth = random.Random(seed), Breadth(least=16, most=16)
        requests = [(state, dice.getrandbits(64), breadth) for state in states]
        return [actions[0] for actions, *_ in Evaluator(self.weights.networks).rank([*requests])]


@dataclass
class TablePicks:
    """Has a score for each state of a LINE, and draws picks by how far they raise their LINE's.

    With scores of zero it picks at random.
    """

    scores: Scores = field(default_factory=lambda: np.zeros(_STATES))
    _made: list[tuple[NDArray[np.intp], NDArray[np.intp], Scores]] = field(default_factory=list)

    def picks(self, evaluator: Evaluator, states: Sequence[State], seed: int) -> list[int]:
        is_legal = np.zeros((len(states), _core.ACTIONS), bool)
        for row, state in zip(is_legal, states, strict=True):
            row[_core.action_list(state)] = True
        is_legal = is_legal[:, _FIRST_PICK:-1]
        before = line_kinds(describe(evaluator, states)).astype(np.intp)[:, _LINE]
        after = np.where(is_legal, before + (_KIND - 10) * _PLACE, before)
        logits = np.where(is_legal, self.scores[after] - self.scores[before], -np.inf)
        logits += np.log(_SHARE) - logits.max(axis=1, keepdims=True)
        chosen = (logits + np.random.default_rng(seed).gumbel(size=logits.shape)).argmax(axis=1)
        surprise = -np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        surprise[np.arange(len(states)), chosen] += 1
        self._made.append((before, after, surprise))
        return [int(pick) for pick in _FIRST_PICK + chosen]

    def slope(self, leads: Sequence[float]) -> Scores:
        """How the scores should change (REINFORCE), given its final lead in each game. Every call
        of `picks` must have been for these games, in this order."""
        gains = (np.array(leads) - np.mean(leads)) / (np.std(leads) + 1e-9)
        slope = np.zeros(_STATES)
        for before, after, surprise in self._made:
            pulls = (surprise * gains[:, None]).ravel()
            slope += np.bincount(after.ravel(), pulls, _STATES)
            slope -= np.bincount(before.ravel(), pulls, _STATES)
        return slope / len(leads)


def with_a_taste(seed: int) -> TablePicks:
    """Likes each pattern of colours by a random amount, so its CODES are far from the average."""
    return TablePicks(np.random.default_rng(seed).normal(0, 1.5, 27)[_COLOURS])


class PickLearner:
    """Learns a TablePicks from nothing, by Adam's method. A score is the sum of one number for the
    LINE's state and one for its pattern of colours."""

    def __init__(self) -> None:
        self.games = 0
        self._numbers, self._mean, self._square = np.zeros((3, _STATES + 27))
        self._steps = 0

    def guest(self) -> TablePicks:
        return TablePicks(self._numbers[:_STATES] + self._numbers[_STATES + _COLOURS])

    def learn(self, slope: Scores, games: int) -> None:
        self.games += games
        self._steps += 1
        slope = np.concatenate([slope, np.bincount(_COLOURS, slope, 27)])
        self._mean += 0.2 * (slope - self._mean)
        self._square += max(0.01, 1 / self._steps) * (slope * slope - self._square)
        rate = FIRST_RATE / np.sqrt(1 + self._steps / RATE_STEPS)
        self._numbers += rate * self._mean / (np.sqrt(self._square) + 1e-4)
