//! Products whose cells have several partial sums at once.
//!
//! While the [pairwise tree](crate::kernels::pairwise) joins the runs, each cell has up to log₂(runs)
//! partial sums pending beside its own. So C is computed a *patch* at a time, with that many spare
//! patches. Each patch reads its rows of A and its columns of B from memory again, so it must be large.
//!
//! The stack has room only for small ones, but the cells of C that are still to be computed are free.
//! One half of C therefore holds partial sums for the other, and is then halved in turn. What is left
//! when that no longer pays is done with the stack alone.
//!
//! A product that is added to C has C itself as one more pending sum, and the stack alone for the others.

use super::method::one_run;
use super::plan::Plan;
use super::tile::{Join, join_matrix, panel_width};
use crate::kernels::order::PRODUCT_RUN;
use crate::kernels::pairwise::{blocks, ranges, slots};
use crate::kernels::scratch::with_scratch;
use crate::vector::Lanes;
use crate::{Element, Factor, Float, Matrix, MatrixMut};

/// Rows and columns.
type Size = (usize, usize);

/// A way to compute the top left of C.
#[derive(Clone, Copy)]
struct Stage {
    /// The cells that it computes.
    area: Size,
    /// The row and column at which the rest of C starts.
    rest: Size,
    patch: Size,
    /// How many of the spare patches are on the stack. The others are in the rest of C.
    on_stack: usize,
    /// The time that goes into fetching A and B, in thousandths of the time of the arithmetic.
    cost: usize,
}

/// What the choice of a [`Stage`] depends on.
struct Limits {
    spares: usize,
    /// Whether the cells of C that are still to be computed may be overwritten.
    is_c_free: bool,
    stack_cells: usize,
    panel: usize,
    /// Fetching an element of A or of B takes as long as so many multiply-adds with it.
    fetch: (usize, usize),
}

/// C = A·B or C += A·B, as `join` says.
#[inline(never)]
pub(super) fn many_runs<S: Lanes<T::Wide>, T: Element>(
    s: S,
    a: &Factor<'_, T>,
    b: &Factor<'_, T>,
    c: &mut MatrixMut<'_, T::Wide>,
    join: Join,
) {
    let (m, k, n) = (c.rows(), a.cols(), c.cols());
    // The slot in which the product's own tree starts.
    let root = usize::from(join == Join::Add);
    let ample = Plan::long((m + n).saturating_mul(k).saturating_mul(size_of::<T>()));
    let frugal = ample.frugal::<S, T>(b);
    let limits = Limits {
        spares: root + slots(k, PRODUCT_RUN) - 1,
        is_c_free: join == Join::Replace,
        stack_cells: frugal.stack_left() / size_of::<T::Wide>(),
        panel: panel_width::<S, T::Wide>(),
        // Measured on a Zen 5. Reading A in place overlaps the arithmetic in part, and packing B does not.
        fetch: (if a.is_transposed { 20 } else { 8 }, 30),
    };
    let (mut top, mut left) = (0, 0);
    while top < m {
        let stage = limits.best_stage(m - top, n - left);
        let plan = if stage.on_stack > 0 { frugal } else { ample };
        let (a, b) = (a.block(top..m, 0..k), b.block(0..k, left..n));
        with_scratch(
            stage.on_stack * stage.patch.0 * stage.patch.1,
            &mut |stack| {
                let mut sums = Sums {
                    c: c.block(top..m, left..n),
                    stack,
                    stage,
                    own: (0, 0),
                };
                for rows in ranges(stage.area.0, stage.patch.0) {
                    for cols in ranges(stage.area.1, stage.patch.1) {
                        let size = (rows.len(), cols.len());
                        sums.own = (rows.start, cols.start);
                        for run in blocks(k, PRODUCT_RUN) {
                            let a = a.block(rows.clone(), run.terms.clone());
                            let b = b.block(run.terms, cols.clone());
                            one_run(s, &a, &b, &mut sums.slot(root + run.slot, size), plan);
                            run.joins.for_each(|left| sums.join(s, root + left, size));
                        }
                        if join == Join::Add {
                            sums.join(s, 0, size);
                        }
                    }
                }
            },
        );
        (top, left) = (top + stage.rest.0, left + stage.rest.1);
    }
}

impl Limits {
    /// The cheapest way to go on with an m × n part of C: all of it, or its top or left half.
    fn best_stage(&self, m: usize, n: usize) -> Stage {
        if self.spares.saturating_mul(m * n) <= self.stack_cells {
            return Stage {
                area: (m, n),
                rest: (m, 0),
                patch: (m, n),
                on_stack: self.spares,
                cost: 0,
            };
        }
        let whole = self
            .cheapest((m, n), (m, 0), (0, n))
            .expect("the stack has room for one cell");
        let half = if !self.is_c_free {
            None
        } else if n > m && n >= 2 * self.panel {
            let cols = n / 2 / self.panel * self.panel;
            self.cheapest((m, cols), (0, cols), (m, n - cols))
        } else {
            self.cheapest((m / 2, n), (m / 2, 0), (m - m / 2, n))
        };
        half.filter(|half| half.cost < whole.cost).unwrap_or(whole)
    }

    /// The cheapest way to compute `area`, if the `rest` of C has the size `free`.
    fn cheapest(&self, area: Size, rest: Size, free: Size) -> Option<Stage> {
        let stage = |width: usize, on_stack: usize| {
            let down = (self.spares - on_stack).div_ceil(free.1 / width);
            let heights = [
                free.0.checked_div(down),
                self.stack_cells.checked_div(on_stack * width),
                Some(area.0),
            ];
            let height = heights
                .into_iter()
                .flatten()
                .min()
                .filter(|&height| height > 0)?;
            let (bands, strips) = (area.0.div_ceil(height), area.1.div_ceil(width));
            let share = |count: usize, len: usize| (1000 * count as u64 / len as u64) as usize;
            // A patch narrower than a panel leaves some of a tile's registers idle.
            let idle = share(self.panel.min(area.1).saturating_sub(width), width);
            let cost =
                self.fetch.0 * share(strips, area.1) + self.fetch.1 * share(bands, area.0) + idle;
            Some(Stage {
                area,
                rest,
                patch: (area.0.div_ceil(bands), width),
                on_stack,
                cost,
            })
        };
        let widths = (0..16).map(|shift| ((self.panel << shift) / 16).clamp(1, area.1));
        let stages = widths
            .flat_map(|width| (0..=self.spares).filter_map(move |on_stack| stage(width, on_stack)));
        stages.min_by_key(|stage| stage.cost)
    }
}

/// The partial sums of one patch, by their slots in the tree.
struct Sums<'a, T> {
    c: MatrixMut<'a, T>,
    stack: &'a mut [T],
    stage: Stage,
    /// Where the patch starts in C. This is slot 0.
    own: Size,
}

impl<T: Float> Sums<'_, T> {
    fn slot(&mut self, slot: usize, (rows, cols): Size) -> MatrixMut<'_, T> {
        let Stage {
            rest,
            patch: (height, width),
            on_stack,
            ..
        } = self.stage;
        let (top, left) = if slot == 0 {
            self.own
        } else if slot <= on_stack {
            return MatrixMut::fitting(
                &mut self.stack[(slot - 1) * height * width..],
                rows,
                cols,
                width,
            );
        } else {
            let (i, across) = (slot - 1 - on_stack, (self.c.cols() - rest.1) / width);
            (rest.0 + i / across * height, rest.1 + i % across * width)
        };
        self.c.block(top..top + rows, left..left + cols)
    }

    /// Adds the next slot to slot `left`.
    fn join<S: Lanes<T>>(&mut self, s: S, left: usize, size: Size) {
        if left < self.stage.on_stack {
            let (height, width) = self.stage.patch;
            let (below, right) = self.stack.split_at_mut(left * height * width);
            let mut others = Sums {
                c: self.c.reborrow(),
                stack: below,
                ..*self
            };
            let right = Matrix::fitting(right, size.0, size.1, width);
            return join_matrix(s, &right, &mut others.slot(left, size), Join::Add);
        }
        // Their rows may interleave in C, so they are borrowed in turn.
        let mut buffer = [T::ZERO; 64];
        for r in 0..size.0 {
            for cols in ranges(size.1, buffer.len()) {
                let right = &mut buffer[..cols.len()];
                right.copy_from_slice(&self.slot(left + 1, size).row_mut(r)[cols.clone()]);
                for (sum, right) in self.slot(left, size).row_mut(r)[cols].iter_mut().zip(right) {
                    *sum += *right;
                }
            }
        }
    }
}
