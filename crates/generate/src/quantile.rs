//! The pieces of the normal quantile Z(q), which has the mass q in the two tails beyond ±Z.
//!
//! Each Taylor series comes from a differential equation, and predicts the next piece's value for
//! Newton's method.

use crate::double_words::two_parts;
use crate::gaussian::{Piece, erfcx, piece, radius_of, table, two_over_root_pi, value, whole};
use crate::real::{Real, Type::F64};
use crate::source::{file, item};

/// Terms of the series from which a piece starts.
const TERMS: usize = 24;

pub fn source() -> String {
    let s = two_over_root_pi(8);
    let half_root_pi = F64.row(&two_parts(&(whole(1) / &s), F64));
    let mut pieces = in_mass(&s);
    pieces.reverse();
    pieces.extend(in_depth(&s));
    // The first centre is 2^−8, whose bits from the 47th up are 224 modulo 512.
    pieces.rotate_right(224);
    let about =
        "Z about each q of six bits from 2^−8 to 1, and each −ln q of six bits from 4.125 to 1008.";
    let items = [
        item(
            "HALF_ROOT_PI",
            "√π/2 in two parts.",
            "[f64; 2]",
            &half_root_pi,
        ),
        table("QUANTILE", about, pieces),
    ];
    file("For erfinv and normcdfinv.", "Pieces", &items)
}

/// Z, by Newton's method from `start`, and the Mills ratio there. `weighted` maps z² to q·e^(z²),
/// and `s` is 2/√π.
fn solve(start: Real, weighted: impl Fn(Real) -> Real, s: &Real) -> [Real; 2] {
    let root_two = whole(2).sqrt();
    let mut z = start / &root_two;
    loop {
        let scaled = erfcx(&z, s);
        let step = (scaled.clone() - &weighted(z.pow(2))) / s;
        if step.round(160) == whole(0) {
            return [z * &root_two, scaled * &root_two / s];
        }
        z = z + &step;
    }
}

/// The coefficient of degree n in the product of two series.
fn product(a: &[Real], b: &[Real], n: usize) -> Real {
    (0..=n).map(|k| a[k].clone() * &b[n - k]).sum()
}

/// The bound on the terms left out, if coefficient n is at most `size`/`reach`^n.
fn tail(size: Real, radius: &Real, reach: &Real) -> Real {
    let ratio = radius.clone() / reach;
    assert!(ratio < Real::ratio(1, 2));
    ratio.pow(TERMS) * &size * &whole(2)
}

/// The pieces in q, from 1 down, by Z″ = Z·Z′².
///
/// In powers of 1 − q, no coefficient of Z is negative. So neither is any about a centre, and by
/// their sum at q/2, none is above Z(2^−9)·(2/q)^n < 4·(2/q)^n.
fn in_mass(s: &Real) -> Vec<Piece> {
    let (mut q, mut start) = (whole(1), whole(0));
    let row = |j: i64| {
        let [z, ratio] = solve(start.clone(), |square| square.exp() * &q, s);
        let (mut c, mut slope, mut square) = (vec![z], vec![-ratio / &q], vec![]);
        for n in 0..TERMS - 1 {
            c.push(slope[n].clone() / &whole(n + 1));
            square.push(product(&slope, &slope, n));
            slope.push(product(&c, &square, n) / &whole(n + 1));
        }
        // The gaps to the next centres above and below. Nothing is above 1.
        let [above, below] = [(j - 1).max(0), j].map(|j| Real::ratio(1, 64 << (j / 32)));
        let radius = radius_of(above);
        let tail = tail(whole(4), &radius, &(q.clone() / &whole(2)));
        (start, q) = (value(&c, &-below.clone()), q.clone() - &below);
        piece(&c, &radius, tail)
    };
    (0..=256).map(row).collect()
}

/// The pieces in w = −ln q, from 4.125 up, by Z′ = R and R′ = (Z·R − 1)·R for the Mills ratio R.
///
/// |R| < 1/Re Z, which is at most 2/Z₀ within Z₀/2 of a centre's Z₀. By Cauchy's existence theorem
/// the solution stays in that disc while w moves by less than Z₀²/4.
fn in_depth(s: &Real) -> Vec<Piece> {
    let (mut w, mut start) = (Real::ratio(33, 8), whole(2));
    let row = |j: i64| {
        let [z, ratio] = solve(start.clone(), |square| (square - &w).exp(), s);
        let (mut c, mut slope, mut square) = (vec![z.clone()], vec![ratio], vec![]);
        for n in 0..TERMS - 1 {
            c.push(slope[n].clone() / &whole(n + 1));
            square.push(product(&slope, &slope, n));
            slope.push((product(&c, &square, n) - &slope[n]) / &whole(n + 1));
        }
        let above = Real::ratio(1 << (j / 32), 8);
        let radius = radius_of(above.clone());
        let tail = tail(z.clone() / &whole(2), &radius, &(z.pow(2) / &whole(4)));
        (start, w) = (value(&c, &above), w.clone() + &above);
        piece(&c, &radius, tail)
    };
    (1..256).map(row).collect()
}
