"""Turns an array and its `axis` into rows for a generalised ufunc, and the results back."""

import math
from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike

from ._catalogue import BFLOAT16

Axis: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
# An array, a NumPy scalar or a Dask array, as the arguments decide.
Result: TypeAlias = Any


def float_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type that data of this type is computed in."""
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if dtype.char in "efd" or dtype.num == BFLOAT16:
        return np.dtype(dtype.type)
    raise TypeError(f"expected float16, bfloat16, float32, float64 or integers, not {dtype}")


def as_array(x: ArrayLike) -> Array:
    """x as a plain array."""
    if type(x) is not np.ndarray and isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array would lose its mask: pass x.compressed() or x.filled()")
    return np.asarray(x)


def as_floats(x: ArrayLike) -> Array:
    """x as an array of a type that has loops."""
    array = as_array(x)
    return array.astype(float_type(array.dtype), copy=False)


def chosen_axes(axis: Axis, ndim: int) -> tuple[int, ...]:
    """The axes in rising order, so that the order in which they were named changes no bit."""
    if axis is None:
        return tuple(range(ndim))
    return tuple(sorted(normalize_axis_tuple(axis, ndim)))  # type: ignore[arg-type, unused-ignore]


def to_rows(x: Array, axes: tuple[int, ...]) -> Array:
    """x with these axes joined into one, in C order, after the other axes."""
    kept = [i for i in range(x.ndim) if i not in axes]
    length = math.prod(x.shape[i] for i in axes)
    return x.transpose(*kept, *axes).reshape(*(x.shape[i] for i in kept), length)


def reduce_rows(function: Callable[[Array], Result], x: Array, axis: Axis, keepdims: bool) -> Result:
    """Reduces x along `axis` with a function that reduces the last axis."""
    axes = chosen_axes(axis, x.ndim)
    result = function(to_rows(x, axes))
    return np.expand_dims(result, axes) if keepdims else result


def map_rows(function: Callable[[Array], Array], x: Array, axis: Axis) -> Result:
    """Maps x along `axis` with a function that maps the last axis."""
    axes = chosen_axes(axis, x.ndim)
    order = [*(i for i in range(x.ndim) if i not in axes), *axes]
    result = function(to_rows(x, axes)).reshape([x.shape[i] for i in order])
    return result.transpose([order.index(i) for i in range(x.ndim)])[()]
