//! The mean and the variance on the data that breaks the usual formulas.

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_simd::{mean, variance};

use crate::assert_promises;

for_each_type!(on_constants, with_a_large_mean);

fn assert_both<T: Number>(len: usize, element: impl Fn(usize) -> T, about: impl std::fmt::Debug) {
    for op in ["mean", "variance"].map(|name| find::<T>(name).unwrap()) {
        let mut case = Case::new(&op, Size::dense(len), |_| 0.0, |_| 0);
        (0..len).for_each(|i| case.x[i] = element(i));
        assert_promises(&op, &case, &about);
    }
}

fn on_constants<T: Number>() {
    let op = find::<T>("mean").unwrap();
    let drawn = [Values::Bits, Values::Tiny, Values::Huge]
        .map(|values| Case::random(&op, Size::dense(20), values, 1));
    for &constant in drawn
        .iter()
        .flat_map(|case| &case.x[..])
        .chain(&Values::specials::<T>())
    {
        for len in [1, 3, 10, 999, 9001] {
            assert_both(len, |_| constant, constant);
        }
    }
}

fn with_a_large_mean<T: Number>() {
    let step = 2f64.powi(1 - T::DIGITS as i32);
    for len in [2, 100, 70_001] {
        for centre in [1.0, 1.1, -1999.9, 1e-12, 3e17, 1e25, 1e150] {
            for spread in [1e-2, 1e-4, 30.0 * step, step] {
                let wave = |i: usize| (i * 7919 % 101) as f64 / 50.0 - 1.0;
                assert_both(
                    len,
                    |i| T::nearest(centre * (1.0 + spread * wave(i))),
                    (centre, spread),
                );
                let outlier = |i| if i == len / 3 { spread } else { 0.0 };
                assert_both(
                    len,
                    |i| T::nearest(centre * (1.0 + outlier(i))),
                    (centre, spread, "outlier"),
                );
            }
        }
    }
}

#[test]
fn an_infinity_decides_the_mean_beside_sums_that_overflow() {
    for backend in crate::backends() {
        for len in [3, 200, 9001] {
            let mut x = vec![f32::MAX; len];
            x[len / 2] = f32::NEG_INFINITY;
            assert_eq!(backend.mean(&x), Some(f32::NEG_INFINITY));
            assert!(backend.variance(&x).unwrap().is_nan());
            x[0] = f32::INFINITY;
            assert!(backend.mean(&x).unwrap().is_nan());
        }
    }
}

#[test]
fn known_answers() {
    assert_eq!((mean::<f32>(&[]), variance::<f64>(&[])), (None, None));
    assert_eq!(
        variance(&[40000.0f32, 40001.0, 40002.0, 40003.0]),
        Some(1.25)
    );
    assert_eq!(variance(&[6715266981.538051; 10]), Some(0.0));
    assert_eq!(
        mean(&[f32::MAX, f32::MAX, -f32::MAX, f32::MAX]),
        Some(f32::MAX / 2.0)
    );
    assert_eq!(
        mean(&[f64::MAX, f64::MAX.next_down(), f64::MAX]).map(f64::is_finite),
        Some(true)
    );
    assert_eq!(variance(&[f32::MAX, -f32::MAX]), Some(f32::INFINITY));
    // The sum of the squares overflows, and their mean does not.
    assert_eq!(
        variance(
            &[1.0, -1.0]
                .repeat(50)
                .iter()
                .map(|x| x * 2f32.powi(63))
                .collect::<Vec<_>>()
        ),
        Some(2f32.powi(126))
    );
    assert!(mean(&[1.0, f32::NAN]).unwrap().is_nan() && variance(&[f64::NAN]).unwrap().is_nan());
}
