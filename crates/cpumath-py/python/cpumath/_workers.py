"""Passes the patch on to the workers of multiprocessing and joblib, for `python -m cpumath`.

A worker that is not forked starts from a fresh interpreter, and these libraries have no hook for that.
But the first thing that it unpickles, before it imports the program, holds the parent's `ORIGINAL_DIR`.
"""

import multiprocessing
import multiprocessing.process
from collections.abc import Callable

from ._patch import patch


class _PatchingPath(str):
    """A path that patches NumPy in the process that unpickles it."""

    def __reduce__(self) -> tuple[Callable[[str], str], tuple[str]]:
        return _arrive, (str(self),)


def _arrive(path: str) -> str:
    patch_with_workers()
    return _PatchingPath(path)


def patch_with_workers() -> None:
    """Patches NumPy here, and in each worker that this process starts."""
    patch()
    variables = vars(multiprocessing.process)
    variables["ORIGINAL_DIR"] = _PatchingPath(variables["ORIGINAL_DIR"] or ".")
    if "forkserver" in multiprocessing.get_all_start_methods():
        # The server would import the program unpatched.
        multiprocessing.set_forkserver_preload([])
