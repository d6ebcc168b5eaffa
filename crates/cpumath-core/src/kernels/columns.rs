//! The transposed matrix product: one sum for each column, while reading along the rows.

use core::ops::Range;

use super::operands::MAX_LANES;
use super::order::{DEPTH, split_point};
use crate::vector::{Lanes, Vector};
use crate::{Element, Float, Matrix, same_length};

/// Columns summed in one sweep down the matrix. Each level of the tree of blocks keeps this many
/// partial sums on the stack.
const STRIP: usize = 1024;
/// The same for narrow matrices, where clearing a full strip would cost more than the sums.
const NARROW_STRIP: usize = 64;
/// Registers of sums held across the rows of a pass.
const TILE: usize = 4;
/// Rows read side by side in a wide matrix: few enough for the hardware to prefetch them all.
const PASS: usize = 4;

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
    if y.len() <= NARROW_STRIP {
        return strip::<S, T, NARROW_STRIP>(s, m, x, y);
    }
    let mut rest = m;
    for y in y.chunks_mut(STRIP) {
        let columns;
        (columns, rest) = rest.split_cols(y.len());
        strip::<S, T, STRIP>(s, columns, x, y);
    }
}

/// At most `WIDTH` columns.
#[inline(always)]
fn strip<S: Lanes<T::Wide>, T: Element, const WIDTH: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
) {
    match split_point(x.len(), DEPTH) {
        _ if x.len() == 4 * DEPTH && y.len() <= Vector::<S, T::Wide>::LANES => {
            four_blocks(s, m, x, y)
        }
        Some(mid) => join_blocks::<S, T, WIDTH>(s, m, x, y, mid),
        None => block(s, m, x, y),
    }
}

#[inline(never)]
fn join_blocks<S: Lanes<T::Wide>, T: Element, const WIDTH: usize>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    y: &mut [T::Wide],
    mid: usize,
) {
    let (above, below) = m.split_rows(mid);
    let lower = &mut [Float::ZERO; WIDTH][..y.len()];
    strip::<S, T, WIDTH>(s, above, &x[..mid], y);
    strip::<S, T, WIDTH>(s, below, &x[mid..], lower);
    super::add(s, lower, y);
}

/// Four whole blocks side by side, for columns that fit one register: a single chain of additions
/// would leave the adders waiting.
#[inline(always)]
fn four_blocks<S: Lanes<T::Wide>, T: Element>(s: S, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    s.enter(
        #[inline(always)]
        move || {
            let x = &x[..4 * DEPTH];
            let reach = (DEPTH - 1) * m.stride() + y.len();
            let blocks: [&[T]; 4] =
                core::array::from_fn(|n| &m.data()[n * DEPTH * m.stride()..][..reach]);
            let mut sums = [Vector::splat(s, Float::ZERO); 4];
            for r in 0..DEPTH {
                let start = r * m.stride();
                for n in 0..4 {
                    let cells = T::load_partial(s, &blocks[n][..reach][start..start + y.len()]);
                    sums[n] = sums[n] + cells * broadcast(s, x[n * DEPTH + r]);
                }
            }
            ((sums[0] + sums[1]) + (sums[2] + sums[3])).store_partial(y);
        },
    )
}

/// At most [`DEPTH`] rows, added in order.
#[inline(always)]
fn block<S: Lanes<T::Wide>, T: Element>(s: S, m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]) {
    s.enter(
        #[inline(always)]
        move || {
            let width = Vector::<S, T::Wide>::LANES;
            let pass = if y.len() <= NARROW_STRIP { DEPTH } else { PASS };
            let mut first = 0;
            loop {
                let rows = first..x.len().min(first + pass);
                let mut col = 0;
                while col + TILE * width <= y.len() {
                    tile::<S, T, TILE, false>(
                        s,
                        m,
                        x,
                        rows.clone(),
                        col,
                        &mut y[col..][..TILE * width],
                    );
                    col += TILE * width;
                }
                while col + width <= y.len() {
                    tile::<S, T, 1, false>(s, m, x, rows.clone(), col, &mut y[col..][..width]);
                    col += width;
                }
                if col < y.len() {
                    tile::<S, T, 1, true>(s, m, x, rows.clone(), col, &mut y[col..]);
                }
                first = rows.end;
                if first == x.len() {
                    break;
                }
            }
        },
    )
}

/// Adds `rows` to `N` registers of sums, which start at column `col`. Row 0 starts them afresh.
#[inline(always)]
fn tile<S: Lanes<T::Wide>, T: Element, const N: usize, const RAGGED: bool>(
    s: S,
    m: Matrix<'_, T>,
    x: &[T],
    rows: Range<usize>,
    col: usize,
    y: &mut [T::Wide],
) {
    let width = Vector::<S, T::Wide>::LANES;
    let mut sums = [Vector::splat(s, Float::ZERO); N];
    if rows.start > 0 {
        for n in 0..N {
            sums[n] = load::<S, T::Wide, RAGGED>(s, &y[n * width..]);
        }
    }
    let mut start = rows.start * m.stride() + col;
    for weight in &x[rows] {
        let cells = &m.data()[start..start + y.len()];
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
