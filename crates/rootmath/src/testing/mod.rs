//! What the unit tests share.

mod arcs;
pub mod budgets;
#[cfg(any(feature = "special", feature = "statistics"))]
pub mod estimates;
#[cfg(feature = "statistics")]
pub mod gamma;
mod long;
mod operands;
mod probe;
mod samples;
mod slack;
mod tiers;
mod tokens;

pub use arcs::aligned;
pub use long::Long;
pub(crate) use operands::check_double_words;
pub use operands::{double_word, fractions, scaled};
pub use probe::{Budget, Claim, Claims, Probe};
pub use samples::{Tested, inputs, scattered};
pub use slack::{integer, share_between, share_of_slack};
pub use tiers::{cases, check_last_tier, check_slack, check_tiers};
pub(crate) use tiers::{in_each_table, in_triple_words, in_wide_lanes};
pub use tokens::Fused;
pub(crate) use tokens::each_kind;
