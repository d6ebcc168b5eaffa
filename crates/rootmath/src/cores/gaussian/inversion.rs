//! The last tier of the inverses of erf and erfc.
//!
//! # Method
//!
//! The fast tier's estimate leaves two neighbouring floats to choose from. erf and erfc are monotonic, so
//! their value at the midpoint of the two tells which side the root is on. That value is found in
//! [fixed point](super::fixed), on 128, 192 and then 384 bits, until its interval excludes the argument.
//!
//! # Error budget
//!
//! At 384 bits, erf is within a relative 2^−365, and erfc within 2^−362. A relative change in the root
//! changes erf below ½ by at least 0.85 times as much, and erfc below ½ likewise. So the comparison can
//! err only if the root is within a relative 2^−340 of the midpoint.
//!
//! erfc above ½ is within 2^−368, and falls at a slope above 0.89. For a root of at least 2^−54, that is
//! a relative 2^−310.

use cpumath_core::Float;
use cpumath_simd::vector::Scalar;

use super::fixed;
use crate::arith::{Approximate, Approximation, DoubleWord, Format, Fraction, normalize};
use crate::cores::exp::estimate::Estimate;

/// In units of the last of 64 bits, this is at least 2^−57 of the root. That is more than the error of an
/// estimate, and at most an eighth of the gap between two floats.
const MARGIN: i64 = 128;

/// The left side of an equation in z > 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forward {
    Erf,
    Erfc,
    /// erfc(z/√2).
    Tails,
}

/// The z at which `forward` is `target`, correctly rounded. The target is given as by [`normalize`].
/// `estimate`·2^`power` is within a relative 2^−58 of z, and the estimate is from 2^−900 to 2^930.
pub fn round(
    format: Format,
    forward: Forward,
    target: (u64, i32),
    (estimate, power): (Estimate<Scalar, f64>, i32),
) -> f64 {
    let DoubleWord { high, low } = DoubleWord::fast_sum(estimate.value.high, estimate.value.low);
    let (mantissa, scale) = normalize(high.lane(0));
    // The low part is at most 2^10 units, and the mantissa has room for them.
    let units = (low.lane(0) * f64::power_of_two(-scale)) as i64;
    let below = format.round(mantissa.wrapping_add_signed(units - MARGIN), scale + power);
    let value = AtMidpoint::above(below, format, forward);
    let exceeds = value.exceeds::<2>(target).ok();
    let exceeds = (exceeds.or_else(|| value.exceeds::<3>(target).ok()))
        .unwrap_or_else(|| value.exceeds::<6>(target).unwrap_or_else(|guess| guess));
    format.value(below + u64::from(exceeds != (forward == Forward::Erf)))
}

/// A function's value at a midpoint.
struct AtMidpoint {
    forward: Forward,
    midpoint: (u64, i32),
}

impl AtMidpoint {
    /// At the midpoint between a `pattern` and the next.
    fn above(pattern: u64, format: Format, forward: Forward) -> Self {
        let (mantissa, last_place) = format.parts(pattern);
        let (odd, zeros) = (2 * mantissa + 1, (2 * mantissa + 1).leading_zeros());
        let midpoint = (odd << zeros, last_place - 1 - zeros as i32);
        Self { forward, midpoint }
    }

    /// Whether the value is above a target. If `N` limbs do not prove it, the answer is an `Err`.
    fn exceeds<const N: usize>(&self, (mantissa, scale): (u64, i32)) -> Result<bool, bool> {
        let value = self.approximate::<N>();
        // A target with a whole part is far above the value's fraction.
        let Ok(shift) = u32::try_from(value.exponent - scale - 64) else {
            return Ok(false);
        };
        let target = Fraction::of_limb(0, mantissa).shifted_far(shift);
        let exceeds = value.fraction.0 > target.0;
        let gap = Fraction::ZERO.plus_or_minus(value.fraction - target, !exceeds);
        // The shift may have truncated the target by a unit.
        if gap.0 > Fraction::of_limb(N - 1, value.slack + 1).0 && !cfg!(every_tier) {
            Ok(exceeds)
        } else {
            Err(exceeds)
        }
    }
}

impl Approximate for AtMidpoint {
    fn approximate<const N: usize>(&self) -> Approximation<N> {
        match self.forward {
            Forward::Erf => fixed::erf(self.midpoint),
            other => fixed::erfc_of_magnitude(self.midpoint, other == Forward::Tails),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Long, scattered, share_of_slack};

    /// What `check_slack` does for the other functions, at midpoints, which no `f64` holds.
    #[test]
    fn the_values_at_midpoints_keep_their_slack() {
        for (forward, least, most) in [
            (Forward::Erf, -1074.0, 0.5),
            (Forward::Erfc, -2.0, 5.9),
            (Forward::Tails, -53.0, 38.5),
        ] {
            let (mut worst, mut worst_long) = (0.0_f64, 0.0_f64);
            for (i, (a, b)) in scattered(1500).enumerate() {
                let z = if a < 0.3 {
                    (least * b).exp2() / 2.0
                } else {
                    most * b
                };
                let value = AtMidpoint::above(z.to_bits(), Format::of::<f64>(), forward);
                worst = (worst.max(share_of_slack::<2>(&value))).max(share_of_slack::<3>(&value));
                if i % 23 == 0 {
                    let midpoint = (Long::from(z) + z.next_up()) / 2.0;
                    let exact = match forward {
                        Forward::Erf => midpoint.erf(),
                        Forward::Erfc => -midpoint.erf() + 1.0,
                        Forward::Tails => -(midpoint / Long::from(2.0).sqrt()).erf() + 1.0,
                    };
                    worst_long = worst_long.max(exact.share_of_slack(value.approximate()));
                }
            }
            std::println!("{forward:?} at midpoints: {worst:.3}, in 384 bits {worst_long:.3}");
            assert!(worst.max(worst_long) < 1.0 && worst.min(worst_long) > 0.001);
        }
    }

    /// erfc z is 1 − 2^−53 near z = 2^−53·√π/2, and steps by 2^−106 from one midpoint to the next. So the
    /// nearest midpoints are within the slack of 64 bits, and on either side at 128.
    #[test]
    fn a_comparison_within_the_slack_proves_nothing() {
        let root = f64::EPSILON / 2.0 / core::f64::consts::FRAC_2_SQRT_PI;
        for (pattern, exceeds) in [(root.to_bits() - 2, true), (root.to_bits() + 1, false)] {
            let value = AtMidpoint::above(pattern, Format::of::<f64>(), Forward::Erfc);
            let target = normalize(1_f64.next_down());
            assert!(value.exceeds::<1>(target).is_err());
            assert_eq!(value.exceeds::<2>(target), Ok(exceeds));
            assert_eq!(value.exceeds::<6>(target), Ok(exceeds));
        }
    }
}
