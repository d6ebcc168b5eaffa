"""Runs a program with NumPy patched."""

import argparse
import os
import runpy
import sys
from importlib.util import find_spec

from ._workers import patch_with_workers


def _has_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ImportError, ValueError):
        return False


def main() -> None:
    """Runs the script or module that the command line names, as `python` would."""
    parser = argparse.ArgumentParser(
        prog="python -m cpumath",
        usage="%(prog)s [-h] (script.py | -m module) [argument ...]",
        description=__doc__,
    )
    parser.add_argument("-m", action="store_true", help="run a module, not a script")
    parser.add_argument("program", nargs=argparse.REMAINDER, help="the script or module, and its arguments")
    options = parser.parse_args()
    if not options.program:
        parser.error("name a script or a module")
    name = options.program[0]
    sys.argv = options.program
    patch_with_workers()
    if options.m:
        if not _has_module(name):
            parser.error(f"no module named {name!r}")
        runpy.run_module(name, run_name="__main__", alter_sys=True)
    else:
        if not os.path.exists(name):
            parser.error(f"no such file: {name!r}")
        if not getattr(sys.flags, "safe_path", sys.flags.isolated):
            sys.path[0] = os.path.dirname(os.path.realpath(name))
        runpy.run_path(name, run_name="__main__")


if __name__ == "__main__":
    main()
