//! The types that sums can read.

use core::fmt::Debug;

use bytemuck::Pod;

use super::{Lanes, Vector};
use crate::Float;

mod sealed {
    pub trait Sealed {}
}

/// A stored number: `f32` or `f64`, and with the `half` feature `f16` or `bf16`. Sealed.
///
/// Widening is exact for every value.
///
/// ```
/// use cpumath_core::Element;
/// use cpumath_core::vector::Scalar;
///
/// assert_eq!(1.5f32.widen(), 1.5);
/// assert_eq!(f32::load(Scalar, &[1.5]).lane(0), 1.5);
/// assert_eq!(f32::load_partial(Scalar, &[]).lane(0), 0.0);
///
/// let mut out = [0.0; 2];
/// f32::store(f32::load(Scalar, &[1.5]), &mut out);
/// f32::store_partial(f32::load(Scalar, &[2.5]), &mut out[1..]);
/// assert_eq!(out, [1.5, 2.5]);
/// ```
pub trait Element: sealed::Sealed + Pod + Send + Sync + Debug {
    /// The type that arithmetic is done in: `f32` for the half types, and otherwise `Self`.
    type Wide: Float;

    /// The same value as a [`Wide`](Self::Wide).
    fn widen(self) -> Self::Wide;
    /// [`Vector::load`], widening. `x` must fill a register.
    fn load<S: Lanes<Self::Wide>>(s: S, x: &[Self]) -> Vector<S, Self::Wide>;
    /// [`Vector::load_partial`], widening.
    fn load_partial<S: Lanes<Self::Wide>>(s: S, x: &[Self]) -> Vector<S, Self::Wide>;
    /// [`Vector::store`], rounding to nearest. `out` must have room for a register.
    fn store<S: Lanes<Self::Wide>>(x: Vector<S, Self::Wide>, out: &mut [Self]);
    /// [`Vector::store_partial`], rounding to nearest.
    fn store_partial<S: Lanes<Self::Wide>>(x: Vector<S, Self::Wide>, out: &mut [Self]);
}

macro_rules! element {
    ($type:ty => $wide:ty, $load:ident, $load_partial:ident, $store:ident, $store_partial:ident) => {
        impl sealed::Sealed for $type {}

        impl Element for $type {
            type Wide = $wide;

            #[inline(always)]
            fn widen(self) -> $wide {
                self.into()
            }
            #[inline(always)]
            fn load<S: Lanes<$wide>>(s: S, x: &[Self]) -> Vector<S, $wide> {
                Vector::$load(
                    s,
                    bytemuck::must_cast_slice(&x[..Vector::<S, $wide>::LANES]),
                )
            }
            #[inline(always)]
            fn load_partial<S: Lanes<$wide>>(s: S, x: &[Self]) -> Vector<S, $wide> {
                Vector::$load_partial(s, bytemuck::must_cast_slice(x))
            }
            #[inline(always)]
            fn store<S: Lanes<$wide>>(x: Vector<S, $wide>, out: &mut [Self]) {
                x.$store(bytemuck::must_cast_slice_mut(
                    &mut out[..Vector::<S, $wide>::LANES],
                ));
            }
            #[inline(always)]
            fn store_partial<S: Lanes<$wide>>(x: Vector<S, $wide>, out: &mut [Self]) {
                x.$store_partial(bytemuck::must_cast_slice_mut(out));
            }
        }
    };
}

element!(f32 => f32, load, load_partial, store, store_partial);
element!(f64 => f64, load, load_partial, store, store_partial);
#[cfg(feature = "half")]
element!(half::f16 => f32, load_f16, load_f16, store_f16, store_f16);
#[cfg(feature = "half")]
element!(half::bf16 => f32, load_bf16, load_bf16, store_bf16, store_bf16);
