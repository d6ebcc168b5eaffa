//! Sums, dot products and moments that are exact until one final rounding.
//!
//! Such a result has one right value, so it does not depend on the order of the data, or on how the data is
//! split among calls, threads or machines. Nothing overflows or underflows on the way, products included.
//!
//! ```
//! use rootmath::exact::{self, Accumulator};
//!
//! assert_eq!(exact::sum(&[1e100, 1.0, -1e100]), 1.0);
//! assert_eq!(exact::std_dev(&[1e300, -1e300], 0), Some(1e300));
//!
//! let (mut here, mut there) = (Accumulator::new(), Accumulator::new());
//! here.add(&[0.1; 3]);
//! there.add(&[0.1; 7]);
//! here.merge(&Accumulator::from_bytes(&there.to_bytes())?);
//! assert_eq!(here.round::<f64>(), 1.0);
//! # Ok::<(), exact::BytesError>(())
//! ```
//!
//! # Special values
//!
//! | Terms | Sum, dot product, mean | Variance, standard deviation |
//! |---|---|---|
//! | A NaN, infinities of both signs, or an infinity times zero | NaN | NaN |
//! | Any other infinity | That infinity | NaN |
//! | At least one, and all −0 | −0 | +0 |
//! | Any others whose exact result is zero | +0 | +0 |
//!
//! A moment is `None` if its divisor is not positive. No serial call allocates.

mod accumulator;
mod bytes;
mod extraction;
mod forms;
mod lanes;
mod moments;
#[cfg(feature = "rayon")]
pub mod par;
mod plan;
mod rough;
mod short;
mod state;
mod statistic;
mod strips;
mod table;

pub use bytes::BytesError;
pub use cpumath_simd::Matrix;
pub use state::{Accumulator, Moments};

use crate::{Backend, Real};
use state::Totals;
use statistic::{Engine, Statistic};
use table::Table;

/// This module's functions on a chosen back end. The bits are the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct On(pub Backend);

impl On {
    #[inline]
    fn engine(self) -> Engine {
        Engine::serial(self.0)
    }

    #[inline]
    fn columns<T: Real>(self, statistic: Statistic, factors: [Matrix<'_, T>; 2], out: &mut [T]) {
        self.engine().of_columns(statistic, factors, out);
    }
}

forms::forms!("exact");

impl Accumulator {
    /// Adds each of `x`, exactly. Never panics.
    ///
    /// ```
    /// let mut total = rootmath::exact::Accumulator::new();
    /// total.add(&[1e100, 0.5]);
    /// total.add(&[-1e100]);
    /// assert_eq!(total.round::<f32>(), 0.5);
    /// ```
    #[inline]
    pub fn add<T: Real>(&mut self, x: &[T]) {
        add(self, x);
    }

    /// Adds each product `x[i]`·`y[i]`, exactly. An infinity times zero is a NaN.
    ///
    /// # Panics
    /// If the lengths differ.
    ///
    /// ```
    /// let mut total = rootmath::exact::Accumulator::new();
    /// total.add_products(&[1e300, 1e300, 2.0], &[1e300, -1e300, 3.0]);
    /// assert_eq!(total.round::<f64>(), 6.0);
    /// ```
    #[inline]
    #[track_caller]
    pub fn add_products<T: Real>(&mut self, x: &[T], y: &[T]) {
        add_products(self, x, y);
    }
}

impl Moments {
    /// Takes in each of `x`, exactly.
    ///
    /// # Panics
    /// If the count would reach 2^64.
    ///
    /// ```
    /// let mut moments = rootmath::exact::Moments::new();
    /// moments.add(&[1.0, 3.0]);
    /// assert_eq!(moments.variance(0), Some(1.0));
    /// ```
    #[inline]
    pub fn add<T: Real>(&mut self, x: &[T]) {
        add_moments(self, x);
    }
}
