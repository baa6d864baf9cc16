"""A player's accuracy."""

import math

import pytest

import tilecode as tc
from machine_games import game_of, lively

A, B = tc.Player


def verdict(ply, chance_lost, points_lost, grade="good"):
    position = lively(ply)
    moves = (position.legal_moves()[0],)
    played = tc.Variation(moves, 3 - points_lost, 0.75 - chance_lost)
    return tc.Verdict(position, grade, played, tc.Variation(moves, 3, 0.75))


def test_it_is_the_mean_of_the_formula_over_the_moves_that_were_chosen():
    picks = verdict(0, 0, 0), verdict(1, 0.5, 0), verdict(2, 0.25, 0)
    review = tc.Review((*picks, verdict(25, 0.25, 4), verdict(27, 0, 0, "forced")), (), True)
    scores = 100, 100 / math.e, 100 / math.e**2
    assert review.accuracy(A) == pytest.approx(sum(scores) / 3)
    assert review.accuracy(A, "picks") == pytest.approx(sum(scores[:2]) / 2)
    assert review.accuracy(A, "turns") == review.accuracy(B) == pytest.approx(scores[2])
    assert review.accuracy(B, "turns") == 100
    assert review.as_dict()["accuracy"]["B"] == {"game": 13.5, "picks": 13.5, "turns": None}
    with pytest.raises(tc.TilecodeError, match="part must be"):
        review.accuracy(A, "moves")


def test_the_stronger_player_is_the_more_accurate():
    lead = 0
    for strong in tc.Player:
        players = [tc.Machine(3 if seat is strong else 0) for seat in tc.Player]
        review = tc.review(game_of(*players, lively(24, strong, "quick")), tc.Machine(3))
        lead += review.accuracy(strong) - review.accuracy(strong.opponent)
    assert lead > 10
