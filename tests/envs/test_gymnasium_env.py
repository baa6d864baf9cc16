"""Gymnasium's own check, and that the environment plays this game against any PLAYER."""

import copy
import pickle
import shlex
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tilecode as tc
from slow_search import blank
from tilecode.envs.gymnasium import TilecodeEnv

TINY = tc.Rules(size=4, stock=3)


class First:
    closed = 0

    def choose(self, position):
        return position.legal_moves()[0]

    def close(self):
        self.closed += 1


def episode(env, seed):
    """Play at random to the end, and return each step's results."""
    env.action_space.seed(0)
    _, info = env.reset(seed=seed)
    steps = []
    while not steps or not steps[-1][2]:
        assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])
        steps.append(env.step(env.action_space.sample(info["action_mask"])))
        info = steps[-1][4]
    return steps


# It takes no notice of masks.
@pytest.mark.filterwarnings("error", "ignore:an illegal action forfeits")
@pytest.mark.parametrize("opponent", ["random", "level:1"])
def test_gymnasiums_check(opponent):
    check_env(gymnasium.make("tilecode.envs.gymnasium:Tilecode-v0", opponent=opponent).unwrapped)


@pytest.mark.parametrize("seat", ["A", "b", tc.Player.B])
def test_an_episode_is_the_game(seat):
    env = TilecodeEnv(First(), rules="quick", seat=seat)
    steps = episode(env, seed=0)
    game, own = env.game, tc.Player[str(seat).upper()]
    assert game.position.is_over
    for position, move in zip(game.positions, game.moves, strict=False):
        assert position.mover == own or move == position.legal_moves()[0]
    seen = [position for position in game.positions if position.mover in (own, None)][1:]
    for (observation, reward, over, truncated, info), position in zip(steps, seen, strict=True):
        expected = tc.Batch.from_positions([position]).observations(player=own)[0]
        assert np.array_equal(observation, expected)
        assert np.array_equal(np.flatnonzero(info["action_mask"]), position.legal_actions())
        assert info["lead"] == position.points[own] - position.points[own.opponent]
        assert (over, truncated) == (position.is_over, False)
        assert reward == {None: 0, own: 1, own.opponent: -1}[position.winner]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_seed_decides_the_seat_and_the_opponents_moves():
    env = TilecodeEnv(rules=TINY)

    def played(seed):
        episode(env, seed)
        return env.seat, tuple(env.game.moves)

    games = [played(seed) for seed in [1, *[None] * 9]]
    assert games == [played(seed) for seed in [1, *[None] * 9]]
    assert len(set(games)) == 10
    assert {seat for seat, _ in games} == set(tc.Player)


class Searcher:
    def choose_batch(self, batch):
        return tc.search(batch, blank, 2)


@pytest.mark.parametrize("opponent", [tc.Machine(1), Searcher(), f"python:{__name__}:Searcher"])
def test_an_opponent_plays_a_new_game_in_each_episode(opponent):
    env = TilecodeEnv(opponent, rules=TINY, seat="B")

    def played(seed):
        episode(env, seed)
        return tuple(env.game.moves)

    games = [played(seed) for seed in [1, None, None, None]]
    assert games == [played(seed) for seed in [1, None, None, None]]
    assert len(set(games)) == 4


def test_an_illegal_action_forfeits_aloud_or_raises():
    env = TilecodeEnv(seat="A")
    env.reset()
    with pytest.warns(UserWarning, match="forfeits the game"):
        _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, env.game.termination) == (-1, True, "forfeit")
    assert "until the CODE is written" in info["illegal_action"]
    assert not info["action_mask"].any()

    env = TilecodeEnv(seat="A", strict=True)
    env.reset()
    with pytest.raises(tc.IllegalMoveError, match="until the CODE is written"):
        env.step(0)
    assert not env.step(960)[2]


def test_a_failing_opponent_is_blamed_and_the_step_is_not_taken():
    class Passer:
        def choose(self, position):
            return "pass"

    env = TilecodeEnv(Passer(), seat="A")
    env.reset()
    with pytest.raises(tc.TilecodeError, match="the opponent gave a bad move: pass is illegal"):
        env.step(960)
    assert env.game.moves == []

    env = TilecodeEnv(Passer(), seat="B")
    with pytest.raises(tc.TilecodeError, match="the opponent gave a bad move"):
        env.reset()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(960)


def test_only_a_loaded_opponent_is_closed(monkeypatch):
    made = []

    def make():
        made.append(First())
        return made[-1]

    monkeypatch.setattr(sys.modules[__name__], "make", make, raising=False)
    given = First()
    for env in (TilecodeEnv(given, rules=TINY), TilecodeEnv(f"python:{__name__}:make", rules=TINY)):
        episode(env, 0)
        episode(env, 1)
        env.close()
        env.close()
    assert given.closed == 0
    assert {player.closed for player in made} == {1}


def test_an_engine_as_the_opponent():
    engine = f"engine@0.001:{shlex.quote(sys.executable)} -m tilecode engine"
    with TilecodeEnv(engine, rules=TINY) as env:
        assert len(episode(env, 0)) == 15
        env.reset(seed=1)
        with pickle.loads(pickle.dumps(env)) as twin:  # It starts an engine of its own.
            env.close()
            twin.step(twin.action_masks().argmax())
            assert twin.game.position.ply > env.game.position.ply + 1


class Counter:
    moves = 0

    def choose(self, position):
        self.moves += 1
        return position.legal_moves()[self.moves]


@pytest.mark.parametrize("opponent", ["random", "level:1", f"python:{__name__}:Counter"])
def test_a_copy_plays_on_alike(opponent):
    env = TilecodeEnv(opponent, seat="B")
    action = env.reset(seed=3)[1]["action_mask"].argmax()
    assert np.array_equal(copy.deepcopy(env).step(action)[0], env.step(action)[0])


def test_a_vector_of_environments():
    envs = gymnasium.make_vec("Tilecode-v0", 3, rules=TINY, strict=True)
    _, info = envs.reset(seed=0)
    ended = 0
    for _ in range(32):  # Two games, and the step after each, which only resets.
        _, _, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        ended += terminated.sum()
    assert ended == 6


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"opponent": "level:99"}, tc.TilecodeError, "level"),
        ({"opponent": 3}, TypeError, "opponent must be a PLAYER"),
        ({"opponent": First}, TypeError, "opponent must be a PLAYER"),
        ({"seat": "C"}, tc.TilecodeError, "seat must be"),
        ({"rules": "size=9"}, tc.NotationError, "size must be"),
    ],
)
def test_bad_settings(options, error, words):
    with pytest.raises(error, match=words):
        TilecodeEnv(**options)
