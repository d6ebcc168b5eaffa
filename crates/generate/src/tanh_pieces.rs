//! The hyperbolic tangent of an `f32` as 32 polynomials.
//!
//! A piece holds the a for which the rounded sum a + [`OFFSET`] has one exponent and three leading
//! bits. Its polynomial is expanded about a float at which the first coefficients are nearly floats
//! too, as in Gal's accurate tables. So none of them needs a low part.

use std::array;
use std::ops::{Add, Mul};

use crate::polynomial::fit;
use crate::real::Real;
use crate::real::Type::{F32, F64};
use crate::source::{array, file, item, record};

/// Gives the pieces widths from 1/16 up to 1, and makes the first about half as wide.
const OFFSET: f32 = 0.65;
/// From 9.011 on, the result rounds to 1.
const END: f64 = 9.125;
const TERMS: usize = 7;
/// How many floats on each side of a piece's middle are tried as its centre, at most.
const TRIED: i32 = 1 << 17;

struct TanhPiece {
    centre: f64,
    coefficients: [f64; TERMS],
    reach: f64,
    /// What an absolute error is divided by.
    least: f64,
    error: f64,
}

pub fn source() -> String {
    let first = OFFSET.to_bits() >> 20;
    // Where the rounded sum reaches these leading bits.
    let start = |bits: u32| {
        let sum = f32::from_bits(bits << 20);
        (f64::from(sum) + f64::from(sum.next_down())) / 2.0 - f64::from(OFFSET)
    };
    let row = |index: u32| {
        let bits = first + index.wrapping_sub(first) % 32;
        let piece = if bits == first {
            next_to_zero(start(bits + 1))
        } else {
            piece(start(bits), start(bits + 1).min(END))
        };
        let fields = [
            ("centre", F32.literal(piece.centre)),
            ("coefficients", F32.row(&piece.coefficients)),
            ("reach", F64.literal(piece.reach)),
            ("least", F64.literal(piece.least)),
            ("error", F64.literal(piece.error)),
        ];
        record("TanhPiece", &fields).replace('\n', "\n    ")
    };
    let items = [
        item(
            "TANH_OFFSET",
            "Bits 20 to 24 of a + this are the index of a's piece.",
            "f32",
            &F32.literal(OFFSET.into()),
        ),
        item(
            "TANH_END",
            "The result rounds to 1 from here on.",
            "f32",
            &F32.literal(END),
        ),
        array(
            "TANH_PIECES",
            "tanh a, for a from 0 up to [`TANH_END`].",
            "TanhPiece",
            (0..32).map(row),
            1,
        ),
    ];
    file("For `tanh` in double words of `f32`.", "TanhPiece", &items)
}

fn tanh(x: f64) -> Real {
    let (power, one) = (Real::from_f64(2.0 * x).exp(), Real::integer(1));
    (power.clone() - &one) / &(power + &one)
}

/// The Taylor series about x, from y′ = 1 − y². By Cauchy's estimate no term exceeds tan 1.
fn series(x: f64) -> Vec<Real> {
    let mut terms = vec![tanh(x)];
    for k in 0..64 {
        let square: Real = (0..=k).map(|i| terms[i].clone() * &terms[k - i]).sum();
        terms.push((Real::integer((k == 0).into()) - &square) / &Real::integer(k as i64 + 1));
    }
    terms
}

/// a + a³·P(a). Every error over tanh a grows with a, so the end of the piece bounds them.
fn next_to_zero(end: f64) -> TanhPiece {
    let (terms, reach) = (series(0.0), Real::from_f64(end));
    let tail = fit(|k| terms[k as usize + 3].clone(), &reach, TERMS - 4, F32);
    let mut coefficients = [0.0; TERMS];
    coefficients[1] = 1.0;
    coefficients[3..].copy_from_slice(&tail.coefficients);
    TanhPiece {
        centre: 0.0,
        coefficients,
        reach: end,
        least: tanh(end).to_f64().next_down(),
        error: (reach.pow(3) * &Real::from_f64(tail.error))
            .to_f64()
            .next_up(),
    }
}

fn piece(start: f64, end: f64) -> TanhPiece {
    let (middle, radius) = ((start + end) / 2.0, (end - start) / 2.0);
    let terms = series(middle);
    let taylor = |k| terms[k as usize].clone();
    let fit = fit(taylor, &Real::from_f64(radius), TERMS - 1, F64);
    let around_middle: [f64; TERMS] = array::from_fn(|k| fit.coefficients[k]);

    let reach = |centre: f64| radius + (centre - middle).abs();
    let loss = |centre: f64| {
        let lost = shifted(around_middle, &(centre - middle)).map(|c| c - f64::from(c as f32));
        lost.iter()
            .rfold(0.0, |sum, c| sum * reach(centre) + c.abs())
    };
    let floats = (-TRIED..=TRIED).map(|i| (middle as f32).to_bits().wrapping_add_signed(i));
    let centres = floats.map(|bits| f64::from(f32::from_bits(bits)));
    let losses = centres.map(|centre| (loss(centre), centre));
    let (_, centre) = losses.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a float");

    let shift = Real::from_f64(centre - middle);
    let exact = shifted(around_middle.map(Real::from_f64), &shift);
    let coefficients = exact.each_ref().map(|c| c.nearest(F32));
    let power = |k| Real::from_f64(reach(centre)).pow(k);
    let lost = (0..TERMS).map(|k| (Real::from_f64(coefficients[k]) - &exact[k]).abs() * &power(k));
    let error = lost.sum::<Real>() + &Real::from_f64(fit.error);
    TanhPiece {
        centre,
        coefficients,
        reach: reach(centre),
        least: tanh(start).to_f64().next_down(),
        error: error.to_f64().next_up(),
    }
}

/// The coefficients of p(t + `by`), by Horner's scheme.
fn shifted<T>(mut p: [T; TERMS], by: &T) -> [T; TERMS]
where
    T: Clone + for<'a> Add<&'a T, Output = T> + for<'a> Mul<&'a T, Output = T>,
{
    for done in 0..TERMS {
        for k in (done..TERMS - 1).rev() {
            p[k] = p[k + 1].clone() * by + &p[k];
        }
    }
    p
}
