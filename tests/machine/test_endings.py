"""The last moves are exact, and nothing else is called proven."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilecode as tc
from machine_games import DATA, SMALL, TINY, ending, lively, result, worths
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.tree import Tree
from tilecode._machine.weights import shipped

WON = [json.loads(line) for line in (DATA / "won-endings.jsonl").read_text().splitlines()]


def assert_solved(position):
    worth = worths(position)
    sign = 1 if position.mover is tc.Player.A else -1
    lines = tc.Machine().analyse(position, lines=4)
    assert [line.points for line in lines] == sorted(worth.values(), reverse=True)[:4]
    for line in lines:
        end = position
        for move in line.moves:
            end = end.play(move)
        assert worth[line.moves[0]] == line.points
        assert not end.is_over or sign * result(end) == line.points
        assert line.chance == (line.points > 0) + (line.points == 0) / 2
    assert worth[tc.Machine().choose(position)] == lines[0].points


@settings(max_examples=settings().max_examples // 4)
@given(st.integers(1, 3), st.integers(0, 10**6), TINY)
def test_the_last_three_moves_equal_brute_force(left, seed, rules):
    assert_solved(ending(left, seed, rules, 50 if left == 3 else 400))


@pytest.mark.parametrize("seed", [0, 1000, 2000])
def test_so_do_the_last_four_at_the_top_level(seed):
    assert_solved(ending(4, seed, tc.Rules(size=4, stock=5, event=9, patch=1, komi=0), 16))


@pytest.mark.parametrize("seed", [0, 1000, 2000])
def test_a_tree_is_solved_only_with_every_move_and_then_exactly(seed):
    position, evaluator = ending(3, seed, SMALL, 50), Evaluator(shipped().networks)
    tree = Tree(position, 0)
    evaluator.run_one(tree.start(0))
    while tree.can_grow:
        evaluator.run_one(tree.grow(5))
    branches = tree.ranked()
    assert all(branch.is_proven for branch in branches)
    leads = {
        tc.Move(actions[0]): (worth - 8 * 4096 * ((worth > 0) - (worth < 0))) / 256
        for worth, actions, *_ in branches
    }
    assert leads == worths(position)


@pytest.mark.parametrize("case", WON, ids=range(len(WON)))
def test_a_won_ending_is_won_and_the_review_faults_any_other_move(case):
    position = tc.Position.from_text(case["position"])
    assert str(tc.Machine(8).choose(position)) in case["wins"]
    others = [move for move in position.legal_moves() if str(move) not in case["wins"]]
    for move in [*others[:: len(others) // 2], tc.Move(case["wins"][-1])]:
        game = tc.Game(position)
        game.play(move)
        review = tc.review(game)
        assert bool(review.mistakes) == (move in others)


def test_the_three_best_moves_may_share_a_square_or_slot():
    position = tc.Position.from_text((DATA / "best-lines.txt").read_text())
    for line in tc.Machine().analyse(position, lines=3):
        assert position.play(line.moves[0]).winner is tc.Player.A
        assert line.chance == 1


@pytest.mark.parametrize("level", [1, 4, 8])
@pytest.mark.parametrize("lines", [1, 3])
def test_a_game_of_nothing_but_passes_is_decided(level, lines):
    position = tc.Position.from_text((DATA / "only-passes.txt").read_text())
    (line,) = tc.Machine(level).analyse(position, lines)
    assert (str(line.moves[0]), line.chance) == ("pass", 0)


def test_an_estimate_is_never_certain():
    for ply in (30, 70, 75):
        (line,) = tc.Machine(4).analyse(lively(ply, rules="komi=99"), 1)
        assert 0 < min(line.chance, 1 - line.chance) < 0.01
