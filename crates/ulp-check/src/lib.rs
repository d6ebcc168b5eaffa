//! Tests for floating-point code: ULP assertions, input generators and a correctly rounded oracle.
//!
//! ```
//! use ulp_check::{Check, Function, Limit, Profile, Shape, assert_ulp};
//!
//! // Two floats, at most one step apart.
//! assert_ulp!(0.1 + 0.2, 0.3, 1);
//!
//! // A function against the oracle, on difficult, random and hard-to-round inputs.
//! let check = Check::<f32>::new(Function::Hypot).profile(Profile::OpenClFull);
//! check.values(|a, _| a[0].hypot(a[1])).assert_passed();
//! assert!(!check.values(|a, _| (a[0] * a[0] + a[1] * a[1]).sqrt()).passed());
//!
//! // Any other function against a reference of your own.
//! let check = Check::<f32>::against(Shape::Unary, |a, _| f64::from(a[0]).atan());
//! check.limit(Limit::Ulp(2.0)).values(|a, _| a[0].atan()).assert_passed();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Assert | [`assert_ulp!`], [`assert_ulp_slice!`], [`assert_bits!`], [`assert_bits_slice!`] |
//! | Measure | [`ulp_error`], [`steps`], [`bits_eq`], [`same_value`] |
//! | Judge a function | [`Check`], [`Subject`], [`Profile`], [`Report`] |
//! | Choose inputs | [`Check::domain`], [`Check::points`], [`Inputs`], [`Distribution`], [`cases`] |
//! | Get the right answer | [`oracle`], for every [`Function`] |
//!
//! Everything works on `f32` and `f64` and, with the feature `half`, on `f16` and `bf16`.

#![warn(missing_debug_implementations)]
#![cfg_attr(
    not(all(
        feature = "exp-log",
        feature = "trig",
        feature = "special",
        feature = "statistics"
    )),
    allow(
        dead_code,
        reason = "a family's records are compiled only if they are listed"
    )
)]

mod arith;
#[doc(hidden)]
pub mod assert;
mod batch;
pub mod cases;
mod check;
mod cpu;
mod exact;
mod format;
mod functions;
mod inputs;
mod judge;
mod limit;
mod literal;
mod measure;
mod name;
pub mod oracle;
mod profile;
mod report;
mod run;
mod sampler;
mod settings;
mod shape;
mod subject;
pub mod sums;
mod tally;

pub use batch::Batch;
pub use cases::{Case, CaseError};
pub use check::Check;
pub use exact::Exact;
pub use format::{Float, Format};
pub use functions::Function;
pub use inputs::{Distribution, Inputs, Second};
pub use limit::Limit;
pub use measure::{bits_eq, same_value, steps, ulp_error};
pub use name::UnknownName;
pub use profile::Profile;
pub use report::{Bin, Finding, Outcome, Report};
pub use shape::Shape;
pub use subject::Subject;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
