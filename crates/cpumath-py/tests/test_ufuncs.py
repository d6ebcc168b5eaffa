"""The element-wise functions as ufuncs."""

import pickle
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
import pytest
from helpers import TYPES, UFUNCS, Array, arguments, assert_same, each, layouts, run_python, sample
from numpy.typing import DTypeLike

import cpumath
from cpumath._catalogue import FUNCTIONS


@each("dtype", TYPES)
@each("ufunc", UFUNCS)
def test_layout_and_length_change_no_bit(ufunc: np.ufunc, dtype: DTypeLike) -> None:
    inputs = arguments(ufunc, 4500, dtype)
    with np.errstate(all="ignore"):
        expected = np.asarray(ufunc(*inputs))
        assert expected.dtype == dtype
        for i in range(20):
            assert_same(ufunc(*(x[i] for x in inputs)), expected[..., i])
        for moved in layouts(inputs[0]):
            assert_same(ufunc(moved, *inputs[1:]), expected)
        outputs = tuple(np.zeros(9000, dtype)[::-2] for _ in range(ufunc.nout))
        assert_same(ufunc(*inputs, out=outputs), expected)
        repeated = [np.full(4500, x[7]) for x in inputs[1:]]
        assert_same(ufunc(inputs[0], *(x[7] for x in inputs[1:])), ufunc(inputs[0], *repeated))
        assert_same(ufunc(*inputs, out=(inputs[0], *outputs[1:])), expected)


@each("name", ["pow", *(ufunc.__name__ for ufunc in UFUNCS if hasattr(mpmath, ufunc.__name__))])
def test_results_are_those_of_mpmath(name: str) -> None:
    ufunc, reference = getattr(cpumath, name), getattr(mpmath, name, pow)
    inputs = [abs(x) / 2 + (name == "acosh") for x in arguments(ufunc, 40, np.float64)]
    with mpmath.workprec(200):
        expected = [float(reference(*map(mpmath.mpf, values))) for values in zip(*inputs, strict=True)]
    assert_same(ufunc(*inputs), expected)


def test_inputs_and_outputs_keep_their_order() -> None:
    assert_same(cpumath.sincos(1.0), (cpumath.sin(1.0), cpumath.cos(1.0)))
    assert cpumath.pown(-2.0, [3, -1]).tolist() == [-8, -0.5]
    assert cpumath.rootn(np.float32(-32), np.int8(5)) == -2


def test_every_function_has_its_names_and_a_docstring() -> None:
    for function in FUNCTIONS:
        public = getattr(cpumath, function.name)
        assert len(function.description) > 40
        assert function.description in public.__doc__
        for alias in filter(None, (function.numpy, function.scipy)):
            assert getattr(cpumath, alias) is public


def test_types_are_numpys() -> None:
    scalars = [True, 2, 2.0, np.float32(2)]
    arrays = [np.ones(2, code) for code in "?bBhHiIlLqQefd"]
    for x in [*scalars, *arrays]:
        assert cpumath.exp(x).dtype == np.exp(x).dtype
        for y in [*scalars, *arrays]:
            assert cpumath.atan2(x, y).dtype == np.arctan2(x, y).dtype, (x, y)
    assert cpumath.exp(1, dtype=np.float32).dtype == np.float32


def test_broadcasting_and_where() -> None:
    x, y = sample((5, 1)), sample(700)
    expected = np.array([cpumath.atan2(np.full(700, row), y) for row in x])
    assert_same(cpumath.atan2.outer(x[:, 0], y), expected)
    assert_same(cpumath.atan2(x, y, out=np.ones((5, 700)), where=y > 0), np.where(y > 0, expected, 1))
    assert cpumath.exp(np.empty((0, 3))).shape == (0, 3)


def test_an_output_may_overlap_an_input() -> None:
    parts = [np.s_[:1500], np.s_[1:1501], np.s_[700:2200], np.s_[::2], np.s_[1::2], np.s_[:1499:-1]]
    for source in parts:
        for target in parts:
            x = sample(3000)
            expected = cpumath.atan2(1.0, x[source].copy())
            assert_same(cpumath.atan2(1.0, x[source], out=x[target]), expected)


@each("dtype", TYPES)
def test_reductions_feed_the_output_back(dtype: DTypeLike) -> None:
    x = sample((600, 3), dtype)
    steps = [x[0]]
    for row in x[1:]:
        steps.append(cpumath.atan2(steps[-1], row))
    for moved in [x, *layouts(x)]:
        assert_same(cpumath.atan2.accumulate(moved), steps)
        assert_same(cpumath.atan2.reduce(moved), steps[-1])
    assert_same(cpumath.atan2.reduceat(x, [0, 10])[0], steps[9])


def test_hypot_has_numpys_identity() -> None:
    assert cpumath.hypot.reduce([]) == 0
    assert cpumath.hypot.reduce([[3.0, 4.0], [12.0, 0.0]], axis=None) == 13


def test_logaddexp_has_numpys_identity() -> None:
    assert cpumath.logaddexp.reduce([]) == -np.inf
    assert cpumath.logaddexp.reduce([[-np.inf, 0.0], [0.0, -np.inf]], axis=None) == np.float64("0.6931471805599453")


def test_at_repeats_an_index() -> None:
    x = np.array([256.0, 9.0])
    cpumath.sqrt.at(x, [0, 0, 1])
    assert x.tolist() == [4, 3]


def test_everything_pickles_by_name() -> None:
    for function in filter(callable, vars(cpumath).values()):
        assert pickle.loads(pickle.dumps(function)) is function
    code = f"import pickle; print(pickle.loads({pickle.dumps(cpumath.pow)!r})(2, 3))"
    assert run_python("-c", code) == "8.0\n"


def test_bad_input_names_its_cause() -> None:
    for bad in [1j, "one", None, np.longdouble(1)][: 3 + (np.finfo(np.longdouble).bits > 64)]:
        with pytest.raises(TypeError, match="not supported for the input types"):
            cpumath.exp(bad)
    with pytest.raises(TypeError, match="not supported for the input types"):
        cpumath.pown(2.0, 0.5)
    with pytest.raises(ValueError, match="broadcast"):
        cpumath.hypot([1, 2], [1, 2, 3])
    for length in (1, 5000):
        x, n = np.full(length, 2.0), np.full(length, 2)
        n[-1] = 2**31
        with pytest.raises(ValueError, match="2147483648 does not fit in 32 bits"):
            cpumath.pown(x, n, out=x)
        assert (x == 2).all()


def test_it_works_without_ml_dtypes() -> None:
    code = "import sys; sys.modules['ml_dtypes'] = None; import cpumath; print(cpumath.norm([3, 4]))"
    assert run_python("-c", code) == "5.0\n"


@each("function", [cpumath.sin, cpumath.norm, lambda x: cpumath.vecdot(x, x)])
def test_the_gil_is_released(function: Callable[[Array], Any]) -> None:
    """With so long a switch interval, the other thread runs only while this one has let go."""
    x, turns, stop = sample(1 << 20), [0], threading.Event()

    def count() -> None:
        while not stop.is_set():
            turns[0] += 1
            time.sleep(1e-4)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    other = threading.Thread(target=count)
    other.start()
    try:
        before = turns[0]
        for _ in range(2000):
            function(x)
            if turns[0] > before:
                break
        assert turns[0] > before
    finally:
        stop.set()
        other.join()
        sys.setswitchinterval(interval)


def test_more_than_2_to_the_31_elements() -> None:
    """One call of the loop, on 4 GiB."""
    x = np.zeros(2**31 + 5, np.float16)
    places = [0, 2**31 - 1, 2**31, -1]
    x[places] = [4, 9, 16, 25]
    assert cpumath.sqrt(x, out=x)[places].tolist() == [2, 3, 4, 5]
