//! The transposed matrix product: one sum for each column, while reading along the rows.

use super::cache::CACHE_LINE;
use super::enter::{enter, outline};
use super::label;
use super::operands::{MAX_LANES, keep_first};
use super::order::{DEPTH, split_point};
use super::overflow::{self, Probe, Watch};
use super::scratch::Aligned;
use crate::shape::check_lengths;
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix};

/// Columns summed in one sweep down the matrix. Each level of the tree of blocks keeps this many
/// partial sums on the stack.
const STRIP: usize = 1024;
/// The same for narrow matrices, where clearing a full strip would cost more than the sums.
const NARROW_STRIP: usize = 64;
/// The most bytes of partial sums that a call keeps on the stack. Taller matrices get narrower strips.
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

/// [`matvec_transposed`], of a whole or of some of its rows.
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
    let all_finite = if y.len() <= NARROW_STRIP && x.len() <= DEPTH {
        let (m, y) = (&m, &mut *y);
        enter(
            s,
            #[inline(always)]
            move || narrow_block(s, m, x, y),
        )
    } else {
        strips(s, &m, x, y)
    };
    if !all_finite {
        overflow::recover_product(s, m, true, x, y, watch);
    }
}

/// Returns whether all the sums are finite.
#[inline(never)]
fn strips<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    let fits =
        |width: usize| x.len().div_ceil(DEPTH) <= 1 << (STACK / width / size_of::<T::Wide>());
    let (width, join): (_, Join<S, T>) = if y.len() <= NARROW_STRIP {
        (NARROW_STRIP, join_blocks::<S, T, NARROW_STRIP>)
    } else if fits(STRIP) {
        (STRIP, join_blocks::<S, T, STRIP>)
    } else if const { size_of::<T::Wide>() == 8 } && fits(STRIP / 2) {
        (STRIP / 2, join_blocks::<S, T, { STRIP / 2 }>)
    } else {
        (NARROW_STRIP, join_blocks::<S, T, NARROW_STRIP>)
    };
    let sweep = Sweep {
        s,
        narrow: width == NARROW_STRIP,
        join,
    };
    let (mut rest, mut all_finite) = (*m, true);
    for y in y.chunks_mut(width) {
        let columns;
        (columns, rest) = rest.split_cols(y.len());
        all_finite &= strip(&sweep, &columns, x, y);
    }
    all_finite
}

/// What the strips of one call have in common.
struct Sweep<S, T: Element> {
    s: S,
    narrow: bool,
    /// [`join_blocks`] with room for a strip.
    join: Join<S, T>,
}

type Join<S, T> =
    fn(&Sweep<S, T>, &Matrix<'_, T>, &[T], &mut [<T as Element>::Wide], usize) -> bool;

/// The sums of one strip. Like the functions that it calls, it returns whether they are all finite.
#[inline(never)]
fn strip<S: Lanes<T::Wide>, T: Element>(
    sweep: &Sweep<S, T>,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    match split_point(x.len(), DEPTH) {
        _ if x.len() == 4 * DEPTH && y.len() <= Vector::<S, T::Wide>::LANES => {
            // A small plain load is faster than a masked one, if the data goes on far enough.
            let last = (4 * DEPTH - 1) * m.stride();
            if y.len() <= FEW && last + FEW <= m.data().len() {
                four_blocks::<S, T, true>(sweep.s, m, x, y)
            } else {
                four_blocks::<S, T, false>(sweep.s, m, x, y)
            }
        }
        Some(mid) => (sweep.join)(sweep, m, x, y, mid),
        None if sweep.narrow => {
            let s = sweep.s;
            outline(
                s,
                label::matvec_transposed,
                #[inline(always)]
                move || narrow_block(s, m, x, y),
            )
        }
        None => wide_block(sweep.s, m, x, y),
    }
}

#[inline(never)]
fn join_blocks<S: Lanes<T::Wide>, T: Element, const WIDTH: usize>(
    sweep: &Sweep<S, T>,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    mid: usize,
) -> bool {
    let (above, below) = m.split_rows(mid);
    // A constant, since an unoptimised build would make the array and then copy it.
    let mut lower = const { Aligned([T::Wide::ZERO; WIDTH]) };
    let lower = &mut lower.0[..y.len()];
    strip(sweep, &above, &x[..mid], y);
    strip(sweep, &below, &x[mid..], lower);
    add_lower(sweep.s, lower, y)
}

#[inline(always)]
fn add_lower<S: Lanes<T>, T: Float>(s: S, lower: &[T], y: &mut [T]) -> bool {
    outline(
        s,
        label::matvec_transposed,
        #[inline(always)]
        move || {
            let (width, lower) = (Vector::<S, T>::LANES, &lower[..y.len()]);
            let (mut probe, mut col) = (Probe::new(s), 0);
            while col + width <= y.len() {
                let sum = Vector::load(s, &y[col..]) + Vector::load(s, &lower[col..]);
                probe.see(sum).store(&mut y[col..]);
                col += width;
            }
            let mut all_finite = probe.all_finite();
            for col in col..y.len() {
                y[col] += lower[col];
                all_finite &= overflow::is_finite(y[col]);
            }
            all_finite
        },
    )
}

/// Four whole blocks side by side, for columns that fit one register: a single chain of additions
/// would leave the adders waiting. With `PLAIN`, the spare lanes sum what follows each row.
#[inline(always)]
fn four_blocks<S: Lanes<T::Wide>, T: Element, const PLAIN: bool>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    outline(
        s,
        label::matvec_transposed,
        #[inline(always)]
        move || {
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
        },
    )
}

/// At most [`DEPTH`] short rows, added in order. The sums stay in registers.
#[inline(always)]
fn narrow_block<S: Lanes<T::Wide>, T: Element>(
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
    s.apart(
        #[inline(always)]
        move || {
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
        },
    )
}

/// At most [`DEPTH`] long rows, added in order. The sums stay in the first-level cache.
#[inline(always)]
fn wide_block<S: Lanes<T::Wide>, T: Element>(
    s: S,
    m: &Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) -> bool {
    outline(
        s,
        label::matvec_transposed,
        #[inline(always)]
        move || {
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
            let mut turns = y.chunks_exact(4 * width);
            for sums in &mut turns {
                let (a, b) = (Vector::load(s, sums), Vector::load(s, &sums[width..]));
                let (c, d) = (
                    Vector::load(s, &sums[2 * width..]),
                    Vector::load(s, &sums[3 * width..]),
                );
                probe.see((a + b) + (c + d));
            }
            for sums in turns.remainder().chunks(width) {
                probe.see(Vector::load_partial(s, sums));
            }
            probe.all_finite()
        },
    )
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
    s.apart(
        #[inline(always)]
        move || {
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
        },
    )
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
