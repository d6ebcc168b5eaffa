"""The ufuncs of the compiled module, made once."""

import numpy as np

from . import _native

try:
    import ml_dtypes  # type: ignore[import-not-found, unused-ignore]
except ImportError:
    BFLOAT16: int | None = None
else:
    BFLOAT16 = np.dtype(ml_dtypes.bfloat16).num

FUNCTIONS = _native.functions(BFLOAT16)
PRODUCTS = _native.products(BFLOAT16)
