//! The inverse of the error function: the z ≥ 0 with erf z = a and erfc z = q, where a + q = 1.
//!
//! # Estimate
//!
//! Winitzki's closed formula gives z to a few parts in a thousand. Two steps then solve
//! L(z) = −ln q for L = −ln erfc, which bends as little far out in the tail as it does next to 0.
//! With H = L′, A = H − 2z and s = (−ln q − L(z)) / H, a step is three terms of the inverse series:
//!
//! s − A·s²/2 + (2A² − H·A + 2)·s³/6.
//!
//! The estimate is NaN unless the second step is below 2^-32 of z, so its error does not depend on
//! the start. That step is good to 2^-49 of itself, but for the error of erf or erfc. Below z = ¼ it
//! takes erf, whose error grows by 1.05. From there on it takes erfc, whose error is divided by
//! z·H > 0.36. The estimate is therefore good to 2^-43.1 or 2^-79.6.

use super::{
    ball::Ball,
    double_word::DoubleWord,
    elementary::{Exponential, ln_1p},
    estimate::{ln, split},
    gaussian::erf_and_erfc,
    number::{Number, select},
    taylor,
};
use crate::format::{scale, two_to};
use std::f64::consts::{FRAC_2_SQRT_PI, PI};

/// erf z and erfc z at the root. The smaller is exact, and the other is exact too unless q < ½.
#[derive(Clone, Copy)]
pub(crate) struct Masses {
    inner: f64,
    outer: DoubleWord,
}

impl Masses {
    #[inline(always)]
    pub fn of_erf(a: f64) -> Self {
        let outer = DoubleWord::sum(1.0, -a);
        Self { inner: a, outer }
    }

    #[inline(always)]
    pub fn of_erfc(q: f64) -> Self {
        let (inner, outer) = (1.0 - q, DoubleWord::of(q));
        Self { inner, outer }
    }

    /// The root, for a ≥ 2^-200. In `f64`, q must have no low part if a > ¼.
    #[inline(always)]
    pub fn estimate<N: Number>(self) -> N {
        let (z, step) = self.last_step::<N>();
        let is_close = step.abs() <= z * two_to(-32);
        N::of(z) + N::of(if is_close { step } else { f64::NAN })
    }

    #[inline(always)]
    fn last_step<N: Number>(self) -> (f64, f64) {
        let start = self.start();
        let z = start + self.step::<f64>(start);
        (z, self.step::<N>(z))
    }

    #[inline(always)]
    fn start(self) -> f64 {
        const SHAPE: f64 = 0.147;
        let a = self.inner;
        let depth = select(a < two_to(-10), a * a, -ln(self.outer.hi * (1.0 + a)));
        let (b, c) = (2.0 / (PI * SHAPE) - 0.5 * depth, depth * (1.0 / SHAPE));
        (c / ((b * b + c).sqrt() + b)).sqrt()
    }

    #[inline(always)]
    fn step<N: Number>(self, z: f64) -> f64 {
        let square = N::of(z) * N::of(z);
        let (erf, erfc) = erf_and_erfc(N::of(z), square);
        let binade = split(self.outer.hi).1;
        let outer = N::from_parts(self.outer).scaled(-binade);
        let excess = select(
            z < 0.25,
            (N::of(self.inner) - erf).times(two_to(-binade)),
            N::from_parts(erfc.value).scaled(erfc.exponent - binade) - outer,
        );
        let bell = Exponential::of(-square);
        let ratio = bell.significand().hi() / erfc.value.hi;
        let slope = FRAC_2_SQRT_PI * scale(ratio, bell.exponent - erfc.exponent);
        let (s, bend) = (ln_1p(excess.hi() / outer.hi()) / slope, slope - 2.0 * z);
        let cubic = (bend * (2.0 * bend - slope) + 2.0) * (1.0 / 6.0);
        s + s * s * (cubic * s - 0.5 * bend)
    }

    /// A ball that holds the root, and shrinks as `bits` grows. `bits` is at least 200, so that there is a
    /// step: the start alone need not hold the root.
    pub fn root(self, bits: usize) -> Ball {
        let start = if self.inner < two_to(-100) {
            Ball::of(self.inner, bits) * taylor::pi(bits).sqrt().scaled(-1)
        } else {
            let (z, step) = self.last_step::<DoubleWord>();
            Ball::of(z, bits) + step
        };
        (0..(bits / 100).ilog2()).fold(start, |z, _| self.enclose(z.short_centre()))
    }

    /// Newton's step h from an exact z, widened so that it holds the root.
    ///
    /// (erf(z + δ) − erf z) / erf′ z is the integral of e^(−2zt − t²) from 0 to δ. For |δ| ≤ 2|h| the
    /// exponent is at most ε = 4|h|·(z + |h|) in size. If ε ≤ 1/4, the integral therefore takes the
    /// value h within 2|h|·(e^ε − 1) ≤ 4|h|·ε of δ = h.
    fn enclose(self, z: Ball) -> Ball {
        let square = z.square();
        let missing = if self.inner < 0.5 {
            -taylor::erf(square.clone()) + self.inner
        } else {
            taylor::erfc(square.clone()) - self.outer.hi
        };
        let h = missing * taylor::exp(square) * taylor::pi(z.bits).sqrt().scaled(-1);
        let epsilon = h.ceiling() + z.ceiling().max(h.ceiling()) + 3;
        if epsilon > -2 {
            return Ball::unknown(z.bits);
        }
        let error = h.ceiling() + epsilon + 2;
        (z + h).widened(error)
    }
}
