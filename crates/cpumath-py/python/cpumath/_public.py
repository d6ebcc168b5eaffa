"""The public form of each function of the catalogue."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ._axes import Array, Axis, Result, as_floats, map_rows, reduce_rows
from ._catalogue import FUNCTIONS
from ._native import Function

_AXIS = """

It takes the elements along `axis` together: an int, a tuple, or None for the whole array.
The result has the type of x, or float64 for integers. It does not depend on the layout in memory.
"""


def _in_own_type(ufunc: np.ufunc, rows: Array) -> Result:
    """The functions of logits have no loops for the half types, and return float32 for them."""
    with np.errstate(all="ignore"):
        return ufunc(rows).astype(rows.dtype, copy=False)


def _with_axis(function: Function) -> Callable[..., Result]:
    on_rows = partial(_in_own_type, function.ufunc)

    def reduction(x: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result:
        return reduce_rows(on_rows, as_floats(x), axis, keepdims)

    def mapping(x: ArrayLike, axis: Axis = None) -> Result:
        return map_rows(on_rows, as_floats(x), axis)

    public = mapping if function.kind == "map" else reduction
    public.__name__ = public.__qualname__ = function.name
    public.__module__ = "cpumath"
    public.__doc__ = function.description + _AXIS
    return public


def by_name() -> dict[str, Callable[..., Result]]:
    """Every function, under its own name and those in NumPy and SciPy."""
    names: dict[str, Callable[..., Result]] = {}
    for function in FUNCTIONS:
        aliases = filter(None, (function.name, function.numpy, function.scipy))
        names.update(dict.fromkeys(aliases, function.ufunc if function.kind == "elementwise" else _with_axis(function)))
    return names
