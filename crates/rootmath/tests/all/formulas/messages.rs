//! One mistake draws one error, at the user's own token, and it says what to write.
//!
//! A generated crate holds a mistake on each line. It has renamed rootmath, and depends on nothing else.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Code with `§` in front of the token that the error must point at, and a part of the message or its label.
const MISTAKES: &[(&str, &str)] = &[
    ("formula!(|§x| x)", "whose first parameter has a type"),
    (
        "formula!(|x: §i32| x)",
        "expected `f32` or `f64`, found `i32`",
    ),
    (
        "formula!(|x: f32, y: §f64| x + y)",
        "write `f32`, or no type",
    ),
    (
        "formula!(|x: f32| §helper(x))",
        "cannot call the function `helper`",
    ),
    (
        "formula!(|x: f32| §helper::<_>(x))",
        "cannot call the function `helper`",
    ),
    (
        "formula!(|x: f32| (§helper)(x))",
        "cannot call the function `helper`",
    ),
    (
        "formula!(|x: f32| Point::§helper(x))",
        "cannot call the function `helper`",
    ),
    (
        "formula!(|x: f32| own::§helper(x))",
        "not one of rootmath's",
    ),
    (
        "formula!(|x: f32| x * own::§exp(narrow))",
        "not one of rootmath's",
    ),
    ("formula!(|x: f32| x * §exp(narrow))", "`rootmath::exp(x)`"),
    (
        "formula!(|x: f32| §point.scale(x))",
        "cannot pass its values to a method of `&Point`",
    ),
    ("formula!(|x: f32| x.§doubled())", "the method `doubled`"),
    (
        "formula!(|x: f32| §[x, x].doubled())",
        "cannot pass its values to a method of",
    ),
    (
        "formula!(|x: f32| x * §COS(narrow))",
        "cannot call the function `COS`",
    ),
    (
        "formula!(|mut x: f32| { macro_rules! halve { () => { x /= 2.0 } } if x > 1.0 { §halve!() } x })",
        "Define it outside",
    ),
    ("formula!(|x: f32| [x, x].§map(helper))", "Use a `for` loop"),
    (
        "formula!(|x: f32| [x, x].map(§|x| x.abs()))",
        "cannot hold a closure",
    ),
    (
        "formula!(|x: f32| { let twice = §|x| x + x; x })",
        "cannot hold a closure",
    ),
    (
        "formula!(|x: f32| x * [narrow].map(f32::§cos)[0])",
        "Call it as a method",
    ),
    (
        "formula!(|x: f32| x * vec![narrow.§cos(); 2][0])",
        "may be the platform's",
    ),
    // The crate has no `trig` feature, and std's method must not stand in.
    (
        "formula!(|x: f32| x * narrow.§cos())",
        "no method named `cos`",
    ),
    (
        "formula!(|x: f32| x §* wide)",
        "convert a captured number to `f32`",
    ),
    ("formula!(|x: f32| x §* 2)", "as in `2.0`"),
    ("formula!(|x: f32| 2 §* x)", "as in `2.0`"),
    (
        "formula!(|x: f32| wide §* x)",
        "convert a captured number to `f32`",
    ),
    (
        "formula!(|x: f32| if §wide < x { x } else { 0.0 })",
        "convert a captured number to `f32`",
    ),
    (
        "formula!(|x: f32| x.max(§integer))",
        "expected a formula's value or a `f32`, found `i32`",
    ),
    (
        "formula!(|x: f32| if x > §0 { x } else { 0.0 })",
        "as in `2.0`",
    ),
    (
        "formula!(|x: f32| if §x { x } else { 0.0 })",
        "compare it, as in `x != 0.0`",
    ),
    (
        "formula!(|x: f32| if x > 0.0 { §1 } else { 0.0 })",
        "cannot give `{integer}`",
    ),
    ("formula!(|x: f32| §x as f64)", "`as` cannot convert"),
    (
        "formula!(|x: f32| §{ x * x; })",
        "expected a formula's value, or an array or a tuple",
    ),
    (
        "formula!(|x: f32| x * §unknown)",
        "cannot find value `unknown`",
    ),
    (
        "formula!(|x: f32| { let mut n = 0; while x > 0.0 { §n += 1; } x })",
        "only a `f32` or a `bool`",
    ),
    (
        "formula!(|x: f32| { let mut n = 0; if x > 0.0 { §n = 1; } x })",
        "only a `f32` or a `bool`",
    ),
    (
        "formula!(|x: f32| { for _ in 0..9 { if x > 0.0 { §break; } } x })",
        "Put the condition in a `while`",
    ),
    (
        "formula!(|x: f32| { for _ in 0..9 { if x > 0.0 { §continue; } } x })",
        "in an `else`",
    ),
    (
        "formula!(|x: f32| { if x > 0.0 { §return x; } -x })",
        "an `if` with an `else`",
    ),
    (
        "formula!(|x: f32| §match x > 0.0 { true => x, false => -x })",
        "Use `if` and `else if`",
    ),
    (
        "formula!(|x: f32| { let mut a = [x]; if x > 0.0 { for a in §&mut a { *a += x; } } a })",
        "Assign to the variable",
    ),
    (
        "formula!(|x: f32| { let mut a = [x, -x]; if x > 0.0 { §a.swap(0, 1); } a })",
        "as mutable",
    ),
    (
        "formula!(|x: f32| { let mut i = 0..9; if x > 0.0 { §i.next(); } x })",
        "as mutable",
    ),
    (
        "formula!(|x: f32| x).sum(§[&[wide]])",
        "a formula in `f32` cannot run over slices of `f64`",
    ),
    (
        "formula!(|x: f32| x).§at(wide)",
        "a formula in `f32` cannot be called on `f64`",
    ),
    (
        "formula!(|x: f32, y| x).sum(§[&[narrow]])",
        "mismatched types",
    ),
    (
        "formula!(|x: f32, y| x).mixed().sum(§(&[narrow], &[integer]))",
        "one reference for each input",
    ),
];

/// These draw no error and no warning.
const SOUND: &[&str] = &[
    "formula!(|x: f32| maths::hypot(x, narrow) * maths::cbrt(narrow)).at(narrow)",
    "formula!(|x: f32| { let mut n = 0.0; while (n < x) { n += (1.0); } n })",
    "{ let f = formula!(|x: f64| -x); formula!(|x: f64| if (integer > 0) { f.at(x) } else { (wide) }) }",
];

const PRELUDE: &str = "use maths::{Formula, formula}; use std::ops::Add; \
    #[derive(Clone, Copy)] pub struct Point; \
    impl Point { pub fn helper<V>(x: V) -> V { x } pub fn scale<V>(&self, x: V) -> V { x } } \
    pub fn helper<V>(x: V) -> V { x } pub const COS: fn(f32) -> f32 = f32::cos; \
    pub mod own { pub use super::helper; pub fn exp(x: f32) -> f32 { x.exp() } } pub use own::exp; \
    pub trait Doubled: Add + Copy { fn doubled(self) -> Self::Output { self + self } } \
    impl<V: Add + Copy> Doubled for V {}";

/// The compiler's short messages for a crate with these lines, the first of which is line 2.
fn check(lines: &[&str]) -> String {
    let mut source = format!("#![allow(unused_variables, unused_assignments)] {PRELUDE}\n");
    for (i, line) in lines.iter().enumerate() {
        source += &format!("{}{}; }}\n", start(i), line.replace('§', ""));
    }
    let ours = env!("CARGO_MANIFEST_DIR");
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("formula-messages");
    let manifest = format!(
        "[package]\nname = \"mistakes\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         maths = {{ package = \"rootmath\", path = {ours:?}, default-features = false }}\n"
    );
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::write(project.join("src/lib.rs"), source).unwrap();
    // With our versions, everything that the check needs is already downloaded.
    let mut locks = Path::new(ours)
        .ancestors()
        .map(|folder| folder.join("Cargo.lock"));
    fs::copy(
        locks.find(|lock| lock.exists()).unwrap(),
        project.join("Cargo.lock"),
    )
    .unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--color=never",
            "--message-format=short",
        ])
        // The test of wrong types checks the same dependencies there.
        .arg("--target-dir=../wrong-types/target")
        .current_dir(project)
        .output()
        .unwrap();
    String::from_utf8(output.stderr).unwrap()
}

fn start(i: usize) -> String {
    format!("pub fn f{i}(narrow: f32, wide: f64, integer: i32, point: Point) {{ let _ = ")
}

#[test]
fn one_mistake_draws_one_error() {
    let output = check(SOUND);
    assert!(
        output.contains("Finished") && !output.contains("lib.rs:"),
        "{output}"
    );

    let output = check(&Vec::from_iter(MISTAKES.iter().map(|(code, _)| *code)));
    let mut wrong = Vec::new();
    for (i, (code, message)) in MISTAKES.iter().enumerate() {
        let line = format!("lib.rs:{}:", i + 2);
        let place = format!("{line}{}:", start(i).len() + code.find('§').unwrap() + 1);
        let found = Vec::from_iter(
            output
                .lines()
                .filter(|text| text.contains(&line) && text.contains(" error")),
        );
        if !matches!(found[..], [error] if error.contains(&place) && error.contains(message)) {
            wrong.push(format!(
                "`{code}` should draw \"{message}\" at {place} but drew {found:#?}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
