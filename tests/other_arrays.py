"""Each check gives another library's arrays to our calls, and expects what NumPy's would give.

A check takes `convert`, which makes such an array from NumPy's. All floats here fit in bfloat16.
"""

from types import SimpleNamespace

import numpy as np
from gymnasium.utils.env_checker import data_equivalence

import tilecode as tc
from slow_search import TINY, played
from tilecode.envs import pettingzoo
from tilecode.envs.gymnasium import TilecodeBatchEnv, TilecodeEnv

FLAGS = np.array([False, True, False, True])


def unchanged(array):
    return array


class Network:
    def __init__(self, convert):
        self.convert = convert

    def __call__(self, observations, masks):
        total = observations.sum(axis=(1, 2, 3), dtype=np.int64)
        logits = (total[:, None] * np.arange(1361) % 16 / 4).astype(np.float32)
        return self.convert(logits), self.convert((total % 8 / 8).astype(np.float32))


class Middle:
    """A player that takes the legal action in the middle."""

    def __init__(self, convert):
        self.convert = convert

    def choose(self, position):
        actions = position.legal_actions()
        return self.convert(actions)[len(actions) // 2]

    def choose_batch(self, batch):
        return self.convert(np.array([int(self.choose(position)) for position in batch]))


def check_search(convert):
    batch = played(4, TINY, 25)
    expected = tc.search(batch, Network(unchanged), 8)
    for form in (convert, lambda array: [convert(np.asarray(row)) for row in array]):
        assert data_equivalence(tc.search(batch, Network(form), 8), expected, exact=True)


def check_batch(convert):
    def results(convert):
        batch = played(4, TINY, 29)
        taken = batch.take(convert(np.array([3, 3, 0])))
        taken.step(convert(taken.random_actions()))
        batch.put(convert(FLAGS), taken.take(convert(np.array([True, False, True]))))
        batch.step(list(convert(batch.random_actions())))  # The games that are over take -1.
        finals = list(batch)
        batch.reset(convert(FLAGS))
        batch.reset(convert(np.array([2])))
        return finals, list(batch), batch[convert(np.array(0))]

    assert results(convert) == results(unchanged)


def check_symmetry(convert):
    batch, turn = played(4, TINY, 27), tc.Symmetry(5, TINY)
    observations, masks = batch.observations(), batch.masks()
    for method, array in [
        (turn.observations, observations),
        (turn.observations, observations.astype(np.float32)),
        (turn.masks, masks),
        (turn.masks, masks.astype(np.float32) / 4),
        (turn.actions, batch.random_actions()),
    ]:
        found = method(convert(array))
        assert type(found) is np.ndarray
        assert np.array_equal(found, method(array))


def check_vector_environment(convert):
    def results(convert):
        env = TilecodeBatchEnv(4, Middle(convert), rules=TINY)
        found = [env.reset(seed=convert(np.arange(4)))]
        found.append(env.step(convert(env.action_masks().argmax(axis=1))))
        found.append(env.reset(options={"reset_mask": convert(FLAGS)}))
        return found

    assert data_equivalence(results(convert), results(unchanged), exact=True)


def check_single_environments(convert):
    def results(convert):
        batched = SimpleNamespace(choose_batch=Middle(convert).choose_batch)
        envs = [TilecodeEnv(player, seat="A") for player in (Middle(convert), batched)]
        envs.append(pettingzoo.raw_env())
        for env in envs:
            env.reset(seed=0)
            env.step(convert(np.array(960)))
        return [env.game.moves for env in envs]

    assert results(convert) == results(unchanged)


CHECKS = [value for name, value in list(globals().items()) if name.startswith("check_")]
