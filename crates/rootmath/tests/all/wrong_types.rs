//! Each function refuses arguments of the wrong type at compile time, and says why.
//!
//! One generated crate holds a call on each line, and `cargo check` must fault just the wrong ones.
//! Unlike a stored transcript, that does not depend on the compiler's version.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use ulp_check::{Function, Shape};

const NOT_REAL: &str = "is not a floating-point type that rootmath takes";
const NOT_ARGUMENT: &str = "or a slice of `";
const MISMATCH: &str = "mismatched types";

/// Calls of `function`, each with the message that it must draw, if any.
fn calls(function: Function) -> Vec<(String, Option<&'static str>)> {
    let shape = function.shape();
    let mut calls = Vec::new();
    let Some(floats) = shape.floats() else {
        for (x, message) in [
            ("&[single]", None),
            ("pointer", Some(MISMATCH)),
            ("&[point]", Some(NOT_REAL)),
            ("&[integer]", Some(NOT_REAL)),
        ] {
            calls.push((format!("let _ = rootmath::{function}({x});"), message));
        }
        calls.push((
            format!("let _: f64 = rootmath::{function}(&[single]);"),
            Some(MISMATCH),
        ));
        return calls;
    };
    let rest = |float: &str| match shape {
        Shape::WithInteger => ", integer".to_owned(),
        _ => format!(", {float}").repeat(floats - 1),
    };
    let single = |x: &str, rest: &str| format!("let _ = rootmath::{function}({x}{rest});");
    let slice = |x: &str, rest: &str, out: &str| {
        format!("rootmath::slice::{function}({x}{rest}, &mut [{out}]);")
    };
    let in_place =
        |x: &str, rest: &str| format!("rootmath::slice::{function}_in_place(&mut [{x}]{rest});");

    for (x, message) in [
        ("single", None),
        ("pointer", Some(NOT_REAL)),
        ("point", Some(NOT_REAL)),
        ("integer", Some(NOT_REAL)),
    ] {
        calls.push((single(x, &rest(x)), message));
        calls.push((
            slice(&format!("&[{x}]"), &rest(&format!("&[{x}]")), x),
            message,
        ));
        calls.push((in_place(x, &rest(&format!("&[{x}]"))), message));
    }
    calls.push((slice("pointer", &rest("single"), "single"), Some(MISMATCH)));
    calls.push((
        slice("&[single]", &rest("single"), "double"),
        Some(MISMATCH),
    ));
    if shape != Shape::Unary {
        // Only the last argument is wrong.
        let ending = |last: &str| format!("{}, {last}", ", single".repeat(floats.max(2) - 2));
        calls.push((single("single", &ending("double")), Some(MISMATCH)));
        for last in ["double", "&[double]", "pointer", "point", "&[1_u8]"] {
            calls.push((
                slice("&[single]", &ending(last), "single"),
                Some(NOT_ARGUMENT),
            ));
        }
    }
    calls
}

#[test]
fn wrong_argument_types_do_not_compile() {
    let calls: Vec<_> = crate::calls::functions().flat_map(calls).collect();
    let mut source = String::from("#![allow(unused)] ");
    source += "#[derive(Clone, Copy)] pub struct Point(f32);\n";
    for (i, (call, _)) in calls.iter().enumerate() {
        source += &format!(
            "fn f{i}(single: f32, double: f64, integer: i32, pointer: *const f32, point: Point) {{ {call} }}\n"
        );
    }

    let ours = env!("CARGO_MANIFEST_DIR");
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("wrong-types");
    let manifest = format!(
        "[package]\nname = \"wrong-types\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         rootmath = {{ path = {ours:?}, features = [\"statistics\"] }}\n"
    );
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("src/lib.rs"), source).unwrap();
    // With our versions, everything that the check needs is already downloaded.
    let lock = Path::new(ours)
        .ancestors()
        .map(|folder| folder.join("Cargo.lock"))
        .find(|lock| lock.exists());
    fs::copy(lock.unwrap(), project.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--color=never",
            "--message-format=short",
            "--target-dir=target",
        ])
        .current_dir(project)
        .output()
        .unwrap();

    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(
        errors.contains("could not compile `wrong-types`"),
        "{errors}"
    );
    for (i, (call, message)) in calls.iter().enumerate() {
        let place = format!("lib.rs:{}:", i + 2);
        let found: Vec<_> = errors
            .lines()
            .filter(|line| line.contains(&place))
            .collect();
        let as_expected = match message {
            Some(message) => found.iter().any(|line| line.contains(message)),
            None => found.is_empty(),
        };
        assert!(
            as_expected,
            "`{call}` should draw {message:?}, but drew {found:#?}"
        );
    }
}
