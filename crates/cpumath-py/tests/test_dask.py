"""cpumath.exact on Dask arrays, in this process and on a cluster."""

import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from helpers import TYPES, Array, assert_same, each, sample
from numpy.typing import DTypeLike
from test_exact import AXES, REDUCTIONS, spread

import cpumath
from cpumath import exact

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")


def assert_lazy_and_same(lazy: object, expected: Array) -> None:
    assert isinstance(lazy, da.Array)
    assert lazy.dtype == expected.dtype
    assert lazy.ndim == expected.ndim
    assert_same(lazy.compute(scheduler="sync"), expected)


@each("function", REDUCTIONS)
def test_chunks_change_no_bit(function: Callable[..., Any]) -> None:
    x = spread((20, 5, 9))
    for chunks in [-1, (1, 5, 9), (7, 2, 4), ((20, 0), (5,), (1, 8))]:
        for axis in AXES:
            for keepdims in (False, True):
                lazy = function(da.from_array(x, chunks), axis, keepdims=keepdims)
                assert_lazy_and_same(lazy, function(x, axis, keepdims=keepdims))


@each("dtype", [*TYPES, np.int32])
def test_types_and_ddof(dtype: DTypeLike) -> None:
    x = sample(1000, dtype)
    lazy = da.from_array(x, 300)
    both = da.stack([exact.var(lazy), exact.var(lazy, ddof=500)])
    assert_lazy_and_same(both, np.array([exact.var(x), exact.var(x, ddof=500)]))


def test_unknown_lengths() -> None:
    x = spread(1000)
    lazy = da.from_array(x, 300)
    assert_lazy_and_same(exact.mean(lazy[lazy > 1]), exact.mean(x[x > 1]))


@each("shapes", [(90, 90), ((4, 90), 90), ((5, 9), (9, 7)), ((2, 4, 9), (5, 9, 3)), ((), (2, 3))])
def test_dot(shapes: tuple[Any, Any]) -> None:
    a, b = map(spread, shapes)
    assert_lazy_and_same(exact.dot(da.from_array(a, 4), da.from_array(b, 3)), exact.dot(a, b))
    assert_lazy_and_same(exact.dot(a, da.from_array(b, 3)), exact.dot(a, b))


def test_nothing_is_computed_until_asked() -> None:
    def refuse(block: Array) -> Array:
        raise KeyError

    lazy = exact.std(da.ones(10, chunks=3).map_blocks(refuse, meta=np.empty(0)))
    with pytest.raises(KeyError):
        lazy.compute(scheduler="sync")


def work(block: Array, folder: Path, block_id: tuple[int, ...]) -> Array:
    """NumPy's own functions. The worker that first meets one chunk dies, with the accumulators that it holds."""
    (folder / cpumath.backend()).touch()
    if block_id[0] == 11 and not (folder / "killed").exists():
        (folder / "killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.02)
    result: Array = np.arctan2(np.sinh(block), np.exp(block))
    return result


def test_a_mixed_cluster_that_loses_a_worker(tmp_path: Path) -> None:
    x = sample((2400, 50), np.float32)
    terms = cpumath.atan2(cpumath.sinh(x), cpumath.exp(x))
    backends = {"scalar", cpumath.backend()}
    # Without a dashboard each node still serves its health over HTTP, at `dashboard_address`.
    local = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = local | {"nthreads": 1, "local_directory": str(tmp_path)}
    workers = {
        name: {"cls": distributed.Nanny, "options": options | {"env": {"CPUMATH_BACKEND": name}}} for name in backends
    }
    scheduler = {"cls": distributed.Scheduler, "options": local}
    with distributed.SpecCluster(workers, scheduler) as cluster, distributed.Client(cluster) as client:
        client.wait_for_workers(len(backends))
        client.register_worker_callbacks(cpumath.patch)
        before = set(client.run(os.getpid).values())
        lazy = da.from_array(x, (100, 50)).map_blocks(work, tmp_path, meta=x[:0, :0])
        results = da.compute(exact.sum(lazy), exact.std(lazy, 0, ddof=1))
        assert_same(results[0], exact.sum(terms))
        assert_same(results[1], exact.std(terms, 0, ddof=1))
        assert {path.name for path in tmp_path.iterdir()} >= backends | {"killed"}

        # The worker that took the dead one's place is patched too.
        client.wait_for_workers(len(backends))
        assert set(client.run(os.getpid).values()) != before
        for result in client.run(np.arctan2, x, x[::-1]).values():
            assert_same(result, cpumath.atan2(x, x[::-1]))
