"""Puts our loops into NumPy's own ufuncs."""

import os
import threading
from collections.abc import Iterator

import numpy as np

from ._catalogue import FUNCTIONS, PRODUCTS
from ._native import Replacement

_lock = threading.RLock()
_open: list["Patch"] = []
_replacements: list[Replacement] = []

if hasattr(os, "register_at_fork"):
    # A child must not inherit a lock that another thread holds.
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def counterparts() -> Iterator[tuple[np.ufunc, np.ufunc]]:
    """Each ufunc of NumPy's that the patch covers, and ours."""
    ours = {function.numpy: function.ufunc for function in FUNCTIONS if function.numpy}
    ours |= PRODUCTS | {"float_power": ours["power"]}
    for name, ufunc in ours.items():
        # NumPy has had matvec and vecmat only since 2.2.
        if hasattr(np, name):
            yield getattr(np, name), ufunc


class Patch:
    """What `patch` returns. Leaving a `with` block on it ends that patch."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, *exception: object) -> None:
        with _lock:
            if self in _open:
                _open.remove(self)
            while _replacements and not _open:
                _replacements.pop().undo()


def patch() -> Patch:
    """Makes NumPy's own ufuncs, and `@`, give cpumath's bits in float16, float32 and float64.

    It acts at once, on every thread and on references taken earlier. Patches nest: NumPy's loops
    return when each has been ended, by `unpatch` or by the end of its `with` block.

    >>> with patch():
    ...     y = np.exp([1.0, 2.0])

    np.dot, np.linalg and complex numbers are not covered.
    """
    with _lock:
        if not _open:
            _replacements.extend(Replacement(theirs, ours) for theirs, ours in counterparts())
        _open.append(Patch())
        return _open[-1]


def unpatch() -> None:
    """Ends the latest patch that is still in force. Without one it does nothing."""
    with _lock:
        if _open:
            _open[-1].__exit__()
