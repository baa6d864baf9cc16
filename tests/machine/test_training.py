"""The parts of the trainer."""

import random

import numpy as np
import pytest

import tilecode as tc
from machine_games import lively, played, result
from tilecode import _core
from tilecode._machine.evaluator import Breadth, Evaluator
from tilecode._machine.machine import machine_with
from tilecode._machine.weights import Weights, shipped
from tilecode._training.experience import Practice, practise
from tilecode._training.guests import EarlierSelf, PickLearner, TablePicks
from tilecode._training.league import League
from tilecode._training.learner import Learner
from tilecode._training.parameters import layers_in
from tilecode._training.samples import describe
from tilecode._training.syllabus import Syllabus

RULES = tc.Rules(size=5, stock=5, event=4, patch=1, komi=2)


def samples_of(games):
    starts = [lively(24 * (seed % 2), seed, RULES) for seed in range(games)]
    return practise(Practice(shipped(), starts, 0)).samples


def test_the_learner_holds_the_weights_as_they_came_and_computes_what_the_core_does():
    learner = Learner(shipped(), 0, 5000)
    assert learner.weights() == shipped()
    learner.learn(samples_of(5), 0, 1)  # This moves the inputs' centre.
    positions = [each for each in played("standard", 2) if each.ply > 24 and each.ply % 2]
    rows = describe(Evaluator(learner.weights().networks), positions)
    leads, logits = learner.value[-1].network.predict(rows)
    assert rows["expected_lead"] / _core.POINT == pytest.approx(leads, abs=0.4)
    assert rows["logit"] / _core.LOGIT == pytest.approx(np.clip(logits, -6, 6), abs=0.4)


def test_the_target_of_a_last_turn_is_its_result():
    position = lively(RULES.plies - 2, 3, RULES)
    (sample,) = practise(Practice(shipped(), [position], 0)).samples.value
    best = min(
        max(result(after.play(reply)) for reply in after.legal_moves())
        for after in map(position.play, position.legal_moves())
    )
    assert (sample["final_lead"], sample["chance"]) == (best, (np.sign(best) + 1) / 2)
    assert sample["lead"] == position.points[0] - position.points[1]


def test_weights_that_know_nothing_learn_to_beat_themselves():
    dice, networks = np.random.default_rng(0), bytearray(_core.WEIGHTS_BYTES)
    for name, layer in layers_in(networks, "").items():
        if name.endswith((".first", ".second", ".last")):
            layer[:] = dice.integers(-8, 9, layer.shape)
    noise = Weights(bytes(networks))
    learner = Learner(noise, 0, 20_000)
    learner.learn(samples_of(200), 6e-3, 30)
    players = [machine_with(each, 3, "") for each in (learner.weights(), noise)]
    match = tc.match(players, 200, rules=RULES, workers=1, progress=False)
    assert match.players[match.names[0]].overall.score > 0.6


def test_a_table_of_picks_learns_what_is_rewarded():
    learner, evaluator = PickLearner(), Evaluator(shipped().networks)
    for step in range(40):
        table, games = learner.guest(), [tc.Position()] * 30
        for ply in range(4):
            games = list(
                map(tc.Position.play, games, table.picks(evaluator, games, 4 * step + ply))
            )
        tiles = [[tile for line in game.code for tile in line if tile] for game in games]
        rewards = [sum(tile.colour is tc.Player.B for tile in each) for each in tiles]
        learner.learn(table.slope(rewards), len(games))
    assert np.mean(rewards) > 3.4  # By chance it would be 2.


def test_the_league_has_every_sort_of_game_and_a_guest_makes_only_its_seats_picks():
    league = League(shipped(), Syllabus({RULES: 1}), random.Random(0), 100)
    practices = [league.practice(shipped()) for _ in range(100)]
    assert {type(each.guest) for each in practices} == {type(None), EarlierSelf, TablePicks}
    assert {0, 24} < {_core.ply(start) for each in practices for start in each.starts}
    asked = []

    class Guest(TablePicks):
        def picks(self, evaluator, states, seed):
            asked.extend(map(_core.ply, states))
            return super().picks(evaluator, states, seed)

    practise(Practice(shipped(), [tc.Position(RULES)], 0, guest=Guest(), seat=1))
    assert asked == list(range(1, 24, 2))


def test_a_policy_that_knows_nothing_learns_each_players_best_moves():
    dice, networks = np.random.default_rng(0), bytearray(shipped().networks)
    for name, layer in layers_in(networks, "").items():
        if ".policy." in name:
            layer[:] = dice.integers(-8, 9, layer.shape) * name.endswith(
                ("first", "second", "last")
            )
    noise = Weights(bytes(networks))
    learner, samples = Learner(noise, 0, 20_000), samples_of(200)
    learner.learn(samples._replace(value=samples.value[:0]), 1e-3, 50)

    def regret(weights, ply):
        """How far the policy's favourite falls short of the best move, by the value network."""
        positions, evaluator = (
            [lively(ply, k, RULES) for k in range(60)],
            Evaluator(weights.networks),
        )
        best, liked = (
            [worths[0] for _, worths, *_ in evaluator.rank([(p, 0, which) for p in positions])]
            for which in (None, Breadth(least=1, most=1))
        )
        return np.mean(best) - np.mean(liked)

    for ply in (36, 37):
        assert regret(learner.weights(), ply) < regret(noise, ply) / 2
