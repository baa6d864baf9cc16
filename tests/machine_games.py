"""Positions for the machine's tests."""

import random
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

import boards
import tilecode as tc

DATA = Path(__file__).parent / "data"
SAMPLE_WEIGHTS = DATA / "version1.weights"
SMALL = tc.Rules(size=4, stock=4, event=4, komi=0)
TINY = st.builds(
    tc.Rules,
    size=st.just(4),
    stock=st.just(4),
    event=st.integers(3, 7),
    patch=st.integers(0, 2),
    komi=st.integers(0, 2),
)


def lively(ply, seed=0, rules="standard"):
    dice, position = random.Random(seed), tc.Position(rules)
    while position.ply < ply:
        position = position.play(boards.lively_move(dice, position))
    return position


def played(rules, seed):
    """The positions of a game that is part lively and part the machine's."""
    dice, position = random.Random(seed), tc.Position(rules)
    while not position.is_over:
        yield position
        if position.is_writing or dice.random() < 0.3:
            position = position.play(boards.lively_move(dice, position))
        else:
            position = position.play(tc.Machine(2, seed).choose(position))


def game_of(a, b, position):
    game = tc.Game(position)
    while not game.position.is_over:
        game.play((a, b)[game.position.mover].choose(game.position))
    return game


def result(position):
    """For A, with a win on tiles as half a point."""
    a, b = position.points
    return a - b or {tc.Player.A: 0.5, None: 0, tc.Player.B: -0.5}[position.winner]


@cache
def brute_force(position):
    """For A."""
    if position.is_over:
        return result(position)
    values = [brute_force(position.play(move)) for move in position.legal_moves()]
    return max(values) if position.mover is tc.Player.A else min(values)


def worths(position):
    """What each move is worth to the mover."""
    sign = 1 if position.mover is tc.Player.A else -1
    found = {move: sign * brute_force(position.play(move)) for move in position.legal_moves()}
    brute_force.cache_clear()
    return found


def ending(left, seed, rules, most_moves):
    """The first lively position with this many moves left, this seed on, that is small enough."""
    while True:
        position = lively(rules.plies - left, seed, rules)
        moves = position.legal_moves()
        if len(moves) * len(position.play(moves[0]).legal_moves()) <= most_moves**2:
            return position
        seed += 1
