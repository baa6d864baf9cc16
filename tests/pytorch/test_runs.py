"""Players that answer with tensors, or draw from PyTorch's generator, in matches and self-play."""

from functools import partial
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import data_equivalence
from torch_bots import FORMS, Batched, Single

import tilecode as tc
from slow_search import TINY

HARDEST = FORMS[-1]


@pytest.fixture(autouse=True)
def _where_workers_find_the_bots(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)


def test_a_match_takes_tensors_as_it_takes_numpys_arrays():
    players = [partial(Batched, form) for form in (None, *FORMS)] + [partial(Single, HARDEST)]
    match = tc.match(players, 2, rules=TINY, workers=1, progress=False)
    assert match.as_dict()["forfeits"] == []
    # Every pairing is dealt the same CODE, and all these players choose alike.
    assert len({tuple(game.moves) for game in match.replay()}) == 1


def test_self_play_keeps_their_values_and_policies(tmp_path):
    def stored(form):
        player, out = partial(Batched, form), tmp_path / str(form)
        data = tc.selfplay(player, player, games=2, rules=TINY, out=out, search=True, workers=1)
        return next(data.batches())

    found = stored(HARDEST)
    assert len(found.actions) == 2 * TINY.plies
    assert data_equivalence(found, stored(None), exact=True)


def test_the_generator_is_seeded_for_each_game():
    def games(seed, workers):
        players = ["python:torch_bots:Sampler", "python:torch_bots:BatchSampler"]
        match = tc.match(
            players, 12, rules=TINY, seed=seed, own_picks=True, workers=workers, batch_size=2
        )
        assert match.as_dict()["forfeits"] == []
        return [tuple(game.moves) for game in match.replay()]

    first = games(1, workers=1)
    assert first == games(1, workers=2)
    assert len({*first, *games(2, workers=1)}) == 24
