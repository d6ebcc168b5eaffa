//! The hyperbolic tangent of an `f32`, for registers that hold tables of 32 rows. It needs no division.
//!
//! # Method
//!
//! The leading bits of a + 0.65 choose one of 32 polynomials of degree 6 in t = a − centre, which is
//! exact. Each centre is a float at which c₀, c₁ and c₂ are nearly floats too. The first two steps of
//!
//! ```text
//! c₀ + t·(c₁ + t·c₂ + t²·(c₃ + …))
//! ```
//!
//! are taken in double words of `f32`, with fused multiply-add.
//!
//! # Error budget
//!
//! Each piece has its own bound. Besides the polynomial's own error, the term cₖ·tᵏ takes k + 2 roundings
//! from k = 3 on: k − 2 in Horner's scheme, t², both low parts and the ends of the enclosure. The low parts
//! of the two exact steps lose less than 16u². That covers the last pieces too, where t·c₂ may exceed c₁/2,
//! as c₁ is below 10⁻⁶.

use cpumath_simd::vector::{Simd, Vector};

use crate::arith::{DoubleWord, Enclosure};
use crate::tables::for_tanh::{TANH_END, TANH_OFFSET, TANH_PIECES};
use crate::tables::layout::TanhPiece;
use crate::width::Width;

/// c₀ to c₆, the centre and the relative error.
const COLUMNS: [[f32; 32]; 9] = {
    let (mut columns, mut row) = ([[0.0; 32]; 9], 0);
    while row < 32 {
        let (piece, mut k) = (&TANH_PIECES[row], 0);
        while k < 7 {
            columns[k][row] = piece.coefficients[k];
            k += 1;
        }
        (columns[7][row], columns[8][row]) = (piece.centre, relative_error(piece) as f32);
        row += 1;
    }
    columns
};

/// The factor 1.01 covers errors of second order, and a high part that is a little below the result.
const fn relative_error(piece: &TanhPiece) -> f64 {
    let (mut error, mut power, mut k) = (piece.error, piece.reach * piece.reach, 3);
    while k < 7 {
        power *= piece.reach;
        error += (k + 2) as f64 * f32::U * piece.coefficients[k].abs() as f64 * power;
        k += 1;
    }
    1.01 * error / piece.least + 16.0 * f32::U * f32::U
}

/// tanh a, for a > 0 or NaN. Past [`TANH_END`] it is the result there.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn enclosure<S: Simd<f32>>(a: Vector<S, f32>) -> Enclosure<S, f32> {
    debug_assert!(S::FUSED);
    let a = a.constant(TANH_END).min(a);
    let index = (a + TANH_OFFSET) >> 20;
    let [c0, c1, c2, c3, c4, c5, c6, centre, error] = &COLUMNS;
    let t = a - index.lookup(centre);
    let tail = index.lookup(c6).mul_add(t, index.lookup(c5));
    let tail = tail
        .mul_add(t, index.lookup(c4))
        .mul_add(t, index.lookup(c3));
    let slope = DoubleWord::add_product(index.lookup(c1), t, index.lookup(c2));
    let DoubleWord { high, low } = DoubleWord::add_product(index.lookup(c0), t, slope.high);
    let low = t.mul_add((t * t).mul_add(tail, slope.low), low);
    Enclosure::around(DoubleWord { high, low }, high, index.lookup(error))
}

#[cfg(test)]
mod tests {
    use ulp_check::{Function, oracle};

    use super::*;
    use crate::testing::{Budget, Claims, Fused, Probe, scattered};

    /// A quarter of the inputs are the floats at the piece's ends, where its error peaks.
    #[test]
    fn every_piece_keeps_its_bound_and_comes_near_it() {
        let first = TANH_OFFSET.to_bits() >> 20;
        let start = |bits: u32| (f32::from_bits(bits << 20) - TANH_OFFSET).clamp(1e-4, TANH_END);
        for bits in first..first + 32 {
            let (start, end) = (start(bits), start(bits + 1));
            let inside = scattered(600).map(|(a, _)| start + (end - start) * a as f32);
            let around = |a: f32| (a.to_bits() - 50..a.to_bits() + 50).map(f32::from_bits);
            let mut probe = Probe::new(std::format!("tanh from {start}"), 0.2);
            for a in inside.chain(around(start)).chain(around(end)) {
                let a = a.min(TANH_END);
                let index = (a + TANH_OFFSET).to_bits() as usize >> 20;
                let piece = &TANH_PIECES[index % 32];
                let t = f64::from(a) - f64::from(piece.centre);
                assert!(t.abs() <= piece.reach && t == f64::from(a - piece.centre));
                // The ends that the probe reads have had the fifth rounding of this term.
                let cubic = f64::from(piece.coefficients[3].abs()) * piece.reach.powi(3);
                let budget = Budget::Relative((piece.error + 3.9 * f32::U * cubic) / piece.least);
                let exact = oracle::exact(Function::Tanh, &[a], 0);
                let claim = enclosure(Vector::splat(Fused, a)).claim();
                probe.check(&a, exact, budget, [claim]);
            }
        }
    }
}
