"""Side lines, grades and their comments, from Python."""

import copy
import pickle
import random

import pytest

import tilecode as tc
from played import random_game
from trees import branch, every_way, random_tree


def test_a_side_line_is_a_game_from_where_it_branches_and_leaves_the_main_line_alone():
    game = random_game(30)
    moves, frames = game.moves, list(game.trace)
    side = branch(game, 26, 3)
    inner = branch(side, 1, 2)
    assert (game.variations, side.variations) == ({26: [side]}, {1: [inner]})
    assert (side.start, inner.start) == (game.positions[26], side.positions[1])
    assert (game.moves, list(game.trace), game.position.ply) == (moves, frames, 30)


@pytest.mark.parametrize(
    ("index", "moves", "error", "cause"),
    [
        (2, "BQ@1.if", tc.TilecodeError, "index must be from 0 to 1"),
        (-1, "BQ@1.if", tc.TilecodeError, "index must be from 0 to 1"),
        (0, [], tc.TilecodeError, "at least one move"),
        (0, "BQ@1.if AQ@1.if", tc.IllegalMoveError, "at ply 1 of the side line: AQ@1.if is"),
        (0, ["BQ@1.iff"], tc.NotationError, "at ply 0 of the side line: cannot read"),
    ],
)
def test_a_bad_side_line_is_refused_and_changes_nothing(index, moves, error, cause):
    game = random_game(2)
    with pytest.raises(error, match=cause):
        game.add_variation(index, moves)
    assert not game.variations


def test_removing_finds_a_line_at_any_depth():
    game = random_game(30)
    plain = game.record()
    side = branch(game, 26, 3)
    game.remove_variation(inner := branch(side, 1, 2))
    assert not side.variations
    for stranger in (inner, game):
        for act in (game.remove_variation, game.promote_variation):
            with pytest.raises(tc.TilecodeError, match="not one of this game's side lines"):
                act(stranger)
    game.remove_variation(side)
    assert game.record() == plain


@pytest.mark.parametrize("seed", range(20))
def test_promoting_changes_the_main_line_and_loses_nothing(seed):
    game, dice = random_tree(seed), random.Random(seed)
    before = {moves: notes for moves, notes, _ in every_way(game)}
    moves, _, line = dice.choice([way for way in every_way(game) if way[2] is not game])
    rest = line.moves[len(moves) - (line.start.ply - game.start.ply) :]
    assert game.trace
    game.promote_variation(line)
    assert game.moves == [*moves, *rest]
    assert {moves: notes for moves, notes, _ in every_way(game)} == before
    (again,) = tc.parse_games(game.record())
    assert (again.record(), again.trace) == (game.record(), game.trace)


def test_promoting_within_a_side_line_raises_a_line_by_one_level():
    game = random_game(30)
    moves, side = game.moves, branch(game, 26, 3)
    inner = branch(side, 1, 2)
    side.promote_variation(inner)
    assert (game.moves, side.moves[1:]) == (moves, inner.moves)


def test_a_resignation_stays_with_the_moves_that_led_to_it():
    game = random_game(30)
    game.resign(tc.Player.B)
    side = branch(game, 28, 1)
    side.comments[0] = "Instead:"
    game.promote_variation(side)
    assert (game.result, game.termination, game.comments) == ("*", None, {28: "Instead:"})
    assert game.variations[28][0].comments == {2: "B resigns. A wins."}


def test_undo_takes_a_moves_grade_and_side_lines_with_it():
    game = random_game(30)
    branch(game, 29, 1)
    game.grades[29] = "?"
    game.undo()
    assert game.record() == random_game(29).record()


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_has_side_lines_of_its_own(twin):
    game = random_tree(1)
    record, other = game.record(), twin(game)
    assert other.record() == record
    for _, _, line in list(every_way(other)):
        line.comments[0] = "changed"
        line.grades.clear()
    assert game.record() == record
