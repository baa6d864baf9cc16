"""With `reward="lead"`, every environment pays the change in the lead at each step."""

import gymnasium
import numpy as np
import pyspiel
import pytest
from pettingzoo.test import api_test

import tilecode as tc
import tilecode.envs.openspiel  # Registers the game.
from tilecode.envs import pettingzoo
from tilecode.envs.gymnasium import TilecodeBatchEnv, TilecodeEnv

RULES = tc.Rules(size=4, stock=5, event=3, patch=2, komi=3)
FORFEIT = -6 * 26  # For each of the game's moves.
OPENSPIEL = "python_tilecode(size=4,stock=5,event=3,patch=2,komi=3,reward=lead)"


def lead_of_a(position):
    return position.points[0] - position.points[1]


@pytest.mark.parametrize(("seat", "sign"), [("A", 1), ("B", -1)])
def test_one_game_in_gymnasium(seat, sign):
    env = TilecodeEnv("level:1", rules=RULES, seat=seat, reward="lead")
    env.action_space.seed(0)
    (_, info), rewards, is_over = env.reset(seed=0), [], False
    while not is_over:
        before = info["lead"]
        _, reward, is_over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert reward == info["lead"] - before
        rewards.append(reward)
    assert any(rewards[:-1])
    assert sum(rewards) == sign * (lead_of_a(env.game.position) + RULES.komi)


def test_many_games_in_gymnasium():
    env, rng = TilecodeBatchEnv(16, rules=RULES, reward="lead"), np.random.default_rng(0)
    (_, info), totals = env.reset(seed=0), 0
    for _ in range(RULES.plies // 2):
        actions = (info["action_mask"] * (1 + rng.random((16, 1361)))).argmax(axis=1)
        _, rewards, ended, _, info = env.step(actions)
        totals += rewards
    assert ended.all()
    assert len(set(totals)) > 4
    gains = [lead_of_a(position) + RULES.komi for position in env.batch]
    assert totals.tolist() == (gains * (1 - 2 * env.seats)).tolist()
    assert not env.step(actions)[1].any()  # Starting the next game costs nothing.


def test_pettingzoo():
    table, rng = pettingzoo.env(RULES, reward="lead"), np.random.default_rng(0)
    table.reset()
    paid = {"player_0": [], "player_1": []}
    for agent in table.agent_iter():
        seen, reward, is_over, _, _ = table.last()
        paid[agent].append(reward)
        gain = lead_of_a(table.unwrapped.game.position) + RULES.komi
        assert sum(paid[agent]) == (gain if agent == "player_0" else -gain)
        table.step(None if is_over else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert np.count_nonzero(paid["player_0"]) > 1


@pytest.mark.filterwarnings("ignore")
def test_pettingzoos_own_check():
    api_test(pettingzoo.env(RULES, reward="lead"), num_cycles=200)


def test_openspiel():
    game, rng = pyspiel.load_game(OPENSPIEL), np.random.default_rng(0)
    assert game.get_type().reward_model == pyspiel.GameType.RewardModel.REWARDS
    assert game.min_utility() == FORFEIT
    state, rewards = game.new_initial_state(), []
    while not state.is_terminal():
        state = state.child(rng.choice(state.legal_actions()))
        rewards.append(state.rewards())
        gain = lead_of_a(state.position) + RULES.komi
        assert np.sum(rewards, axis=0).tolist() == state.returns() == [gain, -gain]
    assert np.count_nonzero(rewards) > 2
    pyspiel.random_sim_test(game, 2, serialize=True, verbose=False)


@pytest.mark.filterwarnings("ignore:an illegal action forfeits")
def test_a_forfeit_costs_more_than_a_lost_game():
    one = TilecodeEnv(rules=RULES, reward="lead")
    many = TilecodeBatchEnv(2, rules=RULES, seat="A", reward="lead")
    table = pettingzoo.env(RULES, reward="lead")
    for env in (one, many, table):
        env.reset(seed=0)
    assert one.step(0)[1] == FORFEIT
    assert many.step([0, 960])[1].tolist() == [FORFEIT, 0]
    table.step(0)
    assert table.rewards == {"player_0": FORFEIT, "player_1": -FORFEIT}


@pytest.mark.parametrize(
    "make",
    [
        TilecodeEnv,
        pettingzoo.env,
        lambda reward: gymnasium.make_vec("TilecodeBatch-v0", reward=reward),
        lambda reward: pyspiel.load_game(f"python_tilecode(reward={reward})"),
    ],
)
def test_another_reward_is_refused(make):
    with pytest.raises(tc.TilecodeError, match=r'reward must be "result" or "lead", not .points.'):
        make(reward="points")
