//! The normal quantile Z(q) = √2·erfinv(1 − q), which has the mass q in the two tails beyond ±Z.
//!
//! # Method
//!
//! Z is one of 512 [polynomials](super::pieces) of degree 9. Down to q = 2^−8, q itself is rounded to
//! six bits, which choose the piece. So the pieces shrink with the distance to the pole at q = 0.
//!
//! A *deep* q, below 2^−8, is replaced by w = −ln q, and that is rounded to six bits. Only a vector with
//! a deep lane takes the logarithm. Both kinds of piece are in one table, so the rest is the same for all.
//!
//! # Error budget
//!
//! The distance from a centre in q is exact, and so is c₀ = 0 at q = 1. The pieces' relative bounds
//! therefore hold next to that zero too.
//!
//! dZ/dw is the Mills ratio, which is below 1/Z. So an error δ in w is at most a relative δ/Z² in Z. For a
//! deep q, Z² > 8.3 and w < 0.67·Z².

use cpumath_simd::vector::{Mask, Simd, Vector};

use super::pieces::Place;
use crate::arith::{DoubleWord, Wide};
use crate::cores::exp::estimate::Estimate;
use crate::cores::log::double_word::{Factored, cube_error, low_ratio};
use crate::cores::log::wide::{rough_error, rough_ln};
use crate::tables::for_quantile::QUANTILE;
use crate::tables::layout::Pieces;
use crate::width::{U, unlikely};

/// Below this, q is deep.
pub const DEEP: f64 = 1.0 / 256.0;

/// The bits of q or w that do not choose a piece.
const DROPPED: u32 = 47;

/// The pieces of w stand two binades early in the table, where those of q end.
const DEEP_SHIFT: u64 = 64;

/// The relative error of Z that comes from the logarithm in double words, whose |r| is at most 0.0176.
const LOG_ERROR: f64 =
    5.46e-6 * cube_error::<f64, 32>() / 8.3 + 0.67 * 8.0 * U * low_ratio::<f64>();

const PIECES: Pieces<512> = Pieces {
    error: QUANTILE.error + LOG_ERROR,
    ..QUANTILE
};

/// A q as a piece and a distance from its centre.
#[derive(Clone, Copy)]
pub struct Quantile<S: Simd<f64>>(Place<S>);

impl<S: Simd<f64>> Quantile<S> {
    /// Reduces a q in (0, 1]. It is one float, or the exact double word 1 − a. Other lanes give any number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn new(q: DoubleWord<S, f64>) -> Self {
        let (mut place, is_deep) = central(q);
        if is_deep.any() {
            unlikely();
            let ln = Factored::<S, f64, 32>::of_any(is_deep.select(q.high, q.high.constant(DEEP)));
            let ln = ln.ln().0;
            let Place { index, d } = nearest(-ln.high);
            // The low part is below 2^−35 of w, so the sum stays within the piece's radius.
            let d = DoubleWord::fast_sum(d.high, -ln.low);
            place = either(is_deep, Place { index, d }, place);
        }
        Self(place)
    }

    /// The fast tier's Z. Its low part is up to 2^−10 of the high.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast(self) -> Estimate<S, f64> {
        self.0.fast(&PIECES, true)
    }

    /// The middle tier's Z.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle(self) -> Estimate<S, f64> {
        self.0.middle(&PIECES)
    }
}

/// Z·`factor` for an `f32` result, from the first six terms. q is as for [`Quantile::new`], and at least
/// 2^−148. The factor and its product may each have an error of u.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn wide<S: Simd<f64>>(q: DoubleWord<S, f64>, factor: f64) -> Wide<S> {
    let (mut place, is_deep) = central(q);
    if is_deep.any() {
        unlikely();
        let w = -rough_ln(is_deep.select(q.high, q.high.constant(DEEP)));
        place = either(is_deep, nearest(w), place);
    }
    let error = QUANTILE.short_error + 0.67 * rough_error::<S>() + 3.0 * U;
    Wide::new(place.first_terms(&QUANTILE) * factor, error)
}

/// The piece in q, and the lanes that are too deep for one.
///
/// A q = 1 − a has a low part only if a < ½. The distance is then −a, or else a multiple of the last place
/// of a that is less than a, because a tie goes to the centre 1. So the sum is exact.
#[cfg_attr(not(unoptimized), inline(always))]
fn central<S: Simd<f64>>(q: DoubleWord<S, f64>) -> (Place<S>, Mask<S, f64>) {
    let (zero, deep) = (q.high.constant(0.0), q.high.constant(DEEP));
    let mut place = nearest(q.high.max(deep));
    place.d.high = place.d.high + q.low;
    (place, q.high.lt(deep) & q.high.gt(zero))
}

/// The nearest centre of six bits. A tie goes up.
#[cfg_attr(not(unoptimized), inline(always))]
fn nearest<S: Simd<f64>>(t: Vector<S, f64>) -> Place<S> {
    let sum = t.int_add(t.word(1 << (DROPPED - 1)));
    Place {
        index: sum >> DROPPED,
        d: DoubleWord::of_float(t - (sum & t.word(u64::MAX << DROPPED))),
    }
}

/// The place `in_w` in the lanes that are deep, and that `in_q` in the others.
#[cfg_attr(not(unoptimized), inline(always))]
fn either<S: Simd<f64>>(is_deep: Mask<S, f64>, in_w: Place<S>, in_q: Place<S>) -> Place<S> {
    let index = in_w.index.int_sub(in_w.index.word(DEEP_SHIFT));
    Place {
        index: is_deep.select(index, in_q.index),
        d: DoubleWord {
            high: is_deep.select(in_w.d.high, in_q.d.high),
            low: is_deep.select(in_w.d.low, in_q.d.low),
        },
    }
}
