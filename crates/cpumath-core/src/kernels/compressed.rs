//! Kernels over a whole [`Csr`] matrix.
//!
//! Rows are often short. To save branches, a row's last gather runs on into the next row, and the extra
//! lanes are zeroed. To save shuffles, the registers of several rows are folded together.

use core::ops::Range;

use super::block::{halve, one_block};
use super::enter::{apart, outline};
use super::gather::Gathered;
use super::label;
use super::operands::{MAX_LANES, Operands, keep_first};
use super::order::block_len;
use super::overflow::{self, Probe, is_finite};
use super::pairwise;
use super::rows::fold_each;
use super::sums::signed;
use crate::checked::Index;
use crate::csr::{Columns, Integers, Starts};
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Csr, Float};

/// y = M·x.
///
/// ```
/// # use cpumath_core::{Csr, kernels, vector::Scalar};
/// let m = Csr::new(&[0, 1, 3], &[1, 0, 1], &[5.0f32, 7.0, 8.0], 2).unwrap();
/// let mut y = [0.0; 2];
/// kernels::matvec_csr(Scalar, m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [50.0, 87.0]);
/// ```
#[inline(always)]
pub fn matvec_csr<S: Lanes<T>, T: Float>(s: S, m: Csr<'_, T>, x: &[T], y: &mut [T]) {
    check_lengths(("x", x.len()), ("a row of m", m.cols()));
    check_lengths(("y", y.len()), ("a column of m", m.rows()));
    match m.columns {
        Columns::U32(columns) => rows(s, m.starts, Gathered(m.values, columns, x), y),
        Columns::U64(columns) => rows(s, m.starts, Gathered(m.values, columns, x), y),
    }
}

type Terms<'a, T, I> = Gathered<'a, T, I, false>;

#[inline(always)]
fn rows<S: Lanes<T>, T: Float, I: Index>(
    s: S,
    starts: Starts<'_>,
    all: Terms<'_, T, I>,
    y: &mut [T],
) {
    if !first_pass(s, starts, &all, y) {
        for (r, y) in y.iter_mut().enumerate() {
            if !is_finite(*y) {
                let row = all.part(starts.get(r)..starts.get(r + 1));
                let first = if row.len() > block_len::<T>() {
                    long_row(s, row)
                } else {
                    *y
                };
                *y = overflow::checked(s, first, row, None);
            }
        }
    }
}

/// The rows' plain sums, and whether all are finite. A row of more than one block gets a NaN.
#[inline(always)]
fn first_pass<S: Lanes<T>, T: Float, I: Index>(
    s: S,
    starts: Starts<'_>,
    all: &Terms<'_, T, I>,
    y: &mut [T],
) -> bool {
    outline!(s, label::matvec_csr, {
        let (width, zero) = (Vector::<S, T>::LANES, Vector::splat(s, T::ZERO));
        let (all, mut probe, mut rows) = (all.part(0..all.len()), Probe::new(s), [zero; MAX_LANES]);
        let (mut start, mut done) = (starts.get(0), 0);
        for y in y.chunks_mut(width) {
            for row in &mut rows[..y.len()] {
                done += 1;
                let end = starts.get(done);
                *row = one_register(s, all, start..end);
                start = end;
            }
            // Adding +0 last gives the same bits as lanes that start at +0: it turns a sum of −0 into +0.
            let sums = probe.see(fold_each(rows) + zero);
            match y.get_mut(..width) {
                Some(whole) => sums.store(whole),
                None => sums.store_partial(y),
            }
        }
        probe.all_finite()
    })
}

/// A row's terms, folded to one register.
#[inline(always)]
fn one_register<S: Lanes<T>, T: Float, I: Index>(
    s: S,
    all: Terms<'_, T, I>,
    row: Range<usize>,
) -> Vector<S, T> {
    let (width, len) = (Vector::<S, T>::LANES, row.end - row.start);
    if len <= 4 * width && row.start + 4 * width <= all.len() {
        let terms = all.part(row.start..row.start + 4 * width);
        apart!(s, short_row(s, terms, len))
    } else if const { size_of::<Vector<S, T>>() == 16 || size_of::<Vector<S, T>>() == 32 }
        && (4 * width + 1..=8 * width).contains(&len)
        && row.start + 8 * width <= all.len()
    {
        halves::<S, T, I, 4>(s, all.part(row.start..row.start + 8 * width), len)
    } else if const { size_of::<Vector<S, T>>() == 16 }
        && (8 * width + 1..=16 * width).contains(&len)
        && row.start + 16 * width <= all.len()
    {
        halves::<S, T, I, 8>(s, all.part(row.start..row.start + 16 * width), len)
    } else if len > block_len::<T>() {
        Vector::splat(s, T::NAN)
    } else {
        one_block(s, all.part(row), signed::<S, T, Terms<'_, T, I>>())
    }
}

/// The first `len` of four registers of terms, folded by halves.
#[inline(always)]
fn short_row<S: Lanes<T>, T: Float, I: Index>(
    s: S,
    terms: Terms<'_, T, I>,
    len: usize,
) -> Vector<S, T> {
    let width = Vector::<S, T>::LANES;
    if const { Vector::<S, T>::LANES > 8 } && len <= width / 2 {
        return keep_first(len, terms.part(0..width / 2).load_partial(s), T::ZERO);
    }
    let first = terms.load(s);
    if len <= width {
        return keep_first(len, first, T::ZERO);
    }
    let second = terms.split_at(width).1.load(s);
    if len <= 2 * width {
        return first + keep_first(len - width, second, T::ZERO);
    }
    let third = terms.split_at(2 * width).1.load(s);
    if len <= 3 * width {
        return (first + keep_first(len - 2 * width, third, T::ZERO)) + second;
    }
    let fourth = terms.split_at(3 * width).1.load(s);
    (first + third) + (second + keep_first(len - 3 * width, fourth, T::ZERO))
}

/// The same for terms that fill more than `H` of 2·`H` registers, as short rows do in small registers.
#[inline(always)]
fn halves<S: Lanes<T>, T: Float, I: Index, const H: usize>(
    s: S,
    terms: Terms<'_, T, I>,
    len: usize,
) -> Vector<S, T> {
    apart!(s, {
        let (width, mut lanes) = (Vector::<S, T>::LANES, [[Vector::splat(s, T::ZERO)]; H]);
        for r in 0..H {
            lanes[r] = [terms.split_at(r * width).1.load(s)];
        }
        for r in 0..H {
            let start = (H + r) * width;
            if len > start {
                let more = terms.split_at(start).1.load(s);
                lanes[r][0] = lanes[r][0]
                    + if len < start + width {
                        keep_first(len - start, more, T::ZERO)
                    } else {
                        more
                    };
            }
        }
        halve(&mut lanes)[0]
    })
}

/// Sums each block as a row of its own.
#[inline(never)]
fn long_row<S: Lanes<T>, T: Float, I: Index>(s: S, row: Terms<'_, T, I>) -> T {
    pairwise::sum(row.len(), block_len::<T>(), |terms| {
        let mut sum = [T::ZERO];
        first_pass(
            s,
            Starts {
                stored: Integers::U64(&[terms.start as u64, terms.end as u64]),
                offset: 0,
            },
            &row,
            &mut sum,
        );
        sum[0]
    })
}

/// d += Mᵀ·x: for each row r in order, d\[k\] += x\[r\]·v for each entry v in column k.
///
/// ```
/// # use cpumath_core::{Csr, kernels, vector::Scalar};
/// let m = Csr::new(&[0, 1, 3], &[1, 0, 1], &[5.0f32, 7.0, 8.0], 2).unwrap();
/// let mut d = [0.5, 0.0];
/// kernels::add_scaled_rows(Scalar, m, &[1.0, 10.0], &mut d);
/// assert_eq!(d, [70.5, 85.0]);
/// ```
#[inline(always)]
pub fn add_scaled_rows<S: Lanes<T>, T: Float>(_: S, m: Csr<'_, T>, x: &[T], d: &mut [T]) {
    check_lengths(("d", d.len()), ("a row of m", m.cols()));
    check_lengths(("x", x.len()), ("a column of m", m.rows()));
    // Each update may depend on the one before, so vectors have nothing to add.
    match m.columns {
        Columns::U32(columns) => scatter(&m, columns.as_slice(), x, d),
        Columns::U64(columns) => scatter(&m, columns.as_slice(), x, d),
    }
}

/// The bounds check on `d` stays: without it the compiler unrolls the loop, which slows short rows.
#[inline(never)]
fn scatter<T: Float, I: Index>(m: &Csr<'_, T>, columns: &[I], x: &[T], d: &mut [T]) {
    let mut start = m.starts.get(0);
    for (r, &weight) in x.iter().enumerate() {
        let end = m.starts.get(r + 1);
        let (values, columns) = (&m.values[start..end], &columns[start..end]);
        for (i, &value) in values.iter().enumerate() {
            d[columns[i].to_usize()] += value * weight;
        }
        start = end;
    }
}
