"""norm and the functions of logits."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from helpers import TYPES, assert_same, each, layouts, sample
from numpy.typing import DTypeLike

import cpumath

FUNCTIONS = [cpumath.norm, cpumath.rnorm, cpumath.softmax, cpumath.log_softmax, cpumath.logsumexp]
AXES = [None, 0, -1, (0, 2), (2, 0), ()]


@each("axis", AXES)
def test_values_and_shapes(axis: int | tuple[int, ...] | None) -> None:
    x = sample((19, 4, 35))
    total, length = np.exp(x).sum(axis, keepdims=True), np.sqrt((x * x).sum(axis))
    for actual, expected in [
        (cpumath.softmax(x, axis), np.exp(x) / total),
        (cpumath.log_softmax(x, axis), x - np.log(total)),
        (cpumath.logsumexp(x, axis, keepdims=True), np.log(total)),
        (cpumath.norm(x, axis), length),
    ]:
        np.testing.assert_allclose(actual, expected, rtol=1e-13, atol=1e-15, strict=True)


@each("dtype", TYPES)
@each("function", FUNCTIONS)
def test_layout_changes_no_bit(function: Callable[..., Any], dtype: DTypeLike) -> None:
    x = sample((19, 4, 35), dtype)
    for axis in AXES:
        expected = function(x, axis)
        assert expected.dtype == dtype
        for moved in layouts(x):
            assert_same(function(moved, axis), expected)
    assert_same(function(x, (2, 0)), function(x, (0, 2)))
    assert_same(function(x, 0)[..., 1, 2], function(x[:, 1, 2].copy()))


def test_edges() -> None:
    assert_same(cpumath.norm([3, 4]), 5.0)
    assert cpumath.norm([3e300, 4e300]) == 5e300
    assert cpumath.logsumexp([]) == -np.inf
    assert cpumath.norm(np.empty((2, 0)), 1).tolist() == [0, 0]
    assert cpumath.softmax(np.empty((2, 0)), 1).shape == (2, 0)
    assert cpumath.softmax(3.0) == 1
    assert cpumath.softmax([1000, -np.inf, 1000]).tolist() == [0.5, 0, 0.5]


@each("function", FUNCTIONS)
def test_bad_input_names_its_cause(function: Callable[..., Any]) -> None:
    with pytest.raises(TypeError, match="not complex128"):
        function([1j])
    with pytest.raises(TypeError, match="mask"):
        function(np.ma.masked_array([1.0, 2.0], [True, False]))
    with pytest.raises(ValueError, match="out of bounds"):
        function([1.0], 1)
    with pytest.raises(ValueError, match="repeated axis"):
        function([1.0], (0, 0))
    with pytest.raises(TypeError):
        function([1.0], 0.5)
