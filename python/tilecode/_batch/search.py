"""A Gumbel search of every game in a Batch, guided by the caller's network."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tilecode import _core
from tilecode._batch.arrays import to_floats
from tilecode._batch.batch import Batch, present_seed
from tilecode._batch.layout import NO_ACTION, OBSERVATION_SHAPE
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_SCALE = 1000


class SearchResult(NamedTuple):
    """What `search` found, one row a slot. A game that is over has action -1, and zeros."""

    actions: NDArray[np.int32]
    """Shape (n,): the action to play."""
    policies: NDArray[np.float32]
    """Shape (n, 1361): the improved policy, to train on. It is 0 for illegal actions."""
    values: NDArray[np.float32]
    """Shape (n,): the mean value of the position and its simulations, for the mover."""


def search(
    batch: Batch,
    network: Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]],
    simulations: int = 32,
    seed: int | None = None,
    *,
    noise: float = 1.0,
    considered: int = 16,
    value_scale: float = 0.1,
) -> SearchResult:
    """A Gumbel search with sequential halving of each game. The batch stays as it is.

    `network(observations, masks)` gets new arrays for m positions that are not over, at most one
    for each game. It returns logits of shape (m, 1361), and values of shape (m,) from -1 to 1 for
    the mover, as NumPy, PyTorch or JAX arrays. It is called once for the games themselves, and then
    once a simulation.

    `noise` scales the Gumbel noise; give 0 or False to evaluate. The noise follows from the batch's
    seed, and is new after each step. With a `seed`, it depends on that, the slot and the ply alone.

    The search tries `considered` moves at the root, and `value_scale` weighs what it finds against
    the logits. It uses the batch's threads, on which no result depends.

    >>> def blank(observations, masks):
    ...     return np.zeros(masks.shape), np.zeros(len(masks))
    >>> batch = Batch(4)
    >>> rewards, done = batch.step(search(batch, blank, simulations=8).actions)
    """
    n = len(instance("batch", batch, Batch))
    if not callable(network):
        raise TypeError(f"network must be a function, not {type(network).__name__}")
    simulations = whole_number("simulations", simulations, 1, _core.MAX_SIMULATIONS)
    if n * simulations > _core.MAX_SIMULATIONS:
        raise TilecodeError(
            f"games times simulations must be at most {_core.MAX_SIMULATIONS}, not {n} x "
            f"{simulations}; search fewer games at a time"
        )
    roots = batch.take(np.arange(n))  # The network, or another thread, may play on in the batch.
    trees = _core.gumbel_new(
        roots._games,
        simulations,
        min(whole_number("considered", considered, 1, _core.ACTIONS), simulations),
        _scale("noise", noise),
        _scale("value_scale", value_scale),
        present_seed(roots) if seed is None else whole_number("seed", seed, 0, MAX_SEED),
    )
    found = SearchResult(
        np.full(n, NO_ACTION, np.int32),
        np.zeros((n, _core.ACTIONS), np.float32),
        np.zeros(n, np.float32),
    )
    playing = np.flatnonzero(roots.movers() >= 0)
    if len(playing):
        logits, values = _ask(network, trees, len(playing))
        found.policies[playing] = logits
        while leaves := _core.gumbel_advance(trees, logits, values):
            logits, values = _ask(network, trees, leaves)
        _core.gumbel_finish(trees, *found)
    return found


def _ask(
    network: Callable[..., object], trees: _core._Gumbel, leaves: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    observations = np.empty((leaves, *OBSERVATION_SHAPE), np.uint8)
    masks = np.empty((leaves, _core.ACTIONS), np.bool_)
    _core.gumbel_observe(trees, observations, masks)
    answer = network(observations, masks)
    if not isinstance(answer, tuple | list):
        raise TypeError(f"the network must return (logits, values), not {type(answer).__name__}")
    if len(answer) != 2:
        raise TypeError(f"the network must return (logits, values), not {len(answer)} items")
    logits, values = answer
    return (
        to_floats("the network's logits", logits, (leaves, _core.ACTIONS)),
        to_floats("the network's values", values, (leaves,)),
    )


def _scale(name: str, value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if not (value <= MAX_SCALE and float(value) >= 0):
        raise TilecodeError(f"{name} must be from 0 to {MAX_SCALE}, not {value}")
    return float(value)
