"""The same bits whatever instructions cpumath and NumPy use."""

import hashlib
import platform

import numpy as np
from helpers import TYPES, UFUNCS, arguments, run_python, sample

import cpumath


def digest() -> str:
    """A hash of every ufunc's results, and of a patched program's."""
    with np.errstate(all="ignore"), cpumath.patch():
        results = [ufunc(*arguments(ufunc, 500, dtype)) for ufunc in UFUNCS for dtype in TYPES]
        x = sample((40, 300), np.float32)
        results += [cpumath.softmax(np.tanh(x @ x.T / 300) ** 3, 0), np.arctan2(x, np.exp(x))]
        values = np.concatenate([np.ravel(result).astype(np.float64) for result in results])
    return hashlib.sha256(np.where(np.isnan(values), 7, values).tobytes()).hexdigest()


def test_every_back_end_gives_the_same_bits() -> None:
    names = ["scalar", "sse2", "avx2", "avx512"] if platform.machine() in ("x86_64", "AMD64") else ["scalar", "neon"]
    code = "import cpumath, test_backends; print(cpumath.backend(), test_backends.digest())"
    expected = digest()
    for name in names[: names.index(cpumath.backend())]:
        assert run_python("-c", code, CPUMATH_BACKEND=name).split() == [name, expected]
