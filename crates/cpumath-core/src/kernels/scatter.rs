//! Kernels that write to listed positions. Entries apply one at a time, in order, so a repeated
//! index sees the result of the entry before it.

use super::elementwise::shrink;
use crate::sparse::first_out_of_range;
use crate::vector::{Lanes, Token, Vector};
use crate::{Float, Sparse, same_length};

/// Entries handled in one turn of the loop.
const UNROLL: usize = 8;
/// How many entries ahead the cells are prefetched.
const AHEAD: usize = 32;
/// Fewer entries than this are likely to find their cells in a cache.
const PREFETCH_FROM: usize = 4096;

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
    scatter(
        s,
        sparse,
        [d],
        #[inline(always)]
        |value, [d]| [d + value],
    );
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
    scatter(
        s,
        sparse,
        [d],
        #[inline(always)]
        move |value, [d]| [d + a * value],
    );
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
        sparse,
        [v, w],
        #[inline(always)]
        move |value, [v, _]| {
            let v = v + p * value;
            [v, shrink(Vector::splat(s, v), t).lane(0)]
        },
    );
}

/// Sets the listed cells of a row-major matrix to +0. It has no arithmetic, so it takes no token.
///
/// # Panics
/// If `stride` is less than `cols`, or a cell lies outside `d`.
///
/// ```
/// # use cpumath_core::kernels;
/// let mut d = [1.0f32; 6];
/// kernels::zero_items(&[0, 3], 2, 3, &mut d);
/// assert_eq!(d, [0.0, 1.0, 1.0, 1.0, 0.0, 1.0]);
/// ```
#[track_caller]
pub fn zero_items<T: Float>(indices: &[u32], cols: usize, stride: usize, d: &mut [T]) {
    assert!(
        stride >= cols,
        "row stride {stride} is less than the {cols} columns"
    );
    let cells = if cols == 0 {
        0
    } else {
        d.len() / stride * cols + (d.len() % stride).min(cols)
    };
    if let Some(entry) = first_out_of_range(indices, cells) {
        panic!("index {} is out of range for {cells} cells", indices[entry]);
    }
    match u32::try_from(cols) {
        Ok(narrow) if stride > cols => indices
            .iter()
            .for_each(|&i| d[(i / narrow) as usize * stride + (i % narrow) as usize] = T::ZERO),
        // No padding, or every index is in the first row.
        _ => indices.iter().for_each(|&i| d[i as usize] = T::ZERO),
    }
}

/// Replaces the cells at each entry's position by `step(value, cells)`.
#[inline(always)]
fn scatter<S: Token, T: Float, const O: usize>(
    s: S,
    sparse: Sparse<'_, T>,
    mut outputs: [&mut [T]; O],
    step: impl Fn(T, [T; O]) -> [T; O],
) {
    s.enter(
        #[inline(always)]
        move || {
            for o in 0..O {
                same_length("s and the output", sparse.dim(), outputs[o].len());
            }
            let (values, last_values) = sparse.values().as_chunks::<UNROLL>();
            let (indices, last_indices) = sparse.indices().as_chunks::<UNROLL>();
            let prefetching = sparse.values().len() >= PREFETCH_FROM;
            for n in 0..values.len().min(indices.len()) {
                if prefetching && let Some(later) = indices.get(n + AHEAD / UNROLL) {
                    for i in 0..UNROLL {
                        for o in 0..O {
                            s.prefetch(outputs[o].as_ptr().wrapping_add(later[i] as usize));
                        }
                    }
                }
                for i in 0..UNROLL {
                    apply(&mut outputs, indices[n][i], values[n][i], &step);
                }
            }
            for i in 0..last_values.len().min(last_indices.len()) {
                apply(&mut outputs, last_indices[i], last_values[i], &step);
            }
        },
    )
}

#[inline(always)]
fn apply<T: Float, const O: usize>(
    outputs: &mut [&mut [T]; O],
    index: u32,
    value: T,
    step: &impl Fn(T, [T; O]) -> [T; O],
) {
    let mut cells = [T::ZERO; O];
    for o in 0..O {
        cells[o] = outputs[o][index as usize];
    }
    cells = step(value, cells);
    for o in 0..O {
        outputs[o][index as usize] = cells[o];
    }
}
