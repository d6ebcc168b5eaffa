//! The multiply-add that rounds once everywhere. It is judged in long integers, since a
//! platform's software `fma` may be wrong too.

use conformance::operations::{Number, Values};
use cpumath_core::Float;
use cpumath_simd::vector::{Lanes, Vector};
use cpumath_simd::{Backend, dispatch};
use dashu_int::{IBig, ops::BitTest, ops::UnsignedAbs};

use crate::Due::Value;
use crate::{assert_lanes, inputs, label, map};

/// Enough places below the point for any product.
const POINT: usize = 2 * 1074;

fn scaled(x: f64) -> IBig {
    let (bits, binades) = (
        x.abs().to_bits(),
        (x.abs().to_bits() >> 52).saturating_sub(1),
    );
    (IBig::from(bits - (binades << 52)) << binades as usize) * if x < 0.0 { -1 } else { 1 }
}

fn exact<T: Number + Float>(a: T, b: T, c: T) -> T {
    let [x, y, z] = [a, b, c].map(T::to_f64);
    if !(x.is_finite() && y.is_finite()) || x == 0.0 || y == 0.0 {
        return a * b + c;
    } else if !z.is_finite() {
        return c;
    }
    let sum = scaled(x) * scaled(y) + (scaled(z) << (POINT / 2));
    let (sign, size) = (
        if sum < IBig::ZERO { T::SIGN_BIT } else { 0 },
        sum.unsigned_abs(),
    );
    let least = POINT + 1 - (T::BIAS as u32 + T::FRACTION_BITS) as usize;
    let last = size.bit_len().saturating_sub(T::DIGITS as usize).max(least);
    let kept = u64::try_from(&size >> last).unwrap();
    let goes_up = size.bit(last - 1) && (kept % 2 == 1 || size.trailing_zeros() < Some(last - 1));
    let bits =
        (((last - least) as u128) << T::FRACTION_BITS) + u128::from(kept + u64::from(goes_up));
    T::from_word(bits.min(T::INFINITY.to_word().into()) as u64 | sign)
}

/// Every distribution, and sums that cancel, or that a product moves just off a midpoint, at every scale.
fn hard_inputs<T: Number + Float>() -> [Vec<T>; 3] {
    let mut all = inputs::<T>(&Values::ALL);
    let [x, y, z] = inputs::<T>(&[Values::Positive]);
    let mut push = |triple: [T; 3]| all.iter_mut().zip(triple).for_each(|(all, x)| all.push(x));
    let (step, digits) = (T::power_of_two(1 - T::DIGITS as i32), T::DIGITS as i32);
    let ends = [
        -T::BIAS - 2 * digits,
        -T::BIAS - digits / 2,
        -T::BIAS + digits,
        0,
        T::BIAS - 3,
    ];
    for (i, scale) in (0..x.len()).flat_map(|i| ends.map(|end| (i, end + (i % 61) as i32 - 30))) {
        let [first, second] = [scale / 2, scale - scale / 2].map(T::power_of_two);
        let (a, b, c) = (x[i] * first, y[i] * second, z[i] * first * second);
        let ulp = T::from_word(c.to_word() + 1) - c;
        let half = T::from_f64(if i % 2 == 0 { 0.5 } else { -0.5 });
        push([a, b, -(a * b)]);
        push([a, -b, c]);
        push([
            (T::ONE + step) * ulp / first,
            (T::ONE - step) * half * first,
            c,
        ]);
        push([
            (T::ONE + step) * first,
            T::from_f64(1.5) * second,
            T::from_word(i as u64 % 3) * half * T::from_f64(2.0),
        ]);
    }
    // Splitting some subnormals in two rounds them up to the next power of two.
    let full = (T::from_f64(2.0) - step) * T::power_of_two(100);
    for tiny in (0..T::FRACTION_BITS).map(|place| T::from_word(1 << place)) {
        (0..32).for_each(|_| push([tiny, full, -(tiny * full)]));
    }
    // A software `fmaf` has misrounded this subnormal.
    (0..32).for_each(|_| push([0x9700_0800, 0x1cff_f001, 0x0001_0002].map(T::from_word)));
    all
}

fn check<S: Lanes<T>, T: Number + Float>(s: S, inputs: &[Vec<T>; 3]) {
    let got = map(s, inputs, Vector::fused_mul_add);
    assert_lanes(&label::<S, T>("fused_mul_add"), inputs, &got, |a, b, c| {
        Value(exact(a, b, c))
    });
}

/// Bochs's own instruction fails this test, which by its name is skipped there.
#[test]
fn it_rounds_once_even_to_tiny_residuals() {
    let (single, double) = (hard_inputs::<f32>(), hard_inputs::<f64>());
    for backend in Backend::available() {
        dispatch!(backend, s => { check(s, &single); check(s, &double) });
    }
}
