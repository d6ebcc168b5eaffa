//! The loops that a Rust programmer would write: iterators with no bounds checks, built for the
//! default target, which the compiler vectorises where it may.

use conformance::operations::Outcome::{self, Index, Value};
use conformance::operations::{Number, Operands, Run};
use num_traits::Float;

use super::call::{Native, done};

pub(super) fn kernel<T: Native>(name: &str) -> Option<Run<T>> {
    Some(match name {
        "add_scalar" => |_, o| update(o, |a, _, d| d + a),
        "scale" => |_, o| update(o, |a, _, d| d * a),
        "scale_add" => |_, o| update(o, |a, b, d| a * (d + b)),
        "clamp" => |_, o| update(o, |a, b, d| Float::clamp(d, a, b)),
        "add_scaled" => |_, o| combine(o, |a, d, x| d + a * x),
        "add" => |_, o| combine(o, |_, d, x| d + x),
        "sub" => |_, o| combine(o, |_, d, x| d - x),
        "mul" => |_, o| combine(o, |_, d, x| d * x),
        "div" => |_, o| combine(o, |_, d, x| d / x),
        "scale_into" => |_, o| {
            let a = o.a;
            map(o, |x| a * x)
        },
        "clamp_into" => |_, o| {
            let (a, b) = (o.a, o.b);
            map(o, |x| Float::clamp(x, a, b))
        },
        "add_scaled_into" => |_, o| {
            let a = o.a;
            map2(o, o.y, |x, y| y + a * x)
        },
        "add_into" => |_, o| map2(o, o.y, |x, y| x + y),
        "sub_into" => |_, o| map2(o, o.y, |x, y| x - y),
        "mul_into" => |_, o| map2(o, o.y, |x, y| x * y),
        "div_into" => |_, o| map2(o, o.y, |x, y| x / y),
        "sdca_l1_update" => |_, o| {
            let (step, threshold) = (o.a, o.b);
            for ((v, w), &x) in o.d.iter_mut().zip(&mut *o.e).zip(o.x) {
                *v += step * x;
                *w = shrink(*v, threshold);
            }
            Outcome::Nothing
        },
        "normalize" => |_, o| done(normalize(o.d)),
        "normalize_rows" => |_, o| done(o.d.chunks_mut(o.size.cols).for_each(normalize)),
        "layer_norm_rows" => |_, o| norm_rows(o, |row| mean(row, |x| x)),
        "rms_norm_rows" => |_, o| norm_rows(o, |_| T::default()),
        "mean" => |_, o| Value(mean(o.x, |x| x)),
        "variance" => |_, o| {
            let centre = mean(o.x, |x| x);
            Value(mean(o.x, |x| square(x - centre)))
        },
        "std_dev" => |_, o| {
            let centre = mean(o.x, |x| x);
            Value(Float::sqrt(mean(o.x, |x| square(x - centre))))
        },
        "column_sums" => |_, o| done(column_totals(o.matrix, o.out, |x, _| x)),
        "column_variances" => |_, o| {
            let (mut means, rows) = (o.out.to_vec(), T::nearest(o.matrix.rows() as f64));
            column_totals(o.matrix, &mut means, |x, _| x);
            means.iter_mut().for_each(|mean| *mean /= rows);
            let means = &means[..o.out.len()];
            column_totals(o.matrix, o.out, |x, col| square(x - means[col]));
            done(o.out.iter_mut().for_each(|out| *out /= rows))
        },
        "softmax" => |_, o| done(softmax(o.x, o.d)),
        "log_softmax" => |_, o| done(log_softmax(o.x, o.d)),
        "softmax_rows" => |_, o| map_rows(o, softmax),
        "log_softmax_rows" => |_, o| map_rows(o, log_softmax),
        "log_sum_exp" => |_, o| Value(log_sum_exp(o.x)),
        "matmul" | "matmul_packed" => |_, o| product(o, false, |a, b, sum| sum + a * b),
        "matmul_add" | "matmul_packed_add" => |_, o| product(o, true, |a, b, sum| sum + a * b),
        "matvec_csr" => |_, o| {
            let (indices, values, x) = (o.sparse.indices(), o.sparse.values(), o.x);
            for (out, ends) in o.out.iter_mut().zip(o.n.windows(2)) {
                let row = ends[0] as usize..ends[1] as usize;
                *out = gather(&indices[row.clone()], &values[row], x);
            }
            Outcome::Nothing
        },
        "add_scaled_rows" => |_, o| {
            let (indices, values, d) = (o.sparse.indices(), o.sparse.values(), &mut *o.d);
            for (&weight, ends) in o.x.iter().zip(o.n.windows(2)) {
                let row = ends[0] as usize..ends[1] as usize;
                for (&k, &value) in indices[row.clone()].iter().zip(&values[row]) {
                    d[k as usize] += weight * value;
                }
            }
            Outcome::Nothing
        },
        "max_abs" => |_, o| Value(largest(o.x, Float::abs)),
        "max_abs_diff" => |_, o| Value(largest(o.x, |x| Float::abs(x - o.a))),
        "min" => |_, o| Value(o.x.iter().copied().fold(T::infinity(), Float::min)),
        "max" => |_, o| Value(o.x.iter().copied().fold(T::neg_infinity(), Float::max)),
        "argmin" => |_, o| Index(position(o.x, |x, best| x < best)),
        "argmax" => |_, o| Index(position(o.x, |x, best| x > best)),
        "add_sparse" => |_, o| scatter(o, |_, d, s| d + s),
        "add_scaled_sparse" => |_, o| scatter(o, |a, d, s| d + a * s),
        "sdca_l1_update_sparse" => |_, o| {
            let (step, threshold, v, w) = (o.a, o.b, &mut *o.d, &mut *o.e);
            for (&k, &s) in o.sparse.indices().iter().zip(o.sparse.values()) {
                let sum = v[k as usize] + step * s;
                (v[k as usize], w[k as usize]) = (sum, shrink(sum, threshold));
            }
            Outcome::Nothing
        },
        "dot_sparse" => |_, o| Value(gather(o.sparse.indices(), o.sparse.values(), o.y)),
        "matvec_sparse" => |_, o| {
            let (indices, values) = (o.sparse.indices(), o.sparse.values());
            each_row(o, |row, _| gather(indices, values, row))
        },
        "zero_items" => |_, o| {
            let (cols, stride, d) = (o.size.cols as u32, o.size.stride, &mut *o.d);
            for &i in o.cells {
                d[(i / cols) as usize * stride + (i % cols) as usize] = T::default();
            }
            Outcome::Nothing
        },
        _ => return sum(name),
    })
}

fn softmax<T: Native>(x: &[T], out: &mut [T]) {
    let max = x.iter().copied().fold(T::neg_infinity(), Float::max);
    out.iter_mut()
        .zip(x)
        .for_each(|(out, &x)| *out = Float::exp(x - max));
    let factor = Float::recip(total(out, |x| x));
    out.iter_mut().for_each(|out| *out *= factor);
}

fn log_softmax<T: Native>(x: &[T], out: &mut [T]) {
    let all = log_sum_exp(x);
    out.iter_mut().zip(x).for_each(|(out, &x)| *out = x - all);
}

fn map_rows<T: Native>(o: &mut Operands<'_, T>, one_row: impl Fn(&[T], &mut [T])) -> Outcome<T> {
    let rows = o.matrix.data().chunks(o.size.cols);
    done(
        rows.zip(o.d.chunks_mut(o.size.cols))
            .for_each(|(x, out)| one_row(x, out)),
    )
}

fn norm_rows<T: Native>(o: &mut Operands<'_, T>, centre: impl Fn(&[T]) -> T) -> Outcome<T> {
    for row in o.d.chunks_mut(o.size.cols) {
        let centre = centre(row);
        let factor = Float::recip(Float::sqrt(mean(row, |x| square(x - centre)) + o.a));
        for ((x, &weight), &bias) in row.iter_mut().zip(o.x).zip(o.y) {
            *x = (*x - centre) * factor * weight + bias;
        }
    }
    Outcome::Nothing
}

/// The plain product on `libm`'s `fma`, in software.
pub(super) fn with_software_fma<T: Native>(name: &str) -> Option<Run<T>> {
    (name == "matmul").then_some(|_, o| {
        product(o, false, |a, b, sum| match [a, b, sum].map(T::as_f64) {
            [a, b, sum] if size_of::<T>() == 4 => {
                T::nearest(libm::fmaf(a as f32, b as f32, sum as f32).into())
            }
            [a, b, sum] => T::nearest(libm::fma(a, b, sum)),
        })
    })
}

/// Each row of C takes `step` along each row of B. It starts at zero unless the product `adds`.
#[inline(always)]
fn product<T: Native>(
    o: &mut Operands<'_, T>,
    adds: bool,
    step: impl Fn(T, T, T) -> T,
) -> Outcome<T> {
    let (size, a, b) = (o.size, o.matrix.data(), o.y);
    let (m, k, n) = (size.rows, size.cols, size.len);
    for (i, row) in o.out.chunks_mut(n).enumerate() {
        if !adds {
            row.fill(T::default());
        }
        for p in 0..k {
            let a = a[if size.transposed[0] {
                p * m + i
            } else {
                i * k + p
            }];
            if size.transposed[1] {
                row.iter_mut()
                    .zip(b.chunks(k))
                    .for_each(|(c, b)| *c = step(a, b[p], *c));
            } else {
                row.iter_mut()
                    .zip(&b[p * n..])
                    .for_each(|(c, &b)| *c = step(a, b, *c));
            }
        }
    }
    Outcome::Nothing
}

fn normalize<T: Native>(d: &mut [T]) {
    let factor = Float::recip(Float::sqrt(dot(d, d)));
    d.iter_mut().for_each(|d| *d *= factor);
}

fn mean<T: Native>(x: &[T], term: impl Fn(T) -> T) -> T {
    total(x, term) / T::nearest(x.len() as f64)
}

/// Sets each `out[col]` to the sum of `term(cell, col)` down that column.
#[inline(always)]
fn column_totals<T: Native>(
    m: cpumath_simd::Matrix<'_, T>,
    out: &mut [T],
    term: impl Fn(T, usize) -> T,
) {
    out.fill(T::default());
    for r in 0..m.rows() {
        for (col, (out, &cell)) in out.iter_mut().zip(m.row(r)).enumerate() {
            *out += term(cell, col);
        }
    }
}

fn log_sum_exp<T: Native>(x: &[T]) -> T {
    let max = x.iter().copied().fold(T::neg_infinity(), Float::max);
    max + Float::ln(total(x, |x| Float::exp(x - max)))
}

/// The kernels that take half-precision elements too.
pub(super) fn sum<T: Number<Wide: Native>>(name: &str) -> Option<Run<T>> {
    Some(match name {
        "sum" => |_, o| Value(total(o.x, |x| x)),
        "sum_sq" => |_, o| Value(total(o.x, square)),
        "sum_abs" => |_, o| Value(total(o.x, Float::abs)),
        "sum_sq_diff" => |_, o| Value(total(o.x, |x| square(x - o.a))),
        "sum_abs_diff" => |_, o| Value(total(o.x, |x| Float::abs(x - o.a))),
        "dot" => |_, o| Value(dot(o.x, o.y)),
        "dist_sq" => |_, o| Value(dist_sq(o.x, o.y)),
        "cosine_similarity" => |_, o| {
            let [mut xy, mut xx, mut yy] = [T::Wide::default(); 3];
            for (x, y) in o.x.iter().zip(o.y) {
                let (x, y) = (x.widen(), y.widen());
                (xy, xx, yy) = (xy + x * y, xx + x * x, yy + y * y);
            }
            Value(xy / (Float::sqrt(xx) * Float::sqrt(yy)))
        },
        "matvec" => |_, o| each_row(o, dot),
        "dist_sq_rows" => |_, o| each_row(o, dist_sq),
        "matvec_transposed" => |_, o| {
            o.out.fill(T::Wide::default());
            for (r, x) in o.x.iter().enumerate() {
                let x = x.widen();
                for (out, cell) in o.out.iter_mut().zip(o.matrix.row(r)) {
                    *out += cell.widen() * x;
                }
            }
            Outcome::Nothing
        },
        _ => return None,
    })
}

/// Sets each `d[i]` to `f(x[i])`.
#[inline(always)]
fn map<T: Number>(o: &mut Operands<'_, T>, f: impl Fn(T) -> T) -> Outcome<T::Wide> {
    for (d, &x) in o.d.iter_mut().zip(o.x) {
        *d = f(x);
    }
    Outcome::Nothing
}

/// Sets each `d[i]` to `f(x[i], y[i])`.
#[inline(always)]
fn map2<T: Number, Y: Copy>(
    o: &mut Operands<'_, T>,
    y: &[Y],
    f: impl Fn(T, Y) -> T,
) -> Outcome<T::Wide> {
    for ((d, &x), &y) in o.d.iter_mut().zip(o.x).zip(y) {
        *d = f(x, y);
    }
    Outcome::Nothing
}

/// Sets each `d[i]` to `f(a, b, d[i])`.
fn update<T: Native>(o: &mut Operands<'_, T>, f: impl Fn(T, T, T) -> T) -> Outcome<T> {
    let (a, b) = (o.a, o.b);
    done(o.d.iter_mut().for_each(|d| *d = f(a, b, *d)))
}

/// Sets each `d[i]` to `f(a, d[i], x[i])`.
fn combine<T: Native>(o: &mut Operands<'_, T>, f: impl Fn(T, T, T) -> T) -> Outcome<T> {
    let a = o.a;
    done(o.d.iter_mut().zip(o.x).for_each(|(d, &x)| *d = f(a, *d, x)))
}

/// Sets `d[k]` to `f(a, d[k], s)` for each sparse entry.
fn scatter<T: Native>(o: &mut Operands<'_, T>, f: impl Fn(T, T, T) -> T) -> Outcome<T> {
    let (a, d) = (o.a, &mut *o.d);
    for (&k, &s) in o.sparse.indices().iter().zip(o.sparse.values()) {
        d[k as usize] = f(a, d[k as usize], s);
    }
    Outcome::Nothing
}

/// Sets each `out[r]` to `f(row r, x)`.
pub(super) fn each_row<T: Number<Wide: Native>>(
    o: &mut Operands<'_, T>,
    f: impl Fn(&[T], &[T]) -> T::Wide,
) -> Outcome<T::Wide> {
    let (matrix, x) = (o.matrix, o.x);
    done((o.out.iter_mut().enumerate()).for_each(|(r, out)| *out = f(matrix.row(r), x)))
}

pub(super) fn shrink<W: Native>(v: W, threshold: W) -> W {
    if Float::abs(v) <= threshold {
        W::default()
    } else {
        v - Float::copysign(threshold, v)
    }
}

fn square<W: Native>(x: W) -> W {
    x * x
}

fn add_up<W: Native>(terms: impl Iterator<Item = W>) -> W {
    terms.fold(W::default(), |sum, term| sum + term)
}

fn total<T: Number<Wide: Native>>(x: &[T], term: impl Fn(T::Wide) -> T::Wide) -> T::Wide {
    add_up(x.iter().map(|x| term(x.widen())))
}

fn dot<T: Number<Wide: Native>>(x: &[T], y: &[T]) -> T::Wide {
    add_up(x.iter().zip(y).map(|(x, y)| x.widen() * y.widen()))
}

fn dist_sq<T: Number<Wide: Native>>(x: &[T], y: &[T]) -> T::Wide {
    add_up(x.iter().zip(y).map(|(x, y)| square(x.widen() - y.widen())))
}

fn gather<W: Native>(indices: &[u32], values: &[W], y: &[W]) -> W {
    add_up(indices.iter().zip(values).map(|(&k, &s)| s * y[k as usize]))
}

fn largest<W: Native>(x: &[W], size: impl Fn(W) -> W) -> W {
    x.iter().map(|&x| size(x)).fold(W::default(), Float::max)
}

fn position<W: Native>(x: &[W], beats: impl Fn(W, W) -> bool) -> usize {
    let keep = |best: (usize, W), next: (usize, W)| if beats(next.1, best.1) { next } else { best };
    x.iter()
        .copied()
        .enumerate()
        .reduce(keep)
        .map_or(0, |best| best.0)
}
