//! What runs every element-wise function: a [`Kernel`] has the mathematics, and this has the loops.
//!
//! A lane leaves at the first tier that can prove its result.
//!
//! | Tier | Runs on |
//! |---|---|
//! | [`Kernel::fast`] | Every vector |
//! | [`Kernel::unusual`] | A vector with a lane left, at once |
//! | [`Middle::middle`] | The lanes still left, packed into vectors of their own, or the whole stretch that they are in |
//! | [`Exact::exact`] | Each lane left by that |

mod elementary;
mod entry;
mod kernel;
mod middle;
pub mod on_lanes;
mod one;
mod operand;
mod partial;
mod queue;
mod sweep;
mod twins;
mod wider;

pub(crate) use elementary::elementary;
pub use elementary::{Elementary, InPairs, Tiers, in_wide_lanes, pair_table, pairs_or_wide};
pub(crate) use entry::entry_points;
pub use entry::{Function, Many};
pub use kernel::{Exact, Kernel, by_last_tier, last_tier, outlined};
pub use middle::{Middle, on_vectors};
pub use one::one;
pub use operand::{Lane, MOST_LANES, Operand};
pub use sweep::many;
pub(crate) use twins::twins;
pub use twins::{Twins, many_of_twins, one_of_twins};
pub use wider::in_doubles;
