"""Native playouts have kernels of their own, so they are held to what `Position.play` gives."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import boards
import cases
import tilecode as tc
from tilecode import _core

TINY = tc.Rules(size=4, stock=3, event=3, patch=1, komi=0)
STARTS = [
    tc.Position("standard"),
    tc.Position(TINY),
    tc.Position(tc.Rules(size=5, stock=20, event=16, patch=9, komi=99)),
    tc.Position(tc.Rules.named("quick")).play("AL2@3.then"),
    *(tc.Position.from_text(case["before"]) for case in cases.load("steps")[::40]),
]


def result_of(position):
    return (*position.points, -1 if position.winner is None else int(position.winner))


def results(playouts):
    return list(zip(*playouts.points.T.tolist(), playouts.winners.tolist(), strict=True))


def exact_chances(position):
    if position.is_over:
        return {result_of(position): 1.0}
    chances, moves = Counter(), position.legal_moves()
    for move in moves:
        for result, chance in exact_chances(position.play(move)).items():
            chances[result] += chance / len(moves)
    return chances


def assert_drawn_from(chances, found):
    """Bernstein's inequality: a right count fails less than once in 10**9."""
    counts = Counter(found)
    assert set(counts) <= set(chances)
    for result, chance in chances.items():
        expected = chance * len(found)
        assert abs(counts[result] - expected) < 15 + math.sqrt(44 * expected), result


def with_plies_left(position, plies):
    state = position.text().partition(" standing=")[0]
    ply = 10 * position.rules.stock - plies
    return tc.Position.from_text(state.replace(f"ply={position.ply} ", f"ply={ply} "))


@given(boards.generators, boards.rules)
def test_the_last_move_is_uniform_and_exact_on_crowded_boards(rng, rules):
    state, _ = boards.crowded(rng, rules)
    state.ply = 10 * rules.stock - 1
    position = boards.position_of(state)
    assert_drawn_from(exact_chances(position), results(tc.playouts(position, 20_000, seed=1)))


def test_the_last_turn_is_uniform_and_exact():
    steps = (tc.Position.from_text(case["before"]) for case in cases.load("steps"))
    narrow = [position for position in steps if 20 < len(position.legal_actions()) < 100]
    assert len(narrow) >= 12
    for position in narrow[:12]:
        position = with_plies_left(position, 2)
        assert_drawn_from(exact_chances(position), results(tc.playouts(position, 50_000, seed=2)))


@pytest.mark.parametrize(("rules", "games"), [(TINY, 6000), (tc.Rules.named("quick"), 2000)])
def test_whole_games_go_as_they_do_with_uniform_choices_in_python(rules, games):
    rng, ours = random.Random(3), []
    for _ in range(games):
        position = tc.Position(rules)
        while len(actions := position.legal_actions()):
            position = position.play(actions[rng.randrange(len(actions))])
        ours.append(result_of(position))
    native = np.array(results(tc.playouts(tc.Position(rules), 20 * games, seed=3)))
    error = native.std(axis=0) * math.sqrt(1.05 / games)
    assert (abs(np.mean(ours, axis=0) - native.mean(axis=0)) < 4.5 * error).all()


@pytest.mark.parametrize("isa", _core.ISAS[1:])
def test_every_kernel_set_plays_the_same_games(isa, monkeypatch):
    rng = random.Random(4)
    crowded = [boards.crowded(rng, tc.Rules(event=event))[0] for event in [4, 6, 16, 16] * 5]
    for position in [*STARTS, *map(boards.position_of, crowded)]:
        monkeypatch.setenv("TILECODE_ISA", _core.ISAS[0])
        portable = results(tc.playouts(position, 501, seed=5))
        monkeypatch.setenv("TILECODE_ISA", isa)
        assert results(tc.playouts(position, 501, seed=5)) == portable, position


def test_an_unknown_kernel_set_is_refused(monkeypatch):
    monkeypatch.setenv("TILECODE_ISA", "mmx")
    with pytest.raises(tc.TilecodeError, match=r"TILECODE_ISA is 'mmx'.*portable"):
        tc.playouts(tc.Position("standard"))


@pytest.mark.parametrize(("games", "threads"), [(1, 1), (3, 8), (4099, 2), (4099, 7), (5000, 64)])
def test_a_game_depends_on_neither_the_threads_nor_the_number_of_games(games, threads):
    alone = results(tc.playouts(STARTS[3], 5000, seed=6))
    assert results(tc.playouts(STARTS[3], games, seed=6, threads=threads)) == alone[:games]


def test_seeds_give_unrelated_games():
    runs = [
        results(tc.playouts(tc.Position("standard"), 40, seed=seed))
        for seed in (0, 1, 2, 2**64 - 1)
    ]
    stretches = [tuple(run[first : first + 8]) for run in runs for first in range(32)]
    assert len(set(stretches)) == len(stretches)


def test_the_arrays_have_a_row_for_each_game():
    for games in (0, 5):
        playouts = tc.playouts(STARTS[3], games)
        assert playouts.points.shape == (games, 2)
        assert playouts.winners.shape == (games,)
        assert playouts.plies.tolist() == [59] * games


def test_a_finished_game_is_its_own_result():
    for case in cases.load("games")[:20]:
        end = tc.Position.from_text(case["end"])
        playouts = tc.playouts(end, 3)
        assert results(playouts) == [result_of(end)] * 3
        assert not playouts.plies.any()
