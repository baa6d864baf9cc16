"""TilecodeVecEnv gives what a DummyVecEnv of Tilecode-v0 gives, and MaskablePPO learns on it."""

import inspect
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

import tilecode as tc
from other_arrays import Middle, unchanged
from slow_search import TINY
from tilecode.envs.gymnasium import TilecodeBatchEnv
from tilecode.envs.sb3 import TilecodeVecEnv

STEPS = TINY.plies // 2
SMALL = {"n_steps": STEPS, "batch_size": 240, "policy_kwargs": {"net_arch": [32]}, "device": "cpu"}


def pair(n, **options):
    options |= {"opponent": Middle(unchanged), "rules": TINY}
    name = "tilecode.envs.gymnasium:Tilecode-v0"
    return TilecodeVecEnv(n, **options), DummyVecEnv([lambda: gymnasium.make(name, **options)] * n)


def games(env):
    env.reset()
    for _ in range(STEPS - 1):
        env.step(get_action_masks(env).argmax(axis=1))
    return list(env.batch)


@pytest.mark.filterwarnings("ignore:an illegal action forfeits")
@pytest.mark.parametrize(
    "options",
    [
        {"seat": "A"},
        {"seat": "B", "reward": "lead"},
        {"seat": "A", "max_episode_steps": STEPS - 1},
        {"seat": "B", "max_episode_steps": STEPS},
    ],
)
def test_it_equals_a_dummy_vec_env(options):
    (ours, theirs), rng, finished = pair(6, **options), np.random.default_rng(0), 0
    assert ours.observation_space == theirs.observation_space
    assert ours.action_space == theirs.action_space
    assert data_equivalence(ours.reset(), theirs.reset(), exact=True)
    for step in range(3 * STEPS):
        masks = get_action_masks(ours)
        assert data_equivalence(masks, get_action_masks(theirs), exact=True)
        actions = (masks * (1 + rng.random(masks.shape))).argmax(axis=1)
        if step % 7 == 3:  # Forfeits put the games out of step with each other.
            actions[step % 3] = 1360
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        assert data_equivalence(ours.reset_infos, theirs.reset_infos, exact=True)
        finished += sum("terminal_observation" in info for info in result[3])
    assert finished > 12


def test_attributes_methods_and_pictures_are_a_dummy_vec_envs():
    def asked(env):
        env.reset()
        env.step(np.array([960, 1100, 1200]))
        return [
            is_masking_supported(env),
            env.has_attr("wings"),
            env.get_attr("seat", 1),
            env.get_attr("action_masks", [2])[0](),
            env.env_method("action_masks", indices=[2, 0]),
            env.env_is_wrapped(gymnasium.wrappers.ClipReward),
            env.render(),
        ]

    assert data_equivalence(*map(asked, pair(3, seat="A", render_mode="rgb_array")), exact=True)


def test_it_promises_the_options_of_the_gymnasium_vector():
    def options(kind):
        return [(name, p.kind, p.default) for name, p in inspect.signature(kind).parameters.items()]

    expected = [each for each in options(TilecodeBatchEnv) if each[0] != "autoreset_mode"]
    assert options(TilecodeVecEnv) == expected


def test_a_seed_decides_the_games_and_is_used_once():
    env, other = TilecodeVecEnv(4, rules=TINY), TilecodeVecEnv(4, rules=TINY)
    unseeded = games(env) + games(other)
    assert env.seed(5) == other.seed(5) == [5, 6, 7, 8]
    seeded = games(env) + games(env)
    assert seeded == games(other) + games(other)
    assert len({*unseeded, *seeded}) == 16
    data = pickle.dumps(env)
    assert b"._" not in data.replace(b"numpy._", b"").replace(b"random._", b"")
    assert games(pickle.loads(data)) == games(env)


def test_maskable_ppo_learns_under_the_usual_wrappers(tmp_path):
    def make(n):
        # A strict environment raises if the masks are ever ignored or out of date.
        return VecMonitor(TilecodeVecEnv(n, rules=rules, reward="lead", strict=True))

    rules = tc.Rules(size=6, stock=5, event=6, patch=9)  # Every PATCH throws points away.
    env, held_out = VecNormalize(make(32), norm_obs=False), make(256)
    held_out.seed(0)
    model = MaskablePPO("MlpPolicy", env, 3e-3, n_epochs=4, gamma=0.5, seed=0, **SMALL)
    before, _ = evaluate_policy(model, held_out, 256, deterministic=False)
    checks = MaskableEvalCallback(VecNormalize(make(4), norm_obs=False), eval_freq=200, verbose=0)
    model.learn(24_000, callback=checks)
    assert {episode["l"] for episode in model.ep_info_buffer} == {rules.plies // 2}
    assert np.isfinite(checks.last_mean_reward)
    model.save(tmp_path / "agent")
    after, _ = evaluate_policy(
        MaskablePPO.load(tmp_path / "agent"), held_out, 256, deterministic=False
    )
    assert after > before + 5


def test_the_models_seed_decides_its_training():
    def trained(seed):
        model = MaskablePPO("MlpPolicy", TilecodeVecEnv(16, rules=TINY), seed=seed, **SMALL)
        return model.learn(240).policy.parameters_to_vector().tolist()

    assert trained(1) == trained(1) != trained(2)


def test_the_manuals_example(example):
    program, names = example("MaskablePPO"), {}
    assert "1_000_000" in program
    exec(program.replace("1_000_000", "1"), names)
    assert names["model"].num_timesteps > 0
