//! The fast path of |x|^y for any exponent, as the exponential of y times the logarithm.
//!
//! # Error budget
//!
//! **`f32`** computes 2^z for z = y·log2 |x| in `f64` lanes. With u for y = 1/n and u for the
//! product, z has 2u more than the logarithm, and a relative error δ in z changes the result by
//! δ·|z|·ln 2. In all that is |z|·[`SLOPE`] + [`exp_wide::ERROR`], at most 2^−37.8.
//!
//! **`f64`** computes e^z for z = y·ln |x| in double words. The logarithm brings an error of
//! |y·r³|·[`cube_error`] + [`OTHER_ERROR`] to the exponential's own, for |z| < 708. Each lane gets its
//! own bound, since most are far below the worst.

use core::f64::consts::LN_2;

use cpumath_simd::vector::{Isa, Simd, Vector};

use crate::arith::{Bracket, DoubleWord, Enclosure, Wide, remainder};
use crate::cores::exp_double::Reduced;
use crate::cores::log_double::{Factored, cube_error, low_ratio};
use crate::cores::{exp_wide, log_wide};
use crate::tables::steps::Base;
use crate::width::U;

/// The logarithm's part of the `f32` budget, for each unit of |z|.
const SLOPE: f64 = LN_2 * (log_wide::ERROR + 2.0 * U);

/// z = y·log2 |x|, stopped where the result is far out of range.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn log2_of_power<S: Isa>(x: Vector<S, f32>, y: Vector<S::Wide, f64>) -> Vector<S::Wide, f64> {
    exp_wide::clamp(y * log_wide::log2(x))
}

/// 2^z, with one bound for every z.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn single_power<S: Simd<f64>>(z: Vector<S, f64>) -> Wide<S> {
    Wide::new(exp_wide::exp2(z), exp_wide::REACH * SLOPE + exp_wide::ERROR)
}

/// 2^z with each lane's own bound, which is less than a third as wide for a small z.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn tight_single_power<S: Simd<f64>>(z: Vector<S, f64>) -> Wide<S> {
    Wide {
        value: exp_wide::exp2(z),
        error: z
            .abs()
            .mul_add(z.constant(SLOPE), z.constant(exp_wide::ERROR)),
    }
}

/// 2^−74. The logarithm's low word takes eight roundings, which is 2^−76.4 in z. The low word of the
/// exponential's t costs 9.5u·λ with λ = 2^−24.7, and four roundings of 2^−27.
const OTHER_ERROR: f64 = U / (1 << 21) as f64;
const _: () =
    assert!(U * (8.0 * NORMAL_RANGE * low_ratio::<f64>() + 9.5 * 3.7e-8 + 3e-8) < OTHER_ERROR);

/// For |z| below this, the `f64` result is a normal number.
pub const NORMAL_RANGE: f64 = 708.0;

/// The logarithm z of an `f64` result, and the error that it brings to that result.
#[derive(Clone, Copy)]
pub struct Logarithm<S: Simd<f64>> {
    pub z: DoubleWord<S, f64>,
    error: Vector<S, f64>,
}

impl<S: Simd<f64>> Logarithm<S> {
    /// y·ln |x|.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_power(x: Vector<S, f64>, y: Vector<S, f64>) -> Self {
        let (ln, cube) = Factored::<S, f64, 32>::new(x.abs()).ln();
        let slope = x.constant(const { cube_error::<f64, 32>() });
        Self {
            z: ln.times_word(y),
            error: (y * cube).abs().mul_add(slope, x.constant(OTHER_ERROR)),
        }
    }

    /// (ln |x|)/n.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_root(x: Vector<S, f64>, n: Vector<S, f64>) -> Self {
        let one = n.constant(1.0);
        let y = one / n;
        let mut root = Self::of_power(x, y);
        // 1/n is y·(1 + residual). The terms that this leaves out are below 2^−79.
        root.z.low = root.z.high.mul_add(remainder(one, y, n), root.z.low);
        root
    }

    /// e^z, apart from a power of two, and that power.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn exp(self) -> (Enclosure<S, f64>, Vector<S, f64>) {
        let reduced = Reduced::<S, f64, 32>::new(Base::E, self.z);
        (reduced.exp(self.error), reduced.scale().normal())
    }

    /// Brackets e^z. Results that are subnormal, or close to that or to overflow, stay open.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn bracket(self) -> Bracket<S, f64> {
        let (z, (enclosure, scale)) = (self.z.high, self.exp());
        let Bracket { near, far } = enclosure.bracket();
        let (near, far) = (near * scale, far * scale);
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
