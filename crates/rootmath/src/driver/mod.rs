//! Runs the element-wise functions. A [`Function`] has the mathematics, and this has the loops.
//!
//! Each lane leaves at the first tier that can prove its result.
//!
//! | Tier | Runs on | Loop |
//! |---|---|---|
//! | Fast | Every vector | [`sweep`], or for a single value [`single`] |
//! | Unusual | A vector in which the fast tier left a lane | The same |
//! | Middle | The lanes still left, which [`queue`] packs into vectors of their own | [`middle`]; `f32` mostly takes the `f64` function instead, by [`widening`] |
//! | Last | Each lane left by that, one at a time | |

mod entry;
pub mod entry_points;
mod function;
#[cfg(feature = "half")]
mod halves;
mod middle;
pub mod on_lanes;
mod operand;
mod precision;
mod queue;
mod reader;
pub mod single;
mod slow;
mod sweep;
pub mod tiers;
#[cfg(feature = "half")]
pub mod ties;
pub mod widening;

pub use entry::{Compiled, Entry};
pub use function::{
    Callable, Fast, Function, Inputs, Outputs, last_tier, staged, staged_unless_avx512,
};
pub use operand::{Lane, MOST_LANES, Operand, values_at};
#[cfg(test)]
pub use precision::Precision;
