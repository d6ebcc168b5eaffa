"""Prints how many of NumPy's results change with the CPU's features, with and without the patch.

It runs each expression as on three x86-64 CPUs, by switching features off in NumPy, OpenBLAS, glibc and
cpumath. So it needs Linux on a CPU with AVX-512, and scipy and ml_dtypes.
"""

import os
import pickle
import subprocess
import sys
from contextlib import nullcontext
from typing import Any

import ml_dtypes
import numpy as np
import scipy.special
from numpy.typing import NDArray

import cpumath
from cpumath._patch import counterparts

CPUS = {
    "AVX-512": {},
    "AVX2": {
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
        "OPENBLAS_CORETYPE": "Haswell",
        # Without this the Haswell kernels can crash on a CPU with a larger cache.
        "OPENBLAS_L2_SIZE": "512",
        "CPUMATH_BACKEND": "avx2",
    },
    "SSE4": {
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
        "OPENBLAS_CORETYPE": "Nehalem",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-AVX",
        "CPUMATH_BACKEND": "sse2",
    },
}

# x and y are square matrices of numbers between 0 and 1, and z is x + iy.
COVERED = [
    f"np.{theirs.__name__}({'1 + x' if theirs is np.arccosh else ', '.join('xy'[: theirs.nin])})"
    for theirs, _ in counterparts()
] + ["x @ y", "x ** y", "np.sinc(x)", "np.angle(z)", "special.softmax(x, 0)"]
OTHERS = [
    "np.dot(x, y)",
    "np.inner(x, y)",
    "np.tensordot(x, y, 1)",
    "np.cov(x)",
    "np.convolve(x[0], y[0])",
    "np.linalg.solve(x, y)",
    "np.linalg.svd(x).S",
    "[np.linalg.norm(row) for row in x]",
    "z * z.T",
    "abs(z)",
    "np.exp(z)",
    "z @ z",
    "np.logaddexp(x, y)",
    "[a ** b for a, b in zip(x.flat, y.flat)]",
    "special.erfc(5 * x)",
    "special.expit(x)",
    "np.exp(x.astype(bfloat16))",
    "x * y + x / y",
    "x.sum(1)",
    "x.std(1)",
    "np.einsum('ij,jk', x, y)",
    "np.fft.fft(x)",
]


def evaluate() -> dict[tuple[str, str, bool], NDArray[Any]]:
    """The value of each expression for each type, without and with the patch."""
    values: dict[tuple[str, str, bool], NDArray[Any]] = {}
    for dtype in ("float32", "float64"):
        x, y = np.random.default_rng(0).uniform(0.01, 0.99, (2, 300, 300)).astype(dtype)
        names = {"np": np, "special": scipy.special, "bfloat16": ml_dtypes.bfloat16, "x": x, "y": y, "z": x + 1j * y}
        for patched in (False, True):
            with cpumath.patch() if patched else nullcontext():
                values |= {(code, dtype, patched): np.asarray(eval(code, names)) for code in COVERED + OTHERS}
    return values


def main() -> None:
    """Prints a Markdown table."""
    switches = {name for variables in CPUS.values() for name in variables}
    plain = {name: value for name, value in os.environ.items() if name not in switches}
    command = [sys.executable, __file__, "--evaluate"]
    first, *others = (
        pickle.loads(subprocess.check_output(command, env=plain | variables)) for variables in CPUS.values()
    )

    def share(key: tuple[str, str, bool]) -> str:
        differing = np.any([other[key] != first[key] for other in others], axis=0).mean()
        return f"{float(f'{100 * differing:.2g}'):g}%"

    print("| Expression | NumPy, `float32` / `float64` | Patched |\n|---|---|---|")
    for code in COVERED + OTHERS:
        cells = (
            " / ".join(share((code, dtype, patched)) for dtype in ("float32", "float64")) for patched in (False, True)
        )
        print(f"| `{code}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--evaluate"]:
        pickle.dump(evaluate(), sys.stdout.buffer)
    else:
        main()
