//! The true values and stated bounds of the mean, the variance and the logits.

use cpumath_core::Float;

use super::exact::{ExactSum, Reference, two_sum};
use super::model::{least_subnormal, unit_roundoff};
use super::{Number, Operands};

pub(super) const NAN: Reference = Reference::Bits(f64::NAN);

pub(super) fn widened<T: Number>(x: &[T]) -> Vec<f64> {
    x.iter().map(|x| x.as_f64()).collect()
}

/// The power of two that keeps sums of these, and of their squares, clear of the ends of the range.
pub(super) fn scale_of(x: &[f64]) -> f64 {
    let largest = x
        .iter()
        .fold(f64::MIN_POSITIVE, |most, x| most.max(x.abs()));
    f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits())
}

pub(super) fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = ExactSum::default();
    terms.for_each(|term| sum.add(term));
    sum.value()
}

/// `value` within `units` of u times `size`, or in the subnormal range within a few steps.
fn near<W: Float>(value: f64, units: f64, size: f64) -> Reference {
    if !W::from_f64(value * (1.0 + 1e-4)).to_f64().is_finite() {
        return Reference::Unbounded;
    }
    let bound = units * unit_roundoff::<W>() * size + 2.0 * least_subnormal::<W>();
    Reference::Near {
        high: value,
        low: 0.0,
        bound,
    }
}

pub(super) fn mean<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    let (x, n) = (widened(o.x), o.x.len() as f64);
    let unbounded: f64 = x.iter().filter(|x| !x.is_finite()).sum();
    Vec::from_iter(x.first().map(|&first| match x.iter().all(|&x| x == first) {
        _ if unbounded != 0.0 => Reference::Bits(unbounded),
        true => Reference::Bits(first),
        false => {
            let scale = scale_of(&x);
            let average =
                |f: fn(f64) -> f64| exact_sum(x.iter().map(|&x| f(x / scale))) / n * scale;
            near::<T::Wide>(average(|x| x), 73.0 + n.log2(), average(f64::abs))
        }
    }))
}

pub(super) fn variance<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    let (x, n) = (widened(o.x), o.x.len() as f64);
    Vec::from_iter(x.first().map(|&first| match x.iter().all(|&x| x == first) {
        _ if x.iter().any(|x| !x.is_finite()) => NAN,
        true => Reference::Bits(0.0),
        false => {
            let scale = scale_of(&x);
            let rough = exact_sum(x.iter().map(|x| x / scale)) / n;
            let offset = exact_sum(x.iter().flat_map(|x| [x / scale, -rough])) / n;
            let square = exact_sum(x.iter().map(|x| (x / scale - rough - offset).powi(2))) / n;
            near::<T::Wide>(square * scale * scale, 400.0, square * scale * scale)
        }
    }))
}

/// What the three functions of logits have in common.
struct Logits {
    max: f64,
    /// Each x − max, and its exponential times 2^100.
    terms: Vec<(f64, f64)>,
    /// Their sum, but for one largest element, and unscaled.
    others: f64,
    /// log₂ n, and that plus the gap between the two largest elements.
    log_n: f64,
    with_gap: f64,
}

const SCALE: f64 = (1u128 << 100) as f64;

impl Logits {
    /// The error is the largest element, if that is not finite.
    fn new(x: &[f64]) -> Result<Self, f64> {
        let larger = |most: f64, &x: &f64| if x > most || x.is_nan() { x } else { most };
        let max = x.iter().fold(f64::NEG_INFINITY, larger);
        if !max.is_finite() {
            return Err(max);
        }
        let term = |&x: &f64| match two_sum(x, -max) {
            (t, _) if t < -800.0 => (t, 0.0),
            (t, low) if t < -700.0 => (t, (t / 2.0).exp() * SCALE * (t / 2.0).exp() * (1.0 + low)),
            (t, low) => (t, t.exp() * SCALE * (1.0 + low)),
        };
        let terms: Vec<_> = x.iter().map(term).collect();
        let mut others = terms.clone();
        others.swap_remove(x.iter().position(|&x| x == max).expect("it is an element"));
        let log_n = (x.len() as f64).log2();
        Ok(Self {
            max,
            terms,
            others: exact_sum(others.iter().map(|term| term.1)) / SCALE,
            log_n,
            with_gap: log_n
                + others
                    .iter()
                    .fold(800.0, |gap, term| f64::min(gap, -term.0)),
        })
    }
}

/// `result` of each element's difference and exponential, or else all NaN.
fn each<T: Number>(x: &[T], result: impl Fn(&Logits, (f64, f64)) -> Reference) -> Vec<Reference> {
    match Logits::new(&widened(x)) {
        Ok(all) => all.terms.iter().map(|&term| result(&all, term)).collect(),
        Err(_) => vec![NAN; x.len()],
    }
}

pub(super) fn softmax<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    each(o.x, |all, (t, term)| {
        match term / (1.0 + all.others) / SCALE {
            _ if term == 0.0 => Reference::Bits(0.0),
            p => near::<T::Wide>(p, 80.0 + all.log_n - t, p),
        }
    })
}

pub(super) fn log_softmax<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    each(o.x, |all, (t, _)| match t - all.others.ln_1p() {
        f64::NEG_INFINITY => Reference::Bits(f64::NEG_INFINITY),
        log => near::<T::Wide>(log, 72.0 + all.with_gap, -log),
    })
}

pub(super) fn log_sum_exp<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    vec![
        Logits::new(&widened(o.x)).map_or_else(Reference::Bits, |all| {
            let excess = all.others.ln_1p();
            let result = all.max + excess;
            near::<T::Wide>(result, 1.0, result.abs() + (71.0 + all.with_gap) * excess)
        }),
    ]
}
