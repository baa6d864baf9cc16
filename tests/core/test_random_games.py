"""The games that `playouts` plays, move by move, and the counts of what happens in a game."""

import random

import numpy as np
import pytest

import boards
import tilecode as tc
from tilecode import _core

EVENTS, RINGS, HACKS, SUBS, PATCHES = range(5)
ISAS = pytest.mark.parametrize("isa", range(len(_core.ISAS)), ids=_core.ISAS)


def starts():
    rng = random.Random(1)
    crowded = [boards.crowded(rng, tc.Rules(event=event))[0] for event in [4, 6, 16, 16] * 3]
    return [
        tc.Position("standard"),
        tc.Position(tc.Rules(size=4, stock=3, event=3)),
        tc.Position(tc.Rules(size=4, stock=20, event=16)),
        tc.Position(tc.Rules.named("quick")).play("AL2@3.then"),
        *map(boards.position_of, crowded),
    ]


def traced_counts(start, actions):
    game, counts = tc.Game(start), np.zeros((2, 5), int)
    for action in actions:
        game.play(action)
    for frame in game.trace:
        for removal in frame.removals:
            counts[removal.owner, EVENTS if frame.op == "EVENT" else HACKS] += 1
            counts[removal.owner, RINGS] += frame.op == "EVENT" and removal.by == "ring"
        for copy in frame.copies:
            counts[copy.owner, SUBS] += 1
        if frame.op == "PATCH":
            counts[frame.player, PATCHES] += 1
    return counts


@ISAS
def test_they_are_the_games_of_playouts_and_replay_to_their_results(isa):
    for start in starts():
        expected = tc.playouts(start, 290, seed=7)
        actions, points, winners, tallies = _core.random_games(start, 7, 29, 261, isa)
        assert points.tolist() == expected.points[29:].tolist()
        assert winners.tolist() == expected.winners[29:].tolist()
        assert actions.shape == (261, expected.plies[0])
        for row, moves in enumerate(actions.tolist()):
            position = start
            for action in moves:
                position = position.play(action)
            assert position.is_over
            assert list(position.points) == points[row].tolist()
            assert (-1 if position.winner is None else position.winner) == winners[row]
            assert _core.tally(start, moves).tolist() == tallies[row].tolist()


def test_every_kernel_set_makes_the_same_moves():
    for start in starts():
        runs = [_core.random_games(start, 2, 2**40, 99, isa)[0] for isa in range(len(_core.ISAS))]
        assert all(np.array_equal(run, runs[0]) for run in runs)


@ISAS
@pytest.mark.parametrize("game", [289_727, 12_931_653], ids=["drawn again", "kept"])
def test_so_it_does_where_a_draw_falls_in_the_uneven_remainder(isa, game):
    """That is about one draw in ten million. With seed 0, it is the first pick of these games."""
    ours, portable = (
        _core.random_games(tc.Position("standard"), 0, game - 1, 8, k)[0] for k in (isa, 0)
    )
    assert np.array_equal(ours, portable)


def test_the_counts_are_those_of_the_trace():
    seen = np.zeros((2, 5), int)
    for start in starts():
        actions, _, _, tallies = _core.random_games(start, 3, 0, 500, len(_core.ISAS) - 1)
        for row in set(tallies.argmax(axis=0).flat):  # The game with the most of each count.
            assert traced_counts(start, actions[row].tolist()).tolist() == tallies[row].tolist()
            seen += tallies[row]
    assert seen.all()


def test_part_of_a_game_is_counted_and_an_illegal_move_is_refused():
    start = tc.Position("standard")
    actions = _core.random_games(start, 0, 0, 1, 0)[0][0].tolist()
    assert _core.tally(start, []).tolist() == [[0] * 5] * 2
    assert _core.tally(start, actions[:65]).tolist() == traced_counts(start, actions[:65]).tolist()
    for wrong, cause in [
        ([actions[0]] * 2, "already filled"),
        ([*actions, 1360], "the game is over"),
        ([1361], "no action 1361"),
    ]:
        with pytest.raises(tc.IllegalMoveError, match=cause):
            _core.tally(start, wrong)


def test_there_may_be_no_games():
    shapes = [array.shape for array in _core.random_games(tc.Position("standard"), 0, 0, 0, 0)]
    assert shapes == [(0, 80), (0, 2), (0,), (0, 2, 5)]
