//! The reduction of an angle on vectors, for every finite argument.
//!
//! # Method
//!
//! An angle becomes k·π/N + δ + r, on one of two [`Grid`]s. The small δ belongs to Gal's accurate
//! table: it moves each step to where the sine and the cosine are both floats, to 70 bits. On the
//! *axes*, the multiples of π/2, δ is 0.
//!
//! | Angle | Reduced by |
//! |---|---|
//! | Up to 2^30 radians | Cody and Waite's method, with π in three parts |
//! | Beyond | Payne and Hanek's, with four parts of 1/π for each 32 binades |
//! | Half turns | An exact subtraction |
//!
//! `f32` needs fewer bits and no table: see [`in_steps`] and [`far_in_steps`].
//!
//! # Error budget
//!
//! On the axes the result may be r itself, so r needs a small relative error. No `f64` is within 2^−61
//! of a multiple of π/2 other than 0, and no `f32` within 2^−29.3 (Kahan and McDonald's search by
//! continued fractions, which a test repeats). Off the axes, sine and cosine are above 0.0061.
//!
//! The low part of r is below u·|r| + 2^−71, and each reduction keeps within the [`FLOOR`].

use cpumath_simd::vector::{Mask, Simd, Vector};

use crate::arith::{DoubleWord, remainder};
use crate::tables::for_circular::{
    COARSE_DEFECTS, COARSE_POINTS, FAR_HALF_TURNS, FAR_HALF_TURNS_REST, FAR_STEPS, FINE_DEFECTS,
    FINE_POINTS, INVERSE_PI, INVERSE_PI_SHORT, PI,
};
use crate::width::{U, Width};

/// The largest angle that the fast tiers reduce.
pub const NEAR: f64 = (1 << 30) as f64;

/// The relative error of a sine, cosine or tangent that does not shrink with r.
///
/// On the axes, the low part of r is at most u·|r| + 2^−77.6 up to [`NEAR`]. The second term takes six
/// roundings, that of π among them, which cost 2^−128 in a result of at least 2^−61. Off the axes the table
/// has a relative 2^−70, and the roundings of terms below 2^−24 cost 2^−76 in a result of at least 0.0061.
pub const FLOOR: f64 = 1.01 * U / (1 << 14) as f64;

/// The steps that angles are reduced to.
#[derive(Clone, Copy, PartialEq)]
pub enum Grid {
    /// π/32, with |r| ≤ 0.0491. Its table fits in the widest registers.
    Coarse = 32,
    /// π/256, with |r| ≤ 0.00614. It needs less arithmetic, and a load for each lane.
    Fine = 256,
}

impl Grid {
    /// The faster one for `S`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub const fn of<S: Simd<f64>>() -> Self {
        if S::REGISTER_TABLE >= 32 {
            Self::Coarse
        } else {
            Self::Fine
        }
    }

    /// N.
    #[cfg_attr(not(unoptimized), inline(always))]
    const fn steps(self) -> f64 {
        self as u32 as f64
    }

    /// δ.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn defect<S: Simd<f64>>(self, index: Vector<S, f64>) -> Vector<S, f64> {
        match self {
            Self::Coarse => index.lookup(&COARSE_DEFECTS),
            Self::Fine => index.lookup(&FINE_DEFECTS),
        }
    }
}

/// An angle as k·π/N + δ + r.
#[derive(Clone, Copy)]
pub struct Angle<S: Simd<f64>> {
    /// The sine of (k mod N)·π/N + δ.
    pub sine: Vector<S, f64>,
    /// Its cosine.
    pub cosine: Vector<S, f64>,
    /// Its sign bit is set where k·π/N holds an odd number of half turns. The other bits are arbitrary.
    pub sign: Vector<S, f64>,
    pub r: DoubleWord<S, f64>,
}

impl<S: Simd<f64>> Angle<S> {
    /// x radians, for 0 ≤ x ≤ [`NEAR`].
    ///
    /// The first difference is a multiple of 2^−52/N below 2/N, so it is exact, and so is the amount by which
    /// the second subtraction changes it. The low part is then rounded twice, or unfused three times.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn near(x: Vector<S, f64>, grid: Grid) -> Self {
        let steps = grid.steps();
        let index = x.mul_add(x.constant(steps * INVERSE_PI[0]), x.constant(f64::ROUNDER));
        let k = index - f64::ROUNDER;
        let (second, defect) = (x.constant(PI[1] / steps), grid.defect(index));
        let first = remainder(x, k, x.constant(PI[0] / steps));
        let high = first - k.mul_add(second, defect);
        let low = remainder(first - high - defect, k, second);
        let low = k.mul_add(x.constant(-PI[2] / steps), low);
        Self::at(index, DoubleWord { high, low }, grid)
    }

    /// x radians on the coarse grid, for finite x ≥ 0, and the lanes in which the reduction is valid:
    /// from 2 up, unless x is within 2^−45 of a step.
    ///
    /// Let x = y·2^(32·g), with 2^(s + 1) ≤ y < 2^(s + 2) and s from 0 to 31. The table's parts times y
    /// are the angle in steps, less whole turns. With y below 2^(s + 2), the first product is a
    /// multiple of 2^(s − 47), and once its whole turns are gone it is below 2^(s + 6), so it fits one
    /// `f64`. All is exact down to terms of 2^−69. Their sums and the table lose 2^−119 of a step,
    /// which is 2^−77 of the least valid r.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn far(x: Vector<S, f64>) -> (Self, Mask<S, f64>) {
        const STEPS: f64 = Grid::Coarse.steps();
        let (group, y) = (x >> 57, x & x.word(!(31 << 57)));
        let ([w0, w1], [w2, w3]) = (FAR_STEPS[0].row(group), FAR_STEPS[1].row(group));
        let first = DoubleWord::product(y, w0);
        let second = DoubleWord::product(y, w1);
        let third = DoubleWord::product(y, w2);

        let coarse = less_multiples(first.high, (1_u64 << 40) as f64);
        let whole = less_multiples(coarse, 2.0 * STEPS) + first.low;
        let index = whole + second.high + f64::ROUNDER;
        let upper = DoubleWord::fast_sum(whole - (index - f64::ROUNDER), second.high);
        let lower = DoubleWord::sum(second.low, third.high);
        let DoubleWord { high, low } = DoubleWord::sum(upper.high, lower.high);
        let low = y.mul_add(w3, third.low) + lower.low + upper.low + low;

        let step = DoubleWord::constant(x, [PI[0] / STEPS, PI[1] / STEPS]);
        let r = DoubleWord { high, low }.times(step);
        let holds = x.ge(x.constant(2.0)) & r.high.abs().gt(x.constant(256.0 * U));
        (Self::past(index, r, Grid::Coarse), holds)
    }

    /// π·x, for x = 0 or 2^−200 ≤ x < 2^53. Only the product with π is inexact, by 3u² of itself.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn half_turns(x: Vector<S, f64>, grid: Grid) -> Self {
        let x = x - (x + 1.0 / U - 1.0 / U);
        let rounder = f64::ROUNDER / grid.steps();
        let index = x + rounder;
        let pi = DoubleWord::constant(x, [PI[0], PI[1]]);
        Self::past(index, pi.times_float(x - (index - rounder)), grid)
    }

    /// The angle that is `rest` past a step. One Fast2Sum subtracts δ and normalises the double word.
    /// It is inexact only where δ is not 0, by at most 3u·δ + 10u²·|r|.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn past(index: Vector<S, f64>, rest: DoubleWord<S, f64>, grid: Grid) -> Self {
        let defect = grid.defect(index);
        let high = rest.high + (rest.low - defect);
        let low = rest.high - high - defect + rest.low;
        Self::at(index, DoubleWord { high, low }, grid)
    }

    /// `index` has k in its lowest bits.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn at(index: Vector<S, f64>, r: DoubleWord<S, f64>, grid: Grid) -> Self {
        let [sine, cosine] = match grid {
            // The table covers only a quarter turn, so that one shuffle reads each column.
            Grid::Coarse => {
                let [sine, cosine] = COARSE_POINTS.row(index);
                let is_turned = index.word(0).int_gt(index << 59);
                [
                    is_turned.select(cosine, sine),
                    is_turned.select(-sine, cosine),
                ]
            }
            Grid::Fine => FINE_POINTS.row(index),
        };
        let sign = index << (63 - (grid as u32).ilog2());
        Self {
            sine,
            cosine,
            sign,
            r,
        }
    }
}

/// x minus the nearest multiple of the power of two `unit`, exactly, for |x| ≤ 2^51·`unit`.
#[cfg_attr(not(unoptimized), inline(always))]
fn less_multiples<S: Simd<f64>>(x: Vector<S, f64>, unit: f64) -> Vector<S, f64> {
    x - (x + f64::ROUNDER * unit - f64::ROUNDER * unit)
}

/// An `f32` angle as a whole number of steps, and a `fraction` of at most 0.500001 of one.
#[derive(Clone, Copy)]
pub struct Stepped<S: Simd<f64>> {
    /// Has the number of steps in its lowest bits.
    pub index: Vector<S, f64>,
    pub fraction: Vector<S, f64>,
    /// The relative error of the fraction.
    pub error: f64,
}

/// x radians in steps of π/`count`, plus half a step if `shifted`, for an `f32` value up to [`NEAR`].
/// The count is 1 or 2. A zero keeps its sign.
///
/// Each partial sum is exact, unless it is so large that the later terms cannot cancel it. So the error
/// is three roundings, and 2^−78 in a fraction of at least 2^−31.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn in_steps<S: Simd<f64>>(x: Vector<S, f64>, count: f64, shifted: bool) -> Stepped<S> {
    let inverse = x.constant(count * INVERSE_PI[0]);
    let (index, k) = nearest_step(x, inverse, shifted);
    let fraction = if S::FUSED {
        x.mul_add(x.constant(count * INVERSE_PI[1]), x.mul_sub(inverse, k))
    } else {
        let [a, b, c] = INVERSE_PI_SHORT;
        x * (count * a) - k + x * (count * b) + x * (count * c)
    };
    Stepped {
        index,
        fraction,
        error: 68.0 * U,
    }
}

/// The same for any finite `f32` value of magnitude 2 or more, with three parts of 1/π for each 16 binades.
///
/// The first two products are exact, and below 2^39 and 2^10. The third is below 2^−19, so its rounding
/// and that of its table entry cost 2^−71 at most.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn far_in_steps<S: Simd<f64>>(x: Vector<S, f64>, count: f64, shifted: bool) -> Stepped<S> {
    let (group, scaled) = (x >> 56, x * count);
    let [a, b] = FAR_HALF_TURNS.row(group);
    let first = less_multiples(scaled * a, 2.0 * count);
    let (second, third) = (scaled * b, scaled * group.lookup(&FAR_HALF_TURNS_REST));
    let (index, k) = nearest_step(first + second + third, x.constant(1.0), shifted);
    let fraction = first - k + second + third;
    Stepped {
        index,
        fraction,
        error: 8200.0 * U,
    }
}

/// The same for x half turns, in steps of one half turn.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn half_turns_in_steps<S: Simd<f64>>(x: Vector<S, f64>, shifted: bool) -> Stepped<S> {
    let (index, k) = nearest_step(x, x.constant(1.0), shifted);
    let fraction = x - k;
    Stepped {
        index,
        fraction,
        error: U,
    }
}

/// The integer nearest to x·`factor` + the shift, as an index, and that integer minus the shift.
#[cfg_attr(not(unoptimized), inline(always))]
fn nearest_step<S: Simd<f64>>(
    x: Vector<S, f64>,
    factor: Vector<S, f64>,
    shifted: bool,
) -> (Vector<S, f64>, Vector<S, f64>) {
    let index = if shifted {
        x.mul_add(factor, x.constant(0.5)) + f64::ROUNDER
    } else {
        x.mul_add(factor, x.constant(f64::ROUNDER))
    };
    let k = index - f64::ROUNDER;
    (index, if shifted { k - 0.5 } else { k })
}
