//! Questions about a float's class and exponent.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

/// Whether 2^`least` ≤ x < 2^`limit`. The sum moves that range of bit patterns to the top of the
/// signed integers, so one comparison checks both ends, the sign and NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_within<S: Simd<T>, T: Float>(x: Vector<S, T>, (least, limit): (i32, i32)) -> Mask<S, T> {
    let offset = T::SIGN_BIT - T::power_of_two(limit).to_word();
    let floor = T::power_of_two(least).to_word() + offset - 1;
    x.int_add(x.word(offset)).int_gt(x.word(floor))
}

/// Whether x is zero, infinite or NaN.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_special<S: Simd<T>, T: Float>(x: Vector<S, T>) -> Mask<S, T> {
    x.eq(x.constant(T::ZERO)) | !x.abs().lt(x.constant(T::INFINITY))
}

/// Whether 0 < x < ∞. No other number is less than twice itself.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_positive_and_finite<S: Simd<T>, T: Float>(x: Vector<S, T>) -> Mask<S, T> {
    x.lt(x + x)
}

/// The unbiased exponent field of a value with a clear sign bit.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn exponent<S: Simd<T>, T: Float>(x: Vector<S, T>) -> Vector<S, T> {
    let units = T::power_of_two(T::FRACTION_BITS as i32);
    (x >> T::FRACTION_BITS | units) - (units + T::from_f64(f64::from(T::BIAS)))
}

/// The low 32 bits of each lane. The compiler turns this into shuffles.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn low_halves<S: Isa>(s: S, x: Vector<S::Wide, f64>) -> Vector<S, f32> {
    Vector::from_fn(
        s,
        #[inline(always)]
        |i| f32::from_bits(x.lane(i).to_bits() as u32),
    )
}
