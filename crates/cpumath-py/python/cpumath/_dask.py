"""Lazy exact reductions. Dask is never imported here: whoever has one of its arrays has done that."""

import sys
from functools import partial
from typing import Any

import numpy as np

from ._axes import Array, Result
from ._reductions import Reduction


def is_lazy(x: object) -> bool:
    """Whether x is a Dask array."""
    return isinstance(x, getattr(sys.modules.get("dask.array"), "Array", ()))


def _unchanged(states: Array, axis: tuple[int, ...], keepdims: bool) -> Array:
    return states


def reduce(reduction: Reduction, inputs: list[Any], axes: tuple[int, ...], keepdims: bool) -> Result:
    """Makes an accumulator for each chunk and result, merges them in a tree, and rounds once."""
    da = sys.modules["dask.array"]
    index = tuple(range(inputs[0].ndim))
    chunks, inputs = da.unify_chunks(*(item for x in inputs for item in (da.asarray(x), index)))
    # Accumulators are large, and of no use if nothing is to be merged.
    is_whole = all(len(chunks[i]) == 1 for i in axes)
    dtype = reduction.dtype if is_whole else reduction.state_type
    meta = np.empty((0,) * len(index), dtype)
    parts = da.blockwise(
        partial(reduction.whole if is_whole else reduction.start, axis=axes),
        index,
        *(item for x in inputs for item in (x, index)),
        adjust_chunks=dict.fromkeys(axes, 1),
        token=f"exact-{reduction.name}",
        dtype=dtype,
        meta=meta,
    )
    if not is_whole:
        merged = da.reduction(
            parts, _unchanged, reduction.merge, axis=axes, keepdims=True, name="exact-merge", dtype=dtype, meta=meta
        )
        parts = merged.map_blocks(reduction.finish, dtype=reduction.dtype, meta=np.empty(meta.shape, reduction.dtype))
    return parts if keepdims else parts.squeeze(axes)
