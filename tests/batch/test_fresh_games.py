"""With no seed of its own, a loop on a Batch plays new games, and the batch's seed decides them."""

import pickle

import numpy as np
import pytest

import tilecode as tc
from slow_search import TINY, blank, played

EVERY = np.arange(8)


def searched(batch):
    batch.step(tc.search(batch, blank, 2).actions)


def searched_in_a_copy(batch):
    batch.step(tc.search(batch.take(EVERY), blank, 2).actions)


def drawn_from_a_copy(batch):
    batch.step(batch.take(EVERY).random_actions())


def played_in_a_copy(batch):
    part = batch.take(EVERY)
    part.step(part.random_actions())
    batch.put(EVERY, part)


def set_slot_by_slot(batch):
    for slot, action in enumerate(tc.search(batch, blank, 2).actions):
        batch[slot] = batch[slot].play(action)


def final_positions(move, seed, auto_reset=False):
    batch, finals = tc.Batch(8, TINY, seed, auto_reset=auto_reset), []
    for _ in range(6):
        for _ in range(TINY.plies):
            move(batch)
        finals += batch.before_reset()
        batch = pickle.loads(pickle.dumps(batch))
        if not auto_reset:
            batch.reset()
    assert all(position.is_over for position in finals)
    return finals


@pytest.mark.parametrize(
    ("move", "auto_reset"),
    [
        (searched, True),
        (searched, False),
        (searched_in_a_copy, True),
        (drawn_from_a_copy, True),
        (played_in_a_copy, False),
        (set_slot_by_slot, False),
    ],
)
def test_every_game_is_new_and_the_batchs_seed_decides_it(move, auto_reset):
    first, again, other = (final_positions(move, seed, auto_reset) for seed in (1, 1, 2))
    assert first == again
    assert len({*first, *other}) == 96


def test_a_search_leaves_the_batchs_random_numbers_as_they_were():
    batch = played(8, TINY, 25)
    before = pickle.dumps(batch)
    tc.search(batch, blank, 2)
    assert pickle.dumps(batch) == before


def test_each_draw_between_two_steps_is_new_also_in_a_pickle():
    batch = tc.Batch(8)
    draws = [tuple(batch.random_actions()) for _ in range(3)]
    twin = pickle.loads(pickle.dumps(batch))
    draws.append(tuple(batch.random_actions()))
    assert tuple(twin.random_actions()) == draws[-1]
    batch.step(draws[0])
    batch.reset()
    assert len({*draws, tuple(batch.random_actions())}) == 5
