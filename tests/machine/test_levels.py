"""A level is as strong as it is, whatever else is asked of it."""

import random
from itertools import count

import pytest

import tilecode as tc
from machine_games import game_of, lively, played
from tilecode._machine import search

POSITIONS = [*played("quick", 3)]


class Player:
    def __init__(self, choose):
        self.choose = choose


def score(make_one, make_other, pairs):
    """The first player's, from each seat of some random CODES."""
    total = 0
    for seed in range(pairs):
        start, players = lively(24, seed, "quick"), (make_one(seed), make_other(seed + 1))
        for seat in tc.Player:
            winner = game_of(players[seat], players[1 - seat], start).position.winner
            total += 0.5 if winner is None else winner is seat
    return total / (2 * pairs)


def at_level(level):
    return lambda seed: tc.Machine(level, seed)


def test_level_0_beats_random_play_and_mostly_loses_to_level_1():
    def at_random(seed):
        dice = random.Random(seed)
        return Player(lambda position: int(dice.choice(position.legal_actions())))

    assert score(at_level(0), at_random, 20) > 0.85
    assert 0.05 < score(at_level(0), at_level(1), 60) < 0.42


@pytest.mark.parametrize("level", range(6))
def test_time_to_spare_changes_nothing_below_the_top_level(level, monkeypatch):
    ticks = count()  # A slow computer, on which every step of the search takes 10 ms.
    monkeypatch.setattr(search.time, "perf_counter", lambda: next(ticks) / 100)
    machine = tc.Machine(level, 5)
    for position in POSITIONS[::5]:
        assert machine.choose(position, seconds=1000) == machine.choose(position)
        assert machine.analyse(position, 2, seconds=1000) == machine.analyse(position, 2)


@pytest.mark.parametrize(("level", "seconds", "is_timed_out"), [(7, 0.02, True), (4, 9, False)])
def test_the_limit_that_comes_first_ends_the_search(level, seconds, is_timed_out, monkeypatch):
    ticks = count()
    monkeypatch.setattr(search.time, "perf_counter", lambda: next(ticks) / 1000)
    tc.Machine(level).choose(lively(40), seconds=seconds)
    assert (20 <= next(ticks) <= 26) == is_timed_out


def test_the_top_level_uses_all_its_time_and_nodes_replace_any_level():
    def limits(level, seconds=None, nodes=None):
        return tc.Machine(level)._limits(lively(40), seconds, nodes, None).nodes

    assert limits(8, seconds=1) == float("inf")
    assert limits(7, seconds=1) == limits(7)
    assert limits(1, seconds=1, nodes=9999) == limits(8, nodes=9999) == 9999


@pytest.mark.parametrize("level", range(6))
def test_barring_a_move_that_it_never_weighed_changes_nothing(level):
    machine, same = tc.Machine(level, 2), 0
    for position in POSITIONS[:-2]:
        move = machine.choose(position)
        others = [each for each in position.legal_moves() if each != move]
        same += move == machine.choose(position, moves=[move, *others[1:]])
    assert same >= len(POSITIONS) - 5


@pytest.mark.parametrize("share", [0.97, 0.4])
def test_a_low_level_that_is_held_to_some_moves_is_no_stronger(share):
    def held(seed):
        dice, machine = random.Random(seed), tc.Machine(1, seed)

        def choose(position):
            moves = position.legal_actions().tolist()
            return machine.choose(position, moves=dice.sample(moves, 1 + int(share * len(moves))))

        return Player(choose)

    assert score(held, at_level(1), 30) < 0.68


@pytest.mark.parametrize("level", [0, 1, 3, 4])
def test_the_choice_is_always_one_of_the_given_moves(level):
    dice, machine = random.Random(level), tc.Machine(level)
    for position in POSITIONS:
        legal = position.legal_moves()
        all_but_its_own = set(legal) - {machine.choose(position)} or legal
        for moves in (dice.sample(legal, min(2, len(legal))), all_but_its_own):
            assert machine.choose(position, moves=moves) in moves
