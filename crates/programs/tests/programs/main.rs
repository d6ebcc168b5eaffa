//! Runs the example programs as a user does.
//!
//! Cargo rebuilds the examples for `cargo test [FILTER]`, but not for `cargo test --test programs`.

mod console;
mod logistic;
mod nbody;
mod oklab;
mod options;
mod pictures;
#[path = "../../../programs-base/tests/programs/run.rs"]
mod run;
