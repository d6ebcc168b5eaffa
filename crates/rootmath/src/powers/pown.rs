//! `pown` and `rootn`, whose second argument is an integer.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Vector};

use super::exact_power::exact;
use super::general::{Logarithm, SingleHead, log2_of_power};
use super::near_short;
use super::routing::powers;
use super::rules::{Family, Second, finish};
use crate::Real;
use crate::arith::{Format, Rounded};
use crate::driver::{
    Exact, Function, Kernel, Middle, Operand, by_last_tier, entry_points, in_doubles, on_vectors,
};
use crate::width::Width;

/// x to the integer power n, with the special values of [`pow`](crate::pow).
///
/// n is never rounded to `T`, so its parity always counts. n = 0 gives 1, even for NaN.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::pown(2.0_f64, -1074), 5e-324);
/// ```
#[inline]
#[must_use]
pub fn pown<T: Real>(x: T, n: i32) -> T {
    T::one_with_integer::<Pown, _>(Backend::active(), x, [n])
}

/// The nth root of x. This is not `pow(x, 1.0 / n)`, which rounds the exponent first.
///
/// The first row that matches applies:
///
/// | Arguments | Result |
/// |---|---|
/// | n = 0; x is NaN; x < 0 with even n | NaN |
/// | x = ±0 | 0 if n > 0, else ∞; with the sign of x only for odd n |
/// | x = ±∞ | ∞ if n > 0, else 0; with the sign of x |
/// | x < 0 with odd n | negative |
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::rootn(125.0_f64, 3), 5.0);
/// ```
#[inline]
#[must_use]
pub fn rootn<T: Real>(x: T, n: i32) -> T {
    T::one_with_integer::<Rootn, _>(Backend::active(), x, [n])
}

/// The kernel of `rootn` if `ROOT`, or else of `pown`.
#[derive(Clone, Copy)]
pub struct IntegerExponent<const ROOT: bool>;
pub type Pown = IntegerExponent<false>;
pub type Rootn = IntegerExponent<true>;

entry_points!(Pown: Pown = Pown {}, [i32, i32; 1], powers::<Pown, _, _>);
entry_points!(Rootn: Rootn = Rootn {}, [i32, i32; 1], powers::<Rootn, _, _>);

impl<const ROOT: bool> From<IntegerExponent<ROOT>> for Family {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn from(_: IntegerExponent<ROOT>) -> Self {
        if ROOT { Self::Rootn } else { Self::Pown }
    }
}

impl<const ROOT: bool> Kernel<f32, 1> for IntegerExponent<ROOT>
where
    Self: Function<f64, i32, 1>,
{
    type Arg = i32;
    type Head<S: Isa> = SingleHead<S>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f32>, [n]: [Vector<S, f32>; 1]) -> Self::Head<S> {
        if const { SingleHead::<S>::IN_PAIRS } {
            // An n that the conversion may have rounded is left to the next tier.
            let n = n.ints_to_floats();
            let n = n
                .abs()
                .lt(n.constant(16_777_216.0))
                .select(n, n.constant(f32::NAN));
            return SingleHead::Pairs(Logarithm::new::<ROOT>(x, n));
        }
        let n = n.widen_ints();
        SingleHead::Wide(log2_of_power(x, if ROOT { n.constant(1.0) / n } else { n }))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f32>,
        [n]: [Vector<S, f32>; 1],
    ) -> Rounded<S, f32> {
        let second = Second {
            value: n.ints_to_floats(),
            bits: Some(n),
        };
        finish(z.bracket(x.token()), self.into(), x, second)
    }

    fn slow(self, backend: Backend, x: &mut [f32], n: [Operand<'_, i32>; 1]) {
        in_doubles::<Self, _, 1>(self, backend, x, n);
    }
}

impl<const ROOT: bool> Kernel<f64, 1> for IntegerExponent<ROOT> {
    type Arg = i32;
    type Head<S: Isa> = Logarithm<S, f64>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f64>, [n]: [Vector<S, f64>; 1]) -> Self::Head<S> {
        Logarithm::new::<ROOT>(x, n)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f64>,
        [n]: [Vector<S, f64>; 1],
    ) -> Rounded<S, f64> {
        let second = Second {
            value: n,
            bits: Some(n + f64::ROUNDER),
        };
        finish(z.bracket(), self.into(), x, second)
    }

    fn slow(self, backend: Backend, x: &mut [f64], n: [Operand<'_, i32>; 1]) {
        if ROOT {
            return by_last_tier(self, x, n);
        }
        on_vectors(Pown {}, backend, x, n);
    }
}

impl Middle<f64, 1> for Pown {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Isa>(self, x: Vector<S, f64>, [n]: [Vector<S, f64>; 1]) -> Rounded<S, f64> {
        near_short::round(Family::Pown, x, n)
    }
}

impl<const ROOT: bool> Exact<1> for IntegerExponent<ROOT> {
    fn exact(self, format: Format, x: f64, [n]: [f64; 1]) -> f64 {
        exact(self.into(), format, x, n)
    }
}
