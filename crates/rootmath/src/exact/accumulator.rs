//! Merging and rounding an [`Accumulator`].

use core::fmt;

use super::state::{Accumulator, Class};
use super::table::format_of;
use crate::Real;
use crate::arith::{Dyadic, Format, LongSum};
use crate::functions::roots::exact_root::root_of_ratio;

impl Accumulator {
    /// A sum of no terms, which rounds to +0. Never panics.
    ///
    /// ```
    /// assert_eq!(rootmath::exact::Accumulator::new().round::<f32>(), 0.0);
    /// ```
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self {
            class: Class::Empty,
            sum: LongSum::ZERO,
        }
    }

    /// Adds all the terms of `other`, exactly.
    ///
    /// # Panics
    /// If the sum would pass about 2^2160, which takes 2^112 of the largest products. It is then unchanged.
    ///
    /// ```
    /// let mut total = rootmath::exact::Accumulator::new();
    /// total.add(&[1.5]);
    /// total.merge(&total.clone());
    /// assert_eq!(total.round::<f64>(), 3.0);
    /// ```
    #[track_caller]
    pub fn merge(&mut self, other: &Self) {
        if self.class.max(other.class) == Class::Finite {
            let sum = self.sum.plus(&other.sum);
            self.sum = sum.expect("the sum is past the accumulator's capacity");
        }
        self.class.join(other.class);
    }

    /// The sum so far, correctly rounded to any type, with the [module's](super) special values. Never panics.
    ///
    /// ```
    /// let mut total = rootmath::exact::Accumulator::new();
    /// total.add(&[f32::MAX, f32::MAX]);
    /// assert_eq!(total.round::<f32>(), f32::INFINITY);
    /// assert_eq!(total.round::<f64>(), 2.0 * f64::from(f32::MAX));
    /// ```
    #[inline]
    #[must_use]
    pub fn round<T: Real>(&self) -> T {
        T::rounded_from(self.divided(1, format_of::<T>()))
    }

    /// The sum so far divided by `count`, correctly rounded to any type, or `None` if `count` is 0. It has the
    /// [module's](super) special values. Never panics.
    ///
    /// ```
    /// let mut total = rootmath::exact::Accumulator::new();
    /// total.add(&[f64::MAX; 3]);
    /// assert_eq!(total.mean(3), Some(f64::MAX));
    /// ```
    #[inline]
    #[must_use]
    pub fn mean<T: Real>(&self, count: u64) -> Option<T> {
        (count > 0).then(|| T::rounded_from(self.divided(count, format_of::<T>())))
    }

    /// The sum over a positive divisor, rounded.
    #[inline(never)]
    pub(super) fn divided(&self, divisor: u64, format: Format) -> f64 {
        if let Some(value) = self.class.value() {
            return value;
        }
        let (is_negative, magnitude) = self.sum.sign_and_magnitude();
        let value = if divisor == 1 || magnitude.is_zero() {
            magnitude.round(format)
        } else {
            root_of_ratio(format, 1, &magnitude, &Dyadic::new(divisor, 0))
        };
        if is_negative { -value } else { value }
    }
}

impl Default for Accumulator {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Accumulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Accumulator")
            .field("rounded", &self.round::<f64>())
            .finish_non_exhaustive()
    }
}
