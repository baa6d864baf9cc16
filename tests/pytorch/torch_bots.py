"""Tensors that NumPy cannot read as they are, and players that answer with them."""

from types import SimpleNamespace

import numpy as np
import torch


class OffTheCpu(torch.Tensor):
    """Stands in for a tensor on a GPU: its numbers can be read only after a copy to the CPU."""

    def __new__(cls, held):
        return cls._make_wrapper_subclass(cls, held.shape, dtype=held.dtype, device="meta")

    def __init__(self, held):
        self.held = held

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        result = function(args[0].held, *args[1:], **kwargs or {})
        if isinstance(result, list | tuple):
            return [cls(each) for each in result]
        is_copied = (kwargs or {}).get("device") == torch.device("cpu")
        return cls(result) if isinstance(result, torch.Tensor) and not is_copied else result


def to_tensor(form, array):
    tensor = torch.tensor(np.array(array))
    if tensor.is_floating_point():
        tensor = tensor.bfloat16() if "bfloat16" in form else tensor
        tensor = tensor.requires_grad_() * 1 if "gradient" in form else tensor
    if "gpu" in form:
        return tensor.cuda() if torch.cuda.is_available() else OffTheCpu(tensor)
    return tensor


FORMS = ["plain", "gradient", "bfloat16", "gpu", "gradient bfloat16 gpu"]


class Batched:
    """Plays the last legal action. Without a form, it answers with NumPy's arrays."""

    def __init__(self, form=None):
        self.form = form

    def convert(self, array):
        return array if self.form is None else to_tensor(self.form, array)

    def choose_batch(self, batch):
        masks, rows = batch.masks(), np.arange(len(batch))
        actions = 1360 - masks[:, ::-1].argmax(axis=1)
        policies = np.zeros(masks.shape, np.float32)
        policies[rows, actions] += 0.75
        policies[rows, masks.argmax(axis=1)] += 0.25
        values = (actions % 8 / 8).astype(np.float32)
        arrays = {"actions": actions, "policies": policies, "values": values}
        return SimpleNamespace(**{name: self.convert(each) for name, each in arrays.items()})


class Single:
    """The same moves, one at a time."""

    def __init__(self, form=None):
        self.convert = Batched(form).convert

    def choose(self, position):
        return self.convert(position.legal_actions())[-1]


class Sampler:
    """Draws from PyTorch's global generator."""

    def choose(self, position):
        actions = position.legal_actions()
        return torch.tensor(actions)[torch.randint(len(actions), ())]


class BatchSampler:
    def choose_batch(self, batch):
        return torch.multinomial(torch.from_numpy(batch.masks()).float(), 1)[:, 0]
