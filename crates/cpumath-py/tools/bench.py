"""Times every ufunc beside NumPy's or SciPy's, with the largest error of each. Needs scipy and mpmath."""

import argparse
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import mpmath
import numpy as np
import scipy.special
from numpy.typing import DTypeLike, NDArray

import cpumath
from cpumath._catalogue import FUNCTIONS
from cpumath._native import Function

Array: TypeAlias = NDArray[Any]
TYPES = (np.float32, np.float64)
# A function is timed on the first of these where all its results are finite.
RANGES = ((-10, 10), (0.01, 10), (-0.99, 0.99), (1, 10), (0.01, 0.99))
ERROR_SAMPLES = 300
SIDES = (64, 128, 256, 512, 1024)


def best_times(calls: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The least seconds for each call. They take turns, in samples of about 0.1 ms."""

    def sample(call: Callable[[], object], repeats: int) -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            call()
        return (time.perf_counter() - start) / repeats

    repeats = [math.ceil(1e-4 / min(sample(call, 1) for _ in range(3))) for call in calls]
    samples = [list(map(sample, calls, repeats)) for _ in range(rounds)]
    return [min(column) for column in zip(*samples, strict=True)]


def inputs_for(ufunc: np.ufunc, dtype: DTypeLike, length: int) -> list[Array]:
    """Uniform random inputs in the function's domain."""

    def draw(bounds: tuple[float, float], length: int) -> list[Array]:
        rng = np.random.default_rng(0)
        return [
            rng.uniform(*bounds, length).astype(dtype) if code == "d" else rng.integers(2, 6, length)
            for code in ufunc.types[-1][: ufunc.nin]
        ]

    with np.errstate(all="ignore"):
        domain = next(bounds for bounds in RANGES if np.isfinite(ufunc(*draw(bounds, 1000))).all())
    return draw(domain, length)


def largest_error(ufunc: np.ufunc, function: Function, inputs: list[Array]) -> str:
    """In ULP against mpmath, if that has the function."""
    names = filter(None, (function.numpy, function.name))
    exact = next((getattr(mpmath, name) for name in names if hasattr(mpmath, name)), None)
    if exact is None:
        return "-"
    inputs = [x[:ERROR_SAMPLES] for x in inputs]
    errors = []
    with mpmath.workprec(120):
        for result, *values in zip(ufunc(*inputs), *inputs, strict=True):
            value = exact(*(mpmath.mpf(float(x)) for x in values))
            # mpmath's root of a negative number is complex, with the real root's magnitude.
            value = math.copysign(1, result) * abs(value) if value.imag else value
            errors.append(float(abs(value - float(result)) / float(np.spacing(abs(result)))))
    return f"{max(errors):.2f}"


def peer_of(function: Function) -> np.ufunc | None:
    """NumPy's ufunc, or else SciPy's."""
    peer = getattr(np, function.numpy) if function.numpy else getattr(scipy.special, function.scipy or "", None)
    return peer if isinstance(peer, np.ufunc) else None


def time_ufuncs(length: int, stride: int, rounds: int) -> None:
    """Prints a row for each function and type, and the means over NumPy's."""
    print(f"{'function':10} {'type':8} {'ns, ours':>9} {'peer':>8} {'ratio':>6} {'ULP, ours':>10} {'peer':>6}")
    ratios = defaultdict(list)
    for function in (function for function in FUNCTIONS if function.kind == "elementwise"):
        ufuncs = [function.ufunc, *filter(None, [peer_of(function)])]
        for dtype in TYPES:
            inputs = [x[::stride] for x in inputs_for(function.ufunc, dtype, length * stride)]
            outputs = [np.empty(length, dtype) for _ in range(function.ufunc.nout)]
            operands = [x[0] for x in inputs] if length == 1 else [*inputs, *outputs]
            times = best_times([partial(ufunc, *operands) for ufunc in ufuncs], rounds)
            ns = [f"{seconds / length * 1e9:.2f}" for seconds in times] + ["-"]
            errors = [largest_error(ufunc, function, inputs) for ufunc in ufuncs] + ["-"]
            ratio = f"{times[1] / times[0]:.2f}" if times[1:] else "-"
            print(
                f"{function.name:10} {dtype.__name__:8} {ns[0]:>9} {ns[1]:>8} {ratio:>6} {errors[0]:>10} {errors[1]:>6}"
            )
            if function.numpy:
                ratios[dtype.__name__].append(times[1] / times[0])
    print_means(ratios)


def time_products(rounds: int) -> None:
    """Prints a row for each square product, and the means."""
    print(f"{'side':>5} {'type':8} {'GFLOP/s, ours':>14} {'NumPy':>7} {'ratio':>6}")
    ratios = defaultdict(list)
    for dtype in TYPES:
        for side in SIDES:
            a, b, c = np.random.default_rng(0).uniform(-1, 1, (3, side, side)).astype(dtype)
            times = []
            for matmul in (cpumath.matmul, np.matmul):
                # The BLAS's threads spin for a while after a call, and would take our cores.
                time.sleep(0.3)
                times += best_times([partial(matmul, a, b, c)], rounds)
            ours, theirs = (2e-9 * side**3 / seconds for seconds in times)
            print(f"{side:5} {dtype.__name__:8} {ours:14.1f} {theirs:7.1f} {ours / theirs:6.2f}")
            ratios[dtype.__name__].append(ours / theirs)
    print_means(ratios)


def print_means(ratios: dict[str, list[float]]) -> None:
    """Prints the geometric mean for each type."""
    for name, values in ratios.items():
        print(f"NumPy's time over ours in {name}, mean of {len(values)}: {statistics.geometric_mean(values):.2f}")


def positive(text: str) -> int:
    """An argument that counts something."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    """Runs what the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=positive, default=65536, help="elements; 1 passes a scalar")
    parser.add_argument("--stride", type=positive, default=1, help="the inputs' step, in elements")
    parser.add_argument("--rounds", type=positive, default=30, help="samples to take the best of")
    parser.add_argument("--matmul", action="store_true", help="time square matrix products instead")
    options = parser.parse_args()
    print(f"cpumath on {cpumath.backend()} with {cpumath.get_num_threads()} threads, NumPy {np.__version__}")
    if options.matmul:
        time_products(options.rounds)
    else:
        time_ufuncs(options.length, options.stride, options.rounds)


if __name__ == "__main__":
    main()
