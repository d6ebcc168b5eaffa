//! Runs the example programs as a user does.
//!
//! Cargo rebuilds the examples for `cargo test [FILTER]`, but not for `cargo test --test programs`.

mod console;
mod oklab;
mod pictures;
#[allow(dead_code, reason = "no package needs all of it")]
#[path = "../../../programs-base/tests/programs/run.rs"]
mod run;
