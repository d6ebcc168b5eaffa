//! The gamma function in plain `f64`, for `f32` arguments.
//!
//! # Method
//!
//! A z below 6 is raised by n = 6. With v = z·(z + 5), P is v·(v + 4)·(v + 6). Logarithms are to base 2.
//!
//! # Error budget
//!
//! Let A = (w − ½)·log2 w, which is at least 14.2. Fused or not, log2 |Γ| has an absolute error of at most
//! [`SLOPE`]·A + [`FLOOR`], and a caller that takes log2 |D| adds [`SLOPE`] times that.

use core::f64::consts::{FRAC_1_PI, LOG2_E};

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::horner;
use crate::cores::circular::angle::half_turns_in_steps;
use crate::cores::log;
use crate::tables::for_circular::SINE;
use crate::tables::for_gamma::{LOG2_ROOT_TWO_PI, STIRLING_WIDE};
use crate::width::U;

/// Besides the logarithm's error and the u that it adds for an argument of 53 bits, these are roundings of A or
/// less: 1.1 from w, one each for w − ½ and the product, 1.3 for w·log2 e, 2.2 for the series and the sums, and 3.5 for
/// a caller's sum, its product with ln 2 and the ends.
pub const SLOPE: f64 = log::wide::ERROR + 12.0 * U;

/// The fit of Stirling's series, and log2 e times the relative error of D. That is the sine's, 10u in P, and 4u
/// in the reflection.
pub const FLOOR: f64 = STIRLING_WIDE.error / 6.0 + 1.45 * (SINE.error / 1.999 + 46.0 * U);

/// Γ(x) as 2^`log2`/`divisor`.
#[derive(Clone, Copy)]
pub struct Factors<S: Simd<f64>> {
    pub log2: Vector<S, f64>,
    /// A.
    pub size: Vector<S, f64>,
    pub divisor: Vector<S, f64>,
    /// Whether the divisor differs from 1 in some lane.
    pub has_divisor: bool,
}

impl<S: Simd<f64>> Factors<S> {
    /// For an x that is finite and no pole. Γ(w) comes from z, which is |x| unless the caller has clamped it.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, f64>, z: Vector<S, f64>) -> Self {
        let (zero, one) = (x.constant(0.0), x.constant(1.0));
        let (is_small, is_negative) = (z.lt(x.constant(6.0)), x.lt(zero));
        let w = is_small.select(z + 6.0, z);
        let y = one / w;
        let series = horner(STIRLING_WIDE.coefficients, y * y);
        let linear = w.mul_add(x.constant(-LOG2_E), x.constant(LOG2_ROOT_TWO_PI));
        let size = (w - 0.5) * log::wide::log2_of_f64(w);
        let mut log2 = size + series.mul_add(y, linear);

        let v = z * (z + 5.0);
        let mut divisor = is_small.select(v * (v + 4.0) * (v + 6.0), one);
        if is_negative.any() {
            let sine = half_turns_in_steps(x.abs(), false).sin().value;
            divisor = is_negative.select(x * FRAC_1_PI * sine / divisor, divisor);
            log2 = is_negative.select(-log2, log2);
        }
        Self {
            log2,
            size,
            divisor,
            has_divisor: (is_small | is_negative).any(),
        }
    }
}
