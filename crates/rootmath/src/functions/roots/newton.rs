//! What the roots and norms share: each is a seed and one Newton step.

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{NewtonStep, Rounded, is_within};
use crate::driver::{Function, Inputs};
use crate::width::Width;

/// What the shared middle tier, [`rescaled`](super::rescaled), needs to know of a root of `N` inputs.
pub trait NewtonRoot<const N: usize>: Function<N> {
    /// Multiplying the inputs by 2^(k·`ORDER`) multiplies the result by 2^k.
    const ORDER: i32;

    /// The radicand, with its rounding errors. It is negative only if the result is NaN.
    fn radicand<S: Simd<T>, T: Width>(x: Inputs<S, T, N>) -> Vector<S, T>;

    /// The unrounded result, in the lanes whose radicand [is safe](is_safe).
    fn step<S: Simd<T>, T: Width>(x: Inputs<S, T, N>) -> NewtonStep<S, T>;

    /// The fast tier.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn round<S: Simd<T>, T: Width>(x: Inputs<S, T, N>) -> Rounded<S, T> {
        Self::step(x).round().only(is_safe(Self::radicand(x)))
    }
}

/// Whether `radicand` is within [`Width::SAFE`].
#[cfg_attr(not(unoptimized), inline(always))]
pub fn is_safe<S: Simd<T>, T: Width>(radicand: Vector<S, T>) -> Mask<S, T> {
    is_within(radicand, T::SAFE)
}
