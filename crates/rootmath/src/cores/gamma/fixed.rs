//! The logarithm of the gamma function in fixed point.
//!
//! # Method
//!
//! A z below 64 is raised to a w in [64, 65). Logarithms are to base 2. With w = m·2^e and m in [½, 1), the
//! leading term is 2^e·m·(log2 w − log2 e), which takes at most 8 bits of that power. The others are
//! divided by the rest of it.
//!
//! # Error budget
//!
//! In units of 2^(−64·N), for N from 2 to 6 limbs:
//!
//! | Term | Error | From |
//! |---|---|---|
//! | The leading one, for z ≥ 64 | 3,840 | 256 times: the logarithm 2, log2 e 1, the product 2·N |
//! | The same for a raised z | 3,600 | 128 times: m < 0.51 times those 21.1, m's own 1.01 times 4.6, the product |
//! | A tiny z, cut to a whole number of units | 1 | log2 z takes it uncut, and the rest is log2 Γ(1 + z), whose slope is 0.84 |
//! | ½·log2 w and log2 √(2π) | 14 | |
//! | Stirling's series | 25 | Each step has 2·N + 2 and shrinks the earlier ones' by 4; then a product, and the terms left out |
//! | log2 P | 390 | Factor z + k adds a relative 2·(2·N + 1)/k + 2, or 250 in all; two logarithms have 22 |
//! | The reflection | 490 | The sine has a relative 28/0.088; two logarithms and log2 π have 23 |

use crate::arith::{Fixed, Fraction, normalize};
use crate::cores::circular::fixed::Octant;
use crate::cores::log::fixed::{log2, log2_of_fixed};
use crate::tables::for_fixed::LOG2_SERIES;
use crate::tables::for_gamma::{LOG2_PI, STIRLING_SERIES};

/// The error of [`log2_gamma`] in units.
pub const ERROR: u64 = 4800;

/// log2 |Γ(x)| as a number and the power of two that multiplies it, which is 0 for |x| < 256. x is finite and no pole.
#[inline(never)]
pub fn log2_gamma<const N: usize>(x: f64) -> (Fixed<N>, i32) {
    let z = x.abs();
    let (m, e, log_w, mut rest);
    if z < 64.0 {
        let exact = number(1, Fraction::ZERO).times_float(z);
        (m, e) = (exact.fraction.shifted(64, 7), 7);
        log_w = log2_of_fixed(number(64, exact.fraction));
        rest = minus(log2(z) + log2_of_later_factors(exact));
    } else {
        let (significand, scale) = normalize(z);
        (m, e) = (Fraction::of_limb(0, significand), scale + 64);
        (log_w, rest) = (log2(z), Fraction::ZERO.into());
    }
    let log_pi = number(1, Fraction::leading(&LOG2_PI));
    let log_two_pi = number(2, log_pi.fraction);
    rest = rest + (log_two_pi + minus(log_w)).divided(2) + stirling_series(m, e).into();
    if x < 0.0 {
        rest = rest + log2(z) + log2_of_sine(z) + minus(log_pi);
    }

    let log_e = number(1, Fraction::leading(&LOG2_SERIES[0]));
    let (leading, bits) = ((log_w + minus(log_e)).times_fraction(m), e.min(8));
    let (carry, fraction) = leading.fraction.times(1 << bits);
    let leading = number((leading.whole << bits) + carry as i32, fraction);
    // The rest is below 1,400, so this product does not saturate.
    let rest = rest.times_float(f64::from_bits(((1023 + bits - e) as u64) << 52));
    ((leading + rest).negated_if(x < 0.0), e - bits)
}

fn number<const N: usize>(whole: i32, fraction: Fraction<N>) -> Fixed<N> {
    Fixed { whole, fraction }
}

fn minus<const N: usize>(x: Fixed<N>) -> Fixed<N> {
    x.negated_if(true)
}

/// log2 of (z + 1)·(z + 2)·…, as far as the factors are below 64.
fn log2_of_later_factors<const N: usize>(z: Fixed<N>) -> Fixed<N> {
    // The product is a fraction of at least ½, times a power of two.
    let (mut product, mut exponent) = (Fraction::of_limb(0, 1 << 63), 1);
    for whole in z.whole + 1..64 {
        let next = number(whole, z.fraction).times_fraction(product);
        product = next.fraction;
        if next.whole > 0 {
            let bits = next.whole.ilog2() + 1;
            (product, exponent) = (product.shifted(next.whole as u64, bits), exponent + bits);
        }
    }
    log2_of_scaled(product, 1, exponent as i32)
}

/// log2 |sin πz|, for a z that is no integer.
fn log2_of_sine<const N: usize>(z: f64) -> Fixed<N> {
    let Ok(angle) = Octant::of_half_turns(z) else {
        return Fraction::ZERO.into();
    };
    let sine = angle.series::<N>(angle.quarters % 2 == 0);
    log2_of_scaled(sine.fraction, 4, sine.exponent)
}

/// log2 of `fraction`·2^`exponent`, for a fraction of at least 2^−`bits`.
fn log2_of_scaled<const N: usize>(fraction: Fraction<N>, bits: i32, exponent: i32) -> Fixed<N> {
    let (whole, fraction) = fraction.times(1 << bits);
    log2_of_fixed(number(whole as i32, fraction)) + number(exponent - bits, Fraction::ZERO)
}

/// The series for w = m·2^e ≥ 64, in powers of 32/w. Its terms alternate and fall.
fn stirling_series<const N: usize>(m: Fraction<N>, e: i32) -> Fraction<N> {
    let quarter = Fraction::of_limb(0, 1 << 62);
    let t = quarter.over(m).shifted_far(e as u32 - 7);
    let (terms, square) = (STIRLING_SERIES[..11 * N].iter(), t * t);
    let sum = terms.rfold(Fraction::ZERO, |sum, coefficient| {
        Fraction::leading(coefficient) - sum * square
    });
    sum * t
}
