//! b^x in the fewest operations, for an x that is one float. It needs fused multiply-add.
//!
//! # Method
//!
//! It is that of [`exp::double_word`](super::double_word), with a table of any length. For a base other
//! than e, one fused operation forms t from r·ln b and the low part. The low part of ln b enters the
//! polynomial as κ·t, with |κ| ≤ u.
//!
//! The error scales with T·t²·Q, and that is nearly the result's low part. So the ends come from
//! scaling the low part by 1 ± `ratio`, and need no separate radius.
//!
//! # Error budget
//!
//! In units of u·T·t², rounding t costs 1.02, and κ costs 1.02·|κ|/u. Q has 0.52. Its two products with
//! t, that with T and the ends have 0.51 each. Q is at least 0.492.
//!
//! The low part differs from T·t²·Q by T·λ and 2u, which the floor covers. The floor also has eight
//! roundings of T·λ, and three of 2u. T is below 2.

use cpumath_simd::vector::{Simd, Vector};

use super::double_word::Reduced;
use super::scaling::Scale;
use crate::arith::{DoubleWord, Enclosure, horner};
use crate::tables::steps::{Base, Powers};

/// b^x/2^k and 2^k, for a b^x that is within the type's range or a binade beyond it.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn power<S: Simd<T>, T: Powers<N>, const N: usize>(
    base: Base,
    x: Vector<S, T>,
) -> (Enclosure<S, T>, Scale<S, T>) {
    debug_assert!(S::FUSED);
    let (count, b) = (T::from_f64(N as f64), base.constants::<T, N>());
    let rounder = x.constant(T::from_f64(T::ROUNDER));
    let index = match base {
        // Rounding x to a multiple of 1/N needs no product.
        Base::Two => x + T::from_f64(T::ROUNDER) / count,
        _ => x.mul_add(x.constant(b.log2_base * count), rounder),
    };
    let [power, defect] = T::EXP.table.row(index);
    let (r, low) = if base == Base::Two {
        (x - (index - T::from_f64(T::ROUNDER) / count), defect)
    } else {
        let m = index - rounder;
        (
            m.mul_add(x.constant(-b.log_of_two / count), x),
            m.mul_add(x.constant(-b.rest / count), defect),
        )
    };
    let (tail, kappa) = (T::EXP.tail.coefficients, b.ln[1] / b.ln[0]);
    let (linear, rest) = if base == Base::E {
        let t = r + low;
        (r, (t * t).mul_add(horner(tail, t), low))
    } else {
        let t = r.mul_add(x.constant(b.ln[0]), low);
        let lost = r.mul_sub(x.constant(b.ln[0]), t) + low;
        (
            t,
            t.mul_add(t.mul_add(horner(tail, t), x.constant(kappa)), lost),
        )
    };
    let DoubleWord { high, low } = DoubleWord::add_product(power, power, linear);
    let low = power.mul_add(rest, low);

    let error = 3.58 * T::U + 1.02 * kappa.to_f64().abs() + T::EXP.tail.error;
    // Rounded up to a multiple of 2u, so that 1 ± `ratio` are floats.
    let ratio = f64::from((error / 0.492 / (2.0 * T::U)) as i32 + 1) * 2.0 * T::U;
    let floor = 2.0 * (8.0 * T::U + ratio) * Reduced::<S, T, N>::low_bound(base)
        + 2.0 * T::U * (ratio + 3.0 * T::U);
    let scale = Scale::from_exponent(index << (T::FRACTION_BITS - N.ilog2()));
    (
        Enclosure::with_low_error(DoubleWord { high, low }, ratio, floor),
        scale,
    )
}
