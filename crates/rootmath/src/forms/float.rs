//! The two types that formulas and logits compute in.

use cpumath_simd::vector::{Isa, Simd, Vector};

use super::real::Real;
use crate::driver::{Callable, Lane, on_lanes};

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
    /// `S` itself, under a name that tells generic code that it has lanes of this type.
    #[doc(hidden)]
    type On<S: Isa>: Isa + Simd<Self>;

    #[doc(hidden)]
    fn on<S: Isa>(s: S) -> Self::On<S>;
    /// The lane that holds an integer input.
    #[doc(hidden)]
    fn integer_lane(n: i32) -> Self;
    /// [`on_lanes::function`].
    #[doc(hidden)]
    fn on_lanes<F: Callable<N, M>, S: Isa, const N: usize, const M: usize>(
        f: F,
        inputs: [Of<S, Self>; N],
        active: u64,
    ) -> [Of<S, Self>; M];
}

macro_rules! float {
    ($type:ty) => {
        impl Float for $type {}

        impl OnVectors for $type {
            type On<S: Isa> = S;

            #[inline(always)]
            fn on<S: Isa>(s: S) -> S {
                s
            }
            #[inline(always)]
            fn integer_lane(n: i32) -> Self {
                n.to_lane()
            }
            #[inline(always)]
            fn on_lanes<F: Callable<N, M>, S: Isa, const N: usize, const M: usize>(
                f: F,
                inputs: [Of<S, Self>; N],
                active: u64,
            ) -> [Of<S, Self>; M] {
                on_lanes::function(f, inputs, active)
            }
        }
    };
}

float!(f32);
float!(f64);
