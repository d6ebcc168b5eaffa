"""cpumath.exact on NumPy arrays, against rational arithmetic."""

import doctest
import statistics
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from helpers import TYPES, Array, assert_same, each, layouts, sample
from numpy.typing import DTypeLike

from cpumath import exact

REDUCTIONS = [exact.sum, exact.mean, exact.var, exact.std]
AXES = [None, 0, 1, -1, (0, 1), (2, 0), ()]


def spread(shape: int | tuple[int, ...]) -> Array:
    """Numbers over 200 binades."""
    values: Array = np.ldexp(sample(shape), (sample(shape, seed=1) * 50).astype(int))
    return values


def rational(x: Array) -> Array:
    values: Array = np.vectorize(Fraction, otypes=[object])(x)
    return values


@each("axis", AXES)
def test_results_are_rounded_once(axis: int | tuple[int, ...] | None) -> None:
    x = spread((7, 5, 9))
    q = rational(x)
    mean = q.mean(axis, keepdims=True)
    assert_same(exact.sum(x, axis), np.asarray(q.sum(axis), float))
    assert_same(exact.mean(x, axis, keepdims=True), mean.astype(float))
    assert_same(exact.var(x, axis), np.asarray(((q - mean) ** 2).mean(axis), float))


def test_ddof() -> None:
    x = sample((30, 3))
    assert exact.var(x, 0, ddof=1).tolist() == [statistics.variance(column) for column in x.T.tolist()]
    assert exact.std([1, 3, 5], ddof=1) == 2
    for ddof in (30, 10**30):
        assert np.isnan(exact.std(x, 0, ddof=ddof)).all()
        assert np.isnan(exact.var(x, ddof=3 * ddof))


@each("dtype", TYPES)
@each("function", REDUCTIONS)
def test_layout_changes_no_bit(function: Callable[..., Any], dtype: DTypeLike) -> None:
    x = sample((6, 5, 205), dtype)
    for axis in AXES:
        expected = function(x, axis)
        assert expected.dtype == dtype
        for moved in layouts(x):
            assert_same(function(moved, axis), expected)


@each("shapes", [(9, 9), ((4, 9), 9), (9, (9, 3)), ((4, 9), (9, 3)), ((2, 4, 9), (5, 9, 3)), ((), (2, 3)), (3, ())])
def test_dot_has_numpys_shapes(shapes: tuple[Any, Any]) -> None:
    a, b = map(spread, shapes)
    assert_same(exact.dot(a, b), np.asarray(np.dot(rational(a), rational(b)), float))


def test_types_and_edges() -> None:
    assert type(exact.sum(np.ones(3, np.float32))) is np.float32
    assert_same(exact.sum(np.ones(5000, np.float16)), np.float16(5000))
    assert_same(exact.dot(np.ones(2, np.float16), np.ones(2, np.float32)), np.float32(2))
    assert_same(exact.sum([2**53, 1, -(2**53), True]), 2.0)
    assert_same(exact.sum([]), 0.0)
    assert_same(exact.sum(-0.0), -0.0)
    assert_same(exact.mean(np.empty((0, 2)), 0), [np.nan] * 2)
    assert_same(exact.sum(np.empty((0, 2)), 1), np.empty(0))
    assert_same(exact.dot([np.inf], [0.0]), np.nan)


def test_bad_input_names_its_cause() -> None:
    with pytest.raises(ValueError, match="beyond 2\\*\\*53"):
        exact.sum([2**53 + 1])
    with pytest.raises(TypeError, match="not complex128"):
        exact.mean([1j])
    with pytest.raises(TypeError, match="mask"):
        exact.sum(np.ma.masked_array([1.0], [True]))
    with pytest.raises(ValueError, match="ddof"):
        exact.var([1.0], ddof=-1)
    with pytest.raises(ValueError, match="not aligned: 2 != 1"):
        exact.dot([1.0, 2.0], [1.0])
    with pytest.raises(ValueError, match="out of bounds"):
        exact.sum([1.0], 1)


def test_the_docstrings_examples() -> None:
    assert tuple(doctest.testmod(exact)) == (0, len(exact.__all__))
