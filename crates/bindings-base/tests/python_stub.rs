//! Writes or checks the type stub of the Python functions, which must exist without a build.
//!
//! It is here because the crate of the Python package cannot run a test without libpython.

use std::collections::BTreeMap;
use std::{env, fs};

use rootmath::catalogue::{Kind, rows};

const STUB: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../cpumath-py/python/cpumath/_functions.pyi"
);
const UPDATE: &str = "CPUMATH_UPDATE_STUB=1 cargo test -p bindings-base --test python_stub";

fn stub() -> String {
    let mut lines = BTreeMap::new();
    for row in rows() {
        for name in [Some(row.name), row.numpy, row.scipy].into_iter().flatten() {
            let rest = match row.kind {
                Kind::Elementwise => None,
                Kind::Logits => Some(""),
                _ => Some(", *, keepdims: bool = False"),
            };
            let function = |rest| {
                format!("def {name}(x: ArrayLike, axis: Axis = None{rest}) -> Result: ...\n")
            };
            lines.insert(name, rest.map_or(format!("{name}: np.ufunc\n"), function));
        }
    }
    let names: String = lines
        .keys()
        .map(|name| format!("    \"{name}\",\n"))
        .collect();
    let lines: String = lines.into_values().collect();
    format!(
        "# Generated from rootmath's catalogue by: {UPDATE}\n\n\
        import numpy as np\nfrom numpy.typing import ArrayLike\n\nfrom ._axes import Axis, Result\n\n\
        __all__ = [  # noqa: RUF022\n{names}]\n\n{lines}"
    )
}

#[test]
fn the_python_stub_is_current() {
    if env::var_os("CPUMATH_UPDATE_STUB").is_some() {
        fs::write(STUB, stub()).unwrap();
    }
    let found = fs::read_to_string(STUB).unwrap();
    assert!(
        found.lines().eq(stub().lines()),
        "out of date; run: {UPDATE}"
    );
}
