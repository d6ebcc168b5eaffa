#!/usr/bin/env python3
"""Fails if the modules of a crate depend on each other in a circle, at any level.

    .ci/check-cycles.py crates/cpumath-core crates/cpumath-simd

A module depends on every module that its code names through `crate::`, `super::`, `self::` or a
child. A re-export is followed to the module that defines the item, and is no dependency itself.
A folder counts as one module among its siblings, and its own `mod.rs` as one more of its files.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]
USE = re.compile(r"\b(pub(?:\(\w+\))? )?use ([^;]+);")


def expand(tree: str) -> Iterator[Module]:
    """Yields each path of a `use` tree."""
    tree = re.sub(r"\s+as\s+\w+|\s", "", tree)
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + item for item in group[2].split(",") if item)
        # An outer prefix applies to all of these, as they stay inside its braces.
        tree = tree[: group.start()] + paths + tree[group.end() :]
    yield from (tuple(path.split("::")) for path in tree.split(",") if path)


def read(crate: Path) -> dict[Module, str]:
    """Returns the code of each module, without comments and tests."""
    modules = {}
    for file in (crate / "src").rglob("*.rs"):
        parts = file.relative_to(crate / "src").with_suffix("").parts
        code = re.sub(r"//.*", "", file.read_text(encoding="utf-8"))
        if not {"tests", "testing"} & set(parts):
            name = parts[:-1] if parts[-1] in ("lib", "main", "mod") else parts
            modules[name] = re.split(r"#\[cfg\(test\)\]\s*(?:pub\S* )?mod \w+ \{", code)[0]
    return modules


def resolve(modules: dict[Module, str], place: Module, path: Module) -> Module | None:
    """Returns the module that defines what `path` names in `place`, if this crate does."""
    if path[0] not in ("crate", "super", "self") and (*place, path[0]) not in modules:
        return None
    for position, name in enumerate(path):
        if name in ("crate", "super", "self"):
            place = {"crate": (), "super": place[:-1], "self": place}[name]
        elif (*place, name) in modules:
            place = (*place, name)
        else:
            for public, tree in USE.findall(modules[place]):
                for source in expand(tree):
                    if public and source[-1] == name != "*" and source != path[position:]:
                        return resolve(modules, place, source)
            break
    return place


def cycles(crate: Path) -> Iterator[str]:
    """Yields one cycle for each folder that has any."""
    modules = read(crate)
    folders: dict[Module, dict[str, set[str]]] = {}
    for module, code in modules.items():
        used = [path for public, tree in USE.findall(code) if not public for path in expand(tree)]
        spelled = re.findall(r"(?<![\w:])\w+(?:::\w+)+", USE.sub("", code))
        for path in used + [tuple(path.split("::")) for path in spelled]:
            target = resolve(modules, module, path)
            if target is None or target == module:
                continue
            ends = [(*module, "mod.rs"), (*target, "mod.rs")]
            level = next(i for i, (a, b) in enumerate(zip(*ends, strict=False)) if a != b)
            edges = folders.setdefault(module[:level], {})
            edges.setdefault(ends[0][level], set()).add(ends[1][level])
    for folder, edges in folders.items():
        try:
            TopologicalSorter(edges).prepare()
        except CycleError as error:
            yield f"{crate.joinpath('src', *folder)}: {' uses '.join(reversed(error.args[1]))}"


if __name__ == "__main__":
    found = [cycle for crate in sys.argv[1:] for cycle in cycles(Path(crate))]
    print("\n".join(found) or f"No modules form a cycle in: {' '.join(sys.argv[1:])}")
    sys.exit(bool(found))
