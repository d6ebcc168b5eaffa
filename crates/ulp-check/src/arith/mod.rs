//! The oracle's own arithmetic, which shares nothing with the code that it judges.

pub(crate) mod angles;
pub(crate) mod ball;
pub(crate) mod big;
pub(crate) mod double_word;
pub(crate) mod elementary;
pub(crate) mod estimate;
#[cfg(feature = "statistics")]
pub(crate) mod gamma;
pub(crate) mod gaussian;
pub(crate) mod number;
#[cfg(feature = "statistics")]
pub(crate) mod quantile;
pub(crate) mod screen;
pub(crate) mod taylor;
