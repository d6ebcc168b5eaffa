//! Runs the example programs as a user does.
//!
//! Cargo rebuilds the examples for `cargo test [FILTER]`, but not for `cargo test --test programs`.

mod console;
mod kmeans;
mod libsvm;
mod logistic;
mod nbody;
mod oklab;
mod options;
mod pictures;
mod run;
mod sdca;
