//! The rows for `rootmath::exact`, and their exact values.

use cpumath_core::Element;
use rootmath::exact;

use super::operands::operand;
use super::{Arg, Kind, Number, Operation, Outcome, Shape};

/// What a row of `rootmath::exact` computes, from a slice or from each column. `ddof` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is the function of its name")]
pub enum Statistic {
    Sum,
    Dot,
    Mean,
    Variance,
    StdDev,
}

/// A row, from the call and the function that makes an [`Outcome`] of what it returns.
macro_rules! row {
    ($shape:ident, $statistic:ident, $name:ident($first:ident $(; $ddof:literal)? $(, $arg:ident)?) -> $wrap:expr) => {
        Operation::<T> {
            name: concat!("exact_", stringify!($name)),
            shape: Shape::$shape,
            args: &[Arg::$first $(, Arg::$arg)?],
            run: |b, o| $wrap(exact::On(b).$name(operand!(o, $first) $(, $ddof)? $(, operand!(o, $arg))?)),
            free: |_, o| $wrap(exact::$name(operand!(o, $first) $(, $ddof)? $(, operand!(o, $arg))?)),
            par: Some(|b, o| $wrap(exact::par::On(b).$name(operand!(o, $first) $(, $ddof)? $(, operand!(o, $arg))?))),
            par_free: Some(|_, o| $wrap(exact::par::$name(operand!(o, $first) $(, $ddof)? $(, operand!(o, $arg))?))),
            kind: Kind::Exact(Statistic::$statistic),
        }
    };
}

pub(super) fn of_slices<T: Number>() -> Vec<Operation<T>> {
    fn value<T: Element>(result: T) -> Outcome<T::Wide> {
        Outcome::Value(result.widen())
    }
    fn optional<T: Element>(result: Option<T>) -> Outcome<T::Wide> {
        result.map_or(Outcome::Nothing, value)
    }
    vec![
        row!(Dense, Sum, sum(X) -> value),
        row!(Dense, Dot, dot(X, Y) -> value),
        row!(Dense, Mean, mean(X) -> optional),
        row!(Dense, Variance, variance(X; 0) -> optional),
        row!(Dense, StdDev, std_dev(X; 0) -> optional),
    ]
}

/// Only for `f32` and `f64`, because [`Arg::Out`] has the wide type.
pub(super) fn of_columns<T: Number<Wide = T>>() -> Vec<Operation<T>> {
    fn written<R, W>(_: R) -> Outcome<W> {
        Outcome::Nothing
    }
    vec![
        row!(Columns, Sum, column_sums(Matrix, Out) -> written),
        row!(Columns, Variance, column_variances(Matrix; 0, Out) -> written),
    ]
}

#[cfg(feature = "oracle")]
mod oracle {
    use half::{bf16, f16};
    use ulp_check::{Exact, sums};

    use super::{Number, Shape, Statistic};
    use crate::operations::{Case, Results};

    impl Statistic {
        /// The exact value of each output, by the integers of `ulp-check`.
        pub fn exact_values<T: Number>(self, case: &Case<T>) -> Vec<Exact> {
            let widened = |x: &[T]| Vec::from_iter(x.iter().map(|x| x.as_f64()));
            let of = |x: &[f64]| match self {
                Self::Sum => Some(sums::sum(x)),
                Self::Dot => Some(sums::dot(x, &widened(&case.y))),
                Self::Mean => sums::mean(x),
                Self::Variance => sums::variance(x, 0),
                Self::StdDev => sums::std_dev(x, 0),
            };
            if case.shape == Shape::Dense {
                return Vec::from_iter(of(&widened(&case.x)));
            }
            let size = case.size;
            let column = |col: usize| {
                let cells = (0..size.rows).map(|row| case.matrix[row * size.stride + col].as_f64());
                // An output that is not written keeps its NaN.
                of(&Vec::from_iter(cells)).unwrap_or(f64::NAN.into())
            };
            (0..size.cols).map(column).collect()
        }

        /// The correctly rounded outputs.
        pub fn rounded<T: Number>(self, case: &Case<T>) -> Results {
            let round = |exact: Exact| match T::DIGITS {
                f64::MANTISSA_DIGITS => exact.round::<f64>(),
                f32::MANTISSA_DIGITS => exact.round::<f32>().as_f64(),
                f16::MANTISSA_DIGITS => exact.round::<f16>().as_f64(),
                _ => exact.round::<bf16>().as_f64(),
            };
            let values = self.exact_values(case).into_iter().map(round).collect();
            Results { values }
        }
    }
}
