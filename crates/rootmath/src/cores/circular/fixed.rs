//! The sine, cosine and tangent in fixed point.
//!
//! # Method
//!
//! Payne and Hanek's reduction multiplies the significand of x by the 512 bits of 1/(2π) that matter:
//! earlier bits give whole turns, and later ones less than 2^−459 of a turn. The distance to the
//! nearest multiple of π/2 is at least 2^−61 radians, so 384 bits of it are right. Taylor series give
//! the sine and the cosine of that distance r ≤ π/4.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N ≤ 6 limbs, and θ = r scaled to [π/8, π/4):
//!
//! | Value | Error | From |
//! |---|---|---|
//! | θ | 2·N + 2 | two truncated factors and a product |
//! | r², below 0.617 | 5.2·N + 4.2 | 1.58 times the above, a product and a shift |
//! | 1 − cos r, 1 − sin(r)/r | 12·N + 9 | the added terms have 6.7·N + 4 and the subtracted ones 3.7·N + 1.5; the terms left out 1 |
//! | A quarter of cos r, or of θ·sin(r)/r | 4·N + 4 | 13.5·N + 9.1 for the second, and a shift |
//! | An eighth of their quotient | 24·N + 37 | see [`Octant::tan`] |

use core::array;

use crate::arith::{Approximation, Fraction, decompose, normalize};
use crate::tables::for_circular::TURNS_PER_RADIAN;
use crate::tables::for_fixed::{EXP_SERIES, FRAC_PI_4};

/// An angle as a number of quarter turns, plus or minus r = `magnitude`·2^−`shift`·π/4.
#[derive(Clone, Copy)]
pub struct Octant {
    /// Only the lowest two bits count.
    pub quarters: u64,
    /// Whether r is subtracted.
    pub is_before: bool,
    /// At least 1/2.
    magnitude: [u64; 6],
    shift: u32,
}

impl Octant {
    /// x radians, for finite x ≥ 2^−60.
    pub fn of_radians(x: f64) -> Self {
        let (significand, exponent) = decompose(x);
        let (_, turns) = Fraction::<8>(window(&TURNS_PER_RADIAN, exponent)).times(significand);
        let (quarters, Fraction(rest)) = turns.times(4);
        let is_before = rest[0] >> 63 == 1;
        let rest = rest.map(|limb| if is_before { !limb } else { limb });
        let zeros = rest[0].leading_zeros();
        Self {
            quarters: quarters + u64::from(is_before),
            is_before,
            magnitude: window(&rest, zeros as i32),
            shift: zeros - 1,
        }
    }

    /// π·x for 0 ≤ x < 2^53, or as an `Err` the number of quarter turns if that is an integer.
    pub fn of_half_turns(x: f64) -> Result<Self, u64> {
        let below = (2.0 * x) as u64;
        let past = 2.0 * x - below as f64;
        let is_before = past > 0.5;
        let rest = if is_before { 1.0 - past } else { past };
        if rest == 0.0 {
            return Err(below);
        }
        let (significand, exponent) = normalize(rest);
        // A `magnitude` of 1, an eighth of a turn, does not fit, so it is made one unit less.
        let (magnitude, shift) = match u32::try_from(-exponent - 65) {
            Ok(shift) => (Fraction::of_limb(0, significand).0, shift),
            Err(_) => ([u64::MAX; 6], 0),
        };
        Ok(Self {
            quarters: below + u64::from(is_before),
            is_before,
            magnitude,
            shift,
        })
    }

    /// sin r, or cos r. The fraction is from 0.088 to 1/4.
    #[inline(never)]
    pub fn series<const N: usize>(&self, is_sine: bool) -> Approximation<N> {
        let theta = Fraction::<N>::leading(&self.magnitude) * Fraction::leading(&FRAC_PI_4);
        let square = (theta * theta).shifted_far(2 * self.shift);
        // The added terms and the subtracted ones are summed separately, in two short dependency
        // chains. A small r needs fewer terms.
        let count = (3 * N + 2).min(16 * N / self.shift.max(1) as usize + 1);
        let (terms, fourth) = (EXP_SERIES[..4 * count].as_chunks::<4>().0, square * square);
        let [added, subtracted] = [0, 2].map(
            #[inline(always)]
            |place| fourth.series(terms.iter().map(|four| &four[place + usize::from(is_sine)])),
        );
        let deficit = added * square - subtracted * fourth;
        let (fraction, exponent) = if is_sine {
            let sine = theta - theta * deficit;
            (sine.shifted(0, 2), 2 - self.shift as i32)
        } else {
            (Fraction::of_limb(0, 1 << 62) - deficit.shifted(0, 2), 2)
        };
        Approximation {
            fraction,
            exponent,
            slack: 4 * N as u64 + 4,
        }
    }

    /// tan r, or its reciprocal.
    ///
    /// The divisor is at least 0.088 and the quotient at most 2.7. With an error of E in each operand,
    /// an eighth of the quotient has (E/8 + 1 + 0.34·E)/0.088 + 1.
    #[inline]
    pub fn tan<const N: usize>(&self, is_reciprocal: bool) -> Approximation<N> {
        let (top, bottom) = (self.series(!is_reciprocal), self.series(is_reciprocal));
        Approximation {
            fraction: top.fraction.shifted(0, 3).over(bottom.fraction),
            exponent: top.exponent - bottom.exponent + 3,
            slack: 6 * top.slack + 13,
        }
    }
}

/// The `N` limbs that start `first` bits after the point of a fraction, which is padded with zeros on
/// both sides.
fn window<const N: usize>(limbs: &[u64], first: i32) -> [u64; N] {
    let limb = |at: i32| u128::from(limbs.get(at as usize).copied().unwrap_or(0));
    array::from_fn(|i| {
        let at = (first >> 6) + i as i32;
        ((limb(at) << 64 | limb(at + 1)) << (first & 63) >> 64) as u64
    })
}
