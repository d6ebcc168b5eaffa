//! Piecewise polynomials in double words.
//!
//! # Method
//!
//! z + 2 is rounded to seven bits, which choose a piece. So pieces are 1/32 wide up to z = 2, and
//! twice that in each binade of z + 2 after it. The distance d from a piece's centre is exact. The
//! quantile finds its pieces in another way, and evaluates them here too.
//!
//! # Error budget
//!
//! The error bound that is stored with the table covers evaluating the terms from d⁴ on. One percent more
//! covers all errors of order u².
//!
//! **Fast tier.** c₀ + c₁·d is exact except for such errors. Let W be the sum of the later terms. The
//! generator checks that the first of them is at least five times the others. So W/d² is within 3u, of which
//! 1.5u is from dropping the low parts of c₂ and c₃. Its products with d and two sums add 3u, or unfused 4u.
//!
//! A low part l of d adds l·(c₁ + 2W/d), which is within 0.3u·W of the true change.
//!
//! **Middle tier.** The last four steps of Horner's scheme are in double words.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::DoubleWord;
use crate::cores::exp::estimate::Estimate;
use crate::tables::layout::Pieces;
use crate::width::U;

/// The bits of z + 2 that do not choose a piece.
const DROPPED: u32 = 46;

/// An argument as a piece and a distance from its centre.
#[derive(Clone, Copy)]
pub struct Place<S: Simd<f64>> {
    pub(super) index: Vector<S, f64>,
    pub(super) d: DoubleWord<S, f64>,
}

impl<S: Simd<f64>> Place<S> {
    /// Finds the piece of a z ≥ 0. A NaN reads some piece, and gives NaN.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(z: Vector<S, f64>) -> Self {
        // A tie goes down. Otherwise a z just below 1/64 would have a distance of 54 bits.
        let sum = (z + 2.0).int_add(z.word((1 << (DROPPED - 1)) - 1));
        let centre = (sum & z.word(u64::MAX << DROPPED)) - 2.0;
        Self {
            index: sum >> DROPPED,
            d: DoubleWord::of_float(z - centre),
        }
    }

    /// The same for a z whose low part is at most 2u of the high.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_double_word(z: DoubleWord<S, f64>) -> Self {
        let Self { index, d } = Self::new(z.high);
        let d = DoubleWord::fast_sum(d.high, z.low);
        Self { index, d }
    }

    /// The first six terms in plain `f64`, for an `f32` result.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn first_terms<const N: usize>(self, pieces: &Pieces<N>) -> Vector<S, f64> {
        let (d, square) = (self.d.high, self.d.high * self.d.high);
        let linear = self
            .coefficient(pieces, 1)
            .high
            .mul_add(d, self.coefficient(pieces, 0).high);
        self.two_terms(&pieces.columns[3])
            .mul_add(square, self.two_terms(&pieces.columns[2]))
            .mul_add(square, linear)
    }

    /// The fast tier's value, which reads the low part of z only if it `has_low`. Its own low part is
    /// up to 2^−10 of the high.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast<const N: usize>(self, pieces: &Pieces<N>, has_low: bool) -> Estimate<S, f64> {
        let d = self.d.high;
        let (c0, c1) = (self.coefficient(pieces, 0), self.coefficient(pieces, 1));
        let [c2, c3] = self.index.lookup_pair(&pieces.columns[2]);
        let tail = self.later_terms(pieces).mul_add(d, c3).mul_add(d, c2);
        let inner = tail.mul_add(d, c1.low);
        let curved = inner * d;
        let DoubleWord { high, mut low } = if S::FUSED {
            DoubleWord::add_product(c0.high, c1.high, d)
        } else {
            DoubleWord::of_float(c0.high).plus_smaller(DoubleWord::product(c1.high, d))
        };
        low = low + c0.low;
        if has_low {
            low = inner
                .mul_add(d.constant(2.0), c1.high)
                .mul_add(self.d.low, low);
        }
        // The last of these roundings is the one that an estimate must leave room for.
        let roundings = if S::FUSED { 7.1 } else { 8.1 } + if has_low { 0.3 } else { 0.0 };
        let floor = high * (1.01 * pieces.error);
        Estimate {
            value: DoubleWord {
                high,
                low: low + curved,
            },
            error: curved.abs().mul_add(d.constant(roundings * U), floor),
        }
    }

    /// The middle tier's value.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle<const N: usize>(self, pieces: &Pieces<N>) -> Estimate<S, f64> {
        let [c2, c3] = self.index.lookup_pair(&pieces.columns[2]);
        let [c2_low, c3_low] = self.index.lookup_pair(&pieces.columns[6]);
        // Either of c₂ and c₃ may be smaller than what is added to it.
        let mut sum = DoubleWord::sum(c3, self.later_terms(pieces) * self.d.high);
        sum.low = sum.low + c3_low;
        sum = sum.times(self.d).plus_float(c2);
        sum.low = sum.low + c2_low;
        sum = self.coefficient(pieces, 1).plus_smaller(sum.times(self.d));
        let value = self.coefficient(pieces, 0).plus_smaller(sum.times(self.d));
        let error = value.high * (1.01 * pieces.error);
        Estimate { value, error }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn coefficient<const N: usize>(self, pieces: &Pieces<N>, column: usize) -> DoubleWord<S, f64> {
        let [high, low] = self.index.lookup_pair(&pieces.columns[column]);
        DoubleWord { high, low }
    }

    /// The terms from d⁴ on, divided by d⁴.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn later_terms<const N: usize>(self, pieces: &Pieces<N>) -> Vector<S, f64> {
        let square = self.d.high * self.d.high;
        self.two_terms(&pieces.columns[5])
            .mul_add(square, self.two_terms(&pieces.columns[4]))
            .mul_add(square, self.two_terms(&pieces.columns[3]))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn two_terms<const N: usize>(self, column: &[[f64; 2]; N]) -> Vector<S, f64> {
        let [even, odd] = self.index.lookup_pair(column);
        odd.mul_add(self.d.high, even)
    }
}
