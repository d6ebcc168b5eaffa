//! Classes of floats, told from their bits.
//!
//! Integers serve the half types without widening, which would quiet a signalling NaN. The loops have no
//! early exit, so that the compiler turns them into the back end's vector instructions.

use core::ops::{BitAnd, BitOr, Sub};

use bytemuck::Pod;
use cpumath_simd::vector::Token;
use cpumath_simd::{Backend, dispatch};
use half::{bf16, f16};

/// `f32`, `f64`, `f16` or `bf16`, with the bits of some magnitudes. These order as the magnitudes do.
pub trait Format: rootmath::Real + Pod + Into<f64> {
    /// The signed integer of the same size.
    type Bits: Pod
        + Default
        + Ord
        + Sub<Output = Self::Bits>
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>;

    /// The least normal number.
    const LEAST_NORMAL: Self::Bits;
    /// The largest finite number.
    const LARGEST: Self::Bits;
    /// Infinity. Every NaN is above it.
    const INFINITE: Self::Bits;
    /// The least quiet NaN. Every signalling NaN is below it.
    const QUIET: Self::Bits;
    /// Every bit but the sign.
    const UNSIGNED: Self::Bits;

    /// The bits.
    #[inline(always)]
    fn bits(self) -> Self::Bits {
        bytemuck::cast(self)
    }

    /// The bits without the sign.
    #[inline(always)]
    fn magnitude(self) -> Self::Bits {
        self.bits() & Self::UNSIGNED
    }

    /// Whether it is neither zero, subnormal, infinite nor NaN. Such a result signals nothing.
    #[inline(always)]
    fn is_ordinary(self) -> bool {
        (Self::LEAST_NORMAL..=Self::LARGEST).contains(&self.magnitude())
    }

    /// Whether it is a signalling NaN.
    #[inline(always)]
    fn is_signalling(self) -> bool {
        (self.magnitude() > Self::INFINITE) & (self.magnitude() < Self::QUIET)
    }
}

macro_rules! format {
    ($($type:ty: $bits:ty),*) => {$(
        impl Format for $type {
            type Bits = $bits;

            const LEAST_NORMAL: $bits = <$type>::MIN_POSITIVE.to_bits() as $bits;
            const LARGEST: $bits = <$type>::MAX.to_bits() as $bits;
            const INFINITE: $bits = <$type>::INFINITY.to_bits() as $bits;
            const QUIET: $bits = Self::INFINITE | Self::LEAST_NORMAL >> 1;
            const UNSIGNED: $bits = <$bits>::MAX;
        }
    )*};
}

format!(f32: i32, f64: i64, f16: i16, bf16: i16);

/// Whether every element [is ordinary](Format::is_ordinary).
///
/// ```
/// assert!(bindings_base::are_ordinary(&[1.0, -1e-300]));
/// assert!(!bindings_base::are_ordinary(&[1.0, 1e-310]));
/// ```
pub fn are_ordinary<T: Format>(x: &[T]) -> bool {
    are_within(x, T::LEAST_NORMAL, T::LARGEST)
}

/// Whether every element is finite.
///
/// ```
/// assert!(!bindings_base::are_finite(&[0.0, f32::INFINITY]));
/// ```
pub fn are_finite<T: Format>(x: &[T]) -> bool {
    are_within(x, T::Bits::default(), T::LARGEST)
}

pub(crate) fn has_nan<T: Format>(x: &[T]) -> bool {
    !are_within(x, T::Bits::default(), T::INFINITE)
}

/// Whether every magnitude is in `least..=most`. One outside makes a difference negative.
#[inline(never)]
fn are_within<T: Format>(x: &[T], least: T::Bits, most: T::Bits) -> bool {
    let zero = T::Bits::default();
    let signs = dispatch!(Backend::active(), s => s.enter(
        #[inline(always)]
        || {
            let mut signs = zero;
            for x in x {
                signs = signs | (x.magnitude() - least) | (most - x.magnitude());
            }
            signs
        }
    ));
    signs >= zero
}
