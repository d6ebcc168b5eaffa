//! Sums without rounding, to measure the kernels' errors against.

/// A sum kept as non-overlapping `f64` parts, smallest first (Shewchuk's expansions, 1997).
/// It is exact as long as nothing overflows and no product underflows.
#[derive(Default)]
pub(super) struct ExactSum {
    parts: Vec<f64>,
}

/// The rounded sum and what the rounding lost.
pub(super) fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_share = sum - a;
    (sum, (a - (sum - b_share)) + (b - b_share))
}

impl ExactSum {
    pub(super) fn add(&mut self, mut value: f64) {
        if value == 0.0 {
            return;
        }
        self.parts.retain_mut(|part| {
            (value, *part) = two_sum(value, *part);
            *part != 0.0
        });
        self.parts.push(value);
    }

    pub(super) fn add_product(&mut self, a: f64, b: f64) {
        let product = a * b;
        self.add(a.mul_add(b, -product));
        self.add(product);
    }

    /// The sum to within one rounding.
    pub(super) fn value(&self) -> f64 {
        self.parts.iter().fold(0.0, |sum, part| sum + part)
    }

    pub(super) fn within(mut self, bound: f64) -> Reference {
        let high = self.value();
        self.add(-high);
        Reference::Near {
            high,
            low: self.value(),
            bound,
        }
    }
}

/// What one output is measured against.
#[derive(Clone, Copy, Debug)]
pub enum Reference {
    /// It must have these bits, or be a NaN if this is one.
    Bits(f64),
    /// It must be close to the true value, `high + low`.
    Near {
        /// The true value, rounded.
        high: f64,
        /// The rest of it.
        low: f64,
        /// The largest error that is promised.
        bound: f64,
    },
    /// No accuracy is promised, because the sum overflows or a term is not finite.
    Unbounded,
}

impl Reference {
    /// The error of `result` as a share of the bound: above 1 breaks the promise.
    pub fn error(self, result: f64) -> f64 {
        match self {
            Self::Bits(due) if due.to_bits() == result.to_bits() => 0.0,
            Self::Bits(due) if due.is_nan() && result.is_nan() => 0.0,
            Self::Near { high, low, bound } if result.is_finite() => match (result - high) - low {
                0.0 => 0.0,
                error => error.abs() / bound,
            },
            Self::Unbounded => 0.0,
            _ => f64::INFINITY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancellation_loses_nothing() {
        let mut sum = ExactSum::default();
        for value in [1e300, 1.0, 1e-300, -1e300, -1.0] {
            sum.add(value);
        }
        assert_eq!(sum.value(), 1e-300);
    }

    #[test]
    fn products_keep_their_low_half() {
        let mut sum = ExactSum::default();
        sum.add_product(1.0 + f64::EPSILON, 1.0 - f64::EPSILON);
        let square = f64::EPSILON * f64::EPSILON;
        assert_eq!(sum.within(square / 2.0).error(1.0), 2.0);
    }
}
