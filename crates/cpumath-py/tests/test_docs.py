"""The Python code in the README and the docs runs."""

import re
from pathlib import Path

from helpers import run_python

ROOT = Path(__file__).parents[3]


def test_the_examples_run() -> None:
    text = "".join((ROOT / name).read_text(encoding="utf-8") for name in ("README.md", "docs/python.md"))
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert examples
    for example in examples:
        run_python("-c", example)
