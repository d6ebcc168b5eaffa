//! The tables and polynomials of the sine, cosine and tangent.

use crate::double_words::table;
use crate::polynomial::{Fit, alternating, fit, inverse_factorial};
use crate::real::{Real, Type::F64};
use crate::source::{array, f64_array, file, item, lines};
use crate::wide::polynomial;

/// Steps to half a turn in the coarse grid, and in the fine one.
const STEPS: i64 = 32;
const FINE_STEPS: i64 = 256;

pub fn source() -> String {
    let items = [
        constants(),
        points("COARSE", STEPS, STEPS / 2),
        points("FINE", FINE_STEPS, FINE_STEPS),
        far_steps(),
        far_half_turns(),
        tails(),
        wide(),
    ]
    .concat();
    file("For the sine, cosine and tangent.", "{Fit, Table}", &items)
}

fn constants() -> Vec<String> {
    let pi = Real::pi();
    // Rounded down, so that every part is positive and a zero argument keeps its sign.
    let inverse_pi = |places: &[usize]| {
        let mut rest = Real::turns(1);
        let mut parts = Vec::new();
        for &bits in places {
            let part = (rest.clone() - &Real::ratio(1, 2).pow(bits + 1)).round(bits);
            rest = rest - &part;
            parts.push(part.to_f64());
        }
        parts.into_iter().chain([rest.to_f64()])
    };
    let limbs = (0..3).flat_map(|i| Real::turns(512 * i).limbs(8));
    vec![
        f64_array(
            "PI",
            "π in three parts.",
            nearest_parts::<3>(pi).into_iter(),
        ),
        f64_array("INVERSE_PI", "1/π in two parts.", inverse_pi(&[54])),
        f64_array(
            "INVERSE_PI_SHORT",
            "1/π in three parts, of which the first two have 29 bits.",
            inverse_pi(&[30, 59]),
        ),
        array(
            "TURNS_PER_RADIAN",
            "1/(2π) as a fraction, rounded down.",
            "u64",
            limbs.map(|limb| format!("{limb:#018x}")),
            4,
        ),
    ]
}

/// Each part is the nearest float to what the earlier ones leave.
fn nearest_parts<const N: usize>(mut x: Real) -> [f64; N] {
    [(); N].map(|()| {
        let part = x.to_f64();
        x = x.clone() - &Real::from_f64(part);
        part
    })
}

/// Coefficient k of the sine's series (`skipped` odd) or the cosine's, from the power `skipped` on.
fn taylor(skipped: i64, k: i64) -> Real {
    if k % 2 == 1 {
        return Real::integer(0);
    }
    alternating((k + skipped) / 2, 1) * &inverse_factorial(k + skipped)
}

/// The sine and cosine of an angle of at most π.
fn sine_and_cosine(angle: &Real) -> [Real; 2] {
    [1, 0].map(|first| {
        let power = |k| angle.pow((k + first) as usize);
        (0..80)
            .step_by(2)
            .map(|k| taylor(first, k) * &power(k))
            .sum()
    })
}

/// Gal's accurate table: two floats S and C with S² + C² within 2^-69 of 1, whose angle is `angle` + δ.
/// Gives S, C and δ, for an angle from 0 to π/4.
fn point(angle: &Real) -> [f64; 3] {
    let [sine, cosine] = sine_and_cosine(angle);
    // Every S here is a multiple of this unit.
    let unit = 2_f64.powi(-59);
    let integer = |x: f64| (x / unit) as i128;
    let start = cosine.to_f64();
    let candidate = |i: i32| {
        let c = start - f64::from(i) * 4096.0 * unit;
        let rest = (1 << 118) - integer(c).pow(2);
        let root = (rest as f64).sqrt() * unit;
        let on_circle = |s: &f64| (rest - integer(*s).pow(2)).abs() <= 1 << (118 - 69);
        let s = [root, root.next_up(), root.next_down()]
            .into_iter()
            .find(on_circle)?;
        Some([s, c])
    };
    let [s, c] = (0..).find_map(candidate).expect("the range has no end");
    let [real_s, real_c] = [s, c].map(Real::from_f64);
    let across = real_s.clone() * &cosine - &(real_c.clone() * &sine);
    let tangent = across / &(real_c * &cosine + &(real_s * &sine));
    let defect = (tangent.clone() - &(tangent.pow(3) / &Real::integer(3))).to_f64();
    assert!(
        defect.abs() < 2_f64.powi(-27),
        "the error budget counts on it"
    );
    [s, c, defect]
}

/// The first `count` points of a grid with `steps` steps per half turn.
fn points(grid: &str, steps: i64, count: i64) -> Vec<String> {
    let octant: Vec<_> = (0..=steps / 4)
        .map(|j| point(&(Real::pi() * &Real::ratio(j, steps))))
        .collect();
    let mut rows = octant.clone();
    let mirrored = octant[..octant.len() - 1].iter().rev();
    rows.extend(mirrored.map(|&[s, c, defect]| [c, s, 0.0 - defect]));
    let turned = rows[1..rows.len() - 1].iter();
    rows.extend(
        turned
            .map(|&[s, c, defect]| [c, -s, defect])
            .collect::<Vec<_>>(),
    );
    vec![
        item(
            &format!("{grid}_POINTS"),
            &format!(
                "The sine and cosine of j·π/{steps} + δ, both times a factor within 2^-70 of 1."
            ),
            &format!("Table<f64, {count}>"),
            &table(F64, rows[..count as usize].iter().map(|&[s, c, _]| [s, c])),
        ),
        f64_array(
            &format!("{grid}_DEFECTS"),
            "δ for those points, which repeats every quarter turn: below 2^-27, and 0 on the axes.",
            rows[..rows.len() / 2].iter().map(|row| row[2]),
        ),
    ]
}

fn far_steps() -> Vec<String> {
    let row = |group: i32| {
        let turns = turns(32 * group - 51);
        let steps = (turns.clone() - &turns.round(0)) * &Real::integer(2 * STEPS);
        let first = steps.round(47);
        let [b, c, d] = nearest_parts(steps - &first);
        [first.to_f64(), b, c, d].map(|part| part * 2_f64.powi(51))
    };
    let rows: Vec<_> = (0..32).map(row).collect();
    let tables = [0, 2]
        .map(|i| table(F64, rows.iter().map(|row| [row[i], row[i + 1]])).replace('\n', "\n    "));
    vec![item(
        "FAR_STEPS",
        "2^(32·g)·32/π modulo 2^57 in four parts, of which the first is a multiple of 16.",
        "[Table<f64, 32>; 2]",
        &lines(&tables, 1),
    )]
}

fn far_half_turns() -> Vec<String> {
    let row = |group: i32| {
        // 1/π is 2^(23 − 16·g) times this.
        let turns = turns(16 * group - 22);
        let mut rest = turns.clone() - &turns.round(0);
        let [a, b] = [29, 58].map(|bits| {
            let part = rest.round(bits);
            rest = rest.clone() - &part;
            part.to_f64()
        });
        [a, b, rest.to_f64()].map(|part| part * 2_f64.powi(23 - 16 * group))
    };
    let rows: Vec<_> = (0..8).map(row).collect();
    vec![
        item(
            "FAR_HALF_TURNS",
            "1/π modulo 2^(23 − 16·g): two parts of 29 bits.",
            "Table<f64, 8>",
            &table(F64, rows.iter().map(|&[a, b, _]| [a, b])),
        ),
        f64_array(
            "FAR_HALF_TURNS_REST",
            "The third part of that.",
            rows.iter().map(|row| row[2]),
        ),
    ]
}

/// [`Real::turns`] for a power of either sign.
fn turns(power: i32) -> Real {
    let halvings = power.min(0).unsigned_abs() as usize;
    Real::turns(power.max(0) as usize) * &Real::ratio(1, 2).pow(halvings)
}

/// The series of a quotient, without its first `skipped` terms.
fn quotient(top: impl Fn(i64) -> Real, bottom: impl Fn(i64) -> Real, skipped: usize) -> Vec<Real> {
    let bottom: Vec<Real> = (0..64).map(bottom).collect();
    let mut series: Vec<Real> = Vec::new();
    for k in 0..64 {
        let products = series.iter().rev().zip(&bottom[1..]);
        let known: Real = products.map(|(a, b)| a.clone() * b).sum();
        series.push((top(k) - &known) / &bottom[0]);
    }
    series.split_off(skipped)
}

/// A fit of an even function, with `terms` coefficients in powers of x².
fn even_fit(taylor: impl Fn(i64) -> Real, radius: &Real, terms: usize) -> Fit {
    let mut even = fit(taylor, radius, 2 * terms - 2, F64);
    even.coefficients = even.coefficients.into_iter().step_by(2).collect();
    even
}

#[rustfmt::skip]
fn tails() -> Vec<String> {
    let series = quotient(|k| taylor(1, k), |k| taylor(0, k), 2);
    let tangent = |k: i64| series[k as usize].clone();
    let tail = |name, about, taylor: &dyn Fn(i64) -> Real, radius: f64, terms| {
        let about = format!("{about} in powers of r², for |r| ≤ {radius}.");
        polynomial(name, &about, &even_fit(taylor, &Real::from_f64(radius), terms))
    };
    vec![
        tail("COARSE_SINE", "(sin r − r)/r³", &|k| taylor(3, k), 0.0491, 4),
        tail("COARSE_COSINE", "(cos r − 1 + r²/2)/r⁴", &|k| taylor(4, k), 0.0491, 3),
        tail("COARSE_TANGENT", "(tan r − r)/r³", &tangent, 0.0491, 5),
        tail("FINE_SINE", "(sin r − r)/r³", &|k| taylor(3, k), 0.00614, 3),
        tail("FINE_COSINE", "(cos r − 1)/r²", &|k| taylor(2, k), 0.00614, 3),
        tail("FINE_TANGENT", "(tan r − r)/r³", &tangent, 0.00614, 3),
    ]
}

fn wide() -> Vec<String> {
    let (pi, half) = (Real::pi(), Real::ratio(1, 2));
    let cotangent = quotient(|k| taylor(0, k), |k| taylor(1, k), 0);
    let fit = |name, about, terms, taylor: &dyn Fn(i64) -> Real| {
        // As a function of f/2 and divided by 32, it is within the limits of `fit`. Scaling back is exact.
        let scaled = |k| taylor(k) * &Real::integer(2).pow(k as usize) / &Real::integer(32);
        let mut fit = even_fit(scaled, &Real::ratio(500_001, 2_000_000), terms);
        for (coefficient, k) in fit.coefficients.iter_mut().zip(0..) {
            *coefficient *= 2_f64.powi(5 - 2 * k);
        }
        fit.error *= 32.0;
        let about = format!("{about} in powers of f², for |f| ≤ 0.500001.");
        polynomial(name, &about, &fit)
    };
    let power = |k: i64| (pi.clone() * &half).pow(k as usize);
    vec![
        fit("SINE", "sin(πf)/f", 7, &|k| {
            taylor(1, k) * &pi.pow(k as usize + 1)
        }),
        fit("QUADRANT_SINE", "sin(πf/2)/f", 5, &|k| {
            taylor(1, k) * &power(k + 1)
        }),
        fit("QUADRANT_COSINE", "cos(πf/2)", 6, &|k| {
            taylor(0, k) * &power(k)
        }),
        fit("COTANGENT", "f·cot(πf/2)", 7, &|k| {
            cotangent[k as usize].clone() * &power(k) / &power(1)
        }),
    ]
}
