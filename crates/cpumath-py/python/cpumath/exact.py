"""Sums and moments that are computed exactly and rounded once.

So a result depends on the values alone: not on their order, the layout, the CPU or a Dask array's chunks.
Nothing overflows or underflows on the way, and nothing warns.

The result has the input's type: float16, bfloat16, float32 or float64. Booleans and integers up to 2**53
give float64. Larger integers are a ValueError, and other types a TypeError. A Dask array gives a lazy
Dask array. `axis` is an int, a tuple, or None for the whole array.

A NaN, infinities of both signs, or an infinity times zero give NaN. Otherwise an infinity gives itself,
and a NaN variance.
"""

import operator
import sys
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from . import _dask
from ._axes import Axis, Result, as_array, chosen_axes, float_type
from ._reductions import Reduction

__all__ = ["dot", "mean", "std", "sum", "var"]


def sum(a: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result:
    """The sum, correctly rounded.

    >>> float(sum([1e100, 1.0, -1e100]))
    1.0
    """
    return _reduce("sum", [_operand(a)], axis, keepdims)


def mean(a: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result:
    """The mean, correctly rounded. That of no elements is NaN.

    >>> float(mean([1e308, 1e308]))
    1e+308
    """
    return _reduce("mean", [_operand(a)], axis, keepdims)


def var(a: ArrayLike, axis: Axis = None, *, ddof: SupportsIndex = 0, keepdims: bool = False) -> Result:
    """The variance with the divisor n - ddof, correctly rounded. It is NaN unless that is positive.

    >>> float(var([1e15 + 1, 1e15 + 3], ddof=1))
    2.0
    """
    return _reduce("var", [_operand(a)], axis, keepdims, ddof)


def std(a: ArrayLike, axis: Axis = None, *, ddof: SupportsIndex = 0, keepdims: bool = False) -> Result:
    """The square root of the exact variance, correctly rounded. It is NaN unless n - ddof is positive.

    >>> float(std([1e300, -1e300]))
    1e+300
    """
    return _reduce("std", [_operand(a)], axis, keepdims, ddof)


def dot(a: ArrayLike, b: ArrayLike) -> Result:
    """The sums of products that `numpy.dot` forms, each correctly rounded.

    They run over the last axis of a, and the only or the last but one axis of b.

    >>> float(dot([1e200, 1.0, 1e200], [1e200, 3.0, -1e200]))
    3.0
    """
    x, y = _operand(a), _operand(b)
    if x.ndim == 0 or y.ndim == 0:
        new = (None,) * x.ndim, (None,) * y.ndim
        return _reduce("dot", [x[(*new[1], ..., None)], y[(*new[0], ..., None)]], -1, False)
    summed = max(y.ndim - 2, 0)
    # A length that Dask does not know yet is NaN, and compares false.
    if abs(x.shape[-1] - y.shape[summed]) > 0:
        raise ValueError(f"shapes {x.shape} and {y.shape} are not aligned: {x.shape[-1]} != {y.shape[summed]}")
    x, y = x[(..., *[None] * (y.ndim - 1), slice(None))], np.moveaxis(y, summed, -1)[(*[None] * (x.ndim - 1), ...)]
    return _reduce("dot", [x, y], -1, False)


def _operand(x: ArrayLike) -> Result:
    return x if _dask.is_lazy(x) else as_array(x)


def _reduce(name: str, inputs: list[Any], axis: Axis, keepdims: bool, ddof: SupportsIndex = 0) -> Result:
    ddof = operator.index(ddof)
    if ddof < 0:
        raise ValueError(f"ddof must not be negative, and is {ddof}")
    dtype = np.result_type(*(float_type(x.dtype) for x in inputs))
    reduction = Reduction(name, dtype, min(ddof, sys.maxsize))
    axes = chosen_axes(axis, inputs[0].ndim)
    if any(map(_dask.is_lazy, inputs)):
        return _dask.reduce(reduction, inputs, axes, keepdims)
    result = reduction.whole(*inputs, axis=axes)
    return (result if keepdims else result.squeeze(axes))[()]
