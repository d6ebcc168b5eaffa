"""pandas, xarray and Dask take the ufuncs as they are."""

import numpy as np
import pytest
from helpers import UFUNCS, arguments, assert_same, each

import cpumath

pd = pytest.importorskip("pandas")
xr = pytest.importorskip("xarray")
da = pytest.importorskip("dask.array")


@each("ufunc", UFUNCS)
def test_the_container_comes_back_with_our_bits(ufunc: np.ufunc) -> None:
    inputs = arguments(ufunc, 5000, np.float64)
    wrappers = [pd.Series, pd.DataFrame, xr.DataArray]
    # Dask has no way to run a foreign ufunc of two outputs.
    wrappers += [lambda x: da.from_array(x, chunks=3000)] * (ufunc.nout == 1)
    with np.errstate(all="ignore"):
        expected = np.asarray(ufunc(*inputs)).reshape(ufunc.nout, -1)
        for wrap in wrappers:
            wrapped = [wrap(x) for x in inputs]
            results = ufunc(*wrapped) if ufunc.nout > 1 else [ufunc(*wrapped)]
            for result, values in zip(results, expected, strict=True):
                assert type(result) is type(wrapped[0])
                computed = result.compute(scheduler="sync") if isinstance(result, da.Array) else result
                assert_same(np.ravel(computed), values)


def test_pandas_does_not_turn_pow_into_its_operator() -> None:
    assert cpumath.pow(pd.Series([2]), pd.Series([-1])).tolist() == [0.5]


def test_dask_tells_our_ufunc_from_numpys() -> None:
    x = da.ones(3)
    assert cpumath.exp(x).name != np.exp(x).name
