"""Tensors are taken wherever NumPy's arrays are: with a gradient, as bfloat16, and on a GPU."""

from functools import partial

import numpy as np
import pytest
import torch
from torch_bots import FORMS, to_tensor

import other_arrays
import tilecode as tc


@pytest.mark.parametrize("form", FORMS[1:])
def test_numpy_alone_cannot_read_these_forms(form):
    with pytest.raises((RuntimeError, TypeError)):
        np.asarray(to_tensor(form, [0.5]))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("check", other_arrays.CHECKS)
def test_they_give_what_numpys_arrays_give(check, form):
    check(partial(to_tensor, form))


def test_a_module_is_searched_under_autocast():
    torch.manual_seed(0)
    layer, batch = torch.nn.Linear(21 * 64, 1362), tc.Batch(4)

    def network(observations, masks):
        with torch.autocast("cpu", torch.bfloat16):
            outputs = layer(torch.from_numpy(observations).flatten(1).float())
        assert (outputs.dtype, outputs.requires_grad) == (torch.bfloat16, True)
        return outputs[:, 1:], outputs[:, 0].tanh()

    found = tc.search(batch, network, 4)
    assert batch.masks()[range(4), found.actions].all()
    assert np.allclose(found.policies.sum(axis=1), 1)


@pytest.mark.parametrize(
    "actions",
    [
        torch.full((2,), 960.0, requires_grad=True),
        torch.full((2,), 960, dtype=torch.bfloat16),
        torch.ones(2, dtype=torch.bool),
    ],
)
def test_actions_that_are_not_integers_are_refused(actions):
    with pytest.raises(TypeError, match="actions must have an integer dtype"):
        tc.Batch(2).step(actions)
    with pytest.raises(TypeError, match="slot 0: a move is"):
        tc.Batch(2).step(list(actions))
