//! Adds the columns of a table to their accumulators, strip by strip.
//!
//! A strip's ranges say how many levels of [extraction](super::extraction) each lane needs. Only the levels'
//! sums then reach the long accumulator. A lane that holds an infinity, or spans too many binades, goes there
//! term by term.

use cpumath_simd::Backend;

use super::extraction::{
    DOT, ERRORS, Factors, MOMENTS, MOST_LEVELS, PRODUCTS, ROUGH_MOMENTS, VALUES,
};
use super::lanes::{self, HEIGHT, Row, Strip, Summand, WIDTH};
use super::plan::{Columns, Plan, Scaling};
use super::state::{Accumulator, Class, Terms, Totals};
use super::table::Table;
use crate::forms::Elements;

/// A strip with no more rows than this has about as many levels as terms.
const FEW_ROWS: usize = 3;

/// Adds each column of the table to its accumulator.
#[inline(never)]
pub fn add(backend: Backend, table: &Table<'_>, mut totals: Totals<'_>) {
    if table.rows == 0 || table.cols == 0 {
        return;
    }
    if let Totals::Moments(totals) | Totals::RoughMoments(totals) = &mut totals {
        for moments in totals.iter_mut() {
            moments.count_more(table.rows as u64);
        }
    }
    match table.data {
        [Elements::F32(x), Elements::F32(y)] => add_typed(backend, table, [x, y], totals),
        [Elements::F64(x), Elements::F64(y)] => add_typed(backend, table, [x, y], totals),
        #[cfg(feature = "half")]
        [Elements::F16(x), Elements::F16(y)] => add_typed(backend, table, [x, y], totals),
        #[cfg(feature = "half")]
        [Elements::Bf16(x), Elements::Bf16(y)] => add_typed(backend, table, [x, y], totals),
        _ => unreachable!("a table has one type"),
    }
}

#[inline(never)]
fn add_typed<E: Summand>(
    backend: Backend,
    table: &Table<'_>,
    data: [&[E]; 2],
    mut totals: Totals<'_>,
) {
    let Table { rows, cols, .. } = *table;
    // The stride of a single row may be anything.
    let strides = if rows == 1 { [cols; 2] } else { table.strides };
    let data = [0, 1].map(|i| &data[i][..(rows - 1) * strides[i] + cols]);
    let strips_at = |row: usize, lane: usize, step: usize, rows: usize, ahead: (usize, usize)| {
        [0, 1].map(|i| Strip {
            data: data[i].get(row * strides[i] + lane..).unwrap_or_default(),
            stride: step * strides[i],
            rows,
            ahead: (ahead.0 * strides[i] + ahead.1).wrapping_sub(lane),
        })
    };

    let joined = rows_to_join(table);
    let is_short = rows <= FEW_ROWS * joined;
    for col in 0..cols {
        let column = strips_at(0, col, 1, rows, (0, 0));
        for &terms in totals.terms() {
            let total = totals.get(terms, col);
            note_signs_of_zero(total, terms, &column);
            if is_short {
                add_one_by_one(total, terms, &column, 0);
            }
        }
    }
    if is_short {
        return;
    }

    let mut buffer = Levels([[0.0; WIDTH]; MOST_LEVELS]);
    let width = (joined - 1) * strides[0] + cols;
    // Rows that overlap are never joined.
    let period = strides[0].max(cols);
    for row in (0..rows).step_by(HEIGHT * joined) {
        let height = (rows - row).div_ceil(joined).min(HEIGHT);
        let mut col = 0;
        for lane in (0..width).step_by(WIDTH) {
            // A lane between two rows, or past the last column, belongs to none.
            let mut columns = [None; WIDTH];
            for column in columns.iter_mut().take(width - lane) {
                *column = (col < cols).then_some(col);
                col = if col + 1 == period { 0 } else { col + 1 };
            }
            let next = if lane + WIDTH < width {
                (0, lane + WIDTH)
            } else {
                (height * joined, 0)
            };
            add_strip(
                backend,
                strips_at(row, lane, joined, height, next),
                &columns,
                &mut totals,
                &mut buffer,
            );
        }
    }
}

/// How many rows to read as one long row, so that narrow rows fill the lanes. For a slice it is [`WIDTH`].
fn rows_to_join(table: &Table<'_>) -> usize {
    let [stride, other] = table.strides;
    if stride != other || stride < table.cols || stride >= table.cols.next_multiple_of(WIDTH) {
        return 1;
    }
    let mut joined = WIDTH >> stride.trailing_zeros().min(WIDTH.ilog2());
    // Several low strips would cost more than a few idle lanes.
    while joined > 1 && joined * stride > WIDTH && table.rows < joined * HEIGHT / 4 {
        joined /= 2;
    }
    joined
}

/// Moves the class on to [`Class::Finite`] at the first term that is not −0.
#[inline]
fn note_signs_of_zero<E: Summand>(
    total: &mut Accumulator,
    terms: Terms,
    column: &[Strip<'_, E>; 2],
) {
    if total.class < Class::Finite {
        let is_negative_zero = |(x, y): (f64, f64)| {
            let y = if terms == Terms::Values { 1.0 } else { y };
            (x == 0.0 || y == 0.0) && x.is_sign_negative() != y.is_sign_negative()
        };
        let all = column[0]
            .lane(0)
            .zip(column[1].lane(0))
            .all(is_negative_zero);
        total.class = if all {
            Class::NegativeZero
        } else {
            Class::Finite
        };
    }
}

/// Adds one lane, of at most [`HEIGHT`] rows, in integers.
#[inline(never)]
fn add_one_by_one<E: Summand>(
    total: &mut Accumulator,
    terms: Terms,
    strips: &[Strip<'_, E>; 2],
    lane: usize,
) {
    if terms == Terms::Values {
        total.sum.reserve(strips[0].rows);
        for x in strips[0].lane(lane) {
            if x.is_finite() {
                total.sum.add(x);
            } else {
                total.class.join(Class::of_special(x));
            }
        }
        return;
    }
    total.sum.reserve(2 * strips[0].rows);
    for (x, y) in strips[0].lane(lane).zip(strips[1].lane(lane)) {
        if x.is_finite() && y.is_finite() {
            total.sum.add_product(x, y);
        } else {
            total.class.join(Class::of_special(x * y));
        }
    }
}

/// The sums of the levels, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
struct Levels([Row; MOST_LEVELS]);

fn add_strip<E: Summand>(
    backend: Backend,
    strips: [Strip<'_, E>; 2],
    columns: &Columns,
    totals: &mut Totals<'_>,
    buffer: &mut Levels,
) {
    let x = Scaling::new(&lanes::ranges(backend, &strips[0]), E::PRECISION);
    let y = match totals {
        Totals::Products(_) => &Scaling::new(&lanes::ranges(backend, &strips[1]), E::PRECISION),
        _ => &x,
    };
    let scales = [&x.scales, &y.scales];
    let factors = Factors { strips, scales };
    let plan = |terms| Plan::new(backend, terms, E::PRECISION, [&x, y], columns);
    let values = (!matches!(totals, Totals::Products(_))).then(|| plan(Terms::Values));
    let is_rough = matches!(totals, Totals::RoughMoments(_))
        && values.as_ref().is_some_and(|values| values.covers_all)
        && (0..WIDTH).all(|lane| x.is_varied[lane] || columns[lane].is_none());
    let products = (!matches!(totals, Totals::Values(_))).then(|| match &values {
        Some(values) if is_rough => values.for_rough_squares(),
        _ => plan(Terms::Products),
    });
    let mut left = [(Terms::Values, &values), (Terms::Products, &products)];

    if let (Some(strips), Some(products)) = (E::of_f64(strips), &products)
        && products.levels <= 2
        && products.covers_all
    {
        let (factors, levels) = (Factors { strips, scales }, &mut buffer.0[..6]);
        match values {
            None => factors.extract_all::<DOT>(backend, levels),
            Some(_) if is_rough => factors.extract_all::<ROUGH_MOMENTS>(backend, levels),
            Some(_) => factors.extract_all::<MOMENTS>(backend, levels),
        }
        products.add_levels(
            &levels[2..if is_rough { 4 } else { 6 }],
            Terms::Products,
            totals,
        );
        left[1].1 = &None;
        if let Some(values) = values
            .as_ref()
            .filter(|values| values.levels <= 2 && values.covers_all)
        {
            return values.add_levels(&levels[..2], Terms::Values, totals);
        }
    }

    for (terms, plan) in left {
        let Some(plan) = plan else { continue };
        let levels = &mut buffer.0[..plan.levels];
        if terms == Terms::Values {
            factors.extract::<VALUES>(backend, levels);
        } else {
            if const { E::PRECISION == f64::MANTISSA_DIGITS } {
                factors.extract::<ERRORS>(backend, levels);
                plan.add_levels(levels, terms, totals);
            }
            factors.extract::<PRODUCTS>(backend, levels);
        }
        plan.add_levels(levels, terms, totals);
        if plan.covers_all {
            continue;
        }
        for (lane, (column, covered)) in columns.iter().zip(&plan.covered).enumerate() {
            if let (Some(col), None) = (*column, covered) {
                add_one_by_one(totals.get(terms, col), terms, &strips, lane);
            }
        }
    }
}
