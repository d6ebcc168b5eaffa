//! The last tier: a + L in fixed point, at the scale of the larger term.
//!
//! The sum may cancel any number of bits, and has no known sign. So it cannot be an [`Approximation`], and is
//! rounded here, with the same rising precision.
//!
//! # Error budget
//!
//! The exponent d·log2 e is within |d| + 2 units: one in the constant, and a truncation for each part of d.
//! [`softplus`] derives the error of L from there. Bringing each term to the common scale loses a unit.

use cpumath_simd::vector::{Scalar, Vector};

use crate::arith::{Approximation, DoubleWord, Fixed, Format, Fraction, normalize};
use crate::cores::{exp, softplus};
use crate::tables::for_fixed::LOG2_SERIES;

/// The result for a ≥ b, both finite, and a gap that does not vanish. The longest sum is rounded as it stands.
pub fn round(format: Format, a: f64, b: f64) -> f64 {
    (Sum::<2>::of(a, b).settle(format))
        .or_else(|| Sum::<3>::of(a, b).settle(format))
        .unwrap_or_else(|| {
            let sum = Sum::<6>::of(a, b);
            sum.nearest(sum.magnitude.fraction, format)
        })
}

/// The result. Its fraction may be of any size below 1, even less than the slack.
pub struct Sum<const N: usize> {
    pub magnitude: Approximation<N>,
    pub is_negative: bool,
}

impl<const N: usize> Sum<N> {
    #[inline(never)]
    pub fn of(a: f64, b: f64) -> Self {
        let (mut magnitude, mut is_negative) = (softplus::fixed(power_of_gap(a, b), 0.0), false);
        if a != 0.0 {
            let (mantissa, scale) = normalize(a);
            let exponent = magnitude.exponent.max(scale + 65);
            let first = Fraction::of_limb(0, mantissa).shifted_far(exponent.abs_diff(scale + 64));
            let second = (magnitude.fraction).shifted_far(exponent.abs_diff(magnitude.exponent));
            is_negative = a < 0.0 && first.0 > second.0;
            let fraction = if is_negative {
                first - second
            } else {
                second.plus_or_minus(first, a < 0.0)
            };
            let slack = magnitude.slack + 2;
            magnitude = Approximation {
                fraction,
                exponent,
                slack,
            };
        }
        Self {
            magnitude,
            is_negative,
        }
    }

    /// The rounded result, if both ends of its interval have one sign and round alike.
    fn settle(&self, format: Format) -> Option<f64> {
        let fraction = self.magnitude.fraction;
        let slack = Fraction::of_limb(N - 1, self.magnitude.slack);
        if cfg!(every_tier) || fraction.0 <= slack.0 {
            return None;
        }
        let [near, far] = [fraction - slack, fraction + slack].map(|end| self.nearest(end, format));
        (near == far).then_some(near)
    }

    /// The nearest value to `fraction` at this sum's scale and sign. A sticky bit keeps it off any midpoint.
    fn nearest(&self, fraction: Fraction<N>, format: Format) -> f64 {
        let empty = fraction.0[..N - 1]
            .iter()
            .take_while(|&&limb| limb == 0)
            .count();
        let top = [
            fraction.0[empty].max(1),
            *fraction.0.get(empty + 1).unwrap_or(&0),
        ];
        let (bits, zeros) = Fraction(top).leading_bits();
        let scale = self.magnitude.exponent - 64 * (empty as i32 + 1) - zeros as i32;
        let size = format.nearest(bits | 1, scale);
        if self.is_negative { -size } else { size }
    }
}

/// e^(b − a), which is at most 1.
fn power_of_gap<const N: usize>(a: f64, b: f64) -> Approximation<N> {
    let gap = DoubleWord::sum(Vector::splat(Scalar, b), Vector::splat(Scalar, -a));
    let (high, low) = (gap.high.lane(0), gap.low.lane(0));
    let (whole, fraction) = (1, Fraction::leading(&LOG2_SERIES[0]));
    let mut exponent = Fixed::from(Fraction::ZERO);
    for part in [high, low] {
        if part != 0.0 {
            exponent = exponent + Fixed { whole, fraction }.times_float(part);
        }
    }
    exp::fixed::exp2(exponent, high.abs() as u64 / 2 + 2)
}
