//! Merging and rounding [`Moments`].
//!
//! The variance is (n·Σx² − (Σx)²) / (n·(n − ddof)). In floating point that formula cancels badly, but here
//! the numerator is an exact integer.

use core::fmt;

use super::state::{Accumulator, Class, Moments};
use super::table::format_of;
use crate::Real;
use crate::arith::{Dyadic, Format};
use crate::functions::roots::exact_root::root_of_ratio;

/// Moves a variance before it is rounded, for Ziv's test.
#[derive(Clone, Copy)]
pub enum Slack {
    None,
    /// Times 1 − 2^−this.
    Below(u32),
    /// Over the same.
    Above(u32),
}

impl Moments {
    /// The moments of no data. Never panics.
    ///
    /// ```
    /// assert_eq!(rootmath::exact::Moments::new().mean::<f64>(), None);
    /// ```
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self {
            count: 0,
            values: Accumulator::new(),
            squares: Accumulator::new(),
        }
    }

    /// Takes in all the data of `other`, exactly.
    ///
    /// # Panics
    /// If the count would reach 2^64. The moments are then unchanged.
    #[doc = example!("moments.merge(&moments.clone());\nassert_eq!(moments.variance(2), Some(2.0));")]
    #[track_caller]
    pub fn merge(&mut self, other: &Self) {
        self.count_more(other.count);
        self.values.merge(&other.values);
        self.squares.merge(&other.squares);
    }

    /// The number of values so far. Never panics.
    #[doc = example!("assert_eq!(moments.count(), 2);")]
    #[inline]
    #[must_use]
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Σx, correctly rounded to any type, with the [module's](super) special values. Never panics.
    #[doc = example!("assert_eq!(moments.sum::<f32>(), 4.0);")]
    #[inline]
    #[must_use]
    pub fn sum<T: Real>(&self) -> T {
        self.values.round()
    }

    /// Σx/n, correctly rounded to any type, or `None` if there is no data. It has the [module's](super)
    /// special values. Never panics.
    #[doc = example!("assert_eq!(moments.mean(), Some(2.0));")]
    #[inline]
    #[must_use]
    pub fn mean<T: Real>(&self) -> Option<T> {
        self.values.mean(self.count)
    }

    /// Σ(x − mean)²/(n − `ddof`), correctly rounded to any type, or `None` if n ≤ `ddof`. A NaN or an infinity
    /// gives NaN. Never panics.
    #[doc = example!("assert_eq!(moments.variance(1), Some(2.0));")]
    #[inline]
    #[must_use]
    pub fn variance<T: Real>(&self, ddof: usize) -> Option<T> {
        (self.count > ddof as u64)
            .then(|| T::rounded_from(self.root_of_variance(1, ddof, Slack::None, format_of::<T>())))
    }

    /// The root of the exact [`variance`](Self::variance), correctly rounded to any type, or `None` if
    /// n ≤ `ddof`. A NaN or an infinity gives NaN. Never panics.
    #[doc = example!("assert_eq!(moments.std_dev(1), Some(std::f64::consts::SQRT_2));")]
    #[inline]
    #[must_use]
    pub fn std_dev<T: Real>(&self, ddof: usize) -> Option<T> {
        (self.count > ddof as u64)
            .then(|| T::rounded_from(self.root_of_variance(2, ddof, Slack::None, format_of::<T>())))
    }

    #[track_caller]
    pub(super) fn count_more(&mut self, more: u64) {
        let count = self.count.checked_add(more);
        self.count = count.expect("the count of the moments would reach 2^64");
    }

    /// The variance to the power 1/`degree`, rounded. The count is above `ddof`.
    #[inline(never)]
    pub(super) fn root_of_variance(
        &self,
        degree: i32,
        ddof: usize,
        slack: Slack,
        format: Format,
    ) -> f64 {
        if self.values.class > Class::Finite {
            return f64::NAN;
        }
        // The numerator can be negative only if flush-to-zero has spoilt the sums.
        let Some(mut numerator) = self.numerator().filter(|number| !number.is_zero()) else {
            return 0.0;
        };
        let mut denominator = Dyadic::new(self.count, 0);
        denominator.multiply(self.count - ddof as u64, 0);
        match slack {
            Slack::None => {}
            Slack::Below(bits) => numerator.multiply(u64::MAX << (64 - bits), -64),
            Slack::Above(bits) => denominator.multiply(u64::MAX << (64 - bits), -64),
        }
        root_of_ratio(format, degree, &numerator, &denominator)
    }

    /// n·Σx² − (Σx)², unless that is negative. Both terms lie between 2^−2176 and 2^2176. n is not zero.
    fn numerator(&self) -> Option<Dyadic> {
        let (_, mut squares) = self.squares.sum.sign_and_magnitude();
        squares.multiply(self.count, 0);
        squares.minus_square(&self.values.sum.sign_and_magnitude().1)
    }

    /// Whether the sums of finite data obey the bounds that rounding relies on. Merging keeps them.
    pub(super) fn are_possible(&self) -> bool {
        let (_, sum) = self.values.sum.sign_and_magnitude();
        let (is_negative, squares) = self.squares.sum.sign_and_magnitude();
        let is_within = |number: &Dyadic, exponent| {
            number.is_zero() || number.compare(&Dyadic::new(self.count, exponent)).is_le()
        };
        self.count > 0
            && !is_negative
            && is_within(&sum, 1024)
            && is_within(&squares, 2048)
            && (sum.is_zero() || sum.last_bit() >= -1074)
            && self.numerator().is_some()
    }
}

impl Default for Moments {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Moments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moments")
            .field("count", &self.count)
            .field("mean", &self.mean::<f64>())
            .field("variance", &self.variance::<f64>(0))
            .finish_non_exhaustive()
    }
}

/// An example for the docs, in which `moments` holds 1 and 3.
macro_rules! example {
    ($lines:literal) => {
        concat!(
            "\n```\nlet mut moments = rootmath::exact::Moments::new();\nmoments.add(&[1.0, 3.0]);\n",
            $lines,
            "\n```"
        )
    };
}
use example;
