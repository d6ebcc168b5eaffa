//! A double word with its error bound, so that one formula can serve both the fast and the middle tier.

use cpumath_simd::vector::{Mask, Simd, Vector};

use super::double_word::Reduced;
use super::scaling::Scale;
use super::triple_word;
use crate::arith::{DoubleWord, Enclosure, Rounded, TripleWord};
use crate::tables::steps::{Base, Powers};
use crate::width::{U, Width, unlikely};

/// A number within `error` of `value`. The error also covers one more rounding of the low part.
#[derive(Clone, Copy)]
pub struct Estimate<S: Simd<T>, T: Width> {
    pub value: DoubleWord<S, T>,
    pub error: Vector<S, T>,
}

impl<S: Simd<T>, T: Width> Estimate<S, T> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn enclosure(self) -> Enclosure<S, T> {
        Enclosure::around(self.value, self.error, self.error.constant(T::ONE))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round(self) -> Rounded<S, T> {
        self.enclosure().bracket().settle()
    }

    /// Rounds a positive number times the `scale`. In the lanes of `is_normal`, that product must be a
    /// normal number.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn round_scaled(self, scale: Scale<S, T>, is_normal: Mask<S, T>) -> Rounded<S, T> {
        let rounded = self.round();
        let value = scale.apply_normally(rounded.value);
        let plain = Rounded { value, ..rounded }.only(is_normal);
        if plain.settled.all() {
            return Rounded::all(value);
        }
        unlikely();
        scale.apply_gradually(rounded)
    }
}

impl<S: Simd<f64>> Estimate<S, f64> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn triple(self) -> TripleWord<S> {
        TripleWord::of_double_word(self.value, self.error)
    }
}

/// e^x as 2^k times a `value`, whose error is at most `error` times its high part.
#[derive(Clone, Copy)]
pub struct Power<S: Simd<T>, T: Width> {
    pub value: DoubleWord<S, T>,
    pub error: Vector<S, T>,
    pub scale: Scale<S, T>,
}

/// Widens the error e of a [`Power`] to `factor`·e + `floor`. It folds into the constants, and so costs
/// no instruction.
#[derive(Clone, Copy)]
pub struct Margin {
    pub factor: f64,
    pub floor: f64,
}

impl<S: Simd<T>, T: Width> Power<S, T> {
    /// The fast tier's exponential.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fast<const N: usize>(x: Reduced<S, T, N>, margin: Margin) -> Self
    where
        T: Powers<N>,
    {
        let (value, square, slope) = x.exp_parts();
        let floor = margin.factor * Reduced::<S, T, N>::floor(Base::E) + margin.floor;
        let slope = square.constant(T::from_f64(margin.factor * slope));
        Self {
            value,
            error: square.mul_add(slope, square.constant(T::from_f64(floor))),
            scale: x.scale(),
        }
    }

    /// The same from one float, with a table of `N` powers.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn with_table<const N: usize>(x: Vector<S, T>, margin: Margin) -> Self
    where
        T: Powers<N>,
    {
        Self::fast::<N>(Reduced::new(Base::E, DoubleWord::of_float(x)), margin)
    }
}

impl<S: Simd<f64>> Power<S, f64> {
    /// [`with_table`](Self::with_table), for the table that suits the back end.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_f64(x: Vector<S, f64>, margin: Margin) -> Self {
        Self::of_double_word(DoubleWord::of_float(x), margin)
    }

    /// The same from a double word. Its low part adds to [λ](Reduced::low_bound), which the margin must cover.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn of_double_word(x: DoubleWord<S, f64>, margin: Margin) -> Self {
        if const { !S::FUSED } {
            Self::fast::<32>(Reduced::new(Base::E, x), margin)
        } else if const { S::REGISTER_TABLE >= 16 } {
            Self::fast::<16>(Reduced::new(Base::E, x), margin)
        } else {
            Self::fast::<256>(Reduced::new(Base::E, x), margin)
        }
    }

    /// The middle tier's exponential, with a normalised value of at least 0.989. Its error has a margin
    /// of one percent.
    ///
    /// The core's bound leaves out a low part of x where m is 0, which costs less than u² there.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle(x: Reduced<S, f64, 32>, floor: f64) -> Self {
        let triple = triple_word::exp(Base::E, x);
        Self {
            value: triple.double_word(),
            error: triple.error * 1.03 + (16.0 * U * U + floor),
            scale: x.scale(),
        }
    }

    /// The same from one float.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn middle_of(x: Vector<S, f64>, floor: f64) -> Self {
        Self::middle(Reduced::new(Base::E, DoubleWord::of_float(x)), floor)
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Pair;
    use ulp_check::Function;

    use super::*;
    use crate::testing::{Budget, Claims, Fused, Probe, cases};

    #[test]
    fn the_power_keeps_its_bound_with_the_short_and_the_long_table() {
        let mut probe = Probe::new("exp with 16 and 256 powers", 0.2);
        let (factor, floor) = (1.0, 0.0);
        for (x, exact) in cases::<f64>(Function::Exp) {
            let (lanes, margin) = (Vector::splat(Pair(Fused), x), Margin { factor, floor });
            let powers = [
                Power::with_table::<16>(lanes, margin),
                Power::with_table::<256>(lanes, margin),
            ];
            let claims = powers.map(|e| Enclosure::around(e.value, e.value.high, e.error).claim());
            probe.check(
                &x,
                exact,
                Budget::Relative(9.0 * U / 2_f64.powi(26)),
                claims,
            );
        }
    }
}
