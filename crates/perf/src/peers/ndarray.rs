//! The `ndarray` crate without BLAS, in the forms that allocate nothing.

use conformance::operations::Outcome::{self, Index, Value};
use conformance::operations::{Number, Operands, Run};
use ndarray::linalg::general_mat_vec_mul;
use ndarray::{ArrayView2, Zip, aview_mut1, aview1};
use num_traits::Float;

use super::call::{Native, done};
use super::plain::{each_row, shrink};

pub(super) fn kernel<T: Native>(name: &str) -> Option<Run<T>> {
    Some(match name {
        "add_scalar" => |_, o| done(aview_mut1(o.d).mapv_inplace(with(o.a, |a, d| d + a))),
        "scale" => |_, o| done(aview_mut1(o.d).mapv_inplace(with(o.a, |a, d| d * a))),
        "scale_add" => {
            |_, o| done(aview_mut1(o.d).mapv_inplace(with((o.a, o.b), |(a, b), d| a * (d + b))))
        }
        "clamp" => |_, o| {
            let clamp = with((o.a, o.b), |(a, b), d| Float::clamp(d, a, b));
            done(aview_mut1(o.d).mapv_inplace(clamp))
        },
        "add_scaled" => |_, o| done(aview_mut1(o.d).scaled_add(o.a, &aview1(o.x))),
        // `+=` and its siblings are `zip_mut_with`.
        "add" => |_, o| zip(o, |_, _, d, x| d + x),
        "sub" => |_, o| zip(o, |_, _, d, x| d - x),
        "mul" => |_, o| zip(o, |_, _, d, x| d * x),
        "div" => |_, o| zip(o, |_, _, d, x| d / x),
        "scale_into" => |_, o| zip(o, |a, _, _, x| a * x),
        "clamp_into" => |_, o| zip(o, |a, b, _, x| Float::clamp(x, a, b)),
        "add_scaled_into" => |_, o| zip2(o, |a, x, y| y + a * x),
        "add_into" => |_, o| zip2(o, |_, x, y| x + y),
        "sub_into" => |_, o| zip2(o, |_, x, y| x - y),
        "mul_into" => |_, o| zip2(o, |_, x, y| x * y),
        "div_into" => |_, o| zip2(o, |_, x, y| x / y),
        "sdca_l1_update" => |_, o| {
            let (step, threshold) = (o.a, o.b);
            let all = Zip::from(&mut *o.d).and(&mut *o.e).and(o.x);
            done(all.for_each(|v, w, &x| {
                *v += step * x;
                *w = shrink(*v, threshold);
            }))
        },
        "normalize" => |_, o| {
            let factor = Float::recip(Float::sqrt(dot(o.d, o.d)));
            done(aview_mut1(o.d).mapv_inplace(|d| d * factor))
        },
        "sum" => |_, o| Value(aview1(o.x).sum()),
        "mean" => |_, o| Value(aview1(o.x).sum() / T::nearest(o.x.len() as f64)),
        "sum_sq" => |_, o| Value(dot(o.x, o.x)),
        "sum_abs" => |_, o| fold(o.x, T::default(), |sum, x| sum + Float::abs(x)),
        "sum_sq_diff" => |_, o| fold(o.x, T::default(), |sum, x| sum + (x - o.a) * (x - o.a)),
        "sum_abs_diff" => |_, o| fold(o.x, T::default(), |sum, x| sum + Float::abs(x - o.a)),
        "max_abs" => |_, o| fold(o.x, T::default(), |most, x| Float::max(most, Float::abs(x))),
        "max_abs_diff" => |_, o| {
            fold(o.x, T::default(), |most, x| {
                Float::max(most, Float::abs(x - o.a))
            })
        },
        "min" => |_, o| fold(o.x, T::infinity(), Float::min),
        "max" => |_, o| fold(o.x, T::neg_infinity(), Float::max),
        "argmin" => |_, o| position(o.x, T::infinity(), |x, best| x < best),
        "argmax" => |_, o| position(o.x, T::neg_infinity(), |x, best| x > best),
        "dot" => |_, o| Value(dot(o.x, o.y)),
        "dist_sq" => |_, o| Value(dist_sq(o.x, o.y)),
        "cosine_similarity" => {
            |_, o| Value(dot(o.x, o.y) / (Float::sqrt(dot(o.x, o.x)) * Float::sqrt(dot(o.y, o.y))))
        }
        "matvec" => |_, o| product(matrix(o), o),
        // `general_mat_vec_mul` would walk down the columns, which is many times slower.
        "matvec_transposed" => |_, o| {
            let rows = matrix(o);
            let mut out = aview_mut1(o.out);
            out.fill(T::default());
            done(
                Zip::from(rows.rows())
                    .and(o.x)
                    .for_each(|row, &x| out.scaled_add(x, &row)),
            )
        },
        "dist_sq_rows" => |_, o| each_row(o, dist_sq),
        _ => return None,
    })
}

/// Copies `scalars` into the closure, so that the loop need not load them after each store.
fn with<S: Copy, T>(scalars: S, f: impl Fn(S, T) -> T) -> impl Fn(T) -> T {
    move |element| f(scalars, element)
}

fn zip<T: Native>(o: &mut Operands<'_, T>, f: impl Fn(T, T, T, T) -> T) -> Outcome<T> {
    let (a, b) = (o.a, o.b);
    done(aview_mut1(o.d).zip_mut_with(&aview1(o.x), move |d, &x| *d = f(a, b, *d, x)))
}

fn zip2<T: Native>(o: &mut Operands<'_, T>, f: impl Fn(T, T, T) -> T) -> Outcome<T> {
    let a = o.a;
    let all = Zip::from(&mut *o.d).and(o.x).and(o.y);
    done(all.for_each(move |d, &x, &y| *d = f(a, x, y)))
}

fn fold<W: Native>(x: &[W], start: W, f: impl Fn(W, W) -> W) -> Outcome<W> {
    Value(aview1(x).fold(start, |state, &x| f(state, x)))
}

fn position<W: Native>(x: &[W], start: W, beats: impl Fn(W, W) -> bool) -> Outcome<W> {
    let keep = |best: (usize, W), i, &x: &W| if beats(x, best.1) { (i, x) } else { best };
    Index(Zip::indexed(x).fold((0, start), keep).0)
}

fn dot<W: Native>(x: &[W], y: &[W]) -> W {
    aview1(x).dot(&aview1(y))
}

fn dist_sq<W: Native>(x: &[W], y: &[W]) -> W {
    let step = |sum, &x: &W, &y: &W| sum + (x - y) * (x - y);
    Zip::from(x).and(y).fold(W::default(), step)
}

fn matrix<'a, T: Number>(o: &Operands<'a, T>) -> ArrayView2<'a, T> {
    let shape = (o.matrix.rows(), o.matrix.cols());
    ArrayView2::from_shape(shape, o.matrix.data()).expect("the rows have no gaps")
}

fn product<T: Native>(matrix: ArrayView2<'_, T>, o: &mut Operands<'_, T>) -> Outcome<T> {
    let (one, zero) = (T::nearest(1.0), T::default());
    done(general_mat_vec_mul(
        one,
        &matrix,
        &aview1(o.x),
        zero,
        &mut aview_mut1(o.out),
    ))
}
