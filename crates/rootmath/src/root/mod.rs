//! The roots and norms.
//!
//! Each has a [`Method`]: an estimate that holds while the radicand is in a safe range, its special
//! values and its exact fall-back. This file makes a [`Kernel`] of any method. In the error budgets,
//! u is 2^−24 or 2^−53, and the constants are rounded up to cover terms of higher order.

mod cube;
mod estimate;
pub(crate) mod length;
pub(crate) mod norm;
mod single;
mod square;
#[cfg(test)]
mod tests;

use cpumath_simd::vector::{Isa, Mask, Simd, Vector};
pub use cube::{Cbrt, Rcbrt};
use estimate::Estimate;
pub use norm::{Norm, Rnorm};
pub use square::{Rsqrt, Sqrt};

use crate::driver::{Kernel, Rounded};
use crate::width::Width;

/// A root of x and `N` more arguments.
pub trait Method<const N: usize>: Copy {
    /// Multiplying the arguments by 2^(k·`ORDER`) multiplies the result by 2^k.
    const ORDER: i32;

    /// The radicand, roughly. It is negative only if the result is NaN.
    fn radicand<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Vector<S, T>;

    /// The first half of the estimate, if it is long enough to gain from [`Kernel::head`].
    type Head<S: Simd<T>, T: Width>: Copy;
    fn head<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Self::Head<S, T>;

    /// The unrounded result, in the lanes whose radicand is within [`Width::SAFE`].
    fn estimate<S: Simd<T>, T: Width>(
        head: Self::Head<S, T>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Estimate<S, T>;

    /// Settles just the lanes whose exact result is zero, infinite or NaN.
    fn special<S: Simd<T>, T: Width>(x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Rounded<S, T>;

    /// The correctly rounded result for any input.
    fn fall_back<T: Width>(x: T, rest: [T; N]) -> T;
}

/// Whether `radicand` is within [`Width::SAFE`]. The sum moves that range of bit patterns to the
/// top of the signed integers, so one comparison checks both ends, the sign and NaN.
#[inline(always)]
fn is_safe<S: Simd<T>, T: Width>(radicand: Vector<S, T>) -> Mask<S, T> {
    let offset = T::SIGN_BIT - T::power_of_two(T::SAFE.1).to_word();
    let floor = T::power_of_two(T::SAFE.0).to_word() + offset - 1;
    radicand
        .int_add(radicand.word(offset))
        .int_gt(radicand.word(floor))
}

impl<M: Method<N>, T: Width, const N: usize> Kernel<T, N> for M {
    type Arg = T;
    type Head<S: Isa + Simd<T>> = M::Head<S, T>;
    const PAIRED: bool = true;
    const SECOND_TIER: bool = true;

    #[inline(always)]
    fn head<S: Isa + Simd<T>>(self, x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Self::Head<S> {
        M::head(x, rest)
    }

    #[inline(always)]
    fn fast<S: Isa + Simd<T>>(
        self,
        head: Self::Head<S>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        let Rounded { value, settled } = M::estimate(head, x, rest).round();
        Rounded {
            value,
            settled: settled & is_safe(M::radicand(x, rest)),
        }
    }

    /// Fills in the special values, and scales very large and very small arguments into range.
    #[inline(always)]
    fn general<S: Isa + Simd<T>>(
        self,
        _: S,
        x: Vector<S, T>,
        mut rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        let (special, radicand) = (M::special(x, rest), M::radicand(x, rest));
        let done = special.settled | is_safe(radicand);
        if done.all() {
            return special;
        }
        let is_small = radicand.lt(x.constant(T::ONE));
        let [scale, unscale] = [T::RESCALE, -T::RESCALE / M::ORDER];
        let scale = is_small.select(
            x.constant(T::power_of_two(scale)),
            x.constant(T::power_of_two(-scale)),
        );
        let unscale = is_small.select(
            x.constant(T::power_of_two(unscale)),
            x.constant(T::power_of_two(-unscale)),
        );
        for argument in &mut rest {
            *argument = *argument * scale;
        }
        let scaled = self.fast(M::head(x * scale, rest), x * scale, rest);
        // Scaling back is exact, or overflows just when the result does. Only a subnormal result
        // would be rounded twice.
        let value = scaled.value * unscale;
        let is_normal = value.abs().gt(x.constant(T::power_of_two(1 - T::BIAS)));
        special.or(Rounded {
            value,
            settled: scaled.settled & is_normal & !done,
        })
    }

    fn exact(self, x: T, rest: [T; N]) -> T {
        M::fall_back(x, rest)
    }
}

/// Whether x is zero, infinite or NaN.
#[inline(always)]
fn is_special<S: Simd<T>, T: Width>(x: Vector<S, T>) -> Mask<S, T> {
    x.eq(x.constant(T::ZERO)) | !x.abs().lt(x.constant(T::INFINITY))
}
