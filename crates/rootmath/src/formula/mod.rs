//! Your own formulas over slices: one pass, vector speed, and the same bits on every CPU.
//!
//! [`formula!`](crate::formula!) takes a closure, written as for plain floats. The result is a
//! [`Formula`], which runs over slices or on single values.
//!
//! ```
//! use rootmath::{Formula, formula};
//!
//! let (rate, decay) = (0.5, 0.75);
//! let step = formula!(|g: f32, w, mean_sq| {
//!     let mean_sq = decay * mean_sq + (1.0 - decay) * g * g;
//!     (w - rate * g / (mean_sq.sqrt() + 1e-8), mean_sq)
//! });
//!
//! let (g, mut w, mut mean_sq) = (vec![4.0; 100], vec![3.0; 100], vec![0.0; 100]);
//! step.update([&g], [&mut w, &mut mean_sq]);
//! assert_eq!([w[99], mean_sq[99]], [2.0, 4.0]);
//! assert_eq!(step.at([4.0, 3.0, 0.0]), [2.0, 4.0]);
//! ```
//!
//! Each parameter is a [`Value`]. Its operations round as those of a plain float do, one at a time, and
//! its functions are this crate's. So a formula does exactly what its steps say.

mod arithmetic;
mod closures;
mod columns;
mod condition;
mod functions;
mod lanes;
mod loops;
mod memo;
mod methods;
mod mixed;
mod run;
mod runner;
mod scope;
mod spellings;
mod syntax;
mod value;
mod values;
mod varying;

pub use columns::{Converted, Inputs, Stored};
pub use condition::Condition;
pub use mixed::Mixed;
pub use run::Formula;
pub use runner::Runner;
#[doc(hidden)]
pub use scope::Origin;
pub use value::{Operand, Value};
pub use values::Values;

/// What the macro's code names. Not part of the API.
#[doc(hidden)]
pub mod expansion {
    pub use cpumath_simd::__with_backends;
    pub use rootmath_macros::formula as rewrite;

    pub use super::closures::{Closures, absent};
    pub use super::methods::NotNumber;
    pub use super::scope::{NotLifted, elsewhere, same_type};
}
