//! Kernels over a whole [`Csr`] matrix.
//!
//! A short row's last gather reads on into the next row and drops those lanes, and the sums of several
//! rows are folded together. So such a row costs few branches and shuffles.

use core::ops::Range;

use super::block::{halve, one_block};
use super::enter::outline;
use super::label;
use super::operands::{MAX_LANES, Operands, STREAM_AHEAD, Signed, keep_first};
use super::order::{block_len, split_point};
use super::overflow::{self, Probe, is_finite};
use super::rows::fold_each;
use super::sums::signed;
use crate::csr::{Columns, Indices};
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Csr, CsrIndex, Float};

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
    match m.indices {
        Indices::Narrow(indices) => rows(
            s,
            m.starts,
            Terms(m.values, Columns::known(indices, x.len()), x),
            y,
        ),
        Indices::Wide(indices) => rows(
            s,
            m.starts,
            Terms(m.values, Columns::known(indices, x.len()), x),
            y,
        ),
    }
}

/// Some entries' values and columns, and the vector that they multiply.
#[derive(Clone, Copy)]
struct Terms<'a, T, I>(&'a [T], Columns<'a, I>, &'a [T]);

impl<T: Float, I: CsrIndex> Terms<'_, T, I> {
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        let columns = self.1.part(0..self.0.len()).part(range.clone());
        Self(&self.0[range], columns, &self.2[..columns.limit()])
    }
}

impl<T: Float, I: CsrIndex> Operands<T> for Terms<'_, T, I> {
    type Loaded<S: Lanes<T>> = Vector<S, T>;
    const GATHERS: bool = true;

    #[inline(always)]
    fn len(self) -> usize {
        self.0.len()
    }
    #[inline(always)]
    fn address(self) -> usize {
        self.0.address()
    }
    #[inline(always)]
    fn split_at(self, mid: usize) -> (Self, Self) {
        (self.part(0..mid), self.part(mid..self.len()))
    }
    #[inline(always)]
    fn load<S: Lanes<T>>(self, s: S) -> Vector<S, T> {
        s.apart(
            #[inline(always)]
            move || {
                let Self(values, columns, x) = self.part(0..Vector::<S, T>::LANES);
                // The misses on the cells crowd out the hardware's prefetching of the entries.
                if const { size_of::<Vector<S, T>>() > 16 } {
                    s.prefetch(values.as_ptr().wrapping_add(STREAM_AHEAD));
                    s.prefetch(columns.as_ptr().wrapping_add(STREAM_AHEAD));
                }
                Vector::load(s, values)
                    * Vector::from_fn(
                        s,
                        #[inline(always)]
                        |i| x[s.column(columns, i)],
                    )
            },
        )
    }
    #[inline(always)]
    fn load_partial<S: Lanes<T>>(self, s: S) -> Vector<S, T> {
        let Self(values, columns, x) = self.part(0..self.len());
        let cells = Vector::from_fn(
            s,
            #[inline(always)]
            |i| {
                if i < values.len() {
                    x[s.column(columns, i)]
                } else {
                    T::ZERO
                }
            },
        );
        Vector::load_partial(s, values) * cells
    }
}

impl<T: Float, I: CsrIndex> Signed<T> for Terms<'_, T, I> {
    type Label = label::matvec_csr;

    #[inline(always)]
    fn term<S: Lanes<T>>(term: Vector<S, T>) -> Vector<S, T> {
        term
    }
}

#[inline(always)]
fn rows<S: Lanes<T>, T: Float, I: CsrIndex>(
    s: S,
    starts: Indices<'_>,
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
fn first_pass<S: Lanes<T>, T: Float, I: CsrIndex>(
    s: S,
    starts: Indices<'_>,
    all: &Terms<'_, T, I>,
    y: &mut [T],
) -> bool {
    outline(
        s,
        label::matvec_csr,
        #[inline(always)]
        move || {
            let (width, zero) = (Vector::<S, T>::LANES, Vector::splat(s, T::ZERO));
            let (all, mut probe, mut rows) =
                (all.part(0..all.len()), Probe::new(s), [zero; MAX_LANES]);
            let (mut start, mut done) = (starts.get(0), 0);
            for y in y.chunks_mut(width) {
                for row in &mut rows[..y.len()] {
                    done += 1;
                    let end = starts.get(done);
                    *row = one_register(s, all, start..end);
                    start = end;
                }
                // Starting the lanes at +0 matters only to a sum of −0, so it can wait until here.
                let sums = probe.see(fold_each(rows) + zero);
                match y.get_mut(..width) {
                    Some(whole) => sums.store(whole),
                    None => sums.store_partial(y),
                }
            }
            probe.all_finite()
        },
    )
}

/// A row's terms, folded to one register.
#[inline(always)]
fn one_register<S: Lanes<T>, T: Float, I: CsrIndex>(
    s: S,
    all: Terms<'_, T, I>,
    row: Range<usize>,
) -> Vector<S, T> {
    let (width, len) = (Vector::<S, T>::LANES, row.end - row.start);
    if len <= 4 * width && row.start + 4 * width <= all.len() {
        let terms = all.part(row.start..row.start + 4 * width);
        s.apart(
            #[inline(always)]
            move || short_row(s, terms, len),
        )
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
fn short_row<S: Lanes<T>, T: Float, I: CsrIndex>(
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

/// The same for more than `H` of twice as many registers, which narrow ones need sooner.
#[inline(always)]
fn halves<S: Lanes<T>, T: Float, I: CsrIndex, const H: usize>(
    s: S,
    terms: Terms<'_, T, I>,
    len: usize,
) -> Vector<S, T> {
    s.apart(
        #[inline(always)]
        move || {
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
        },
    )
}

/// Sums each block as a row of its own.
#[inline(never)]
fn long_row<S: Lanes<T>, T: Float, I: CsrIndex>(s: S, row: Terms<'_, T, I>) -> T {
    if let Some(mid) = split_point(row.len(), block_len::<T>()) {
        let (left, right) = row.split_at(mid);
        return long_row(s, left) + long_row(s, right);
    }
    let mut sum = [T::ZERO];
    first_pass(s, Indices::Wide(&[0, row.len()]), &row, &mut sum);
    sum[0]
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
    match m.indices {
        Indices::Narrow(indices) => scatter(&m, Columns::known(indices, d.len()), x, d),
        Indices::Wide(indices) => scatter(&m, Columns::known(indices, d.len()), x, d),
    }
}

/// Without its bounds check the loop would be unrolled, which costs short rows more than it saves.
#[inline(never)]
fn scatter<T: Float, I: CsrIndex>(m: &Csr<'_, T>, columns: Columns<'_, I>, x: &[T], d: &mut [T]) {
    let mut start = m.starts.get(0);
    for (r, &weight) in x.iter().enumerate() {
        let end = m.starts.get(r + 1);
        let (values, columns) = (&m.values[start..end], columns.part(start..end));
        for (i, &value) in values.iter().enumerate() {
            d[columns.get(i)] += value * weight;
        }
        start = end;
    }
}
