"""The exception flags, and the floating-point mode."""

import ctypes
import ctypes.util
import itertools
import math
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import ml_dtypes
import numpy as np
import pytest
from helpers import TYPES, UFUNCS, Mark, arguments, assert_same, each, flags_of, sample
from numpy.typing import DTypeLike

import cpumath
from cpumath._catalogue import FUNCTIONS

INVALID, DIVIDE, OVERFLOW, UNDERFLOW = "invalid value", "divide by zero", "overflow", "underflow"
needs_glibc: Mark = pytest.mark.skipif(
    (sys.platform, platform.machine(), platform.libc_ver()[0]) != ("linux", "x86_64", "glibc"),
    reason="it uses glibc's flags and modes for x86-64",
)


@each("dtype", TYPES)
def test_one_special_element_is_found_anywhere(dtype: DTypeLike) -> None:
    largest = float(ml_dtypes.finfo(dtype).max)
    cases = [
        (cpumath.log, -1, {INVALID}),
        (cpumath.log, 0, {DIVIDE}),
        (cpumath.log, 1, set()),
        (cpumath.log, np.nan, set()),
        (cpumath.exp, largest, {OVERFLOW}),
        (cpumath.exp, -largest, {UNDERFLOW}),
        (cpumath.exp, np.inf, set()),
        (cpumath.exp, -np.inf, set()),
        (cpumath.sinpi, 3, set()),
        (cpumath.sincos, 0, set()),
        (cpumath.sincos, np.inf, {INVALID}),
        (cpumath.rsqrt, 0, {DIVIDE}),
        (cpumath.gelu, -largest, {UNDERFLOW}),
        (cpumath.logit, 1, {DIVIDE}),
        (cpumath.logit, 0.5, set()),
    ]
    for (ufunc, special, expected), place in itertools.product(cases, [0, 511, 4096, 4999]):
        for background in (0.75, np.nan):
            x = np.full(5000, background, dtype)
            x[place] = special
            for view in (x, x[::-1], x[place : place + 1]):
                assert flags_of(ufunc, view) == expected, (ufunc, special)
            if ufunc.nout == 1:
                assert flags_of(ufunc, x, x) == expected, (ufunc, special)


def test_numpy_warns_and_raises_as_usual() -> None:
    with pytest.warns(RuntimeWarning, match="divide by zero encountered in log"):
        cpumath.log([1.0, 0.0])
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        cpumath.pown(10.0, 400)


def test_flags_from_earlier_chunks_survive() -> None:
    """NumPy casts through a buffer, and calls the loop for each chunk."""
    x = np.full(100_000, 2)
    x[0] = 0
    assert flags_of(cpumath.log, x) == {DIVIDE}


@needs_glibc
@each("name", [function.name for function in FUNCTIONS if function.numpy and hasattr(math, function.name)])
def test_flags_are_those_of_glibc(name: str) -> None:
    libm = ctypes.CDLL(ctypes.util.find_library("m"))
    ufunc, theirs = getattr(cpumath, name), getattr(libm, name)
    theirs.restype, theirs.argtypes = ctypes.c_double, [ctypes.c_double] * ufunc.nin
    magnitudes = [0.0, 1e-310, 1e-200, 0.5, 1.0, 2.0, 3.0, 720.0, 1500.0, 1.5e308, np.inf, np.nan]
    bits = {INVALID: 0x01, DIVIDE: 0x04, OVERFLOW: 0x08, UNDERFLOW: 0x10}
    for inputs in itertools.product([*magnitudes, *(-x for x in magnitudes)], repeat=ufunc.nin):
        libm.feclearexcept(0x3F)
        result = theirs(*inputs)
        raised = libm.fetestexcept(0x3F)
        expected = {kind for kind, bit in bits.items() if raised & bit} - {UNDERFLOW}
        # C lets a library raise underflow needlessly, and divide-by-zero for pow(0, -inf).
        if 0 < abs(result) < sys.float_info.min or (result == 0 and raised & bits[UNDERFLOW]):
            expected.add(UNDERFLOW)
        if np.isinf(inputs).any():
            expected -= {DIVIDE, UNDERFLOW}
        assert flags_of(ufunc, *inputs) == expected, inputs
        assert flags_of(ufunc, *(np.full(40, x) for x in inputs)) == expected, inputs


@contextmanager
def mode(bits: int) -> Iterator[None]:
    """Sets these bits of MXCSR, and checks that they are still set afterwards."""
    libm = ctypes.CDLL(ctypes.util.find_library("m"))
    saved, changed = (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
    libm.fegetenv(saved)
    libm.fegetenv(changed)
    changed[7] |= bits
    libm.fesetenv(changed)
    try:
        yield
        libm.fegetenv(changed)
    finally:
        libm.fesetenv(saved)
    assert changed[7] & ~0x3F == (saved[7] | bits) & ~0x3F


@needs_glibc
@each("bits", [0x4000, 0x2000, 0x8040])
def test_the_callers_mode_changes_no_bit(bits: int) -> None:
    """The modes round upward, round downward, and flush subnormals."""
    calls = [(ufunc, arguments(ufunc, 100, np.float64)) for ufunc in UFUNCS]
    calls += [(cpumath.exp, [np.array(-720.0)]), (cpumath.sin, [sample(100) * 1e-310])]
    calls += [(cpumath.matmul, [sample((300, 300)) * 1e-155] * 2)]
    with np.errstate(all="ignore"):
        # A new number of threads makes a new pool, whose threads must not take on the mode.
        cpumath.set_num_threads(bits % 7 + 2)
        with mode(bits):
            results = [ufunc(*inputs) for ufunc, inputs in calls]
        cpumath.set_num_threads(1)
        for result, (ufunc, inputs) in zip(results, calls, strict=True):
            assert_same(result, ufunc(*inputs))
