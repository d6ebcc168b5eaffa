//! The benchmarks of this workspace. `docs/benchmarks.md` gives the method.
//!
//! A [`workload::Workload`] names one row. [`race`] lines up our back ends and the peers on its
//! inputs and checks their results, [`timing`] runs them in turn, and [`report`] presents the
//! outcome.

mod arena;
mod check;
pub mod inputs;
pub mod options;
mod oracle;
pub mod peers;
pub mod race;
pub mod report;
pub mod timing;
pub mod workload;
