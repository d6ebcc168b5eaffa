"""NumPy with the same bits on every CPU.

- `exp`, `atan2`, `pow`, `sigmoid` and the other element-wise functions are correctly rounded ufuncs.
- `matmul`, `vecdot`, `norm`, `softmax`, `log_softmax` and `logsumexp` ignore the layout and the threads.
- `exact` has sums, means and variances that are rounded once, also of Dask arrays.
- `patch()` puts our loops into NumPy's own ufuncs, as does `python -m cpumath script.py`.
"""

import numpy as _np

from . import _functions, _native
from . import exact as exact
from ._catalogue import PRODUCTS as _PRODUCTS
from ._functions import *
from ._native import backend as backend
from ._native import get_num_threads as get_num_threads
from ._native import set_num_threads as set_num_threads
from ._patch import patch as patch
from ._patch import unpatch as unpatch

__version__ = _native.VERSION

matmul = _PRODUCTS["matmul"]
vecdot = _PRODUCTS["vecdot"]
matvec = _PRODUCTS["matvec"]
vecmat = _PRODUCTS["vecmat"]


# The names under which two ufuncs are pickled. pandas would hand a ufunc called "pow" or "matmul" to NumPy.
cpumath_pow = _functions.pow
cpumath_matmul = matmul


def _prepare_pickling() -> None:
    """Before NumPy 2.2 a ufunc takes no attributes, and pickle searches all modules for it."""
    for ufunc in [value for value in globals().values() if isinstance(value, _np.ufunc)]:
        getattr(ufunc, "__dict__", {}).update(__module__=__name__, __qualname__=ufunc.__name__)


_prepare_pickling()
