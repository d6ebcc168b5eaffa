//! What the promises say that a kernel returns, written for clarity and without the libraries.

use cpumath_core::Float;
use cpumath_simd::Backend;

use super::exact::{ExactSum, two_sum};
use super::{Case, Kind, Number, Operands, Operation, Outcome, Reference, Results, Run, Shape};

/// The definition of a kernel.
#[derive(Clone, Copy)]
pub enum Model<T: Number> {
    /// It has the bits of this plain loop.
    Loop(Run<T>),
    /// Each output is a sum in the documented order. This gives `(operands, output, i)`'s term.
    Sum(fn(&Operands<'_, T>, usize, usize) -> Term<T::Wide>),
    /// It meets some references, with the same bits on every back end.
    Close(Approximation<T>),
}

/// The definition of a kernel that is neither a loop nor a sum.
#[derive(Clone, Copy)]
pub struct Approximation<T: Number> {
    /// The true outputs and their bounds.
    pub references: fn(&Operands<'_, T>) -> Vec<Reference>,
    /// Gives the bits, where the docs promise them. Otherwise the scalar back end does.
    pub bits: Option<Run<T>>,
}

/// One term of a sum, not yet rounded.
#[derive(Clone, Copy, Debug)]
pub enum Term<W> {
    /// x.
    Plain(W),
    /// x·y.
    Product(W, W),
    /// |x − y|.
    Distance(W, W),
    /// (x − y)².
    SquaredDistance(W, W),
}

impl<W: Float> Term<W> {
    fn rounded(self) -> W {
        match self {
            Self::Plain(x) => x,
            Self::Product(x, y) => x * y,
            Self::Distance(x, y) => Float::magnitude(x - y),
            Self::SquaredDistance(x, y) => (x - y) * (x - y),
        }
    }

    fn add_to(self, sum: &mut ExactSum) {
        let difference = |x: W, y: W| two_sum(x.to_f64(), -y.to_f64());
        match self {
            Self::Plain(x) => sum.add(x.to_f64()),
            Self::Product(x, y) => sum.add_product(x.to_f64(), y.to_f64()),
            Self::Distance(x, y) => {
                let (high, low) = difference(x, y);
                sum.add(high.abs());
                sum.add(low * high.signum());
            }
            Self::SquaredDistance(x, y) => {
                let (high, low) = difference(x, y);
                sum.add_product(high, high);
                sum.add_product(2.0 * high, low);
                sum.add_product(low, low);
            }
        }
    }
}

/// The number of virtual lanes in the documented order.
pub(super) fn sum_lanes<W>() -> usize {
    256 / size_of::<W>()
}

/// The documented sum for `lanes` lanes, with its second pass.
pub(super) fn promised_sum<W: Float>(terms: &[Term<W>], lanes: usize) -> W {
    let first = ordered_sum(terms, lanes, W::ONE);
    let may_cancel = matches!(terms, [Term::Plain(_) | Term::Product(..), ..]);
    if first.to_f64().is_finite() || !may_cancel {
        return first;
    }
    let scale = W::from_f64((2 * terms.len().next_power_of_two()) as f64);
    ordered_sum(terms, lanes, W::ONE / scale) * scale
}

/// The documented order of summation, on the rounded terms times `factor`.
fn ordered_sum<W: Float>(terms: &[Term<W>], lanes: usize, factor: W) -> W {
    let block = 64 * lanes;
    if terms.len() > block {
        let blocks = terms.len().div_ceil(block).next_power_of_two() / 2;
        let (left, right) = terms.split_at(blocks * block);
        return ordered_sum(left, lanes, factor) + ordered_sum(right, lanes, factor);
    }
    let mut sums = vec![W::default(); lanes];
    for (i, term) in terms.iter().enumerate() {
        sums[i % lanes] += term.rounded() * factor;
    }
    while sums.len() > 1 {
        let upper = sums.split_off(sums.len() / 2);
        for (sum, other) in sums.iter_mut().zip(upper) {
            *sum += other;
        }
    }
    sums[0]
}

/// Half of `EPSILON`.
pub(super) fn unit_roundoff<W: Float>() -> f64 {
    f64::power_of_two(-1 - W::FRACTION_BITS as i32)
}

/// The most that a result of type `W` loses by being subnormal, doubled to be representable.
pub(super) fn least_subnormal<W: Float>() -> f64 {
    W::from_word(1).to_f64()
}

/// The promised error of a sum of `count` terms, relative to the sum of their sizes.
fn sum_bound<W: Float>(count: usize) -> f64 {
    (70.0 + (count.max(1) as f64).log2()) * unit_roundoff::<W>()
}

fn exact_sum<W: Float>(terms: &[Term<W>]) -> Reference {
    let sizes: f64 = terms.iter().map(|term| term.rounded().to_f64().abs()).sum();
    if sizes.is_nan() || sizes > f64::power_of_two(W::BIAS) {
        return Reference::Unbounded;
    }
    let mut sum = ExactSum::default();
    let mut underflows = 0.0;
    for term in terms {
        term.add_to(&mut sum);
        if matches!(term, Term::Product(..) | Term::SquaredDistance(..)) {
            underflows +=
                f64::from(Float::magnitude(term.rounded()) < W::power_of_two(1 - W::BIAS));
        }
    }
    sum.within(sum_bound::<W>(terms.len()) * sizes + underflows * least_subnormal::<W>())
}

/// `x` times a power of two that brings its largest element near 1, and the length of that.
/// The length is NaN if an element is not finite.
fn scaled_with_length<T: Number>(x: &[T]) -> (Vec<f64>, f64) {
    if x.iter().any(|v| !v.as_f64().is_finite()) {
        return (Vec::new(), f64::NAN);
    }
    let largest = x
        .iter()
        .fold(f64::MIN_POSITIVE, |m, v| m.max(v.as_f64().abs()));
    let binade = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
    let scaled: Vec<f64> = x.iter().map(|v| v.as_f64() / binade).collect();
    let length = exact_dot(&scaled, &scaled).sqrt();
    (scaled, length)
}

fn exact_dot(x: &[f64], y: &[f64]) -> f64 {
    let mut sum = ExactSum::default();
    x.iter().zip(y).for_each(|(&x, &y)| sum.add_product(x, y));
    sum.value()
}

/// The dot product and the two lengths together err by two sums' bounds and a few roundings.
pub(super) fn cosine_similarity<T: Number>(o: &Operands<'_, T>) -> Vec<Reference> {
    let ((x, x_length), (y, y_length)) = (scaled_with_length(o.x), scaled_with_length(o.y));
    vec![match x_length * y_length {
        lengths if lengths.is_nan() => Reference::Bits(f64::NAN),
        0.0 => Reference::Bits(0.0),
        lengths => Reference::Near {
            high: exact_dot(&x, &y) / lengths,
            low: 0.0,
            bound: 2.0 * sum_bound::<T::Wide>(x.len()) + 2.0 * unit_roundoff::<T::Wide>(),
        },
    }]
}

/// The root halves the error of the sum of squares; a few roundings follow.
pub(super) fn normalize<T: Number>(d: &[T]) -> Vec<Reference> {
    let (scaled, length) = scaled_with_length(d);
    let relative = sum_bound::<T::Wide>(d.len()) / 2.0 + 2.0 * unit_roundoff::<T::Wide>();
    let reference = |(i, element): (usize, &T)| match element.as_f64() {
        _ if length.is_nan() => Reference::Bits(f64::NAN),
        zero if zero == 0.0 => Reference::Bits(zero),
        _ => {
            let high = scaled[i] / length;
            let bound = relative * high.abs() + 2.0 * least_subnormal::<T::Wide>();
            Reference::Near {
                high,
                low: 0.0,
                bound,
            }
        }
    };
    d.iter().enumerate().map(reference).collect()
}

/// Each element's IEEE quotient by the computed length, as if that had an unlimited exponent.
pub(super) fn quotients<T: Number + cpumath_simd::Float>(d: &mut [T]) -> Outcome<T> {
    let (scaled, exact_length) = scaled_with_length(d);
    if exact_length.is_nan() {
        d.fill(T::NAN);
        return Outcome::Nothing;
    }
    let Some(i) = scaled
        .iter()
        .position(|x| x.abs() >= 1.0 / (1u64 << 60) as f64)
    else {
        return Outcome::Nothing;
    };
    let binade = d[i].as_f64() / scaled[i];
    let square = |&x| Term::SquaredDistance(T::from_f64(x), T::ZERO);
    let squares: Vec<_> = scaled.iter().map(square).collect();
    let length = T::from_f64(promised_sum(&squares, sum_lanes::<T>()).to_f64().sqrt()).to_f64();
    // Both sides of the division move by this much, which keeps the divisor a normal number.
    let shift = match binade {
        ..1.0 => 1.0 / binade,
        _ if binade > f64::power_of_two(900) => f64::power_of_two(-64),
        _ => 1.0,
    };
    for x in d {
        *x = T::from_f64(x.to_f64() * shift / (length * (binade * shift)));
    }
    Outcome::Nothing
}

/// What every back end must make of one case.
pub struct Expected {
    /// The outputs, bit for bit.
    pub results: Results,
    /// The true value of each output. Empty where the bits are the whole promise.
    references: Vec<Reference>,
}

impl Expected {
    /// Checks the bits and the accuracy of `results`, and returns [`Expected::error`].
    ///
    /// # Errors
    ///
    /// Describes the broken promise.
    pub fn check(&self, results: &Results) -> Result<f64, String> {
        results.matches(&self.results)?;
        match self.error(results) {
            error if error <= 1.0 => Ok(error),
            error => Err(format!("the error is {error:.3} times the promised bound")),
        }
    }

    /// The largest error as a share of the promised bound, whatever the order of summation.
    /// For a kernel that equals a plain loop it is zero or infinite.
    pub fn error(&self, results: &Results) -> f64 {
        if self.references.len() != results.values.len() {
            return if *results == self.results {
                0.0
            } else {
                f64::INFINITY
            };
        }
        let pairs = self.references.iter().zip(&results.values);
        pairs
            .map(|(reference, &value)| reference.error(value))
            .fold(0.0, f64::max)
    }
}

impl<T: Number> Operation<T> {
    /// Runs the model of a kernel on `case`.
    ///
    /// An exact sum gets the oracle's result, if that feature is on. For the rest of `rootmath` this is only
    /// what the scalar back end returns; `verify-ulp` judges that.
    pub fn expected(&self, case: &Case<T>) -> Expected {
        let (run, references) = match self.kind {
            Kind::Kernel(Model::Sum(term)) => {
                let mut copy = case.clone();
                let operands = copy.operands();
                return self.sums(case, |output, i| term(&operands, output, i));
            }
            Kind::Kernel(Model::Loop(plain)) => (plain, Vec::new()),
            Kind::Kernel(Model::Close(near)) => (
                near.bits.unwrap_or(self.run),
                (near.references)(&case.clone().operands()),
            ),
            #[cfg(feature = "oracle")]
            Kind::Exact(statistic) => {
                let (results, references) = (statistic.rounded(case), Vec::new());
                return Expected {
                    results,
                    references,
                };
            }
            _ => (self.run, Vec::new()),
        };
        Expected {
            results: case.results(run, Backend::SCALAR),
            references,
        }
    }

    fn sums(&self, case: &Case<T>, term: impl Fn(usize, usize) -> Term<T::Wide>) -> Expected {
        let (size, lanes) = (case.size, sum_lanes::<T::Wide>());
        let (outputs, count, lanes) = match self.shape {
            Shape::Rows | Shape::CsrRows => (size.rows, size.cols, lanes),
            Shape::SparseRows => (size.rows, size.len, lanes),
            Shape::Columns => (size.cols, size.rows, 1),
            _ => (1, size.len, lanes),
        };
        let sum = |output| {
            let places = match self.shape {
                Shape::CsrRows => case.n[output] as usize..case.n[output + 1] as usize,
                _ => 0..count,
            };
            let terms: Vec<_> = places.map(|i| term(output, i)).collect();
            (promised_sum(&terms, lanes).to_f64(), exact_sum(&terms))
        };
        let (values, references): (Vec<f64>, _) = (0..outputs).map(sum).unzip();
        Expected {
            results: Results { values },
            references,
        }
    }
}
