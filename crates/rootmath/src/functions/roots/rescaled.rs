//! The middle tier of the roots: results next to a midpoint, and very large and very small arguments,
//! which a power of two scales into range.

use cpumath_simd::vector::{Simd, Vector};

use super::midpoint::decide;
use super::newton::{NewtonRoot, is_safe};
use crate::arith::{Rounded, is_within};
use crate::driver::Inputs;
use crate::width::Width;

/// The middle tier, for any inputs.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn middle<R: NewtonRoot<N>, S: Simd<T>, T: Width, const N: usize>(
    root: R,
    x: Inputs<S, T, N>,
) -> Rounded<S, T> {
    let rounded = round::<R, S, T, N>(x);
    if rounded.settled.all() {
        return rounded;
    }
    root.special(x)[0].or(rounded)
}

/// Settles nearly every lane that is not special, and none that is.
#[cfg_attr(not(unoptimized), inline(always))]
fn round<R: NewtonRoot<N>, S: Simd<T>, T: Width, const N: usize>(
    given: Inputs<S, T, N>,
) -> Rounded<S, T> {
    let (scale, mut inputs) = (Scale::<S, T, N>::new::<R>(given), given);
    if let Some(scale) = scale {
        for input in &mut inputs {
            *input = scale.of(*input);
        }
    }
    let (x, step) = (inputs[0], R::step(inputs));
    let bracket = step.enclosure().bracket();
    let (mut scaled, is_safe) = (bracket.settle(), is_safe(R::radicand(inputs)));
    if (is_safe & !scaled.settled).any() {
        let mut decided = decide::<R, S, T, N>(bracket, inputs);
        if const { N > 1 } && scale.is_some() {
            // A coordinate that was taken as zero could have broken a tie.
            let zero = x.constant(T::ZERO);
            for i in 0..N {
                decided = decided.only(inputs[i].ne(zero) | given[i].eq(zero));
            }
        }
        scaled = scaled.or(decided);
    }

    // Scaling back is exact, or overflows exactly when the result does, unless that is subnormal.
    let scaled = scaled.only(is_safe);
    let Some(Scale {
        of_result: unscale, ..
    }) = scale
    else {
        return scaled;
    };
    if const { N == 1 } {
        let value = scaled.value * unscale;
        return Rounded { value, ..scaled };
    }
    // The least normal number, scaled. Where that is too small to matter, its bits wrap below zero.
    let threshold = x
        .word(T::ONE.to_word() + (1 << T::FRACTION_BITS))
        .int_sub(unscale);
    let is_normal = scaled.value.gt(threshold);
    // A subnormal product would be slow.
    let value = is_normal.select(scaled.value, x.constant(T::ZERO)) * unscale;
    let normal = Rounded { value, ..scaled };
    if (is_normal | !is_safe).all() {
        return normal;
    }
    // Added to the threshold, a smaller number is rounded as a subnormal is, and the sum's fraction field
    // holds it.
    let Rounded { value, settled } = step.beside(threshold).bracket().settle();
    let is_below = step.value.lt(threshold) & value.lt(threshold + threshold);
    let subnormal = Rounded {
        value: value.int_sub(threshold),
        settled: settled & is_below & scaled.settled,
    };
    normal.only(is_normal).or(subnormal)
}

/// The powers of two that bring the arguments into range and the result back. They are normal numbers.
#[derive(Clone, Copy)]
struct Scale<S: Simd<T>, T: Width, const N: usize> {
    of_arguments: Vector<S, T>,
    of_result: Vector<S, T>,
    /// Coordinates up to this magnitude count as zero, as their squares would be slow subnormals. Three such
    /// squares are below the 2^−10·u² that [`Width::SAFE`] allows. Its bits may have wrapped below zero.
    negligible: Vector<S, T>,
}

impl<S: Simd<T>, T: Width, const N: usize> Scale<S, T, N> {
    #[cfg_attr(not(unoptimized), inline(always))]
    fn new<R: NewtonRoot<N>>(inputs: Inputs<S, T, N>) -> Option<Self> {
        let x = inputs[0];
        if const { N == 1 } {
            let (one, is_safe) = (x.constant(T::ONE), is_safe(x.abs()));
            if is_safe.all() {
                return None;
            }
            let is_small = x.abs().lt(one);
            let (up, down) = (
                x.constant(T::power_of_two(T::RESCALE)),
                x.constant(T::power_of_two(-T::RESCALE)),
            );
            let after_up = x.constant(T::power_of_two(-T::RESCALE / R::ORDER));
            let after_down = x.constant(T::power_of_two(T::RESCALE / R::ORDER));
            return Some(Self {
                of_arguments: is_safe.select(one, is_small.select(up, down)),
                of_result: is_safe.select(one, is_small.select(after_up, after_down)),
                negligible: x.constant(T::ZERO),
            });
        }
        let mut binade = x & T::INFINITY;
        for &y in &inputs[1..] {
            binade = binade.max(y & T::INFINITY);
        }
        if is_within(binade, (T::SAFE.0 / 2, T::SAFE.1 / 2 - 2)).all() {
            return None;
        }
        let binade = binade
            .max(x.constant(T::power_of_two(1 - T::BIAS)))
            .min(x.constant(T::power_of_two(T::BIAS - 1)));
        let inverse = x.word(2 * T::ONE.to_word()).int_sub(binade);
        Some(Self {
            of_arguments: inverse,
            of_result: if const { R::ORDER > 0 } {
                binade
            } else {
                inverse
            },
            negligible: binade.int_sub(x.word(u64::from(T::DIGITS + 7) << T::FRACTION_BITS)),
        })
    }

    /// An argument, scaled into range.
    #[cfg_attr(not(unoptimized), inline(always))]
    fn of(self, x: Vector<S, T>) -> Vector<S, T> {
        if const { N == 1 } {
            return x * self.of_arguments;
        }
        let counts = x.abs().int_gt(self.negligible);
        counts.select(x, x.constant(T::ZERO)) * self.of_arguments
    }
}

#[cfg(test)]
mod tests {
    use cpumath_simd::vector::Scalar;

    use super::*;
    use crate::functions::roots::hypot::Norm;

    /// The norms' error budget has room only for what [`Width::SAFE`] lets underflow.
    #[test]
    fn a_coordinate_counts_as_zero_only_if_its_square_is_negligible() {
        fn check<T: Width>() {
            let x = Vector::splat(Scalar, T::power_of_two(T::BIAS - 9));
            let is_dropped = |depth: &i32| {
                let y = x * T::power_of_two(-depth);
                let scale = Scale::<_, T, 4>::new::<Norm>([x, y, y, y]).expect("x is huge");
                scale.of(y).lane(0) == T::ZERO
            };
            let depth = (0..100).find(is_dropped).expect("a tiny one is dropped");
            assert!(3.0 * 4_f64.powi(-depth) < T::U * T::U / 1024.0, "{depth}");
        }
        check::<f32>();
        check::<f64>();
    }
}
