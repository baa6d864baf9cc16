"""TilecodeBatch-v0 takes seeds, reset masks and `call` as Gymnasium's own vectors do."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import tilecode as tc
from slow_search import TINY, blank

STEPS = TINY.plies // 2
LAST = np.array([False, False, False, True])


def make(n=4, name="TilecodeBatch-v0", **options):
    return gymnasium.make_vec(f"tilecode.envs.gymnasium:{name}", n, rules=TINY, **options)


def play(env, steps=STEPS):
    """Take the first legal action, so that all variety is the environment's."""
    for _ in range(steps):
        env.step(np.argmax(env.call("action_masks"), axis=1))
    return list(zip(env.call("seat"), env.batch, strict=True))


def games(seed, n=4, **options):
    env = make(n, **options)
    env.reset(seed=seed)
    return play(env)


@pytest.mark.parametrize("opponent", ["random", "level:1"])
def test_a_game_depends_on_its_own_seed_alone(opponent):
    one, two, three, again = games([1, 2, 3, 1], opponent=opponent)
    assert one == again
    assert len({one, two, three}) == 3
    assert games(np.array([3, 2]), 2, opponent=opponent) == [three, two]
    unseeded = [games((None, 2), 2, opponent=opponent) for _ in range(3)]
    assert {each[1] for each in unseeded} == {two}
    assert len({each[0] for each in unseeded}) > 1


def test_a_slot_without_a_seed_goes_on_with_its_random_numbers():
    def second_games(seed):
        env = make()
        env.reset(seed=5)
        env.reset(seed=seed)
        return play(env)

    plain = second_games(None)
    assert second_games([None] * 4) == plain
    assert second_games([None, None, None, 9]) == [*plain[:3], *games([9], 1)]


def test_no_games_are_shared_by_seeds_by_episodes_or_by_unseeded_copies():
    found = games(0) + games(np.int64(1))
    fresh = make()
    for env in (fresh, copy.deepcopy(fresh)):
        for _ in range(2):
            env.reset()
            found += play(env) + play(env, STEPS + 1)
    assert len(set(found)) == 40


def test_an_opponent_that_searches_plays_new_games():
    class Searcher:
        def choose_batch(self, batch):
            return tc.search(batch, blank, 2)

    env = make(opponent=Searcher(), seat="B")
    env.reset(seed=0)
    assert len(set(play(env) + play(env, STEPS + 1))) == 8


@pytest.mark.parametrize("seed", [None, 7, [7, 8, 9, 10]])
@pytest.mark.parametrize("mask", [LAST, LAST.tolist()])
def test_a_masked_reset_leaves_the_other_games_alone(mask, seed):
    env = make(seat="A")
    env.reset(seed=0)
    before = play(env, 2)
    env.reset(seed=seed, options={"reset_mask": mask})
    assert play(env, 0) == [*before[:3], (tc.Player.A, tc.Position(TINY))]
    assert play(env, STEPS - 2)[:3] == games(0, seat="A")[:3]


def test_the_flags_after_a_masked_reset_are_gymnasiums():
    infos = []
    for env in (make(seat="A"), make(name="Tilecode-v0", seat="A")):
        env.reset(seed=0)
        infos.append(env.reset(options={"reset_mask": LAST})[1])
    ours, theirs = infos
    assert ours.keys() == theirs.keys()
    for key in ("action_mask", "lead"):
        assert ours[f"_{key}"].tolist() == theirs[f"_{key}"].tolist() == LAST.tolist()
        assert np.array_equal(ours[key][LAST], theirs[key][LAST])
    assert ours["action_mask"].any(axis=1).all()  # Where Gymnasium has zeros, ours are still true.


@pytest.mark.parametrize(
    ("seed", "mask", "error", "message"),
    [
        (None, np.array([0, 0, 0, 1]), TypeError, "reset_mask must have dtype bool, not int"),
        (None, [3], TypeError, "reset_mask must have dtype bool"),
        (None, LAST * 1.0, TypeError, "reset_mask must have dtype bool, not float64"),
        (None, None, TypeError, "reset_mask must have dtype bool"),
        (None, LAST[1:], tc.TilecodeError, r"reset_mask must have shape \(4,\), not \(3,\)"),
        (None, LAST[:, None], tc.TilecodeError, r"must have shape \(4,\), not \(4, 1\)"),
        (None, True, tc.TilecodeError, r"must have shape \(4,\), not \(\)"),
        ([1, 2], LAST, tc.TilecodeError, "one for each of the 4 games, not 2"),
        ([], LAST, tc.TilecodeError, "one for each of the 4 games, not 0"),
        (np.arange(5), LAST, tc.TilecodeError, "one for each of the 4 games, not 5"),
        ([1, 2, -3, 4], LAST, tc.TilecodeError, "the seed of slot 2 must be from 0"),
        ([1, 2.0, 3, 4], LAST, TypeError, "the seed of slot 1 must be an integer, not float"),
        (-1, LAST, tc.TilecodeError, "seed must be from 0"),
        (1.5, LAST, TypeError, "seed must be an integer"),
        ("1234", LAST, TypeError, "seed must be an integer or a list"),
    ],
)
def test_a_bad_reset_names_the_cause_and_changes_nothing(seed, mask, error, message):
    env = make()
    env.reset(seed=0)
    play(env, 2)
    with pytest.raises(error, match=message):
        env.reset(seed=seed, options={"reset_mask": mask})
    assert play(env, STEPS - 2) == games(0)


def test_the_first_reset_is_of_all_the_games():
    with pytest.raises(gymnasium.error.ResetNeeded, match="all the games"):
        make().reset(options={"reset_mask": LAST})


@pytest.mark.parametrize(
    "name",
    ["action_masks", "render", "seat", "render_mode", "metadata", "action_space"],
)
def test_call_gives_what_gymnasiums_does(name):
    ours, theirs = (
        make(name=name, seat="A", render_mode="ansi")
        for name in ("TilecodeBatch-v0", "Tilecode-v0")
    )
    ours.reset(seed=0)
    theirs.reset(seed=0)
    assert data_equivalence(ours.call(name), theirs.call(name), exact=True)
    assert data_equivalence(ours.get_attr(name), theirs.get_attr(name), exact=True)


def test_what_a_batch_lacks_is_named():
    with pytest.raises(AttributeError, match="no 'game'; they have action_masks"):
        make().call("game")
    with pytest.raises(AttributeError, match="'seat' cannot be set"):
        make().set_attr("seat", "A")


@pytest.mark.parametrize(("opponent", "n"), [("random", 2048), ("level:1", 200)])
def test_threads_change_nothing(opponent, n):
    assert games(0, n, opponent=opponent, threads=3) == games(0, n, opponent=opponent)
    assert "threads=3" in repr(make(threads=3).batch)
