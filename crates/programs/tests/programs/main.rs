//! Runs the example programs as a user does, and calls the libraries from outside.
//!
//! Cargo rebuilds the examples for `cargo test [FILTER]`, but not for `cargo test --test programs`.

mod containers;
mod kmeans;
mod libsvm;
mod nbody;
mod oklab;
mod run;
mod sdca;
