"""OpenSpiel's own checks, and that the game is this one."""

import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots, mcts
from open_spiel.python.bots import uniform_random

import tilecode as tc
import tilecode.envs.openspiel  # Registers the game.

SMALL = "python_tilecode(size=4,stock=4,event=3,komi=0)"


@pytest.mark.parametrize(("name", "games"), [("python_tilecode", 1), (SMALL, 2)])
def test_random_simulations_with_serialisation(name, games):
    pyspiel.random_sim_test(pyspiel.load_game(name), games, serialize=True, verbose=False)


def test_the_mcts_bot_plays_a_whole_game():
    game, rng = pyspiel.load_game("python_tilecode"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 4, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = game.new_initial_state()
    returns = evaluate_bots.evaluate_bots(
        state, [bot, uniform_random.UniformRandomBot(1, rng)], rng
    )
    replayed = tc.Game(tc.Position())
    for action in state.history():
        replayed.play(action)
    assert len(replayed.moves) == game.max_game_length()
    assert returns == {"A": [1, -1], "B": [-1, 1], "draw": [0, 0]}[replayed.result]


def test_a_state_is_the_position():
    game, rng = pyspiel.load_game(SMALL), np.random.default_rng(0)
    state, position = game.new_initial_state(), tc.Position(tc.Rules(4, 4, 3, komi=0))
    assert game.observation_tensor_shape() == list(tc.Batch.OBSERVATION_SHAPE)
    while not position.is_over:
        assert state.current_player() == position.mover
        assert state.legal_actions() == position.legal_actions().tolist()
        assert state.legal_actions(int(position.mover.opponent)) == []
        for player in tc.Player:
            expected = tc.Batch.from_positions([position]).observations(player=player)
            assert np.array_equal(state.observation_tensor(player), expected.ravel())
        move = tc.Move(rng.choice(state.legal_actions()))
        assert state.action_to_string(move.action) == str(move)
        state.apply_action(state.string_to_action(str(move)))
        position = position.play(move)
        assert str(state) == state.observation_string(0) == position.text()
    assert state.is_terminal()


def test_copies_keep_their_rules_and_history():
    game = pyspiel.load_game(SMALL)
    state = game.new_initial_state().child(960)
    restored_game, restored = pyspiel.deserialize_game_and_state(
        pyspiel.serialize_game_and_state(game, state)
    )
    for twin in (restored, state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (twin.position, twin.history()) == (state.position, [960])
        twin.apply_action(1100)
    assert state.history() == [960]
    for other in (restored_game, pickle.loads(pickle.dumps(game)), copy.deepcopy(game)):
        assert other.new_initial_state().child(960).position == state.position


def test_bad_input():
    state = pyspiel.load_game("python_tilecode").new_initial_state()
    with pytest.raises(tc.IllegalMoveError, match="until the CODE is written"):
        state.apply_action(0)
    assert (state.history(), state.position) == ([], tc.Position())
    with pytest.raises(tc.TilecodeError, match="size must be from 4 to 8"):
        pyspiel.load_game("python_tilecode(size=9)")


def test_the_channels_last_game_has_the_planes_on_the_last_axis():
    game = pyspiel.load_game("python_tilecode_channels_last(size=5)")
    state = game.new_initial_state()
    for _ in range(30):
        state.apply_action(state.legal_actions()[-1 if state.position.is_writing else 7])
    twin = pickle.loads(pickle.dumps(state.clone()))
    planes = np.reshape(twin.observation_tensor(), game.observation_tensor_shape())
    expected = tc.Batch.from_positions([state.position]).observations().transpose(0, 2, 3, 1)
    assert np.array_equal(planes, expected[0])
