"""The exact reductions of NumPy arrays, whole or in steps that pass accumulators on."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._axes import Array, as_array, as_floats, to_rows
from ._catalogue import BFLOAT16


class _Ufuncs(NamedTuple):
    whole: np.ufunc
    start: np.ufunc
    merge: np.ufunc
    finish: np.ufunc
    state_size: int


_UFUNCS = {name: _Ufuncs(*ufuncs) for name, ufuncs in _native.exact_reductions(BFLOAT16).items()}


def as_exact_floats(x: ArrayLike) -> Array:
    """x as floats of the same values."""
    array = as_array(x)
    if array.dtype.kind in "iu" and array.size and max(int(array.max()), -int(array.min())) > 2**53:
        raise ValueError("integers beyond 2**53 would be rounded on their way to float64")
    return as_floats(array)


def _rows(inputs: tuple[ArrayLike, ...], axes: tuple[int, ...]) -> list[Array]:
    arrays = [as_exact_floats(x) for x in inputs]
    # The order of the terms does not matter, and that of memory may save a copy.
    order = tuple(sorted(axes, key=lambda i: -abs(arrays[0].strides[i])))
    rows = [to_rows(x, order) for x in arrays]
    if len(rows) > 1 and rows[0].shape != rows[1].shape:
        # Broadcast rows are read many times, so they are copied once.
        rows = [np.ascontiguousarray(x) for x in rows]
    return rows


def _as_bytes(states: Array) -> Array:
    raw: Array = states[..., None].view(np.uint8)
    return raw


class Reduction(NamedTuple):
    """One reduction with its arguments. Dask sends it to the workers.

    A reduced axis is kept with length 1. An accumulator is one element of `state_type`.
    """

    name: str
    dtype: np.dtype[Any]
    ddof: int

    @property
    def state_type(self) -> np.dtype[Any]:
        """Opaque bytes, which Dask can concatenate and send as any array."""
        return np.dtype((np.void, _UFUNCS[self.name].state_size))

    def whole(self, *inputs: ArrayLike, axis: tuple[int, ...]) -> Array:
        """The results."""
        result: Array = np.expand_dims(_UFUNCS[self.name].whole(*_rows(inputs, axis), np.int64(self.ddof)), axis)
        return result

    def start(self, *inputs: ArrayLike, axis: tuple[int, ...]) -> Array:
        """The accumulators of a part of the data."""
        return self._as_states(_UFUNCS[self.name].start(*_rows(inputs, axis)), axis)

    def merge(self, states: Array, axis: tuple[int, ...], keepdims: bool = True) -> Array:
        """The accumulators merged along these axes."""
        rows = _as_bytes(to_rows(states, axis))
        return self._as_states(_UFUNCS[self.name].merge(rows, np.zeros((), self.dtype)), axis)

    def finish(self, states: Array) -> Array:
        """The result of each accumulator."""
        result: Array = _UFUNCS[self.name].finish(_as_bytes(states), np.zeros((), self.dtype), np.int64(self.ddof))
        return result

    def _as_states(self, raw: Array, axis: tuple[int, ...]) -> Array:
        states: Array = np.expand_dims(np.ascontiguousarray(raw).view(self.state_type)[..., 0], axis)
        return states
