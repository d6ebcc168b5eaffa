//! The benchmarks of this workspace. `docs/benchmarks.md` gives the method.
//!
//! A [`workload::Workload`] names one row. [`race`] lines up our back ends and the peers on its
//! inputs and checks their results, [`timing`] runs them in turn, and [`report`] presents the
//! outcome. [`functions`] has the inputs and peers of each `rootmath` function.

mod algebraic;
pub mod arena;
pub mod checker;
pub mod column;
pub mod functions;
mod hardest;
pub mod inputs;
pub mod options;
pub mod peers;
pub mod processor;
pub mod race;
pub mod report;
pub mod shapes;
pub mod structured;
mod summands;
pub mod timing;
mod types;
pub mod workload;
mod yardstick;
