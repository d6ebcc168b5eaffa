//! The rows of the table for what neural networks do to each row of a matrix, and their models.

use cpumath_core::Float;
use cpumath_simd::{Backend, par};
use rootmath::logits;

use super::Model::Close;
use super::model::{least_subnormal, promised_sum, sum_lanes, unit_roundoff};
use super::statistics::{self, NAN, exact_sum, scale_of, widened};
use super::{
    Approximation, Arg, Kind, Number, Operands, Operation, Outcome, Reference, Shape, Term,
};

pub(super) fn all<T: Number + rootmath::Float>() -> Vec<Operation<T>> {
    /// A row of the table from its four forms, each a path to call with the same operands.
    macro_rules! row {
        ($name:ident $args:tt, |$b:ident, $o:ident| [$run:expr, $free:path, $par:expr, $par_free:path] $call:tt, $model:expr) => {
            Operation::<T> {
                name: stringify!($name),
                shape: Shape::EachRow,
                args: &$args,
                run: |$b, $o| Outcome::unit($run.$name $call),
                free: |_, $o| Outcome::unit($free $call),
                par: Some(|$b, $o| Outcome::unit($par.$name $call)),
                par_free: Some(|_, $o| Outcome::unit($par_free $call)),
                kind: Kind::Kernel(Close($model)),
            }
        };
    }
    // ε is |a|, as a negative one would make every result NaN.
    macro_rules! norm {
        ($name:ident, $is_centred:expr) => {
            row!(
                $name [Arg::A, Arg::X, Arg::Y, Arg::Rows],
                |b, o| [b, cpumath_simd::$name, par::On(b), par::$name]
                    (o.a.magnitude(), o.x, Some(o.y), o.size.view_mut(o.d)),
                Approximation {
                    references: |o| each_row(o, |_, row| norm_references(o, $is_centred, row)),
                    bits: Some(|_, o| {
                        let mut m = o.size.view_mut(o.d);
                        for r in 0..m.rows() {
                            norm_bits($is_centred, o.a.magnitude(), o.x, o.y, m.row_mut(r));
                        }
                        Outcome::Nothing
                    }),
                }
            )
        };
    }
    macro_rules! of_logits {
        ($name:ident, $one_row:ident) => {
            row!(
                $name [Arg::Matrix, Arg::Rows],
                |b, o| [logits::On(b), logits::$name, logits::par::On(b), logits::par::$name]
                    (o.matrix, o.size.view_mut(o.d)),
                Approximation {
                    references: |o| each_row(o, |r, _| {
                        statistics::$one_row(&Operands { x: o.matrix.row(r), ..Operands::default() })
                    }),
                    bits: Some(|_, o| {
                        let mut out = o.size.view_mut(o.d);
                        for r in 0..out.rows() {
                            logits::On(Backend::SCALAR).$one_row(o.matrix.row(r), out.row_mut(r));
                        }
                        Outcome::Nothing
                    }),
                }
            )
        };
    }
    vec![
        norm!(layer_norm_rows, true),
        norm!(rms_norm_rows, false),
        of_logits!(softmax_rows, softmax),
        of_logits!(log_softmax_rows, log_softmax),
    ]
}

/// The references for `d`, from those for each of its rows. The gaps keep their bits.
pub(super) fn each_row<T: Number>(
    o: &Operands<'_, T>,
    of_row: impl Fn(usize, &[T]) -> Vec<Reference>,
) -> Vec<Reference> {
    let with_gap = |(r, cells): (usize, &[T])| {
        let (row, gap) = cells.split_at(o.size.cols.min(cells.len()));
        let gap = gap.iter().map(|cell| Reference::Bits(cell.as_f64()));
        Vec::from_iter(of_row(r, row).into_iter().chain(gap))
    };
    let rows = o.d.chunks(o.size.stride.max(1));
    rows.enumerate().flat_map(with_gap).collect()
}

/// A layer norm takes other steps on a longer row.
const SHORT: usize = 64;

/// What a layer norm subtracts first.
fn pivot_of(row: &[f64]) -> f64 {
    let spans_zero = row.iter().any(|&x| x <= 0.0) && row.iter().any(|&x| x >= 0.0);
    match row.first() {
        Some(&first) if row.len() <= SHORT || !spans_zero => first,
        _ => 0.0,
    }
}

/// The documented steps of a norm.
fn norm_bits<T: Float>(is_centred: bool, epsilon: T, weights: &[T], bias: &[T], row: &mut [T]) {
    let (x, root) = (
        Vec::from_iter(row.iter().map(|x| x.to_f64())),
        epsilon.to_f64().sqrt(),
    );
    if x.is_empty() || !x.iter().chain([&root]).all(|x| x.is_finite()) {
        return row.fill(T::NAN);
    }
    let mean =
        |terms: Vec<Term<T>>| promised_sum(&terms, sum_lanes::<T>()) / T::from_f64(x.len() as f64);
    let steps = |scale: T| {
        let mut e = Vec::from_iter(row.iter().map(|&x| x * scale));
        if is_centred {
            let pivot = T::from_f64(pivot_of(&Vec::from_iter(e.iter().map(|x| x.to_f64()))));
            e.iter_mut().for_each(|x| *x -= pivot);
            let centre = mean(e.iter().map(|&d| Term::Plain(d)).collect());
            e.iter_mut().for_each(|d| *d -= centre);
        }
        let square = mean(
            e.iter()
                .map(|&e| Term::SquaredDistance(e, T::ZERO))
                .collect(),
        );
        (e, (square + epsilon * scale * scale).to_f64())
    };
    let (mut e, mut t) = steps(T::ONE);
    let (least, most) = if T::BITS == 32 {
        (-65, 125)
    } else {
        (-500, 500)
    };
    if !(f64::power_of_two(least)..=f64::power_of_two(most)).contains(&t) {
        let binade = scale_of(&[x.as_slice(), &[T::from_f64(root).to_f64()]].concat());
        let is_subnormal = x
            .iter()
            .chain([&root])
            .all(|x| x.abs() < f64::power_of_two(1 - T::BIAS));
        let scale = if is_subnormal {
            f64::power_of_two(T::BIAS)
        } else {
            1.0 / binade
        };
        (e, t) = steps(T::from_f64(scale.max(f64::power_of_two(1 - T::BIAS))));
    }
    let factor = if t == 0.0 {
        T::ONE
    } else if is_centred && row.len() > SHORT {
        T::from_f64(1.0 / t.sqrt())
    } else {
        T::ONE / T::from_f64(t.sqrt())
    };
    for (i, y) in row.iter_mut().enumerate() {
        *y = e[i] * factor * weights[i] + bias[i];
    }
}

/// The true results of a norm, and their stated bounds.
fn norm_references<T: Number>(o: &Operands<'_, T>, is_centred: bool, row: &[T]) -> Vec<Reference> {
    let (mut x, epsilon, n) = (widened(row), o.a.to_f64().abs(), row.len() as f64);
    if !x.iter().chain([&epsilon]).all(|x| x.is_finite()) {
        return vec![NAN; row.len()];
    }
    let scale = scale_of(&x).max(scale_of(&[epsilon.sqrt()]));
    x.iter_mut().for_each(|x| *x /= scale);
    let mut pivot = pivot_of(&x);
    for _ in 0..if is_centred { 3 } else { 0 } {
        let mean = exact_sum(x.iter().copied()) / n;
        x.iter_mut().for_each(|x| *x -= mean);
        pivot -= mean;
    }
    let deviation = (exact_sum(x.iter().map(|x| x * x)) / n + epsilon / scale / scale).sqrt();
    let standardised = |x: f64| if x == 0.0 { 0.0 } else { x / deviation };
    let z = |i: usize| standardised(x[i]);
    let (u, least) = (unit_roundoff::<T::Wide>(), least_subnormal::<T::Wide>());
    let reference = |i: usize| {
        let (weight, bias) = (o.x[i].as_f64(), o.y[i].as_f64());
        let units = if is_centred {
            (80.0 + n.log2()) * (1.0 + z(i).abs()) * (1.0 + standardised(pivot).abs())
        } else {
            (41.0 + n.log2() / 2.0) * z(i).abs()
        };
        let (high, underflow) = (z(i) * weight + bias, 2.0 * (2.0 + n.sqrt()) * least);
        let bound = (units * u + underflow) * weight.abs() + 2.0 * (u * high.abs() + least);
        let largest = ((z(i) * weight).abs() + bias.abs() + bound) * 1.001;
        if T::nearest(largest).as_f64().is_finite() {
            Reference::Near {
                high,
                low: 0.0,
                bound,
            }
        } else {
            Reference::Unbounded
        }
    };
    (0..row.len()).map(reference).collect()
}
