//! `pow` and `powr`, whose exponent is a float.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Vector};

use super::exact_power::exact;
use super::general::{Logarithm, SingleHead, log2_of_power};
use super::near_short;
use super::routing::powers;
use super::rules::{Family, Second, finish};
use crate::Real;
use crate::arith::{Format, Rounded};
use crate::driver::{Exact, Kernel, Middle, Operand, entry_points, in_doubles, on_vectors};

/// x to the power y, as IEEE 754 and C define it.
///
/// The first row that matches applies:
///
/// | Arguments | Result |
/// |---|---|
/// | y = ±0, or x = 1, even beside NaN | 1 |
/// | any other NaN | NaN |
/// | x = −1, y = ±∞ | 1 |
/// | y = +∞ | +0 if \|x\| < 1, else +∞ |
/// | y = −∞ | +∞ if \|x\| < 1, else +0 |
/// | x = ±0 | ∞ if y < 0, else 0; with the sign of x only for an odd integer y |
/// | x = ±∞ | 0 if y < 0, else ∞; with the sign of x only for an odd integer y |
/// | x < 0 | NaN unless y is an integer; negative for odd y |
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::pow(10.0_f64, -1.0), 0.1);
/// ```
#[inline]
#[must_use]
pub fn pow<T: Real>(x: T, y: T) -> T {
    T::one_with_floats::<Pow, _>(Backend::active(), x, [y])
}

/// x to the power y, defined as exp(y·ln x).
///
/// Any NaN, x < 0 (but not −0), 0⁰, ∞⁰ and 1 to the power ±∞ give NaN. The rest is
/// [`pow`] of |x| and y.
///
/// Correctly rounded for every input. Never panics.
///
/// ```
/// assert_eq!(rootmath::powr(9.0_f32, 1.5), 27.0);
/// ```
#[inline]
#[must_use]
pub fn powr<T: Real>(x: T, y: T) -> T {
    T::one_with_floats::<Powr, _>(Backend::active(), x, [y])
}

pub struct Pow;
pub struct Powr;

entry_points!(Pow: RealExponent = RealExponent::Pow, [f32, f64; 1], powers::<Pow, _, _>);
entry_points!(Powr: RealExponent = RealExponent::Powr, [f32, f64; 1], powers::<Powr, _, _>);

/// The kernel of both. They differ only off the fast path, so they share its code.
#[derive(Clone, Copy)]
pub enum RealExponent {
    Pow,
    Powr,
}

impl From<RealExponent> for Family {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn from(kernel: RealExponent) -> Self {
        match kernel {
            RealExponent::Pow => Self::Pow,
            RealExponent::Powr => Self::Powr,
        }
    }
}

impl Kernel<f32, 1> for RealExponent {
    type Arg = f32;
    type Head<S: Isa> = SingleHead<S>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f32>, [y]: [Vector<S, f32>; 1]) -> Self::Head<S> {
        if const { SingleHead::<S>::IN_PAIRS } {
            SingleHead::Pairs(Logarithm::new::<false>(x, y))
        } else {
            SingleHead::Wide(log2_of_power(x, y.widen()))
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f32>,
        [y]: [Vector<S, f32>; 1],
    ) -> Rounded<S, f32> {
        finish(z.bracket(x.token()), self.into(), x, Second::exactly(y))
    }

    fn slow(self, backend: Backend, x: &mut [f32], y: [Operand<'_, f32>; 1]) {
        match self {
            Self::Pow => in_doubles::<Pow, _, 1>(self, backend, x, y),
            Self::Powr => in_doubles::<Powr, _, 1>(self, backend, x, y),
        }
    }
}

impl Kernel<f64, 1> for RealExponent {
    type Arg = f64;
    type Head<S: Isa> = Logarithm<S, f64>;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn head<S: Isa>(self, x: Vector<S, f64>, [y]: [Vector<S, f64>; 1]) -> Self::Head<S> {
        Logarithm::new::<false>(x, y)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f64>,
        [y]: [Vector<S, f64>; 1],
    ) -> Rounded<S, f64> {
        finish(z.bracket(), self.into(), x, Second::exactly(y))
    }

    fn slow(self, backend: Backend, x: &mut [f64], y: [Operand<'_, f64>; 1]) {
        on_vectors(self, backend, x, y);
    }
}

impl Middle<f64, 1> for RealExponent {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn middle<S: Isa>(self, x: Vector<S, f64>, [y]: [Vector<S, f64>; 1]) -> Rounded<S, f64> {
        near_short::round(self.into(), x, y)
    }
}

impl Exact<1> for RealExponent {
    fn exact(self, format: Format, x: f64, [y]: [f64; 1]) -> f64 {
        exact(self.into(), format, x, y)
    }
}
