"""The environments' openings, and their rules where none are named."""

import pickle

import pyspiel
import pytest

import tilecode as tc
import tilecode.envs.openspiel
from machine_games import lively
from tilecode.envs.gymnasium import TilecodeBatchEnv, TilecodeEnv
from tilecode.envs.pettingzoo import raw_env

MAKERS = [
    lambda **options: TilecodeEnv(seat="B", **options),
    lambda **options: TilecodeBatchEnv(1, seat="B", **options),
    raw_env,
]


def first_position(env, seed):
    env.reset(seed=seed)
    return env.batch[0] if hasattr(env, "batch") else env.game.position


@pytest.mark.parametrize("make", MAKERS)
def test_a_random_code_follows_the_seed(make):
    env = make(openings="random")
    found = [first_position(env, seed) for seed in (1, 2, 1)]
    assert found[0] == found[2] != found[1]
    assert {(each.ply, each.rules) for each in found} == {(24, tc.Rules.named("fair"))}


@pytest.mark.parametrize("make", MAKERS)
def test_a_files_openings_are_drawn_and_pickled(make, tmp_path):
    positions = [lively(ply, 0, "quick") for ply in (23, 30, 58)]
    (file := tmp_path / "openings.txt").write_text("\n".join(each.text() for each in positions))
    data = pickle.dumps(make(openings=file))
    file.unlink()
    env = pickle.loads(data)
    assert {first_position(env, seed) for seed in range(30)} == set(positions)


def test_an_opening_that_leaves_the_user_no_move_is_refused(tmp_path):
    (file := tmp_path / "openings.txt").write_text(lively(59, 0, "quick").text())
    for make in MAKERS[:2]:
        with pytest.raises(tc.TilecodeError, match="opening 1 leaves B no move"):
            make(openings=file)


def test_openspiel_is_fair_unless_a_setting_is_given():
    def rules(text):
        return pyspiel.load_game(text).new_initial_state().position.rules

    assert rules("python_tilecode") == tc.Rules.named("fair")
    assert rules("python_tilecode(size=7)") == tc.Rules(size=7)
