//! The benchmarks' tests, as one program. None asserts a speed.

mod checks;
mod command;
mod inputs;
mod reports;
