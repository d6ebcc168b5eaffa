//! From the ranges of a strip to its scales and its number of levels, and from the levels to the accumulators.

use cpumath_core::Float;
use cpumath_simd::Backend;

use super::extraction::{self, LEVEL_BITS, MOST_LEVELS};
use super::lanes::{Ranges, Row, WIDTH};
use super::state::{Class, Terms, Totals};

/// How to bring each lane of a strip below 4.
pub struct Scaling {
    /// 2^−`exponents`.
    pub scales: Row,
    exponents: [i32; WIDTH],
    /// The number of binades from the least magnitude that is not zero up to the largest, or more. With an
    /// infinity, it is more than any levels cover.
    spreads: [u32; WIDTH],
    /// Whether some value is less than half of the largest in magnitude, and not zero.
    pub is_varied: [bool; WIDTH],
}

impl Scaling {
    #[inline(never)]
    pub fn new(ranges: &Ranges, precision: u32) -> Self {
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
            is_varied: [false; WIDTH],
        };
        for lane in 0..WIDTH {
            let top = field(ranges.largest[lane]);
            let bottom = ranges.least[lane];
            // A subnormal number may start 52 binades lower, and the rounded products with it.
            let is_subnormal = bottom.to_bits() < f64::MIN_POSITIVE.to_bits();
            let spread = top.saturating_sub(field(bottom)) + 52 * u32::from(is_subnormal);
            scaling.spreads[lane] = if top == 0x7ff { top } else { spread };
            scaling.is_varied[lane] = top >= field(bottom) + 2;
            // The values are below 2^(top − 1022). The scale is normal: from 2^−1022 to 2^1023.
            scaling.exponents[lane] = top.min(0x7fe) as i32 - 1024;
            scaling.scales[lane] = f64::power_of_two(-scaling.exponents[lane]);
        }
        scaling
    }
}

/// The column that each lane belongs to.
pub type Columns = [Option<usize>; WIDTH];

/// How one kind of terms of a strip is extracted.
pub struct Plan {
    pub levels: usize,
    /// The columns of the lanes whose spans those levels cover.
    pub covered: Columns,
    pub covers_all: bool,
    /// Each lane's sums are too small by 2 to this power.
    exponents: [i32; WIDTH],
}

impl Plan {
    #[inline(never)]
    pub fn new(
        backend: Backend,
        terms: Terms,
        precision: u32,
        [x, y]: [&Scaling; 2],
        columns: &Columns,
    ) -> Self {
        let (mut spans, mut exponents) = (x.spreads.map(|spread| spread + precision), x.exponents);
        if terms == Terms::Products {
            for lane in 0..WIDTH {
                // A rounded product has 53 bits and starts in one of two binades. Its error spans 2 bits fewer.
                spans[lane] = x.spreads[lane] + y.spreads[lane] + (2 * precision).min(54);
                exponents[lane] += y.exponents[lane];
            }
        }
        for (span, column) in spans.iter_mut().zip(columns) {
            *span = if column.is_some() { *span } else { 1 };
        }
        let need = |span: u32| (span - 1).div_ceil(LEVEL_BITS) as usize;
        let mut plan = Self {
            levels: need(spans.into_iter().fold(1, u32::max)),
            covered: *columns,
            covers_all: true,
            exponents,
        };
        if plan.levels > 4 {
            // One lane with an outlier should not slow down the others.
            let (needs, one_by_one) = (spans.map(need), extraction::cost_of_one_by_one(backend));
            let lanes_left = |levels| needs.iter().filter(|&&need| need > levels).count();
            let cost = |&levels: &usize| WIDTH * levels + one_by_one * lanes_left(levels);
            plan.levels = (0..=plan.levels.min(MOST_LEVELS))
                .min_by_key(cost)
                .unwrap_or(0);
            for (column, need) in plan.covered.iter_mut().zip(needs) {
                if need > plan.levels {
                    (*column, plan.covers_all) = (None, false);
                }
            }
        }
        plan
    }

    /// The plan for the squares of these values, in one plain sum. For `f64` a biased level goes before it.
    pub fn for_rough_squares(&self) -> Self {
        Self {
            levels: 1,
            exponents: self.exponents.map(|exponent| 2 * exponent),
            ..*self
        }
    }

    #[inline(never)]
    pub fn add_levels(&self, levels: &[Row], terms: Terms, totals: &mut Totals<'_>) {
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
