"""What the tests share."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
import pytest
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cpumath._catalogue import FUNCTIONS

Array: TypeAlias = NDArray[Any]
Mark: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]
BUILT_IN = [np.float16, np.float32, np.float64]
TYPES = [*BUILT_IN, ml_dtypes.bfloat16]
UFUNCS = [function.ufunc for function in FUNCTIONS if function.kind == "elementwise"]


def each(name: str, values: list[Any]) -> Mark:
    """Runs a test with each value as the argument `name`."""
    mark: Mark = pytest.mark.parametrize(name, values, ids=lambda value: getattr(value, "__name__", str(value)))
    return mark


def sample(shape: int | tuple[int, ...], dtype: DTypeLike = np.float64, seed: int = 0) -> Array:
    """Numbers of both signs, made by arithmetic that is the same everywhere."""
    return np.asarray(np.random.default_rng(seed).uniform(-2, 2, shape)).astype(dtype)


def arguments(ufunc: np.ufunc, length: int, dtype: DTypeLike) -> list[Array]:
    """An array for each input."""
    codes = ufunc.types[-1][: ufunc.nin]
    return [
        sample(length, dtype, seed) if code == "d" else np.arange(length) % 7 - 3 for seed, code in enumerate(codes)
    ]


def assert_same(actual: ArrayLike, expected: ArrayLike) -> None:
    """The same type, shape and bits, but for those of a NaN."""
    a, b = np.asarray(actual), np.asarray(expected)
    assert (a.dtype, a.shape) == (b.dtype, b.shape)
    with np.errstate(all="ignore"):
        bits = [np.where(np.isnan(x), -1, x.view(f"i{x.itemsize}")) for x in (a, b)]
    np.testing.assert_array_equal(*bits)


def layouts(x: Array) -> Iterator[Array]:
    """Copies of x that lie differently in memory."""
    yield np.asfortranarray(x)
    yield np.flip(np.flip(x).copy())
    yield np.repeat(x, 3, axis=-1)[..., ::3]
    yield np.concatenate([x, x], axis=-1)[..., : x.shape[-1]]
    unaligned = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    unaligned[...] = x
    yield unaligned
    if x.dtype.kind == "f":
        yield x.astype(x.dtype.newbyteorder())


def flags_of(function: Callable[..., object], *inputs: object) -> set[str]:
    """The exceptions that NumPy reports for a call."""
    raised: set[str] = set()
    with np.errstate(all="call", call=lambda kind, _: raised.add(kind)):
        function(*inputs)
    return raised


def run_python(*arguments: str | Path, **environment: str) -> str:
    """What a new interpreter prints. It can import these modules."""
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parent)} | environment
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE, text=True, timeout=200).stdout
