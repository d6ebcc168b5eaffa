//! Maclaurin series in fixed point, which the last tier tries first.
//!
//! Most of a function's hardest arguments are small. The general routines lose bits to cancellation
//! there, whereas a series needs only a few terms.
//!
//! # Error budget
//!
//! Everything is divided by 16. The variable z is below 2^−8, and no coefficient is above 1/3 or above 256
//! times the one before it. So no difference is negative.
//!
//! The terms after the first are summed in two limbs, and then multiplied by z. In units of 2^−128,
//! their truncations come to 5.4 and the terms left out to 1.4. The other steps have three limbs, and
//! lose less than 20 units of 2^−192.

use crate::arith::{Approximation, Format, Fraction, normalize};
use crate::tables::layout::SeriesTerms;

/// The terms after the first are summed until the power of z is below 2^−`BITS`.
const BITS: u32 = 126;
/// z must be below 2^−`LEAST_SHIFT`.
const LEAST_SHIFT: u32 = 8;

/// The powers of x in a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Powers {
    /// x, x², x³ and so on, with z = |x|.
    All,
    /// x, x³, x⁵ and so on, with z = x².
    Odd,
    /// x², x⁴, x⁶ and so on, with z = x².
    Even,
}

/// A function as a constant, plus or minus a series.
#[derive(Clone, Copy, Debug)]
pub struct Maclaurin {
    /// A sixteenth of the constant, if there is one. The constant is at least 1.
    constant: Option<[u64; 3]>,
    is_subtracted: bool,
    powers: Powers,
    terms: &'static SeriesTerms,
    alternates: bool,
}

impl Maclaurin {
    /// A series whose coefficients are all positive.
    pub const fn new(powers: Powers, terms: &'static SeriesTerms) -> Self {
        Self {
            constant: None,
            is_subtracted: false,
            powers,
            terms,
            alternates: false,
        }
    }

    /// The same with every second coefficient negative, if `alternates`.
    pub const fn alternating(self, alternates: bool) -> Self {
        Self { alternates, ..self }
    }

    /// 1 plus the series.
    pub const fn plus_one(self) -> Self {
        let constant = Some([1 << 60, 0, 0]);
        Self { constant, ..self }
    }

    /// 1 minus the series.
    pub const fn taken_from_one(self) -> Self {
        self.taken_from([1 << 60, 0, 0])
    }

    /// A constant minus the series, given a `sixteenth` of that constant.
    pub const fn taken_from(self, sixteenth: [u64; 3]) -> Self {
        Self {
            constant: Some(sixteenth),
            is_subtracted: true,
            ..self
        }
    }

    /// The function's value in `format`, if x is small and not zero, and no midpoint is too near.
    #[inline(never)]
    pub fn round(&self, format: Format, x: f64) -> Option<f64> {
        let magnitude = format.value(self.magnitude(x)?.settle(format)?);
        Some(match self.constant {
            None => magnitude.copysign(x),
            Some(_) => magnitude,
        })
    }

    /// The magnitude of the function's value.
    #[inline(always)]
    pub fn magnitude(&self, x: f64) -> Option<Approximation<3>> {
        if x == 0.0 {
            return None;
        }
        // |x| is the fraction `significand`/2^64, shifted down.
        let (significand, scale) = normalize(x);
        let shift = u32::try_from(-64 - scale).ok()?;
        let first = (Fraction::of_limb(0, significand), shift);
        let square = (first.0.scaled(significand), 2 * shift);
        let ((z, z_shift), (lead, lead_shift)) = match self.powers {
            Powers::All => (first, first),
            Powers::Odd => (square, first),
            Powers::Even => (square, square),
        };
        if z_shift < LEAST_SHIFT {
            return None;
        }

        let z = z.shifted_far(z_shift);
        let alternates = self.alternates != (self.powers == Powers::All && x < 0.0);
        let terms = self.terms.later[..BITS.div_ceil(z_shift) as usize].iter();
        let short_z = Fraction([z.0[0], z.0[1]]);
        let Fraction([high, low]) = terms.rfold(Fraction::ZERO, |sum, &term| {
            Fraction(term).plus_or_minus(sum * short_z, alternates)
        });
        let later = Fraction([high, low, 0]) * z;
        let series = Fraction(self.terms.first).plus_or_minus(later, alternates) * lead;
        let slack = (1_u64 << 59).checked_shr(z_shift - 8).unwrap_or(0) + 21;
        let Some(constant) = self.constant.map(Fraction) else {
            return Some(Approximation {
                fraction: series,
                exponent: 4 - lead_shift as i32,
                slack,
            });
        };
        let series = series.shifted_far(lead_shift);
        let is_less = self.is_subtracted != (self.powers != Powers::Even && x < 0.0);
        Some(Approximation {
            fraction: constant.plus_or_minus(series, is_less),
            exponent: 4,
            slack,
        })
    }
}
