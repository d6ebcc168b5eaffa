//! Correctly rounded and unrounded values of every [`Function`].
//!
//! An input is its floating-point arguments and an integer `n`, which only `pown` and `rootn` read.
//! A signalling NaN is treated as a quiet one.
//!
//! A result is first estimated in `f64` or double words (double-double). If the estimate's error
//! bound leaves the rounding in doubt, big integers settle it.

use crate::{
    Batch, Exact, Float, Format, Function, Shape,
    arith::{
        double_word::DoubleWord,
        estimate::{Arithmetic, LONGEST},
        screen::{self, ORDINARY, Output, Pending},
    },
    batch::Rows,
    cpu::vectorised,
    functions::record::Estimator,
};
use std::borrow::Cow;

/// The correctly rounded result: to nearest, ties to even, subnormals included.
///
/// # Panics
/// If the function takes another number of floats.
///
/// ```
/// use ulp_check::{Function, oracle};
/// assert_eq!(oracle::rounded(Function::Rootn, &[125.0_f32], 3), 5.0);
/// assert_eq!(oracle::rounded(Function::Pow, &[10.0, -1.0], 0), 0.1);
/// ```
#[track_caller]
pub fn rounded<T: Float>(function: Function, floats: &[T], n: i32) -> T {
    T::from_raw(nearest(function, T::FORMAT, &widen(function, floats), n).0)
}

/// [`rounded`] for each input of a batch, at vector speed.
///
/// # Panics
/// If the batch was made for a function of another [`Shape`].
///
/// ```
/// use ulp_check::{Function, Inputs, oracle};
/// let batch = Inputs::AllOnes { longest: 4 }.batches::<f32>(Function::Norm).next().unwrap();
/// assert_eq!(oracle::rounded_batch(Function::Norm, &batch)[3], 2.0);
/// ```
#[track_caller]
pub fn rounded_batch<T: Float>(function: Function, batch: &Batch<T>) -> Vec<T> {
    assert_eq!(
        function.shape(),
        batch.rows.shape,
        "the batch does not suit {function}"
    );
    let mut answers = Answers::default();
    answers.compute(function, &batch.rows);
    answers.bits.into_iter().map(T::from_raw).collect()
}

/// The unrounded result, always from big integers. Give it to [`ulp_error`](crate::ulp_error) for
/// a fractional error. Results beyond 2^±16384 may be given as just over that.
///
/// # Panics
/// If the function takes another number of floats.
///
/// ```
/// use ulp_check::{Function, oracle, ulp_error};
/// let error = ulp_error(2_f32.sqrt(), oracle::exact(Function::Sqrt, &[2.0_f32], 0));
/// assert_eq!(format!("{error:.3}"), "-0.203");
/// ```
#[track_caller]
pub fn exact<T: Float>(function: Function, floats: &[T], n: i32) -> Exact {
    unrounded(function, &widen(function, floats), n)
}

#[track_caller]
fn widen<T: Float>(function: Function, floats: &[T]) -> Vec<f64> {
    let (given, wanted) = (
        floats.len(),
        function.shape().floats().unwrap_or(floats.len()),
    );
    assert!(
        given == wanted,
        "{function} takes {wanted} floats, not {given}"
    );
    floats
        .iter()
        .map(|x| T::FORMAT.decode(x.to_raw()))
        .collect()
}

/// For the crate's own tests: the estimate (hi + lo) · 2^exponent of an ordinary result.
#[doc(hidden)]
pub fn estimate<T: Float>(function: Function, floats: &[T], n: i32) -> Option<([f64; 2], i32)> {
    let floats = widen(function, floats);
    let (record, args) = (function.record(), arguments(function, &floats, n));
    let estimate = match record.estimator {
        Estimator::Vector(estimate) => estimate(&args),
        Estimator::Columns(loops) => {
            let mut pending = Pending::EMPTY;
            loops[usize::from(T::FORMAT == Format::F64)](as_columns(&args), &mut pending);
            pending.estimate(0)
        }
    };
    let special = (record.special)(&args);
    let parts = [estimate.value.hi, estimate.value.lo].map(|part| part * special.signum());
    (special.abs() == ORDINARY && !parts[0].is_nan()).then_some((parts, estimate.exponent))
}

/// An input as one list of floats, with its integer last.
fn arguments(function: Function, floats: &[f64], n: i32) -> Cow<'_, [f64]> {
    match function.shape() {
        Shape::WithInteger => vec![floats[0], n.into()].into(),
        _ => floats.into(),
    }
}

/// One input as four columns, with any value in those that the function does not read.
fn as_columns(args: &[f64]) -> [&[f64]; 4] {
    std::array::from_fn(|k| std::slice::from_ref(&args[k.min(args.len() - 1)]))
}

/// Whether the result comes from a table of special values.
pub(crate) fn is_special(function: Function, floats: &[f64], n: i32) -> bool {
    (function.record().special)(&arguments(function, floats, n)).abs() != ORDINARY
}

pub(crate) fn unrounded(function: Function, floats: &[f64], n: i32) -> Exact {
    let (record, args) = (function.record(), arguments(function, floats, n));
    let special = (record.special)(&args);
    if special.abs() == ORDINARY {
        (record.exact)(&args).negated_if(special < 0.0)
    } else {
        special.into()
    }
}

/// The bits and excess, as in [`Answers`], for one input.
pub(crate) fn nearest(function: Function, format: Format, floats: &[f64], n: i32) -> (u64, f32) {
    let (record, args) = (function.record(), arguments(function, floats, n));
    let screened = match record.estimator {
        Estimator::Vector(_) if args.len() > LONGEST => (0, f32::NAN),
        Estimator::Vector(estimate) => {
            screen::one(format, (record.special)(&args), estimate(&args))
        }
        Estimator::Columns(loops) => {
            let (mut bits, mut excess) = ([0], [0.0]);
            let out = Output {
                format,
                bits: &mut bits,
                excess: &mut excess,
            };
            screen::columns(loops, as_columns(&args), out);
            (bits[0], excess[0])
        }
    };
    if screened.1.is_nan() {
        unrounded(function, floats, n).nearest(format)
    } else {
        screened
    }
}

/// A bound on the error of [`Answers::excess`] in ULP, for either kind of estimate.
pub(crate) const EXCESS_TOLERANCE: f64 = 1.0 / 16384.0;

const _: () = {
    // The derived errors, 2^-42.6 and 2^-78, are within the bounds.
    assert!(1.5e-13 < f64::BOUND && 3.4e-24 < DoubleWord::BOUND);
    assert!(f64::BOUND * ((1_u64 << 24) as f64) < EXCESS_TOLERANCE / 2.0);
    assert!(DoubleWord::BOUND * ((1_u64 << 53) as f64) < EXCESS_TOLERANCE / 2.0);
};

/// The right results for a batch.
#[derive(Default)]
pub(crate) struct Answers {
    /// The correctly rounded values.
    pub bits: Vec<u64>,
    /// (|rounded| − |exact|) / ulp(exact); zero for special values and overflow.
    pub excess: Vec<f32>,
    widened: [Vec<f64>; 4],
}

impl Answers {
    pub fn compute(&mut self, function: Function, rows: &Rows) {
        let (format, len) = (rows.format, rows.len());
        self.bits.resize(len, 0);
        self.excess.resize(len, 0.0);
        for (widened, column) in self.widened.iter_mut().zip(&rows.columns) {
            widened.resize(column.len(), 0.0);
            vectorised(
                #[inline(always)]
                || match format {
                    // A constant format in each loop lets it vectorise.
                    Format::F16 => decode(Format::F16, column, widened),
                    Format::Bf16 => decode(Format::Bf16, column, widened),
                    Format::F32 => decode(Format::F32, column, widened),
                    Format::F64 => decode(Format::F64, column, widened),
                },
            );
        }
        let Estimator::Columns(loops) = function.record().estimator else {
            for i in 0..len {
                (self.bits[i], self.excess[i]) =
                    nearest(function, format, &self.widened[0][rows.span(i)], 0);
            }
            return;
        };
        self.widened[1].extend(rows.integers.iter().map(|n| f64::from(*n)));
        let columns = self.widened.each_ref().map(|widened| {
            if widened.is_empty() {
                &self.widened[0][..]
            } else {
                widened
            }
        });
        screen::columns(
            loops,
            columns,
            Output {
                format,
                bits: &mut self.bits,
                excess: &mut self.excess,
            },
        );
        if self
            .excess
            .iter()
            .fold(false, |any, excess| any | excess.is_nan())
        {
            for i in 0..len {
                if self.excess[i].is_nan() {
                    (self.bits[i], self.excess[i]) =
                        unrounded(function, &rows.values(i), rows.n(i)).nearest(format);
                }
            }
        }
    }
}

#[inline(always)]
fn decode(format: Format, bits: &[u64], values: &mut [f64]) {
    for (value, bits) in values.iter_mut().zip(bits) {
        *value = match format {
            Format::F32 => f32::from_bits(*bits as u32).into(),
            _ => format.decode(*bits),
        };
    }
}
