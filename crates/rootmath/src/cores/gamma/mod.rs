//! The gamma function, as an exponent and a divisor.
//!
//! Every arithmetic takes the same steps. With z = |x|, let w = z + n be large enough for Stirling's
//! series, and P = z·(z + 1)·…·(z + n − 1). Then
//!
//! ```text
//! ln Γ(w) = (w − ½)·ln w − w + ln √(2π) + 1/(12w) − 1/(360w³) + …
//! Γ(z) = Γ(w)/P        Γ(−z) = −P/(Γ(w)·z·sin(πz)/π)
//! ```
//!
//! So Γ(x) is Γ(w)^±1/D. `lgamma` takes the logarithm of the *divisor* D, and `tgamma` the exponential of
//! ±ln Γ(w). The error of Stirling's series is less than the first term left out.

pub mod double_word;
pub mod fixed;
pub mod wide;

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::width::Width;

/// |x| as an integer k and a `fraction` of at most 1/2, exactly.
#[derive(Clone, Copy)]
pub struct Split<S: Simd<T>, T: Width> {
    /// Holds k in its low bits, unless the fraction is zero.
    index: Vector<S, T>,
    fraction: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Split<S, T> {
    /// An infinity counts as an integer.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(x: Vector<S, T>) -> Self {
        let integers = x.constant(T::power_of_two(T::FRACTION_BITS as i32));
        let z = integers.min(x.abs());
        let index = z + integers;
        let fraction = z - (index - integers);
        Self { index, fraction }
    }

    /// The sign bit of Γ(−|x|), unless that is a pole.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn sign_of_reflection(self) -> Vector<S, T> {
        (-self.fraction).sign_bit() ^ (self.index << (T::BITS - 1))
    }
}

/// Whether x is zero, a negative integer or −∞.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_pole<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    let zero = x.constant(T::ZERO);
    x.le(zero) & Split::new(x).fraction.eq(zero)
}

/// Whether x is finite and no pole.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_regular<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.lt(x.constant(T::INFINITY)) & !is_pole(x)
}
