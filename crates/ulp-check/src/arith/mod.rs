//! The oracle's own arithmetic, which knows no particular function.

pub(crate) mod big;
pub(crate) mod estimate;
pub(crate) mod pair;
pub(crate) mod screen;
