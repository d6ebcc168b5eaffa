//! The oracle's own arithmetic, which knows no particular function.

pub(crate) mod angles;
pub(crate) mod ball;
pub(crate) mod big;
pub(crate) mod elementary;
pub(crate) mod estimate;
pub(crate) mod gaussian;
pub(crate) mod number;
pub(crate) mod pair;
pub(crate) mod screen;
pub(crate) mod taylor;
