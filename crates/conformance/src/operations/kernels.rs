//! The rows for `cpumath-simd`, and for the logits.

use std::cmp::Ordering;

use cpumath_core::{Element, Float};
use cpumath_simd::par;
use rootmath::logits;

use super::Model::{Close, Loop, Sum};
use super::Term::{Distance, Plain, Product, SquaredDistance};
use super::operands::{each, operand};
use super::{
    Approximation, Arg, Kind, Model, Number, Operands, Operation, Outcome, Reference, Shape, model,
    product, row_wise, statistics,
};

/// A row, from the shape, the call, the [`Outcome`] constructor that takes what it returns,
/// and the model. `par` in front says that it has a threaded form.
macro_rules! row {
    (par $shape:ident, $name:ident($($arg:ident),*) -> $wrap:ident, $model:expr) => {
        Operation {
            par: Some(|b, o| Outcome::$wrap(par::On(b).$name($(operand!(o, $arg)),*))),
            par_free: Some(|_, o| Outcome::$wrap(par::$name($(operand!(o, $arg)),*))),
            ..row!($shape, $name($($arg),*) -> $wrap, $model)
        }
    };
    ($shape:ident, $name:ident($($arg:ident),*) -> $wrap:ident, $model:expr) => {
        Operation::<T> {
            name: stringify!($name),
            shape: Shape::$shape,
            args: &[$(Arg::$arg),*],
            run: |b, o| Outcome::$wrap(b.$name($(operand!(o, $arg)),*)),
            free: |_, o| Outcome::$wrap(cpumath_simd::$name($(operand!(o, $arg)),*)),
            par: None,
            par_free: None,
            kind: Kind::Kernel($model),
        }
    };
}

/// Every kernel, for `f32` and `f64`.
pub(super) fn all<T: Number + rootmath::Float>() -> Vec<Operation<T>> {
    [
        element_wise(),
        extremes(),
        indexed(),
        widening(),
        of_logits(),
        row_wise::all(),
    ]
    .concat()
}

/// A model with bounds, whose bits are the scalar back end's.
fn bounded<T: Number>(references: fn(&Operands<'_, T>) -> Vec<Reference>) -> Model<T> {
    Close(Approximation {
        references,
        bits: None,
    })
}

fn of_logits<T: Number + rootmath::Float>() -> Vec<Operation<T>> {
    macro_rules! logits {
        ($name:ident($($arg:ident),*) -> $wrap:ident) => {
            Operation::<T> {
                name: stringify!($name),
                shape: Shape::Dense,
                args: &[$(Arg::$arg),*],
                run: |b, o| Outcome::$wrap(logits::On(b).$name($(operand!(o, $arg)),*)),
                free: |_, o| Outcome::$wrap(logits::$name($(operand!(o, $arg)),*)),
                par: None,
                par_free: None,
                kind: Kind::Kernel(bounded(statistics::$name)),
            }
        };
    }
    vec![
        logits!(softmax(X, D) -> unit),
        logits!(log_softmax(X, D) -> unit),
        logits!(log_sum_exp(X) -> Value),
    ]
}

fn element_wise<T: Number + cpumath_simd::Float>() -> Vec<Operation<T>> {
    vec![
        row!(par Dense, add_scalar(A, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] + o.a))),
        row!(par Dense, scale(A, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] * o.a))),
        row!(par Dense, scale_into(A, X, D) -> unit, Loop(|_, o| each(o, |o, i| o.a * o.x[i]))),
        row!(par Dense, scale_add(A, B, Update) -> unit,
            Loop(|_, o| each(o, |o, i| o.a * (o.d[i] + o.b)))),
        row!(par Dense, add_scaled(A, X, Update) -> unit,
            Loop(|_, o| each(o, |o, i| o.d[i] + o.a * o.x[i]))),
        row!(par Dense, add_scaled_into(A, X, Y, D) -> unit,
            Loop(|_, o| each(o, |o, i| o.y[i] + o.a * o.x[i]))),
        row!(par Dense, add(X, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] + o.x[i]))),
        row!(par Dense, sub(X, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] - o.x[i]))),
        row!(par Dense, mul(X, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] * o.x[i]))),
        row!(par Dense, div(X, Update) -> unit, Loop(|_, o| each(o, |o, i| o.d[i] / o.x[i]))),
        row!(par Dense, add_into(X, Y, D) -> unit, Loop(|_, o| each(o, |o, i| o.x[i] + o.y[i]))),
        row!(par Dense, sub_into(X, Y, D) -> unit, Loop(|_, o| each(o, |o, i| o.x[i] - o.y[i]))),
        row!(par Dense, mul_into(X, Y, D) -> unit, Loop(|_, o| each(o, |o, i| o.x[i] * o.y[i]))),
        row!(par Dense, div_into(X, Y, D) -> unit, Loop(|_, o| each(o, |o, i| o.x[i] / o.y[i]))),
        row!(par Dense, clamp(Lo, Hi, Update) -> unit,
            Loop(|_, o| each(o, |o, i| clamp(o.d[i], o.a, o.b)))),
        row!(par Dense, clamp_into(Lo, Hi, X, D) -> unit,
            Loop(|_, o| each(o, |o, i| clamp(o.x[i], o.a, o.b)))),
        row!(par Dense, sdca_l1_update(A, X, B, Update, E) -> unit,
            Loop(|_, o| sdca_dense(o))),
        row!(Dense, normalize(Update) -> unit, Close(Approximation {
            references: |o| model::normalize(o.d),
            bits: Some(|_, o| model::quotients(o.d)),
        })),
        row!(EachRow, normalize_rows(Rows) -> unit, Close(Approximation {
            references: |o| row_wise::each_row(o, |_, row| model::normalize(row)),
            bits: Some(|_, o| {
                let mut m = o.size.view_mut(o.d);
                (0..m.rows()).for_each(|r| _ = model::quotients(m.row_mut(r)));
                Outcome::Nothing
            }),
        })),
    ]
}

fn extremes<T: Number + cpumath_simd::Float>() -> Vec<Operation<T>> {
    use Ordering::{Greater, Less};
    vec![
        row!(Dense, min(X) -> optional,
            Loop(|_, o| Outcome::optional(extreme(o.x, Less).map(|i| o.x[i])))),
        row!(Dense, max(X) -> optional,
            Loop(|_, o| Outcome::optional(extreme(o.x, Greater).map(|i| o.x[i])))),
        row!(Dense, argmin(X) -> position, Loop(|_, o| Outcome::position(extreme(o.x, Less)))),
        row!(Dense, argmax(X) -> position, Loop(|_, o| Outcome::position(extreme(o.x, Greater)))),
    ]
}

fn indexed<T: Number + cpumath_simd::Float>() -> Vec<Operation<T>> {
    vec![
        row!(Sparse, add_sparse(Sparse, Update) -> unit,
            Loop(|_, o| each_entry(o, |o, k, s| o.d[k] += s))),
        row!(Sparse, add_scaled_sparse(A, Sparse, Update) -> unit,
            Loop(|_, o| each_entry(o, |o, k, s| o.d[k] += o.a * s))),
        row!(Sparse, sdca_l1_update_sparse(A, Sparse, B, Update, E) -> unit,
            Loop(|_, o| each_entry(o, sdca))),
        row!(par Sparse, dot_sparse(Sparse, Y) -> Value,
            Sum(|o, _, i| Product(o.sparse.values()[i], o.y[o.sparse.indices()[i] as usize]))),
        row!(par SparseRows, matvec_sparse(Matrix, Sparse, Out) -> unit,
            Sum(|o, r, i| Product(o.matrix.row(r)[o.sparse.indices()[i] as usize], o.sparse.values()[i]))),
        row!(par CsrRows, matvec_csr(Csr, X, Out) -> unit,
            Sum(|o, _, i| Product(o.sparse.values()[i], o.x[o.sparse.indices()[i] as usize]))),
        row!(CsrColumns, add_scaled_rows(Csr, X, Update) -> unit, Loop(|_, o| add_scaled_rows(o))),
        row!(Cells, zero_items(Cells, Cols, Stride, Update) -> unit, Loop(|_, o| zero_items(o))),
    ]
}

/// The kernels that take half-precision elements as well.
pub(super) fn widening<T: Number>() -> Vec<Operation<T>> {
    fn at<T: Element>(x: &[T], i: usize) -> T::Wide {
        x[i].widen()
    }
    vec![
        row!(par Dense, sum(X) -> Value, Sum(|o, _, i| Plain(at(o.x, i)))),
        row!(par Dense, sum_sq(X) -> Value, Sum(|o, _, i| SquaredDistance(at(o.x, i), Float::ZERO))),
        row!(par Dense, sum_abs(X) -> Value, Sum(|o, _, i| Distance(at(o.x, i), Float::ZERO))),
        row!(par Dense, sum_sq_diff(A, X) -> Value, Sum(|o, _, i| SquaredDistance(at(o.x, i), o.a))),
        row!(par Dense, sum_abs_diff(A, X) -> Value, Sum(|o, _, i| Distance(at(o.x, i), o.a))),
        row!(par Dense, dot(X, Y) -> Value, Sum(|o, _, i| Product(at(o.x, i), at(o.y, i)))),
        row!(par Dense, dist_sq(X, Y) -> Value,
            Sum(|o, _, i| SquaredDistance(at(o.x, i), at(o.y, i)))),
        row!(par Dense, max_abs(X) -> Value, Loop(|_, o| farthest(Float::ZERO, o.x))),
        row!(par Dense, max_abs_diff(A, X) -> Value, Loop(|_, o| farthest(o.a, o.x))),
        row!(Dense, cosine_similarity(X, Y) -> Value, bounded(model::cosine_similarity)),
        row!(Dense, mean(X) -> optional, bounded(statistics::mean)),
        row!(Dense, variance(X) -> optional, bounded(statistics::variance)),
        row!(par Rows, matvec(Matrix, X, Out) -> unit,
            Sum(|o, r, i| Product(at(o.matrix.row(r), i), at(o.x, i)))),
        row!(par Columns, matvec_transposed(Matrix, X, Out) -> unit,
            Sum(|o, c, i| Product(at(o.matrix.row(i), c), at(o.x, i)))),
        row!(par Rows, dist_sq_rows(Matrix, X, Out) -> unit,
            Sum(|o, r, i| SquaredDistance(at(o.matrix.row(r), i), at(o.x, i)))),
        row!(par Product, matmul(Left, Right, Product) -> unit, product::model::<T, false>()),
        row!(par Product, matmul_add(Left, Right, Total) -> unit, product::model::<T, true>()),
        row!(par Product, matmul_packed(Left, Packed, Product) -> unit, product::model::<T, false>()),
        row!(par Product, matmul_packed_add(Left, Packed, Total) -> unit, product::model::<T, true>()),
    ]
}

/// Applies `update` to the position and value of each sparse entry, in order.
fn each_entry<T: Number + cpumath_simd::Float>(
    o: &mut Operands<'_, T>,
    update: impl Fn(&mut Operands<'_, T>, usize, T),
) -> Outcome<T> {
    for (&k, &value) in o.sparse.indices().iter().zip(o.sparse.values()) {
        update(o, k as usize, value);
    }
    Outcome::Nothing
}

fn clamp<T: Float>(x: T, lo: T, hi: T) -> T {
    T::from_f64(x.to_f64().clamp(lo.to_f64(), hi.to_f64()))
}

fn sdca<T: Number + cpumath_simd::Float>(o: &mut Operands<'_, T>, k: usize, x: T) {
    let (v, threshold) = (o.d[k] + o.a * x, o.b);
    o.d[k] = v;
    o.e[k] = if Float::magnitude(v) <= threshold {
        T::ZERO
    } else if v.to_f64().is_sign_positive() {
        v - threshold
    } else {
        v + threshold
    };
}

fn sdca_dense<T: Number + cpumath_simd::Float>(o: &mut Operands<'_, T>) -> Outcome<T> {
    for (i, &x) in o.x.iter().enumerate() {
        sdca(o, i, x);
    }
    Outcome::Nothing
}

fn add_scaled_rows<T: Number + cpumath_simd::Float>(o: &mut Operands<'_, T>) -> Outcome<T> {
    for (r, &weight) in o.x.iter().enumerate() {
        for i in o.entries(r) {
            o.d[o.sparse.indices()[i] as usize] += weight * o.sparse.values()[i];
        }
    }
    Outcome::Nothing
}

fn zero_items<T: Number + cpumath_simd::Float>(o: &mut Operands<'_, T>) -> Outcome<T> {
    for &cell in o.cells {
        let (row, col) = (cell as usize / o.size.cols, cell as usize % o.size.cols);
        o.d[row * o.size.stride + col] = T::ZERO;
    }
    Outcome::Nothing
}

fn farthest<T: Element>(centre: T::Wide, x: &[T]) -> Outcome<T::Wide> {
    let distances = x.iter().map(|&v| (v.widen() - centre).magnitude());
    let keep = |most, next: T::Wide| {
        if next > most || Float::is_nan(next) {
            next
        } else {
            most
        }
    };
    Outcome::Value(distances.fold(Float::ZERO, keep))
}

/// The position of the first NaN, or else of the first element that no other is `beyond`.
fn extreme<T: Float>(x: &[T], beyond: Ordering) -> Option<usize> {
    let beats = |i: usize, best: usize| x[i].to_f64().total_cmp(&x[best].to_f64()) == beyond;
    (x.iter().position(|&v| Float::is_nan(v)))
        .or_else(|| (0..x.len()).reduce(|best, i| if beats(i, best) { i } else { best }))
}
