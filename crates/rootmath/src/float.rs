//! The two types that formulas and logits compute in.

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::driver::on_lanes;
use crate::real::{OfFloats, OfIntegers, OfTwins, Real};

/// `f32` or `f64`. Sealed.
///
/// ```
/// use rootmath::Formula;
///
/// fn double<T: rootmath::Float>(x: &mut [T]) {
///     rootmath::formula!(|x: T| x + x).in_place([x]);
/// }
/// let mut x = [1.5_f32];
/// double(&mut x);
/// assert_eq!(x, [3.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "expected `f32` or `f64`, found `{Self}`",
    note = "a formula over `f16` or `bf16` slices computes in `f32`"
)]
pub trait Float: cpumath_simd::Float + Real + OnVectors {}

/// A vector of `T`, for code that cannot tell that `S` has lanes of that type.
pub type Of<S, T> = Vector<<T as OnVectors>::On<S>, T>;

/// Picks the code for this type. Not being exported, it also seals [`Float`].
pub trait OnVectors: cpumath_core::Float {
    /// `S` itself.
    #[doc(hidden)]
    type On<S: Isa>: Isa + Simd<Self>;

    #[cfg(feature = "exp-log")]
    #[doc(hidden)]
    const LOGITS: &'static crate::logits::entries::Entries<Self>;

    #[doc(hidden)]
    fn on<S: Isa>(s: S) -> Self::On<S>;
    #[doc(hidden)]
    fn lanes_with_floats<F: OfFloats<N>, S: Isa, const N: usize>(
        x: Of<S, Self>,
        rest: [Of<S, Self>; N],
        active: u64,
    ) -> Of<S, Self>;
    #[doc(hidden)]
    fn lanes_with_integer<F: OfIntegers<1>, S: Isa>(
        x: Of<S, Self>,
        n: i32,
        active: u64,
    ) -> Of<S, Self>;
    #[doc(hidden)]
    fn lanes_of_twins<F: OfTwins, S: Isa>(x: Of<S, Self>, active: u64) -> [Of<S, Self>; 2];
}

macro_rules! float {
    ($type:ty, $logits:ident) => {
        impl Float for $type {}

        impl OnVectors for $type {
            type On<S: Isa> = S;

            #[cfg(feature = "exp-log")]
            const LOGITS: &'static crate::logits::entries::Entries<Self> =
                &crate::logits::entries::$logits;

            #[inline(always)]
            fn on<S: Isa>(s: S) -> S {
                s
            }
            #[inline(always)]
            fn lanes_with_floats<F: OfFloats<N>, S: Isa, const N: usize>(
                x: Of<S, Self>,
                rest: [Of<S, Self>; N],
                active: u64,
            ) -> Of<S, Self> {
                on_lanes::function::<F, S, Self, Self, N>(x, rest, active)
            }
            #[inline(always)]
            fn lanes_with_integer<F: OfIntegers<1>, S: Isa>(
                x: Of<S, Self>,
                n: i32,
                active: u64,
            ) -> Of<S, Self> {
                let n = x.constant(crate::driver::Lane::to_lane(n));
                on_lanes::function::<F, S, Self, i32, 1>(x, [n], active)
            }
            #[inline(always)]
            fn lanes_of_twins<F: OfTwins, S: Isa>(x: Of<S, Self>, active: u64) -> [Of<S, Self>; 2] {
                on_lanes::twins::<F, S, Self>(x, active)
            }
        }
    };
}

float!(f32, SINGLE);
float!(f64, DOUBLE);
