"""patch(), unpatch() and python -m cpumath."""

import multiprocessing
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, Array, assert_same, each, run_python, sample
from numpy.typing import DTypeLike

import cpumath
from cpumath._catalogue import FUNCTIONS, PRODUCTS


def products() -> Array:
    return np.asarray(sample((20, 1000)) @ sample((1000, 20)))


def is_patched() -> bool:
    return bool((products() == cpumath.matmul(sample((20, 1000)), sample((1000, 20)))).all())


@each("dtype", BUILT_IN)
def test_numpy_gives_our_bits_and_then_its_own(dtype: DTypeLike) -> None:
    ours = {function.numpy: function.ufunc for function in FUNCTIONS if function.numpy} | PRODUCTS
    for name, ufunc in ours.items():
        if not hasattr(np, name):
            continue
        inputs = [sample((300, 300), dtype, seed) for seed in range(ufunc.nin)]
        inputs[0] = inputs[0][:1] if ufunc.signature and name != "matvec" else inputs[0]
        with np.errstate(all="ignore"):
            before = getattr(np, name)(*inputs)
            with cpumath.patch():
                assert_same(getattr(np, name)(*inputs), ufunc(*inputs))
            assert getattr(np, name)(*inputs).tobytes() == before.tobytes()


def test_other_routes_to_power() -> None:
    x = abs(sample(50_000))
    expected = cpumath.pow(x, 1.7)
    with cpumath.patch():
        assert_same(x**1.7, expected)
        assert_same(np.float_power(x, 1.7), expected)
        np.power.at(x, np.arange(x.size), 1.7)
        assert_same(x, expected)
        assert np.power(2, 3).dtype.kind == "i"


def test_patches_nest() -> None:
    assert not is_patched()
    cpumath.patch()
    assert is_patched()
    with pytest.raises(KeyError), cpumath.patch():
        raise KeyError
    assert is_patched()
    with cpumath.patch():
        cpumath.unpatch()
    assert is_patched()
    cpumath.unpatch()
    assert not is_patched()
    cpumath.unpatch()
    with cpumath.patch():
        assert is_patched()
    assert not is_patched()


def test_import_does_not_patch() -> None:
    assert run_python("-c", "import test_patch; print(test_patch.is_patched())") == "False\n"


def test_the_command_runs_a_script_or_a_module(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "sibling.py").write_text("from test_patch import is_patched")
    script = tmp_path / "program.py"
    script.write_text("import sys, sibling; print(__name__, sys.argv[1:], sibling.is_patched())")
    expected = "__main__ ['-m', '--help', '--', 'x'] True\n"
    assert run_python("-m", "cpumath", script, "-m", "--help", "--", "x") == expected
    monkeypatch.chdir(tmp_path)
    assert run_python("-m", "cpumath", "-m", "program", "-m", "--help", "--", "x") == expected


@each("arguments", [[], ["missing.py"], ["-m", "missing.module"]])
def test_the_command_refuses_what_it_cannot_run(arguments: list[str]) -> None:
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run_python("-m", "cpumath", *arguments)
    assert failure.value.returncode == 2


WORKERS = """
import multiprocessing, sys, test_patch
AT_IMPORT = test_patch.is_patched()
def report():
    return AT_IMPORT, test_patch.is_patched()
if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(*pool.apply(report))
"""


@each("method", multiprocessing.get_all_start_methods())
def test_the_command_patches_workers_too(method: str, tmp_path: Path) -> None:
    (tmp_path / "program.py").write_text(WORKERS)
    assert run_python("-m", "cpumath", tmp_path / "program.py", method) == "True True\n"
