//! Written by `cargo xtask generate`: edit `crates/generate`, not this file.
//!
//! For the hyperbolic tangent.

use super::layout::Fit;

/// f/(1 − 2^−f) for |f| ≤ 1/2. Its only odd term is f/2.
pub const EXP2_QUOTIENT: Fit<f64> = Fit {
    coefficients: &[
        1.4426950408908896e0, 5e-1, 5.776226479998927e-2,
        0e0, -4.625293019106093e-4, 0e0,
        5.259453011030785e-6,
    ],
    error: 1.92640995928744e-12,
};
