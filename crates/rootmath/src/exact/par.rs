//! The functions of [`exact`](super), spread over the caller's rayon pool.
//!
//! They take the same arguments and return the same bits, for any number of threads. Data too short to repay
//! the hand-over stays on the calling thread.
//!
//! ```
//! assert_eq!(rootmath::exact::par::sum(&vec![0.1; 1_000_000]), 100_000.0);
//! ```

use std::sync::{Mutex, PoisonError};
use std::vec;

use cpumath_simd::threads;

use super::lanes::WIDTH;
use super::state::Totals;
use super::statistic::{Engine, Statistic};
use super::strips;
use super::table::Table;
use super::{Accumulator, Matrix, Moments};
use crate::{Backend, Real};

/// The number of elements that is worth giving to another thread.
const GRAIN: usize = 1 << 17;
/// From this many columns on, each thread takes some of the columns, and nothing needs merging.
const MANY_COLUMNS: usize = 16 * WIDTH;

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

impl On {
    #[inline]
    fn engine(self) -> Engine {
        let backend = self.0;
        Engine {
            backend,
            add: on_threads,
        }
    }

    #[inline]
    fn columns<T: Real>(self, statistic: Statistic, factors: [Matrix<'_, T>; 2], out: &mut [T]) {
        let Some(width) = columns_in_a_piece(factors[0].rows(), out.len()) else {
            return self.engine().of_columns(statistic, factors, out);
        };
        threads::for_each(out, width, |first, out| {
            let factors = factors.map(|m| m.split_cols(first).1.split_cols(out.len()).0);
            Engine::serial(self.0).of_columns(statistic, factors, out);
        });
    }
}

super::forms::forms!("exact::par");

/// The width of the pieces, if the work is to be divided by columns.
fn columns_in_a_piece(rows: usize, cols: usize) -> Option<usize> {
    let cells = threads::piece_len(rows * cols, GRAIN).filter(|_| cols >= MANY_COLUMNS)?;
    Some(cells.div_ceil(rows).next_multiple_of(2 * WIDTH))
}

/// [`strips::add`] on several threads.
fn on_threads(backend: Backend, table: &Table<'_>, totals: Totals<'_>) {
    match totals {
        Totals::Values(all) => share(
            backend,
            table,
            all,
            |some| Totals::Values(some),
            Accumulator::merge,
        ),
        Totals::Products(all) => share(
            backend,
            table,
            all,
            |some| Totals::Products(some),
            Accumulator::merge,
        ),
        Totals::RoughMoments(all) => share(
            backend,
            table,
            all,
            |some| Totals::RoughMoments(some),
            Moments::merge,
        ),
        Totals::Moments(all) => share(
            backend,
            table,
            all,
            |some| Totals::Moments(some),
            Moments::merge,
        ),
    }
}

fn share<A: Clone + Default + Send>(
    backend: Backend,
    table: &Table<'_>,
    totals: &mut [A],
    kind: fn(&mut [A]) -> Totals<'_>,
    merge: fn(&mut A, &A),
) {
    let Table { rows, cols, .. } = *table;
    if let Some(width) = columns_in_a_piece(rows, cols) {
        threads::for_each(totals, width, |first, totals| {
            strips::add(
                backend,
                &table.part((0, first), (rows, totals.len())),
                kind(totals),
            );
        });
    } else if let Some(cells) = threads::piece_len(rows * cols, GRAIN) {
        let totals = Mutex::new(totals);
        // A piece must be tall enough to repay merging an accumulator for each column.
        threads::for_each(
            0..rows,
            cells.div_ceil(cols).max(1 << 13),
            |first, piece| {
                let mut own = vec![A::default(); cols];
                strips::add(
                    backend,
                    &table.part((first, 0), (piece.len(), cols)),
                    kind(&mut own),
                );
                let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                for (total, own) in totals.iter_mut().zip(&own) {
                    merge(total, own);
                }
            },
        );
    } else {
        strips::add(backend, table, kind(totals));
    }
}
