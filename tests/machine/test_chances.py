"""The chance that is shown: how it is calibrated, and that points never count against a player."""

import random
from dataclasses import replace

import numpy as np
import pytest

import tilecode as tc
from machine_games import lively
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.weights import shipped
from tilecode._training.calibration import Forecasts, calibrated, correction
from tilecode._training.syllabus import any_rules

EVEN, QUICK = tc.Rules.named("even"), tc.Rules.named("quick")


def chance_of_a(position):
    evaluator = Evaluator(shipped().networks)
    return evaluator.chance(position, evaluator.estimates([position])[0][1])


def test_a_never_gains_by_a_higher_komi():
    dice = random.Random(0)
    for rules in [EVEN, QUICK, tc.Rules(), *(any_rules(dice) for _ in range(12))]:
        for ply in (0, 9, 24, 27):
            games = [lively(ply, 0, replace(rules, komi=komi)) for komi in (*range(12), 40, 99)]
            chances = list(map(chance_of_a, games))
            assert chances == sorted(chances, reverse=True), (rules, ply)
            assert chances[0] > chances[-1]


def test_a_search_from_the_start_agrees():
    starts = [tc.Position(replace(EVEN, komi=komi)) for komi in range(1, 5)]
    chances = [tc.Machine(5).analyse(start, 1)[0].chance for start in starts]
    assert chances == sorted(set(chances), reverse=True)
    assert chances == pytest.approx(list(map(chance_of_a, starts)), abs=0.05)


def games_with(slope, bias, count):
    """Each keeps one logit throughout, and its result is as likely as the correction says."""
    dice = np.random.default_rng(0)
    logits = dice.normal(0, 1.5, count)
    wins = dice.random(count) < 1 / (1 + np.exp(-slope * logits - bias))
    return [Forecasts(np.full(30, x), float(won), 0) for x, won in zip(logits, wins, strict=True)]


def test_the_fit_finds_a_known_correction_and_doubts_a_few_games():
    slopes_and_bias = correction(games_with(1.6, -0.8, 3000))[:4]
    assert slopes_and_bias == pytest.approx([0.6, 0.6, 0.6, -0.8], abs=0.3)
    assert abs(correction(games_with(3, 3, 2))).max() < 0.5


def test_a_calibration_holds_for_its_settings_at_any_komi_and_the_general_one_for_the_rest():
    def shown(weights, rules):
        return Evaluator(weights.networks).chance(tc.Position(rules), 0)

    games = {EVEN: games_with(1, 1, 400), None: games_with(1, -1, 400)}
    weights = calibrated(shipped(), games)
    assert shown(weights, EVEN) == shown(weights, replace(EVEN, komi=7)) > 0.6
    assert shown(weights, QUICK) == shown(weights, replace(EVEN, patch=1)) < 0.4
    assert shown(calibrated(weights, {}), EVEN) == shown(weights, QUICK)


def test_the_chance_is_near_a_half_under_settings_that_the_weights_hardly_know():
    """A scores about a third here."""
    start = tc.Position(tc.Rules(size=4, stock=12, event=12, patch=8, komi=1))
    assert 0.25 < tc.Machine(4).analyse(start, 1)[0].chance < 0.6
