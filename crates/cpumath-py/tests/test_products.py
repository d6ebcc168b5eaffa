"""matmul and its relatives, and their threads."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import TYPES, assert_same, each, flags_of, layouts, run_python, sample
from numpy.typing import DTypeLike

import cpumath


def test_a_cell_follows_the_promised_order() -> None:
    a, b = sample(600), sample(600, seed=1)
    total = 0.0
    for start in range(0, 600, 256):
        block = 0.0
        for x, y in zip(a[start : start + 256], b[start : start + 256], strict=True):
            block = float(Fraction(x) * Fraction(y) + Fraction(block))
        total += block
    assert cpumath.matmul(a, b) == total


@each("dtype", TYPES)
def test_layout_and_shape_change_no_bit(dtype: DTypeLike) -> None:
    a, b = sample((9, 300), dtype), sample((300, 21), dtype, 1)
    wide = np.float64 if dtype == np.float64 else np.float32
    expected = cpumath.matmul(a.astype(wide), b.astype(wide)).astype(dtype)
    for x in [a, *layouts(a)]:
        for y in [b, *layouts(b)]:
            assert_same(cpumath.matmul(x, y), expected)
            assert_same(cpumath.matmul(x[2], y), expected[2])
            assert_same(cpumath.matmul(x, y[:, 3]), expected[:, 3])
            assert_same(cpumath.vecmat(x, y), expected)
            assert_same(cpumath.matvec(x, y.T), expected.T)
            assert_same(cpumath.vecdot(x[:, None], y.T), expected)
            assert_same(cpumath.vecdot(x.T, y[:, 3:4], axis=0), expected[:, 3])
    for out in layouts(np.zeros_like(expected)):
        assert_same(cpumath.matmul(a, b, out=out).astype(dtype), expected)
    assert_same(cpumath.matmul(np.broadcast_to(a[0], (2, 4, 300)), b), np.tile(expected[0], (2, 4, 1)))


def test_the_output_may_be_a_factor() -> None:
    for shape in [(40, 40), (3, 40, 40)]:
        a, b = sample(shape), sample(shape, seed=1)
        expected = cpumath.matmul(a, b)
        assert_same(cpumath.matmul(a, b, out=a), expected)


def test_empty_products() -> None:
    assert_same(cpumath.matmul(np.ones((2, 0)), np.ones((0, 3)), out=np.ones((2, 3))), np.zeros((2, 3)))
    assert cpumath.matmul(np.ones((0, 2)), np.ones((2, 3))).shape == (0, 3)
    assert cpumath.vecdot([], []) == 0


def test_flags() -> None:
    assert flags_of(cpumath.vecdot, [1e200], [1e200]) == {"overflow"}
    assert flags_of(cpumath.vecdot, np.float16([300]), np.float16([300])) == {"overflow"}
    assert flags_of(cpumath.vecdot, [np.inf], [0.0]) == {"invalid value"}
    assert flags_of(cpumath.vecdot, [np.nan], [1.0]) == set()
    assert flags_of(cpumath.matmul, np.full((3, 3), np.inf), np.ones((3, 3))) == set()


def test_bad_input_names_its_cause() -> None:
    with pytest.raises(ValueError, match="mismatch in its core dimension"):
        cpumath.matmul(np.ones((2, 3)), np.ones((2, 3)))
    with pytest.raises(TypeError, match="not supported for the input types"):
        cpumath.matmul([1j], [1j])
    huge = np.broadcast_to(1.0, 2**59)
    with pytest.raises(MemoryError, match="no memory for a copy"):
        cpumath.vecdot(huge, huge)
    for count in (0, -1, 10**30):
        with pytest.raises(ValueError, match="from 1 to 1024"):
            cpumath.set_num_threads(count)
    with pytest.raises(TypeError, match="integer"):
        cpumath.set_num_threads(2.0)  # type: ignore[arg-type]


def test_threads_change_no_bit() -> None:
    a, b = sample((301, 1000)), sample((1000, 777))
    results = []
    for count in (1, 2, 5):
        cpumath.set_num_threads(count)
        results.append((cpumath.matmul(a, b), cpumath.matmul(a[0], b)))
    for matrix, row in results:
        assert_same(matrix, results[0][0])
        assert_same(row, results[0][0][0])


FORK = """
import os, signal, numpy as np, cpumath
def threads_started():
    before = len(os.listdir("/proc/self/task"))
    assert (cpumath.matmul(np.ones((400, 400)), np.ones((400, 400))) == 400).all()
    print(len(os.listdir("/proc/self/task")) - before, flush=True)
threads_started()
if os.fork() == 0:
    signal.alarm(60)
    threads_started()
else:
    assert os.wait()[1] == 0
"""


def test_omp_num_threads_holds_in_a_forked_child_too() -> None:
    if not Path("/proc/self/task").exists():
        pytest.skip("it counts threads in /proc")
    for variable, started in [("1", "0"), ("3", "3"), (" 4,2", "4")]:
        assert run_python("-W", "ignore", "-c", FORK, OMP_NUM_THREADS=variable).split() == [started] * 2
