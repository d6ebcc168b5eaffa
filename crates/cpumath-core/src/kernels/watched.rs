//! The sums that threads divide, in the form that a piece needs. Not part of the API.

pub use super::columns::watched_matvec_transposed as matvec_transposed;
pub use super::overflow::{Watch, is_finite};
pub use super::sums::{watched_dot as dot, watched_dot_sparse as dot_sparse, watched_sum as sum};
