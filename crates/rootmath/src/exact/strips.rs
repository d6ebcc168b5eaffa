//! Adds the columns of a table to their accumulators, strip by strip.
//!
//! A strip's ranges say how many levels of [extraction](super::extraction) each lane needs. Only the levels'
//! sums then reach the long accumulator. A lane that holds an infinity, or spans too many binades, goes there
//! term by term.

use cpumath_core::Float;
use cpumath_simd::Backend;

use super::extraction::{self, ERRORS, Factors, LEVEL_BITS, MOST_LEVELS, PRODUCTS, VALUES};
use super::lanes::{self, HEIGHT, Ranges, Row, Strip, Summand, WIDTH};
use super::state::{Accumulator, Class, Moments};
use super::table::Table;
use crate::forms::Elements;

/// A strip with no more rows than this has about as many levels as terms.
const FEW_ROWS: usize = 3;

/// An accumulator for each column, and what it takes.
pub enum Totals<'a> {
    Values(&'a mut [Accumulator]),
    Products(&'a mut [Accumulator]),
    Moments(&'a mut [Moments]),
}

#[derive(Clone, Copy, PartialEq)]
enum Terms {
    Values,
    Products,
}

impl Totals<'_> {
    fn terms(&self) -> &'static [Terms] {
        match self {
            Self::Values(_) => &[Terms::Values],
            Self::Products(_) => &[Terms::Products],
            Self::Moments(_) => &[Terms::Values, Terms::Products],
        }
    }

    #[inline]
    fn get(&mut self, terms: Terms, col: usize) -> &mut Accumulator {
        match (self, terms) {
            (Self::Values(totals) | Self::Products(totals), _) => &mut totals[col],
            (Self::Moments(totals), Terms::Values) => &mut totals[col].values,
            (Self::Moments(totals), Terms::Products) => &mut totals[col].squares,
        }
    }
}

/// Adds each column of the table to its accumulator.
#[inline(never)]
pub fn add(backend: Backend, table: &Table<'_>, mut totals: Totals<'_>) {
    if table.rows == 0 || table.cols == 0 {
        return;
    }
    if let Totals::Moments(totals) = &mut totals {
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

    let width = (joined - 1) * strides[0] + cols;
    for row in (0..rows).step_by(HEIGHT * joined) {
        let height = (rows - row).div_ceil(joined).min(HEIGHT);
        let mut col = 0;
        for lane in (0..width).step_by(WIDTH) {
            // A lane between two rows, or past the last column, belongs to none.
            let mut columns = [None; WIDTH];
            for column in columns.iter_mut().take(width - lane) {
                *column = (col < cols).then_some(col);
                col = if col + 1 == strides[0] { 0 } else { col + 1 };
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
            );
        }
    }
}

/// How many rows to read as one long row, so that narrow rows fill the lanes. For a slice it is [`WIDTH`].
fn rows_to_join(table: &Table<'_>) -> usize {
    let [stride, other] = table.strides;
    if stride != other || stride >= table.cols.next_multiple_of(WIDTH) {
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

/// How to bring each lane of a strip below 4.
#[derive(Clone)]
struct Scaling {
    /// 2^−`exponents`.
    scales: Row,
    exponents: [i32; WIDTH],
    /// The number of binades from the least magnitude that is not zero up to the largest, or more. With an
    /// infinity, it is more than any levels cover.
    spreads: [u32; WIDTH],
}

impl Scaling {
    #[inline(never)]
    fn new(ranges: &Ranges, precision: u32) -> Self {
        // A subnormal number has the last place of the least normal binade, and is below its top.
        // A narrower type's zeros count as 2^−149, so that the product of two scales is finite.
        let least = if precision == f64::MANTISSA_DIGITS {
            1
        } else {
            1023 - 149
        };
        let field = |x: f64| ((x.to_bits() >> 52) as u32 & 0x7ff).max(least);
        let mut scaling = Self {
            scales: [0.0; WIDTH],
            exponents: [0; WIDTH],
            spreads: [0; WIDTH],
        };
        for lane in 0..WIDTH {
            let top = field(ranges.largest[lane]);
            let bottom = ranges.least[lane];
            // A subnormal number may start 52 binades lower, and the rounded products with it.
            let is_subnormal = bottom.to_bits() < f64::MIN_POSITIVE.to_bits();
            let spread = top.saturating_sub(field(bottom)) + 52 * u32::from(is_subnormal);
            scaling.spreads[lane] = if top == 0x7ff { top } else { spread };
            // The values are below 2^(top − 1022). The scale is normal: from 2^−1022 to 2^1023.
            scaling.exponents[lane] = top.min(0x7fe) as i32 - 1024;
            scaling.scales[lane] = f64::power_of_two(-scaling.exponents[lane]);
        }
        scaling
    }
}

/// The column that each lane belongs to.
type Columns = [Option<usize>; WIDTH];

/// The sums of the levels, aligned so that no vector straddles two cache lines.
#[repr(align(64))]
struct Levels([Row; MOST_LEVELS]);

fn add_strip<E: Summand>(
    backend: Backend,
    strips: [Strip<'_, E>; 2],
    columns: &Columns,
    totals: &mut Totals<'_>,
) {
    let x = Scaling::new(&lanes::ranges(backend, &strips[0]), E::PRECISION);
    let y = match totals {
        Totals::Products(_) => &Scaling::new(&lanes::ranges(backend, &strips[1]), E::PRECISION),
        _ => &x,
    };
    let scales = [&x.scales, &y.scales];
    let factors = Factors { strips, scales };
    let mut buffer = Levels([[0.0; WIDTH]; MOST_LEVELS]);
    let plan = |terms| Plan::new(backend, terms, E::PRECISION, [&x, y], columns);
    let values = (!matches!(totals, Totals::Products(_))).then(|| plan(Terms::Values));
    let products = (!matches!(totals, Totals::Values(_))).then(|| plan(Terms::Products));

    // Values span no more than their squares.
    if let (Some(strips), Some(products)) = (E::of_f64(strips), &products)
        && products.levels == 2
        && products.covered == *columns
    {
        let factors = Factors { strips, scales };
        if let Some(values) = &values {
            factors.extract_all::<true>(backend, &mut buffer.0);
            values.add_levels(&buffer.0[..2], Terms::Values, totals);
        } else {
            factors.extract_all::<false>(backend, &mut buffer.0);
        }
        return products.add_levels(&buffer.0[2..6], Terms::Products, totals);
    }

    for (terms, plan) in [(Terms::Values, &values), (Terms::Products, &products)] {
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
        for (lane, (column, covered)) in columns.iter().zip(&plan.covered).enumerate() {
            if let (Some(col), None) = (*column, covered) {
                add_one_by_one(totals.get(terms, col), terms, &strips, lane);
            }
        }
    }
}

/// How one kind of terms of a strip is extracted.
struct Plan {
    levels: usize,
    /// The columns of the lanes whose spans those levels cover.
    covered: Columns,
    /// Each lane's sums are too small by 2 to this power.
    exponents: [i32; WIDTH],
}

impl Plan {
    #[inline(never)]
    fn new(
        backend: Backend,
        terms: Terms,
        precision: u32,
        [x, y]: [&Scaling; 2],
        columns: &Columns,
    ) -> Self {
        let (mut needs, mut exponents) = ([0; WIDTH], x.exponents);
        for lane in 0..WIDTH {
            let mut span = x.spreads[lane] + precision;
            if terms == Terms::Products {
                // A rounded product has 53 bits and starts in one of two binades. Its error spans 2 bits fewer.
                span = x.spreads[lane] + y.spreads[lane] + (2 * precision).min(54);
                exponents[lane] += y.exponents[lane];
            }
            if columns[lane].is_some() {
                needs[lane] = (span - 1).div_ceil(LEVEL_BITS) as usize;
            }
        }
        let one_by_one = extraction::cost_of_one_by_one(backend);
        let mut levels = needs.into_iter().max().unwrap_or(0);
        let mut covered = *columns;
        if levels > 4 {
            // One lane with an outlier should not slow down the others.
            let lanes_left = |levels| needs.iter().filter(|&&need| need > levels).count();
            let cost = |&levels: &usize| WIDTH * levels + one_by_one * lanes_left(levels);
            levels = (0..=levels.min(MOST_LEVELS)).min_by_key(cost).unwrap_or(0);
            for (column, need) in covered.iter_mut().zip(needs) {
                *column = column.filter(|_| need <= levels);
            }
        }
        Self {
            levels,
            covered,
            exponents,
        }
    }

    #[inline(never)]
    fn add_levels(&self, levels: &[Row], terms: Terms, totals: &mut Totals<'_>) {
        for (lane, column) in self.covered.iter().enumerate() {
            let Some(col) = *column else { continue };
            let total = totals.get(terms, col);
            total.sum.reserve(levels.len());
            for level in levels {
                // The ranges leave NaNs out, so they show here.
                if level[lane].is_nan() {
                    total.class = Class::Nan;
                } else {
                    total.sum.add_scaled(level[lane], self.exponents[lane]);
                }
            }
        }
    }
}
