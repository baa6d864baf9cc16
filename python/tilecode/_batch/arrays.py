"""Converts and checks the arrays that users hand in, whichever library made them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tilecode import _core
from tilecode._batch.layout import NO_ACTION
from tilecode._core import TilecodeError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

_INT64 = np.iinfo(np.int64)


def to_numpy(given: Any) -> NDArray[Any]:
    """A NumPy, PyTorch or JAX array, or a list of them, as a NumPy array that may share its memory.

    A tensor may need a gradient or be on a GPU. PyTorch's bfloat16 becomes float32.
    """
    if isinstance(given, list | tuple):
        return np.asarray([each if np.isscalar(each) else to_numpy(each) for each in given])
    if not hasattr(given, "detach"):
        return np.asarray(given)
    tensor = given.detach().cpu()
    try:
        return np.asarray(tensor)
    except TypeError:  # NumPy lacks its dtype.
        return np.asarray(tensor.float())


def to_floats(name: str, given: object, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Real numbers of exactly this shape, laid out as the core needs them."""
    array = to_numpy(given)
    if not np.can_cast(array.dtype, np.float32, "same_kind"):
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    if array.shape != shape:
        raise TilecodeError(f"{name} must have shape {shape}, not {array.shape}")
    with np.errstate(over="ignore"):  # The lowest float64 marks an action as well as -inf does.
        return np.require(array, np.float32, ["C", "A"])


class Output:
    """The array that a call returns: the caller's `out`, or else a new one.

    The core fills `buffer`, which is that same array unless it is strided or unaligned.
    """

    __slots__ = ("_array", "buffer")

    def __init__(
        self, out: object, shape: tuple[int, ...], dtype: DTypeLike, name: str = "out"
    ) -> None:
        if out is None:
            out = np.empty(shape, dtype)
        elif not isinstance(out, np.ndarray):
            raise TypeError(f"{name} must be a NumPy array, not {type(out).__name__}")
        elif out.dtype != dtype:
            raise TypeError(f"{name} must have dtype {np.dtype(dtype)}, not {out.dtype}")
        elif out.shape != shape:
            raise TilecodeError(f"{name} must have shape {shape}, not {out.shape}")
        elif not out.flags.writeable:
            raise TilecodeError(f"{name} is read-only")
        self._array: NDArray[Any] = out
        self.buffer: NDArray[Any] = out if out.flags.carray else np.empty(shape, dtype)

    def filled(self) -> NDArray[Any]:
        if self.buffer is not self._array:
            self._array[...] = self.buffer
        return self._array


def to_actions(actions: object, slots: int) -> NDArray[np.int64]:
    """One action for each slot, from an integer array or a list of moves."""
    if isinstance(actions, list | tuple):
        actions = np.array([_action(slot, move) for slot, move in enumerate(actions)], np.int64)
    array = integers("actions", actions)
    if array.shape != (slots,):
        raise TilecodeError(
            f"actions must have shape ({slots},), one for each slot, not {array.shape}"
        )
    if array.dtype.kind == "u" and int(array.max()) > _INT64.max:  # int64 would make it negative.
        slot = int(array.argmax())
        _action(slot, int(array[slot]))
    return array.astype(np.int64)


def to_flags(name: str, given: object, count: int) -> NDArray[np.bool_]:
    """One flag for each slot. Integers are refused, because they could be the numbers of slots."""
    array = to_numpy(given)
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must have dtype bool, not {array.dtype}")
    if array.shape != (count,):
        raise TilecodeError(f"{name} must have shape ({count},), not {array.shape}")
    return array


def to_slots(slots: object, count: int) -> NDArray[np.int64]:
    """The numbers of the slots that are given either as flags or by number."""
    array = to_numpy(slots)
    if array.dtype == np.bool_:
        array = np.flatnonzero(to_flags("flags", array, count))
    if array.size:
        numbers = integers("slots", array)
        for extreme in (int(numbers.min()), int(numbers.max())):
            to_slot(extreme, count)
    return array.astype(np.int64).ravel() % count


def to_chosen(slots: object, count: int) -> NDArray[np.bool_]:
    """Flags for the slots that are given either as flags or by number."""
    given = to_numpy(slots)
    numbers, chosen = to_slots(given, count), np.zeros(count, np.bool_)
    chosen[numbers] = True
    if len(numbers) == count > chosen.sum() and np.isin(given, (0, 1)).all():
        raise TypeError(
            f"flags must have dtype bool, not {given.dtype}; as numbers, these would name only "
            "slots 0 and 1"
        )
    return chosen


def to_slot(slot: int, count: int) -> int:
    """A slot's number, which counts from the end if it is negative."""
    if not -count <= slot < count:
        raise IndexError(f"there is no slot {slot} in a batch of {count}")
    return slot % count


def integers(name: str, given: object) -> NDArray[np.integer[Any]]:
    array = to_numpy(given)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must have an integer dtype, not {array.dtype}")
    return array


def _action(slot: int, move: Any) -> int:
    if hasattr(move, "shape"):  # One element of an array.
        move = to_numpy(move)[()]
    if isinstance(move, int | np.integer) and move == NO_ACTION:
        return NO_ACTION
    try:
        return _core.action_of(move)
    except (TilecodeError, TypeError) as error:
        raise type(error)(f"slot {slot}: {error}") from None
