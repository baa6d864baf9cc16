"""TilecodeBatch-v0 gives what Gymnasium's own vector of Tilecode-v0 gives, in each of its modes."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import tilecode as tc

TINY = tc.Rules(size=4, stock=3, event=3, komi=0)
STEPS = 15  # Of one episode.


def make(n=6, **options):
    name = "tilecode.envs.gymnasium:TilecodeBatch-v0"
    return gymnasium.make_vec(name, n, **{"rules": TINY} | options)


def legal(info, rng):
    return (info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=1)


def run(env, steps, seed=0):
    rng, results = np.random.default_rng(0), [env.reset(seed=seed)]
    for _ in range(steps):
        results.append(env.step(legal(results[-1][-1], rng)))
    return results


class Middle:
    def choose(self, position):
        actions = position.legal_actions()
        return actions[len(actions) // 2]

    def choose_batch(self, batch):
        return [self.choose(position) for position in batch]


@pytest.mark.filterwarnings("ignore:an illegal action forfeits")
@pytest.mark.parametrize(
    "options",
    [
        {"seat": "A"},
        {"seat": "B"},
        {"seat": "A", "reward": "lead", "max_episode_steps": STEPS},
        {"seat": "B", "reward": "lead", "max_episode_steps": STEPS - 1},
    ],
)
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_it_equals_a_vector_of_single_environments(mode, options):
    options = options | {"opponent": Middle(), "rules": TINY}
    ours = make(autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        "tilecode.envs.gymnasium:Tilecode-v0", 6, vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert ours.metadata["autoreset_mode"] == mode
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    rng, rewards = np.random.default_rng(1), set()
    result = ours.reset(seed=0)
    assert data_equivalence(result, theirs.reset(seed=0), exact=True)
    for step in range(4 * STEPS):
        actions = legal(result[-1], rng)
        if step % 7 == 3:  # Forfeits put the games out of step with each other.
            actions[step % 3] = 1360
        result, expected = ours.step(actions), theirs.step(actions)
        observations, reward, terminated, truncated, info = result
        ended = terminated | truncated
        if "final_info" in info:  # Gymnasium has zeros for the games that go on.
            info["final_info"]["action_mask"][~ended] = info["final_info"]["lead"][~ended] = 0
        assert data_equivalence(result, expected, exact=True)
        assert np.array_equal(ours.action_masks(), info["action_mask"])
        rewards.update(reward)
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(gymnasium.error.ResetNeeded, match=f"slot {ended.argmax()}"):
                ours.step(actions)
            result = ours.reset(options={"reset_mask": ended})
            observations, _ = theirs.reset(options={"reset_mask": ended})
            assert np.array_equal(result[0], observations)
    assert min(rewards) < -1 if "reward" in options else rewards == {-1, 0, 1}


@pytest.mark.parametrize("opponent", ["random", "level:1"])
def test_the_seed_decides_the_games_and_each_game_is_its_own(opponent):
    env = make(16, opponent=opponent)
    first = run(env, STEPS + 3)
    assert data_equivalence(first, run(env, STEPS + 3), exact=True)
    assert set(env.seats) == {0, 1}
    assert not data_equivalence(first, run(env, STEPS + 3, seed=list(range(16))))
    assert all(result[0] in env.observation_space for result in first)
    assert [result[2].sum() for result in first[1:]] == [0] * (STEPS - 1) + [16, 0, 0, 0]

    env = make(16, opponent=opponent, seat="B")
    _, info = env.reset(seed=0)
    for _ in range(STEPS - 1):
        *_, info = env.step(info["action_mask"].argmax(axis=1))
    assert len(set(env.batch)) > 12


def test_a_level_beats_random_play_and_the_rewards_are_the_results():
    env = make(64, opponent="level:1", rules="quick")
    _, rewards, ended, _, info = run(env, 30)[-1]
    assert ended.all()
    assert rewards.mean() < -0.9
    for position, seat, reward, lead in zip(
        env.batch, env.seats, rewards, info["lead"], strict=True
    ):
        assert reward == (0 if position.winner is None else 1 if position.winner == seat else -1)
        assert lead == position.points[seat] - position.points[1 - seat]


def test_it_works_under_gymnasiums_wrappers():
    env = wrappers.RecordEpisodeStatistics(make())
    env = wrappers.DtypeObservation(wrappers.FlattenObservation(env), np.float32)
    env = wrappers.ClipReward(wrappers.NormalizeReward(wrappers.NormalizeObservation(env)), -9, 9)
    plain, wrapped = run(make(), 2 * STEPS + 1), run(env, 2 * STEPS + 1)
    assert wrapped[-1][0].shape == (6, 1344)
    for step in (STEPS, 2 * STEPS + 1):
        assert wrapped[step][4]["episode"]["l"].tolist() == [STEPS] * 6
        assert wrapped[step][4]["episode"]["r"].tolist() == plain[step][1].tolist()
    _, infos = wrappers.DictInfoToList(make()).reset(seed=0)
    assert np.array_equal([info["action_mask"] for info in infos], plain[0][1]["action_mask"])


def test_the_action_space_samples_by_the_mask_and_a_finished_game_ignores_its_action():
    env = make(strict=True)
    _, info = env.reset(seed=0)
    for _ in range(STEPS):
        *_, info = env.step(env.action_space.sample(tuple(info["action_mask"])))
    assert env.step([-1] * 6)[4]["action_mask"].any(axis=1).all()


@pytest.mark.parametrize(
    ("strict", "actions", "error", "message"),
    [
        (True, [960, 1360], tc.IllegalMoveError, "slot 1: .*pass"),
        (False, np.array([960, 960 + 1361]), tc.IllegalMoveError, "slot 1: .*no action 2321"),
        (False, np.array([-1, 960]), tc.IllegalMoveError, "slot 0: .*no action -1"),
        (False, [960], tc.TilecodeError, r"shape \(2,\)"),
        (False, np.zeros(2), TypeError, "integer dtype"),
    ],
)
def test_a_step_that_raises_changes_no_game(strict, actions, error, message):
    env = make(2, seat="A", strict=strict)
    env.reset(seed=0)
    with pytest.raises(error, match=message):
        env.step(actions)
    assert list(env.batch) == [tc.Position(TINY)] * 2


def test_an_illegal_action_forfeits_with_a_warning():
    env = make(2, seat="A")
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits") as caught:
        _, rewards, ended, _, info = env.step([960, 0])
    assert caught[0].filename == __file__
    assert (rewards.tolist(), ended.tolist()) == ([0, -1], [False, True])
    assert info["_illegal_action"].tolist() == [False, True]


def test_an_opponent_may_search_and_its_bad_move_changes_no_game():
    class Searcher:
        is_broken = False

        def choose_batch(self, batch):
            found = tc.search(batch, lambda _, masks: (masks * 1.0, np.zeros(len(masks))), 2)
            return found.actions * 0 if self.is_broken else found

    env = make(opponent=(opponent := Searcher()))
    *_, info = run(env, 2)[-1]
    before, opponent.is_broken = list(env.batch), True
    with pytest.raises(tc.TilecodeError, match="the opponent gave a bad move"):
        env.step(info["action_mask"].argmax(axis=1))
    assert list(env.batch) == before


def test_a_copy_plays_on_alike_and_each_game_is_rendered():
    env = make(2, opponent="level:1", render_mode="ansi")
    actions = run(env, 13)[-1][4]["action_mask"].argmax(axis=1)
    assert env.render() == tuple(map(str, env.batch))
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = env.step(actions)
    assert all(data_equivalence(twin.step(actions), expected) for twin in twins)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "engine:mine"}, "Tilecode-v0 takes any PLAYER"),
        ({"opponent": "level:9"}, "level must be from 0 to 8"),
        ({"opponent": Middle}, "an object with choose_batch"),
        ({"autoreset_mode": "soon"}, "one of NextStep, SameStep, Disabled"),
        ({"seat": "C"}, "seat must be"),
        ({"threads": 0}, "threads must be from 1 to 256"),
        ({"max_episode_steps": 0}, "max_episode_steps must be from 1"),
        ({"n": 0}, "from 1 to 262144"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((tc.TilecodeError, TypeError), match=message):
        make(**options)


def test_a_step_needs_a_reset_and_tilecode_v0_has_no_vector_entry_point():
    with pytest.raises(gymnasium.error.ResetNeeded):
        make(1).step([960])
    assert gymnasium.spec("Tilecode-v0").vector_entry_point is None
