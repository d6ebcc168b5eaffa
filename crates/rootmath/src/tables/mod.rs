//! Tables and coefficients. `cargo xtask generate` writes all but this file and `layout`.

pub mod for_double;
pub mod for_fixed;
pub mod for_wide;
pub mod layout;
