"""The BOARD's eight symmetries, as permutations of a Batch's arrays."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from tilecode import _core
from tilecode._batch.arrays import integers, to_numpy
from tilecode._batch.layout import NO_ACTION, OBSERVATION_SHAPE, PLANES, SIDE
from tilecode._checks import whole_number
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game.rules import Rules, RulesLike, to_rules

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_Element = TypeVar("_Element", bound=np.generic)

_TURNS = 4
_FACES = len(_core.FACES)


@dataclass(frozen=True, slots=True)
class Symmetry:
    """Does to arrays what `Position.transformed(number)` does to a position.

    0 to 3 are that many clockwise quarter turns. 4 to 7 swap left and right first. Each method
    takes any number of leading axes, and returns a new NumPy array of the same shape.

    >>> Symmetry(1, Rules()).actions([0, 1360]).tolist()
    [841, 1360]
    """

    number: int
    rules: Rules = field(default_factory=Rules)
    """A smaller BOARD turns about its own middle."""

    if TYPE_CHECKING:

        def __init__(self, number: int, rules: RulesLike = ...) -> None: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "number", whole_number("symmetry", self.number, 0, 7))
        object.__setattr__(self, "rules", to_rules(self.rules))

    def inverse(self) -> Symmetry:
        """The symmetry that undoes this one."""
        return Symmetry(self.number if self.number >= _TURNS else -self.number % _TURNS, self.rules)

    def observations(self, observations: NDArray[_Element]) -> NDArray[_Element]:
        """Transform an array of shape (..., 21, 8, 8) and any dtype."""
        array = _ending_in(OBSERVATION_SHAPE, "observations", observations)
        sources = _observation_sources(self.number, self.rules.size)
        return array.reshape(-1, sources.size).take(sources, axis=1).reshape(array.shape)

    def masks(self, masks: NDArray[_Element]) -> NDArray[_Element]:
        """Transform an array of shape (..., 1361) and any dtype: masks, a policy or its logits."""
        array = _ending_in((_core.ACTIONS,), "masks", masks)
        return array.take(_action_images(self.inverse().number, self.rules.size), axis=-1)

    def actions(self, actions: ArrayLike) -> NDArray[np.int32]:
        """Transform action numbers. -1, and a PLACE beyond the BOARD, stay as they are."""
        array = integers("actions", actions)
        for extreme in (int(array.min(initial=0)), int(array.max(initial=0))):
            if not NO_ACTION <= extreme < _core.ACTIONS:
                raise IllegalMoveError(
                    f"there is no action {extreme}: "
                    f"action numbers run from 0 to {_core.ACTIONS - 1}"
                )
        images = _action_images(self.number, self.rules.size)[array]
        return np.where(array < 0, NO_ACTION, images).astype(np.int32)


def _ending_in(shape: tuple[int, ...], name: str, given: NDArray[Any]) -> NDArray[Any]:
    array = to_numpy(given)
    if array.shape[-len(shape) :] != shape:
        wanted = ", ".join(map(str, shape))
        raise TilecodeError(f"{name} must have shape (..., {wanted}), not {array.shape}")
    return array


@cache
def _action_images(number: int, size: int) -> NDArray[np.intp]:
    """What each action becomes."""
    images = np.arange(_core.ACTIONS)
    for action in range(_core.ACTIONS):
        square = _core.move_parts(action)[0]
        if square is None or max(divmod(square, SIDE)) < size:
            images[action] = _core.move_transformed(action, number, size)
    return images


@cache
def _observation_sources(number: int, size: int) -> NDArray[np.intp]:
    """Where each element of a transformed observation comes from."""
    images = _action_images(number, size)
    squares = images[: SIDE * SIDE * _FACES : _FACES] // _FACES
    corners = images[:4] % _FACES  # Faces 0 to 3 have one bright corner each: NW, NE, SE and SW.

    sources = np.arange(np.prod(OBSERVATION_SHAPE)).reshape(-1, SIDE * SIDE)
    board = sources[: PLANES["area"].stop]
    board[:, squares] = board.copy()
    bright = sources[PLANES["bright"]]
    bright[corners] = bright.copy()
    if number % 2:  # Across becomes down.
        standing = sources[PLANES["standing"]]
        standing[:] = standing[[1, 0, 3, 2]]
    then = sources[PLANES["code_bright"]].reshape(SIDE, SIDE)
    then[:, corners] = then[:, :4].copy()
    return sources.ravel()
