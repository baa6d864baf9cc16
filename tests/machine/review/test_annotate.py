"""A review that is written into its game."""

import copy
from functools import cache

import pytest

import tilecode as tc
from played import random_game
from trees import branch

MARKS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


@cache
def reviewed(level=2):
    """Random moves are bad often enough, whatever the weights."""
    whole = random_game(seed=3, rules="size=5 stock=4 event=3 komi=0")
    game = tc.Game(whole.positions[24])
    for move in whole.moves[24:]:
        game.play(move)
    return game, tc.review(game, tc.Machine(level))


def faults(review):
    return {at: each for at, each in enumerate(review.verdicts) if each.reason}


def through_a_record(game):
    return next(tc.parse_games(game.record()))


def test_each_bad_move_gets_its_grade_its_reason_and_the_better_line():
    game, review = reviewed()
    before, noted = game.record(), through_a_record(tc.annotate(game, review))
    assert (noted.moves, game.record()) == (game.moves, before)
    assert noted.grades == {at: MARKS[each.grade] for at, each in faults(review).items()} != {}
    assert set(noted.variations) == set(noted.grades)
    for at, verdict in faults(review).items():
        assert [tuple(side.moves) for side in noted.variations[at]] == [verdict.best.moves]
        assert verdict.reason.text in noted.comments[at + 1]
    assert all(each.grade in noted.comments[at] for at, each in enumerate(review.verdicts, 1))
    assert f"B's accuracy is {review.accuracy(tc.Player.B):.0f}" in noted.comments[0]


def with_the_users_own():
    game, review = reviewed()
    game, at = copy.copy(game), min(faults(review))
    game.comments = {0: "My game", at + 1: "Oops [really]\n\nI saw it at once."}
    game.grades[at] = MARKS[review.verdicts[at].grade]
    branch(game, at, 2).comments[2] = "my idea"
    return game, review, at


def test_the_next_review_replaces_all_of_the_last_and_nothing_of_the_users():
    game, review, _ = with_the_users_own()
    once = tc.annotate(game, review)
    assert tc.annotate(through_a_record(once), review).record() == once.record()
    other = reviewed(3)[1]
    assert tc.annotate(once, other).record() == tc.annotate(game, other).record()
    nothing = tc.Review((), (), is_complete=False)
    assert tc.annotate(through_a_record(once), nothing).record() == game.record()


@pytest.mark.parametrize("change", ["comment", "words", "grade", "line"])
def test_a_better_line_that_the_user_has_added_to_stays_and_is_not_doubled(change):
    game, review = reviewed()
    noted, at = tc.annotate(game, review), min(faults(review))
    (side,) = noted.variations[at]
    match change:
        case "comment":
            side.comments[0] = "Of course."
        case "words":
            side.comments[len(side.moves)] += " Of course."
        case "grade":
            side.grades[0] = "!"
        case "line":
            branch(side, 0, 1)
    assert tc.annotate(noted, review).record() == noted.record()


def test_words_that_are_typed_after_the_machines_stay():
    game, review = reviewed()
    noted = tc.annotate(game, review)
    noted.comments[1] += " I disagree."
    again = tc.annotate(through_a_record(noted), review).comments[1]
    assert again.count("I disagree.") == 1
    assert again.count("[%review") == noted.comments[1].count("[%review")


def test_the_review_of_another_game_is_refused():
    with pytest.raises(tc.TilecodeError, match="another game"):
        tc.annotate(random_game(), reviewed()[1])
