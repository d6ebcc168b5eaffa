//! Runs the example programs as a user does, and tests the code that they share.
//!
//! Cargo rebuilds the examples for `cargo test [FILTER]`, but not for `cargo test --test programs`.

mod console;
mod files;
mod kmeans;
mod libsvm;
mod run;
mod sdca;
