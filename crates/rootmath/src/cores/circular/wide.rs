//! The sine, cosine and tangent of a [`Stepped`] angle, for `f32` results.
//!
//! # Method
//!
//! Each is one polynomial in the square of the fraction f, with no table. The tangent is the quotient
//! of f and f·cot(πf/2), or its negated reciprocal.
//!
//! # Error budget
//!
//! The term in f^(2k) takes at most 3k + 3 roundings, that of f² among them. Weighted by the terms'
//! magnitudes, that is below 13 roundings of their sum. One more forms the result.
//!
//! | Polynomial | Is at least | Sum of the terms' magnitudes | Condition number of the result in f |
//! |---|---|---|---|
//! | sin(πf)/f | 1.999 | 4.61 | 1 |
//! | f·cot(πf/2) | 0.499 | 0.78 | 1.58 |
//! | sin(πf/2)/f | 1.414 | 1.74 | 1 |
//! | cos(πf/2) | 0.707 | 1.33 | 0.79 |

use cpumath_simd::vector::{Simd, Vector};

use super::angle::Stepped;
use crate::arith::{Wide, horner, polynomial};
use crate::tables::for_circular::{COTANGENT, QUADRANT_COSINE, QUADRANT_SINE, SINE};
use crate::width::U;

/// A polynomial in f². One lane is limited by latency and takes Estrin's scheme. Vectors are limited by
/// throughput and take Horner's.
#[cfg_attr(not(unoptimized), inline(always))]
fn in_square<S: Simd<f64>>(coefficients: &[f64], f: Vector<S, f64>) -> Vector<S, f64> {
    if const { S::LANES == 1 } {
        polynomial(coefficients, f * f)
    } else {
        horner(coefficients, f * f)
    }
}

impl<S: Simd<f64>> Stepped<S> {
    /// The sine, for steps of π.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sin(self) -> Wide<S> {
        let f = self.fraction;
        let value = (f ^ (self.index << 63)) * in_square(SINE.coefficients, f);
        Wide::new(value, SINE.error / 1.999 + self.error + 31.0 * U)
    }

    /// The sine and the cosine of the fraction alone, for steps of π/2.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn within_quadrant(self) -> [Wide<S>; 2] {
        let f = self.fraction;
        let sine = f * in_square(QUADRANT_SINE.coefficients, f);
        let cosine = in_square(QUADRANT_COSINE.coefficients, f);
        [
            Wide::new(sine, QUADRANT_SINE.error / 1.414 + self.error + 31.0 * U),
            Wide::new(
                cosine,
                QUADRANT_COSINE.error / 0.707 + self.error + 31.0 * U,
            ),
        ]
    }

    /// The tangent, for steps of π/2.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn tan(self) -> Wide<S> {
        let f = self.fraction;
        let cotangent = in_square(COTANGENT.coefficients, f);
        let is_odd = f.word(0).int_gt(self.index << 63);
        let value = is_odd.select(cotangent, f) / is_odd.select(-f, cotangent);
        let error = COTANGENT.error / 0.499 + 1.58 * self.error + 22.0 * U;
        Wide::new(value, error)
    }
}
