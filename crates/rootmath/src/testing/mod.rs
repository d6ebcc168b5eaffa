//! What the unit tests share.

mod probe;
mod samples;
mod slack;
mod tokens;

pub use probe::{Budget, Claim, Claims, Probe};
pub use samples::{Tested, inputs, scattered};
pub use slack::{integer, share_of_slack};
pub use tokens::Fused;
pub(crate) use tokens::each_kind;
