//! |x|^y for `f64`, as e^(y·ln x) in pairs of `f64` with 32-entry tables.
//!
//! # Method
//!
//! Let L = ln(2)/32. Round 1/x to six bits, c = 2^e·(1 + j/32), and let k = 32·e + j. Then
//! r = x·c − 1 is exact, |r| ≤ 0.0176, and
//!
//! ```text
//! ln x = (−k·L + table[j]) + (r − r²/2) + r³·P(r)
//! ```
//!
//! The high parts of L and of the table are multiples of 2^-43, so the first bracket's high part
//! is exact. Next to x = 1, k is 0 and the bracket vanishes.
//!
//! Then z = y·ln x is reduced by the nearest multiple m·L, and with T the 26-bit value of
//! 2^(m/32), whose own error joins the reduced argument t,
//!
//! ```text
//! e^z = T·(1 + t + t²·Q(t)),   |t| ≤ 0.01084
//! ```
//!
//! # Error budget
//!
//! The relative error is at most |y·r³|·[`LN_ERROR`] + t²·[`EXP_ERROR`] + [`OTHER_ERROR`], fused or
//! not, for |z| < 708. Each lane gets its own bound, since most are far below the worst.

use core::f64::consts::LN_2;

use cpumath_core::Float;
use cpumath_core::vector::{Simd, Vector};

use super::arithmetic::{
    BIASED_ROUNDER, ROUNDER, UNIT, add_product, exact_sum, polynomial, reciprocal, short_reciprocal,
};
use super::rules::Bracket;
use super::tables::{
    EXP_HIGH, EXP_LOW, EXP_TAIL, EXP_TAIL_ERROR, LN_HIGH, LN_LOW, LN_TAIL, LN_TAIL_ERROR,
    STEP_HIGH, STEP_LOW,
};

/// r², r³ and the product with P ≤ 0.338 round once each: 1.02u. The last sum in P has u/4, and
/// its other terms 0.02u.
const LN_ERROR: f64 = 1.35 * UNIT + LN_TAIL_ERROR;

/// Seven roundings scale with Q ≤ 0.502: t (twice), t², t²·Q, the sum with the rest of t, the
/// product with T, and adding the bound itself. That is 3.52u. Q has 0.51u of its own, and the
/// result may be as little as 0.989·T.
const EXP_ERROR: f64 = 4.2 * UNIT + EXP_TAIL_ERROR;

/// 2^-74. The low part of ln x is at most 2^-36 of it and takes eight roundings, which is 2^-76.5 in
/// z. The low part of t is below 2^-24.7: forming it costs 2^-76, and five later roundings 2^-75.4.
const OTHER_ERROR: f64 = UNIT / (1 << 21) as f64;

/// For |z| below this, the result is a normal number.
pub const NORMAL_RANGE: f64 = 708.0;

/// (`high` + `low`)·`scale`, within a relative `error` if |`z`| < [`NORMAL_RANGE`].
pub struct Estimate<S: Simd<f64>> {
    pub high: Vector<S, f64>,
    pub low: Vector<S, f64>,
    /// A power of two.
    pub scale: Vector<S, f64>,
    pub error: Vector<S, f64>,
    /// Roughly the result's logarithm.
    pub z: Vector<S, f64>,
}

/// ln |x| in two parts, and r³. One lane leaves an x beyond 2^±960 to the fall-back.
#[inline(always)]
fn ln<S: Simd<f64>>(x: Vector<S, f64>) -> [Vector<S, f64>; 3] {
    let mut x = x.abs();
    let mut bias = x.constant(BIASED_ROUNDER);
    let (least, most) = (f64::power_of_two(-960), f64::power_of_two(960));
    let (small, large) = (x.lt(x.constant(least)), x.gt(x.constant(most)));
    if (small | large).any() {
        if S::LANES == 1 {
            // A second source for x would delay every call's look at its bits.
            return [x.constant(f64::NAN); 3];
        }
        // Keeps x, its last bit and 1/x normal, so that flushing subnormals cannot touch them.
        let (up, down) = (f64::power_of_two(128), f64::power_of_two(-128));
        x = x * small.select(
            x.constant(up),
            large.select(x.constant(down), x.constant(1.0)),
        );
        bias = small.select(bias - 4096.0, large.select(bias + 4096.0, bias));
    }

    let c = short_reciprocal(x);
    let index = c >> 47;
    let minus_k = bias - (index | ROUNDER);
    let r = if S::FUSED {
        x.mul_sub(c, x.constant(1.0))
    } else {
        let top = x & x.word(u64::MAX << 6);
        (top * c - 1.0) + (x - top) * c
    };
    let table_high = minus_k.mul_add(x.constant(STEP_HIGH), index.lookup(&LN_HIGH));
    let table_low = minus_k.mul_add(x.constant(STEP_LOW), index.lookup(&LN_LOW));

    let (square, square_error) = r.exact_product(r);
    let (near, near_low) = if S::FUSED {
        add_product(r, r, r * -0.5)
    } else {
        let (near, near_low) = exact_sum(r, square * -0.5);
        (near, near_low - square_error * 0.5)
    };
    let (sum, sum_low) = exact_sum(table_high, near);
    let cube = square * r;
    let tail = polynomial(&LN_TAIL[1..], r, square).mul_add(r, x.constant(LN_TAIL[0]));
    let (high, tail_low) = add_product(sum, cube, tail);
    [high, table_low + near_low + sum_low + tail_low, cube]
}

/// The logarithm z of a result, in two parts, and the error that it brings to that result.
#[derive(Clone, Copy)]
pub struct Logarithm<S: Simd<f64>> {
    high: Vector<S, f64>,
    low: Vector<S, f64>,
    error: Vector<S, f64>,
}

impl<S: Simd<f64>> Logarithm<S> {
    /// y·ln |x|.
    #[inline(always)]
    pub fn of_power(x: Vector<S, f64>, y: Vector<S, f64>) -> Self {
        let [ln_high, ln_low, cube] = ln(x);
        let (high, low) = y.exact_product(ln_high);
        Self {
            high,
            low: y.mul_add(ln_low, low),
            error: (y * cube)
                .abs()
                .mul_add(x.constant(LN_ERROR), x.constant(OTHER_ERROR)),
        }
    }

    /// (ln |x|)/n.
    #[inline(always)]
    pub fn of_root(x: Vector<S, f64>, n: Vector<S, f64>) -> Self {
        let (y, residual) = reciprocal(n);
        let z = Self::of_power(x, y);
        // 1/n is y·(1 + residual). The terms that this leaves out are below 2^-79.
        Self {
            low: z.high.mul_add(residual, z.low),
            ..z
        }
    }

    /// e^z.
    #[inline(always)]
    pub fn exp(self) -> Estimate<S> {
        let z = self.high;
        let index = z.mul_add(z.constant(32.0 / LN_2), z.constant(BIASED_ROUNDER));
        let m = index - BIASED_ROUNDER;
        let t_high = m.mul_add(z.constant(-STEP_HIGH), z);
        let t_low = m.mul_add(z.constant(-STEP_LOW), self.low) + index.lookup(&EXP_LOW);
        let t = t_high + t_low;
        let square = t * t;
        let tail = polynomial(&EXP_TAIL[1..], t, square).mul_add(t, z.constant(EXP_TAIL[0]));

        let table = index.lookup(&EXP_HIGH);
        let (high, low) = if S::FUSED {
            let (high, low) = add_product(table, table, t_high);
            (high, table.mul_add(square.mul_add(tail, t_low), low))
        } else {
            // With t cut to a multiple of 2^-26, T·(1 + t) fits 53 bits.
            let rounder = ROUNDER * f64::power_of_two(-26);
            let top = t_high + rounder - rounder;
            let rest = square * tail + (t_high - top + t_low);
            (table * (top + 1.0), table * rest)
        };

        Estimate {
            high,
            low,
            scale: (index << 47) & f64::INFINITY,
            error: square.mul_add(z.constant(EXP_ERROR), self.error),
            z,
        }
    }
}

impl<S: Simd<f64>> Estimate<S> {
    /// Rounds both ends. Results that are subnormal, or close to that or to overflow, stay open.
    #[inline(always)]
    pub fn bracket(self) -> Bracket<S, f64> {
        let Self { high, low, z, .. } = self;
        let near = (high + high.neg_mul_add(self.error, low)) * self.scale;
        let far = (high + high.mul_add(self.error, low)) * self.scale;
        let normal = z.abs().lt(z.constant(NORMAL_RANGE));
        if normal.all() {
            return Bracket { near, far };
        }
        let (overflows, vanishes) = (z.gt(z.constant(709.8)), z.lt(z.constant(-745.2)));
        let beyond = vanishes.select(z.constant(0.0), z.constant(f64::NAN));
        let beyond = overflows.select(z.constant(f64::INFINITY), beyond);
        Bracket {
            near: normal.select(near, beyond),
            far: normal.select(far, beyond),
        }
    }
}
