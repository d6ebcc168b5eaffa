//! The transposed matrix product: one sum for each column, while reading along the rows.

use super::enter;
use super::operands::MAX_LANES;
use super::order::{DEPTH, split_point};
use super::stream::{CACHE_LINE, is_stream, prefetch, prefetch_at};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix, same_length};

/// Columns summed in one sweep down the matrix. Each level of the tree of blocks keeps this many
/// partial sums on the stack.
const STRIP: usize = 1024;
/// The same for narrow matrices, where clearing a full strip would cost more than the sums.
const NARROW_STRIP: usize = 64;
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
    same_length("m's columns and x", m.rows(), x.len());
    same_length("m's rows and y", m.cols(), y.len());
    let streams = is_stream(size_of_val(x) * y.len());
    if y.len() <= NARROW_STRIP {
        return strip::<S, T, NARROW_STRIP>(s, m, x, y, streams);
    }
    let mut rest = m;
    for y in y.chunks_mut(STRIP) {
        let columns;
        (columns, rest) = rest.split_cols(y.len());
        strip::<S, T, STRIP>(s, columns, x, y, streams);
    }
}

/// At most `WIDTH` columns.
#[inline(always)]
fn strip<S: Lanes<T::Wide>, T: Element, const WIDTH: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    streams: bool,
) {
    match split_point(x.len(), DEPTH) {
        _ if x.len() == 4 * DEPTH && y.len() <= Vector::<S, T::Wide>::LANES => {
            // A small plain load is faster than a masked one, if the data goes on far enough.
            let last = (4 * DEPTH - 1) * m.stride();
            if y.len() <= FEW && last + FEW <= m.data().len() {
                four_blocks::<S, T, true>(s, m, x, y)
            } else {
                four_blocks::<S, T, false>(s, m, x, y)
            }
        }
        Some(mid) => join_blocks::<S, T, WIDTH>(s, m, x, y, streams, mid),
        None if WIDTH == NARROW_STRIP => narrow_block(s, m, x, y, streams),
        None => wide_block(s, m, x, y, streams),
    }
}

/// Sums that start a cache line, so that no store straddles two.
#[repr(align(64))]
struct Aligned<A>(A);

#[inline(never)]
fn join_blocks<S: Lanes<T::Wide>, T: Element, const WIDTH: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    streams: bool,
    mid: usize,
) {
    let (above, below) = m.split_rows(mid);
    let lower = &mut Aligned([Float::ZERO; WIDTH]).0[..y.len()];
    strip::<S, T, WIDTH>(s, above, &x[..mid], y, streams);
    strip::<S, T, WIDTH>(s, below, &x[mid..], lower, streams);
    super::add(s, lower, y);
}

/// Four whole blocks side by side, for columns that fit one register: a single chain of additions
/// would leave the adders waiting. With `PLAIN`, the spare lanes sum what follows each row.
#[inline(always)]
fn four_blocks<S: Lanes<T::Wide>, T: Element, const PLAIN: bool>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) {
    enter(
        s,
        #[inline(always)]
        move || {
            let x = &x[..4 * DEPTH];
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
            ((sums[0] + sums[1]) + (sums[2] + sums[3])).store_partial(y);
        },
    )
}

/// At most [`DEPTH`] short rows, added in order. The sums stay in registers.
#[inline(always)]
fn narrow_block<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    streams: bool,
) {
    enter(
        s,
        #[inline(always)]
        move || {
            let width = Vector::<S, T::Wide>::LANES;
            let mut col = 0;
            while col + 4 * width <= y.len() {
                tile::<S, T, 4, false>(s, m, x, col, &mut y[col..][..4 * width], streams);
                col += 4 * width;
            }
            if col + 2 * width <= y.len() {
                tile::<S, T, 2, false>(s, m, x, col, &mut y[col..][..2 * width], streams);
                col += 2 * width;
            }
            if col + width <= y.len() {
                tile::<S, T, 1, false>(s, m, x, col, &mut y[col..][..width], streams);
                col += width;
            }
            if col < y.len() {
                tile::<S, T, 1, true>(s, m, x, col, &mut y[col..], streams);
            }
        },
    )
}

/// Sums `N` registers' worth of columns, which start at `col`.
#[inline(always)]
fn tile<S: Lanes<T::Wide>, T: Element, const N: usize, const RAGGED: bool>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    col: usize,
    y: &mut [T::Wide],
    streams: bool,
) {
    let width = Vector::<S, T::Wide>::LANES;
    let mut sums = [Vector::splat(s, Float::ZERO); N];
    let mut start = col;
    for weight in x {
        let cells = &m.data()[start..start + y.len()];
        if streams && !RAGGED {
            prefetch(s, cells);
        }
        let weight = broadcast(s, *weight);
        for n in 0..N {
            sums[n] = sums[n] + load::<S, T, RAGGED>(s, &cells[n * width..]) * weight;
        }
        start = start.wrapping_add(m.stride());
    }
    for n in 0..N {
        if RAGGED {
            sums[n].store_partial(y)
        } else {
            sums[n].store(&mut y[n * width..])
        }
    }
}

/// At most [`DEPTH`] long rows, added in order. The sums stay in the first-level cache.
#[inline(always)]
fn wide_block<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    streams: bool,
) {
    enter(
        s,
        #[inline(always)]
        move || {
            y.fill(Float::ZERO);
            let mut first = 0;
            // Narrow registers are too slow to outrun the hardware's own prefetching.
            while streams && size_of::<Vector<S, T::Wide>>() > 16 && first + 2 <= x.len() {
                pass::<S, T, 2, true>(s, m, x, first, y);
                first += 2;
            }
            while first + 4 <= x.len() {
                pass::<S, T, 4, false>(s, m, x, first, y);
                first += 4;
            }
            for row in first..x.len() {
                pass::<S, T, 1, false>(s, m, x, row, y);
            }
        },
    )
}

/// Adds the `R` rows from `first` on to y, and may prefetch the next `R`.
#[inline(always)]
fn pass<S: Lanes<T::Wide>, T: Element, const R: usize, const PREFETCH: bool>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    first: usize,
    y: &mut [T::Wide],
) {
    let width = Vector::<S, T::Wide>::LANES;
    let line = CACHE_LINE / size_of::<T>();
    let mut rows = [(&[][..], Vector::splat(s, Float::ZERO)); R];
    for r in 0..R {
        rows[r] = (&m.row(first + r)[..y.len()], broadcast(s, x[first + r]));
    }
    let mut rest = y;
    while rest.len() >= line {
        if PREFETCH {
            for r in 0..R {
                prefetch_at(
                    s,
                    &rows[r].0[..line],
                    m.stride().wrapping_mul(R * size_of::<T>()),
                );
            }
        }
        for _ in 0..line / width {
            advance::<S, T, R, false>(s, &mut rows, &mut rest);
        }
    }
    while rest.len() >= width {
        advance::<S, T, R, false>(s, &mut rows, &mut rest);
    }
    if !rest.is_empty() {
        advance::<S, T, R, true>(s, &mut rows, &mut rest);
    }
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
