"""NumPy with the same bits on every CPU.

- `exp`, `atan2`, `pow`, `sigmoid` and the other element-wise functions are correctly rounded ufuncs.
- `matmul`, `vecdot`, `norm`, `softmax`, `log_softmax` and `logsumexp` ignore the layout and the threads.
- `patch()` puts our loops into NumPy's own ufuncs, as does `python -m cpumath script.py`.
"""

from . import _functions, _native
from ._catalogue import PRODUCTS as _PRODUCTS
from ._functions import *
from ._native import backend, get_num_threads, set_num_threads
from ._patch import patch, unpatch

__version__ = _native.VERSION

matmul = _PRODUCTS["matmul"]
vecdot = _PRODUCTS["vecdot"]
matvec = _PRODUCTS["matvec"]
vecmat = _PRODUCTS["vecmat"]

__all__ = [
    "backend",
    "get_num_threads",
    "matmul",
    "matvec",
    "patch",
    "set_num_threads",
    "unpatch",
    "vecdot",
    "vecmat",
]
__all__ += _functions.__all__


def _prepare_pickling() -> None:
    """A ufunc is pickled as its `__name__`, which for `pow` and `matmul` is not the public name."""
    for ufunc in [globals()[name] for name in __all__]:
        globals()[ufunc.__name__] = ufunc
        # Before NumPy 2.2 a ufunc takes no attributes, and pickle searches all modules for it.
        if hasattr(ufunc, "nin") and hasattr(ufunc, "__dict__"):
            ufunc.__module__, ufunc.__qualname__ = __name__, ufunc.__name__


_prepare_pickling()
