//! The arguments of erfc(|x|/√2), which is twice the tail of the normal distribution function Φ.

use cpumath_simd::vector::{Simd, Vector};

use super::pieces::Place;
use super::tail::{Tail, clamped_magnitude};
use crate::arith::DoubleWord;
use crate::tables::for_gaussian::ROOT_HALF;

/// Below this, Φ(x) and x·Φ(x) round to zero.
pub const LEAST: f64 = -38.6;
/// Above this, they round to 1 and to x.
pub const MOST: f64 = 8.5;

/// |x|, for an x that is clamped to that range and kept off zero.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn clamped<S: Simd<f64>>(x: Vector<S, f64>) -> Vector<S, f64> {
    clamped_magnitude(x.constant(MOST).min(x), x.constant(-LEAST))
}

/// Reduces the arguments of both factors of erfc(|x|/√2). x²/2 is exact, and |x|/√2 is within 4u².
#[cfg_attr(not(unoptimized), inline(always))]
pub fn reduce<S: Simd<f64>>(x: Vector<S, f64>) -> Tail<S> {
    let z = DoubleWord::constant(x, ROOT_HALF).times_float(clamped(x));
    let minus_square = DoubleWord::product(clamped(x), clamped(x) * -0.5);
    Tail::new(Place::of_double_word(z), minus_square)
}
