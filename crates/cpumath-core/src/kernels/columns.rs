//! The transposed matrix product: one sum for each column, while reading along the rows.

use super::cache::CACHE_LINE;
use super::enter::{apart, enter, outline};
use super::label;
use super::operands::{MAX_LANES, keep_first};
use super::order::DEPTH;
use super::overflow::{self, Probe, Watch};
use super::pairwise::{Block, slots};
use super::scratch::with_scratch;
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix};

/// Columns summed in one sweep down the matrix. Each level of the tree of blocks keeps this many
/// partial sums on the stack.
const STRIP: usize = 1024;
/// Up to this many columns, the sums of a block stay in registers.
const SHORT_ROW: usize = 64;
/// The most bytes of partial sums that a call keeps on the stack. Taller matrices get strips of fewer columns.
const STACK: usize = 64 << 10;
/// Rows of at most this many columns are loaded as if they had just so many.
const FEW: usize = 4;

/// y = Mᵀ·x.
///
/// ```
/// # use cpumath_core::{Matrix, kernels, vector::Scalar};
/// let m = Matrix::new(&[1.0f32, 2.0, 3.0, 4.0], 2, 2).unwrap();
/// let mut y = [0.0; 2];
/// kernels::matvec_transposed(Scalar, m, &[1.0, 10.0], &mut y);
/// assert_eq!(y, [31.0, 42.0]);
/// ```
#[inline(always)]
pub fn matvec_transposed<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) {
    watched_matvec_transposed(s, m, x, y, None);
}

/// [`matvec_transposed`], of all rows or of one thread's share of them.
#[inline(always)]
pub fn watched_matvec_transposed<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    watch: Watch<'_>,
) {
    check_lengths(("x", x.len()), ("a column of m", m.rows()));
    check_lengths(("y", y.len()), ("a row of m", m.cols()));
    let all_finite = if y.len() <= SHORT_ROW && x.len() <= DEPTH {
        let (m, y) = (&m, &mut *y);
        enter!(s, short_rows(s, m, x, y))
    } else {
        strips(s, &m, x, y)
    };
    if !all_finite {
        overflow::recover_product(s, m, true, x, y, watch);
    }
}

/// Regroups whether all the sums are finite.
#[inline(never)]
fn strips<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    let spares = slots(x.len(), DEPTH) - 1;
    let most = STACK / size_of::<T::Wide>() / spares.max(1);
    let width = STRIP
        .min(1 << most.ilog2())
        .min(y.len().next_multiple_of(MAX_LANES));
    let (mut rest, mut all_finite) = (*m, true);
    with_scratch(spares * width, &mut |spare| {
        for y in y.chunks_mut(width.max(1)) {
            let columns;
            (columns, rest) = rest.split_cols(y.len());
            all_finite &= strip(s, &columns, x, y, spare, width);
        }
    });
    all_finite
}

/// The sums of one strip of columns. Slot 0 of the tree is `y`, and the others are `width` apart in `spare`.
/// Like the functions that it calls, it regroups whether the sums are all finite.
#[inline(always)]
fn strip<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    spare: &mut [T::Wide],
    width: usize,
) -> bool {
    let (cols, mut start, mut all_finite) = (y.len(), 0, true);
    if x.is_empty() {
        y.fill(Float::ZERO);
    }
    while start < x.len() {
        let takes_four = cols <= Vector::<S, T::Wide>::LANES && x.len() - start >= 4 * DEPTH;
        let end = x
            .len()
            .min(start + if takes_four { 4 * DEPTH } else { DEPTH });
        let block = Block::new(start..end, x.len());
        let (m, x) = (&m.block(start..end, 0..cols), &x[start..end]);
        let sums = match block.slot {
            0 => &mut *y,
            slot => &mut spare[(slot - 1) * width..][..cols],
        };
        // A short plain load is faster than a masked one, if the data goes on far enough.
        all_finite =
            if takes_four && cols <= FEW && (4 * DEPTH - 1) * m.stride() + FEW <= m.data().len() {
                four_blocks::<S, T, true>(s, m, x, sums)
            } else if takes_four {
                four_blocks::<S, T, false>(s, m, x, sums)
            } else if width <= SHORT_ROW {
                outline!(s, label::matvec_transposed, short_rows(s, m, x, sums))
            } else {
                long_rows(s, m, x, sums)
            };
        for left in block.joins {
            let (before, right) = spare.split_at_mut(left * width);
            let sums = if left == 0 {
                &mut *y
            } else {
                &mut before[(left - 1) * width..][..cols]
            };
            all_finite = add_to(s, right, sums);
        }
        start = end;
    }
    all_finite
}

/// y += `x`.
#[inline(always)]
fn add_to<S: Lanes<T>, T: Float>(s: S, x: &[T], y: &mut [T]) -> bool {
    outline!(s, label::matvec_transposed, {
        let (width, x) = (Vector::<S, T>::LANES, &x[..y.len()]);
        let (mut probe, mut col) = (Probe::new(s), 0);
        while col + width <= y.len() {
            let sum = Vector::load(s, &y[col..]) + Vector::load(s, &x[col..]);
            probe.see(sum).store(&mut y[col..]);
            col += width;
        }
        let mut all_finite = probe.all_finite();
        for col in col..y.len() {
            y[col] += x[col];
            all_finite &= overflow::is_finite(y[col]);
        }
        all_finite
    })
}

/// Four whole blocks side by side, for columns that fit one register: one chain of additions
/// would be bound by their latency. With `PLAIN`, the spare lanes sum what follows each row.
#[inline(always)]
fn four_blocks<S: Lanes<T::Wide>, T: Element, const PLAIN: bool>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    outline!(s, label::matvec_transposed, {
        let (m, x) = (*m, &x[..4 * DEPTH]);
        let len = if PLAIN { FEW } else { y.len() };
        let reach = (DEPTH - 1) * m.stride() + len;
        let blocks: [&[T]; 4] =
            core::array::from_fn(|n| &m.data()[n * DEPTH * m.stride()..][..reach]);
        let mut sums = [Vector::splat(s, Float::ZERO); 4];
        for r in 0..DEPTH {
            let start = r * m.stride();
            for n in 0..4 {
                let row = &blocks[n][..reach][start..start + len];
                let cells = if PLAIN {
                    let mut padded = [T::zeroed(); MAX_LANES];
                    padded[..FEW].copy_from_slice(row);
                    T::load(s, &padded)
                } else {
                    T::load_partial(s, row)
                };
                sums[n] = sums[n] + cells * broadcast(s, x[n * DEPTH + r]);
            }
        }
        let sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        sum.store_partial(y);
        let mut probe = Probe::new(s);
        probe.see(if PLAIN {
            keep_first(y.len(), sum, Float::ZERO)
        } else {
            sum
        });
        probe.all_finite()
    })
}

/// At most [`DEPTH`] short rows, added in order. The sums stay in registers.
#[inline(always)]
fn short_rows<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    let width = Vector::<S, T::Wide>::LANES;
    let (m, mut col, mut probe) = (*m, 0, Probe::new(s));
    while col + 4 * width <= y.len() {
        tile::<S, T, 4, false>(s, m, x, col, &mut y[col..][..4 * width], &mut probe);
        col += 4 * width;
    }
    if col + 2 * width <= y.len() {
        tile::<S, T, 2, false>(s, m, x, col, &mut y[col..][..2 * width], &mut probe);
        col += 2 * width;
    }
    if col + width <= y.len() {
        tile::<S, T, 1, false>(s, m, x, col, &mut y[col..][..width], &mut probe);
        col += width;
    }
    if const { Vector::<S, T::Wide>::LANES > 1 } && col < y.len() {
        tile::<S, T, 1, true>(s, m, x, col, &mut y[col..], &mut probe);
    }
    probe.all_finite()
}

/// Sums `N` registers' worth of columns, which start at `col`.
#[inline(always)]
fn tile<S: Lanes<T::Wide>, T: Element, const N: usize, const RAGGED: bool>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    col: usize,
    y: &mut [T::Wide],
    probe: &mut Probe<S, T::Wide>,
) {
    apart!(s, {
        let width = Vector::<S, T::Wide>::LANES;
        let mut sums = [Vector::splat(s, Float::ZERO); N];
        let mut start = col;
        for weight in x {
            let cells = &m.data()[start..start + y.len()];
            let weight = broadcast(s, *weight);
            for n in 0..N {
                sums[n] = sums[n] + load::<S, T, RAGGED>(s, &cells[n * width..]) * weight;
            }
            start = start.wrapping_add(m.stride());
        }
        for n in 0..N {
            probe.see(sums[n]);
            if RAGGED {
                sums[n].store_partial(y)
            } else {
                sums[n].store(&mut y[n * width..])
            }
        }
    })
}

/// At most [`DEPTH`] long rows, added in order. The sums stay in the first-level cache.
#[inline(always)]
fn long_rows<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    outline!(s, label::matvec_transposed, {
        y.fill(Float::ZERO);
        let (m, mut first) = (*m, 0);
        while const { size_of::<Vector<S, T::Wide>>() > 16 } && first + 8 <= x.len() {
            pass::<S, T, 8>(s, m, x, first, y);
            first += 8;
        }
        while first + 4 <= x.len() {
            pass::<S, T, 4>(s, m, x, first, y);
            first += 4;
        }
        for row in first..x.len() {
            pass::<S, T, 1>(s, m, x, row, y);
        }
        let mut probe = Probe::new(s);
        let width = Vector::<S, T::Wide>::LANES;
        let mut groups = y.chunks_exact(4 * width);
        for sums in &mut groups {
            let load = inlined!(|n: usize| Vector::load(s, &sums[n * width..]));
            probe.see((load(0) + load(1)) + (load(2) + load(3)));
        }
        for sums in groups.remainder().chunks(width) {
            probe.see(Vector::load_partial(s, sums));
        }
        probe.all_finite()
    })
}

/// Adds the `R` rows from `first` on to y.
#[inline(always)]
fn pass<S: Lanes<T::Wide>, T: Element, const R: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    first: usize,
    y: &mut [T::Wide],
) {
    apart!(s, {
        let width = Vector::<S, T::Wide>::LANES;
        let line = CACHE_LINE / size_of::<T>();
        let mut rows = [(&[][..], Vector::splat(s, Float::ZERO)); R];
        for r in 0..R {
            rows[r] = (&m.row(first + r)[..y.len()], broadcast(s, x[first + r]));
        }
        let mut rest = y;
        while rest.len() >= line {
            for _ in 0..line / width {
                advance::<S, T, R, false>(s, &mut rows, &mut rest);
            }
        }
        while rest.len() >= width {
            advance::<S, T, R, false>(s, &mut rows, &mut rest);
        }
        if const { Vector::<S, T::Wide>::LANES > 1 } && !rest.is_empty() {
            advance::<S, T, R, true>(s, &mut rows, &mut rest);
        }
    })
}

type WeightedRow<'a, S, T> = (&'a [T], Vector<S, <T as Element>::Wide>);

/// Adds the first register's worth of each weighted row to y, and cuts it off them all.
#[inline(always)]
fn advance<S: Lanes<T::Wide>, T: Element, const R: usize, const RAGGED: bool>(
    s: S,
    rows: &mut [WeightedRow<S, T>; R],
    y: &mut &mut [T::Wide],
) {
    let mut sum = load::<S, T::Wide, RAGGED>(s, y);
    for r in 0..R {
        sum = sum + load::<S, T, RAGGED>(s, rows[r].0) * rows[r].1;
    }
    if RAGGED {
        return sum.store_partial(y);
    }
    sum.store(y);
    let width = Vector::<S, T::Wide>::LANES;
    *y = &mut core::mem::take(y)[width..];
    for r in 0..R {
        rows[r].0 = &rows[r].0[width..];
    }
}

#[inline(always)]
fn load<S: Lanes<T::Wide>, T: Element, const RAGGED: bool>(s: S, x: &[T]) -> Vector<S, T::Wide> {
    if RAGGED {
        T::load_partial(s, x)
    } else {
        T::load(s, x)
    }
}

/// `x` in every lane, widened by the back end's own conversion.
#[inline(always)]
fn broadcast<S: Lanes<T::Wide>, T: Element>(s: S, x: T) -> Vector<S, T::Wide> {
    T::load(s, &[x; MAX_LANES])
}
