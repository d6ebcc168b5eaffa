//! Kernels that write to listed positions. Entries apply one at a time, in order, so a repeated
//! index sees the result of the entry before it.

use super::elementwise::shrink;
use super::enter::enter;
use super::gather::STREAM_AHEAD;
use crate::checked::Indices;
use crate::shape::check_lengths;
use crate::vector::{Lanes, Scalar, Token, Vector};
use crate::{Float, ShapeError, Sparse};

/// Cells written in one iteration of the unrolled loop.
const UNROLL: usize = 8;
/// From this many entries on, the data is unlikely to be in a cache, and is prefetched.
const PREFETCH_FROM: usize = 4096;
/// How many entries ahead cells are prefetched, in kernels that write a cell without reading it.
/// Stores retire in order, so their misses would not overlap. Other kernels are faster without.
const STORE_AHEAD: usize = 16;

/// d\[k\] += s\[i\], for each entry i at position k.
///
/// ```
/// # use cpumath_core::{Sparse, kernels, vector::Scalar};
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut d = [1.0f32, 2.0];
/// kernels::add_sparse(Scalar, s, &mut d);
/// assert_eq!(d, [1.0, 5.0]);
/// ```
#[inline(always)]
pub fn add_sparse<S: Lanes<T>, T: Float>(s: S, sparse: Sparse<'_, T>, d: &mut [T]) {
    scatter(s, T::ONE, sparse, [d], inlined!(|term, [d]| [d + term]));
}

/// d\[k\] += a·s\[i\], for each entry i at position k.
///
/// ```
/// # use cpumath_core::{Sparse, kernels, vector::Scalar};
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let mut d = [1.0f32, 2.0];
/// kernels::add_scaled_sparse(Scalar, 2.0, s, &mut d);
/// assert_eq!(d, [1.0, 8.0]);
/// ```
#[inline(always)]
pub fn add_scaled_sparse<S: Lanes<T>, T: Float>(s: S, a: T, sparse: Sparse<'_, T>, d: &mut [T]) {
    scatter(s, a, sparse, [d], inlined!(|term, [d]| [d + term]));
}

/// [`sdca_l1_update`](super::sdca_l1_update) at the position of each entry. The rest of v and w is untouched.
///
/// ```
/// # use cpumath_core::{Sparse, kernels, vector::Scalar};
/// let s = Sparse::new(&[1.0f32, 2.0], &[1, 1], 2).unwrap();
/// let (mut v, mut w) = ([0.5f32, 0.0], [9.0; 2]);
/// kernels::sdca_l1_update_sparse(Scalar, 1.0, s, 1.0, &mut v, &mut w);
/// assert_eq!((v, w), ([0.5, 3.0], [9.0, 2.0]));
/// ```
#[inline(always)]
pub fn sdca_l1_update_sparse<S: Lanes<T>, T: Float>(
    s: S,
    p: T,
    sparse: Sparse<'_, T>,
    t: T,
    v: &mut [T],
    w: &mut [T],
) {
    scatter(
        s,
        p,
        sparse,
        [v, w],
        inlined!(move |term, [v, _]| {
            let v = v + term;
            [v, shrink(Vector::splat(Scalar, v), t).lane(0)]
        }),
    );
}

/// Sets the listed cells of a row-major matrix to +0.
///
/// # Errors
/// If `stride` is less than `cols`, or a cell lies outside `d`. Nothing is written then.
///
/// ```
/// # use cpumath_core::{kernels, vector::Scalar};
/// let mut d = [1.0f32; 6];
/// kernels::zero_items(Scalar, &[0, 3], 2, 3, &mut d).unwrap();
/// assert_eq!(d, [0.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
/// ```
#[inline(always)]
pub fn zero_items<S: Lanes<T>, T: Float>(
    s: S,
    indices: &[u32],
    cols: usize,
    stride: usize,
    d: &mut [T],
) -> Result<(), ShapeError> {
    enter!(s, {
        let gap = stride
            .checked_sub(cols)
            .ok_or(ShapeError::Stride { cols, stride })?;
        let dim = match (cols, gap) {
            (0, _) => 0,
            (_, 0) => d.len(),
            _ => d.len() / stride * cols + (d.len() % stride).min(cols),
        };
        Indices::new(indices, dim).map_err(|entry| ShapeError::Index {
            entry,
            index: indices[entry],
            dim,
        })?;
        if gap == 0 || dim == 0 {
            clear(s, indices, d, |i| i as usize);
        } else {
            // The product is just below (i + 1)/cols, by less than 1/cols, so it floors to i / cols.
            let inverse = u64::MAX / cols as u64;
            let row = |i| ((u128::from(inverse) * (u128::from(i) + 1)) >> 64) as usize;
            clear(s, indices, d, |i| i as usize + row(i) * gap);
        }
        Ok(())
    })
}

#[inline(always)]
fn clear<S: Token, T: Float>(s: S, indices: &[u32], d: &mut [T], offset: impl Fn(u32) -> usize) {
    let mut rest = indices;
    while rest.len() >= PREFETCH_FROM {
        s.prefetch(d.as_ptr().wrapping_add(offset(rest[STORE_AHEAD])));
        d[offset(rest[0])] = T::ZERO;
        rest = &rest[1..];
    }
    let (chunks, last) = rest.as_chunks::<UNROLL>();
    for chunk in chunks {
        for &i in chunk {
            d[offset(i)] = T::ZERO;
        }
    }
    for &i in last {
        d[offset(i)] = T::ZERO;
    }
}

/// Replaces the cells at each entry's position by `step(factor·value, cells)`. Outputs after the
/// first are only written.
#[inline(always)]
fn scatter<S: Lanes<T>, T: Float, const O: usize>(
    s: S,
    factor: T,
    sparse: Sparse<'_, T>,
    mut outputs: [&mut [T]; O],
    step: impl Fn(T, [T; O]) -> [T; O] + Copy,
) {
    let sparse = sparse.rebuilt();
    enter!(s, {
        for o in 0..O {
            check_lengths(("s", sparse.dim()), ("the output", outputs[o].len()));
            outputs[o] = &mut core::mem::take(&mut outputs[o])[..sparse.dim()];
        }
        let group = UNROLL / O;
        let mut rest = sparse.rebuilt();
        while rest.values().len() >= PREFETCH_FROM {
            s.prefetch(&rest.values()[STREAM_AHEAD]);
            s.prefetch(&rest.indices()[STREAM_AHEAD]);
            if O > 1 {
                for o in 0..O {
                    for i in 0..group {
                        s.prefetch(&outputs[o][rest.position(s, STORE_AHEAD + i)]);
                    }
                }
            }
            rest = unrolled(s, factor, rest, &mut outputs, step);
        }
        while rest.values().len() >= group {
            rest = unrolled(s, factor, rest, &mut outputs, step);
        }
        for i in 0..rest.values().len() {
            apply(
                &mut outputs,
                rest.position(s, i),
                rest.values()[i] * factor,
                step,
            );
        }
    })
}

/// Applies the first [`UNROLL`] / `O` entries with few loads, and returns the others.
#[inline(always)]
fn unrolled<'a, S: Lanes<T>, T: Float, const O: usize>(
    s: S,
    factor: T,
    sparse: Sparse<'a, T>,
    outputs: &mut [&mut [T]; O],
    step: impl Fn(T, [T; O]) -> [T; O] + Copy,
) -> Sparse<'a, T> {
    let width = Vector::<S, T>::LANES;
    let (now, later) = sparse.split_at(UNROLL / O);
    let mut terms = [Vector::splat(s, T::ZERO); UNROLL];
    for n in 0..(UNROLL / O).div_ceil(width) {
        let values = &now.values()[n * width..];
        terms[n] = if values.len() < width {
            Vector::load_partial(s, values)
        } else {
            Vector::load(s, values)
        } * factor;
    }
    for two in 0..UNROLL / O / 2 {
        let positions = now.position_pair(s, 2 * two);
        for i in [2 * two, 2 * two + 1] {
            apply(
                outputs,
                positions[i % 2],
                terms[i / width].lane(i % width),
                step,
            );
        }
    }
    later
}

#[inline(always)]
fn apply<T: Float, const O: usize>(
    outputs: &mut [&mut [T]; O],
    index: usize,
    term: T,
    step: impl Fn(T, [T; O]) -> [T; O],
) {
    let mut cells = [T::ZERO; O];
    for o in 0..O {
        cells[o] = outputs[o][index];
    }
    cells = step(term, cells);
    for o in 0..O {
        outputs[o][index] = cells[o];
    }
}
