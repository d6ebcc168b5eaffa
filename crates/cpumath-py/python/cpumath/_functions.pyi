# Generated from rootmath's catalogue by: CPUMATH_UPDATE_STUB=1 cargo test -p bindings-base --test python_stub

import numpy as np
from numpy.typing import ArrayLike

from ._axes import Axis, Result

__all__ = [  # noqa: RUF022
    "acos",
    "acosh",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "cospi",
    "erf",
    "erfc",
    "erfinv",
    "exp",
    "exp10",
    "exp2",
    "expit",
    "expm1",
    "gamma",
    "gammaln",
    "gelu",
    "gelu_tanh",
    "hypot",
    "lgamma",
    "log",
    "log10",
    "log1p",
    "log2",
    "log_softmax",
    "log_sum_exp",
    "logaddexp",
    "logit",
    "logsumexp",
    "ndtr",
    "ndtri",
    "norm",
    "norm3d",
    "norm4d",
    "normcdf",
    "normcdfinv",
    "pow",
    "power",
    "pown",
    "powr",
    "rcbrt",
    "rhypot",
    "rnorm",
    "rnorm3d",
    "rnorm4d",
    "rootn",
    "rsqrt",
    "sigmoid",
    "silu",
    "sin",
    "sincos",
    "sinh",
    "sinpi",
    "softmax",
    "softplus",
    "sqrt",
    "tan",
    "tanh",
    "tgamma",
]

acos: np.ufunc
acosh: np.ufunc
arccos: np.ufunc
arccosh: np.ufunc
arcsin: np.ufunc
arcsinh: np.ufunc
arctan: np.ufunc
arctan2: np.ufunc
arctanh: np.ufunc
asin: np.ufunc
asinh: np.ufunc
atan: np.ufunc
atan2: np.ufunc
atanh: np.ufunc
cbrt: np.ufunc
cos: np.ufunc
cosh: np.ufunc
cospi: np.ufunc
erf: np.ufunc
erfc: np.ufunc
erfinv: np.ufunc
exp: np.ufunc
exp10: np.ufunc
exp2: np.ufunc
expit: np.ufunc
expm1: np.ufunc
gamma: np.ufunc
gammaln: np.ufunc
gelu: np.ufunc
gelu_tanh: np.ufunc
hypot: np.ufunc
lgamma: np.ufunc
log: np.ufunc
log10: np.ufunc
log1p: np.ufunc
log2: np.ufunc
def log_softmax(x: ArrayLike, axis: Axis = None) -> Result: ...
def log_sum_exp(x: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result: ...
logaddexp: np.ufunc
logit: np.ufunc
def logsumexp(x: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result: ...
ndtr: np.ufunc
ndtri: np.ufunc
def norm(x: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result: ...
norm3d: np.ufunc
norm4d: np.ufunc
normcdf: np.ufunc
normcdfinv: np.ufunc
pow: np.ufunc
power: np.ufunc
pown: np.ufunc
powr: np.ufunc
rcbrt: np.ufunc
rhypot: np.ufunc
def rnorm(x: ArrayLike, axis: Axis = None, *, keepdims: bool = False) -> Result: ...
rnorm3d: np.ufunc
rnorm4d: np.ufunc
rootn: np.ufunc
rsqrt: np.ufunc
sigmoid: np.ufunc
silu: np.ufunc
sin: np.ufunc
sincos: np.ufunc
sinh: np.ufunc
sinpi: np.ufunc
def softmax(x: ArrayLike, axis: Axis = None) -> Result: ...
softplus: np.ufunc
sqrt: np.ufunc
tan: np.ufunc
tanh: np.ufunc
tgamma: np.ufunc
