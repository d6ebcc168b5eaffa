//! From data to a rounded result in one call, with the accumulators on the stack.

use core::slice;

use cpumath_simd::{Backend, Matrix};

use super::lanes::{HEIGHT, WIDTH};
use super::moments::Slack;
use super::state::{Accumulator, Moments, Totals};
use super::strips;
use super::table::{Table, format_of};
use super::{rough, short};
use crate::Real;
use crate::arith::Format;

/// What is wanted of each column. A divisor must be positive.
#[derive(Clone, Copy)]
pub enum Statistic {
    Sum,
    Dot,
    Mean,
    /// The variance to the power 1/`degree`.
    Spread {
        degree: i32,
        ddof: usize,
    },
}

/// A back end, and the serial or the threaded way to fill accumulators.
#[derive(Clone, Copy)]
pub struct Engine {
    pub backend: Backend,
    pub add: fn(Backend, &Table<'_>, Totals<'_>),
}

/// Takes a column's index and its result.
type Sink<'a> = &'a mut dyn FnMut(usize, f64);

impl Engine {
    #[inline]
    pub fn serial(backend: Backend) -> Self {
        let add = strips::add;
        Self { backend, add }
    }

    #[inline]
    pub fn add(self, table: &Table<'_>, totals: Totals<'_>) {
        (self.add)(self.backend, table, totals);
    }

    #[inline]
    pub fn of_slices<T: Real>(self, statistic: Statistic, x: &[T], y: &[T]) -> T {
        let at_once = match statistic {
            Statistic::Sum if x.len() <= HEIGHT => short::sum(T::elements(x), format_of::<T>()),
            _ => None,
        };
        let by_strips = || self.of_column(statistic, &Table::of_slices(x, y), format_of::<T>());
        T::rounded_from(at_once.unwrap_or_else(by_strips))
    }

    #[inline]
    pub fn of_columns<T: Real>(
        self,
        statistic: Statistic,
        factors: [Matrix<'_, T>; 2],
        out: &mut [T],
    ) {
        let (table, format) = (Table::of_matrices(factors), format_of::<T>());
        let sink = &mut |col: usize, value| out[col] = T::rounded_from(value);
        if let Statistic::Spread { degree, ddof } = statistic {
            self.spreads(degree, ddof, &table, format, sink);
        } else {
            self.sums(statistic, &table, format, sink);
        }
    }

    #[inline(never)]
    fn of_column(self, statistic: Statistic, table: &Table<'_>, format: Format) -> f64 {
        if let Statistic::Spread { degree, ddof } = statistic {
            let mut moments = Moments::new();
            self.add(table, rough::totals(table, slice::from_mut(&mut moments)));
            return self.spread(&moments, table, (degree, ddof), format);
        }
        let mut total = Accumulator::new();
        self.add(table, statistic.totals(slice::from_mut(&mut total)));
        total.divided(statistic.divisor(table), format)
    }

    /// Rounds moments that [`rough::totals`] took from `column`, or takes them again exactly.
    #[inline(never)]
    fn spread(
        self,
        moments: &Moments,
        column: &Table<'_>,
        (degree, ddof): (i32, usize),
        format: Format,
    ) -> f64 {
        let round =
            |moments: &Moments, slack| moments.root_of_variance(degree, ddof, slack, format);
        rough::settle(column, format, |slack| round(moments, slack)).unwrap_or_else(|| {
            let mut moments = Moments::new();
            self.add(column, Totals::Moments(slice::from_mut(&mut moments)));
            round(&moments, Slack::None)
        })
    }

    /// The accumulators take 35 KB.
    #[inline(never)]
    fn sums(self, statistic: Statistic, table: &Table<'_>, format: Format, sink: Sink<'_>) {
        let mut totals = [const { Accumulator::new() }; 32];
        for (first, panel) in panels(table, totals.len()) {
            let totals = &mut totals[..panel.cols];
            self.add(&panel, statistic.totals(totals));
            for (col, total) in (first..).zip(totals) {
                sink(col, total.divided(statistic.divisor(table), format));
                *total = Accumulator::new();
            }
        }
    }

    /// The accumulators take 53 KB.
    #[inline(never)]
    fn spreads(self, degree: i32, ddof: usize, table: &Table<'_>, format: Format, sink: Sink<'_>) {
        let mut totals = [const { Moments::new() }; 24];
        for (first, panel) in panels(table, totals.len()) {
            let totals = &mut totals[..panel.cols];
            self.add(&panel, rough::totals(table, totals));
            for (col, total) in (first..).zip(totals) {
                let column = table.part((0, col), (table.rows, 1));
                sink(col, self.spread(total, &column, (degree, ddof), format));
                *total = const { Moments::new() };
            }
        }
    }
}

impl Statistic {
    fn totals(self, totals: &mut [Accumulator]) -> Totals<'_> {
        match self {
            Self::Dot => Totals::Products(totals),
            _ => Totals::Values(totals),
        }
    }

    fn divisor(self, table: &Table<'_>) -> u64 {
        match self {
            Self::Mean => table.rows as u64,
            _ => 1,
        }
    }
}

/// The table in groups of at most `most` columns, each with the index of its first. If there are several,
/// they are whole strips wide.
fn panels<'a>(table: &Table<'a>, most: usize) -> impl Iterator<Item = (usize, Table<'a>)> {
    let width = if table.cols <= most {
        most
    } else {
        most - most % WIDTH
    };
    (0..table.cols).step_by(width).map(move |first| {
        let shape = (table.rows, width.min(table.cols - first));
        (first, table.part((0, first), shape))
    })
}
