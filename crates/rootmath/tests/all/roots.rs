//! What is particular to the roots and norms.

use rootmath::{Backend, On, Real, slice};
use ulp_check::{Distribution, Float, Function, Inputs, oracle};

use crate::checks::assert_same;

fn draw<T: Float>(function: Function, distribution: Distribution, count: u64) -> Vec<(Vec<T>, T)> {
    let inputs = Inputs::Random {
        distribution,
        count,
        seed: 7,
    };
    let batch = inputs.batches::<T>(function).next().unwrap();
    (0..batch.len())
        .map(|i| batch.floats(i))
        .zip(oracle::rounded_batch(function, &batch))
        .collect()
}

/// Spreads each short vector over a long one, so that it meets every block and the tail.
fn check_long_norms<T: Real + Float + Default>() {
    for &kind in Distribution::ALL {
        for (case, (short, length)) in draw::<T>(Function::Norm, kind, 12).into_iter().enumerate() {
            let stride = 1 + 20_000 / short.len().max(1);
            let mut x = vec![T::default(); short.len() * stride + case];
            for (element, &value) in x.iter_mut().rev().step_by(stride).zip(&short) {
                *element = value;
            }
            let reciprocal = oracle::rounded(Function::Rnorm, &short, 0);
            for backend in Backend::available() {
                assert_same(
                    &[On(backend).norm(&x)],
                    &[length],
                    format_args!("{kind:?} on {backend}"),
                );
                assert_same(
                    &[On(backend).rnorm(&x)],
                    &[reciprocal],
                    format_args!("{kind:?} on {backend}"),
                );
            }
        }
    }
}

#[test]
fn long_norms() {
    check_long_norms::<f32>();
    check_long_norms::<f64>();
}

/// Each small square is lost in the lane that holds the 1, but together they pass a midpoint.
#[test]
fn squares_that_the_first_pass_drops_still_count() {
    let mut x = vec![0.0_f32; 6464];
    x[..3].copy_from_slice(&[1.0, 2_f32.powi(-12), 2_f32.powi(-12)]);
    for i in 1..=100 {
        x[64 * i] = 2_f32.powi(-27);
    }
    for on in Backend::available().map(On) {
        assert_eq!(on.norm(&x).to_bits(), 0x3f80_0001, "{on:?}");
    }
}

#[test]
fn a_tiny_element_breaks_a_tie() {
    // 3k and 4k are floats, and 5k is an odd number one bit too long: a midpoint.
    let k = 3_355_445;
    let [x, y, below, above] = [3 * k, 4 * k, 5 * k - 1, 5 * k + 1].map(|n| n as f32);
    let tiny = f32::from_bits(1);
    for on in Backend::available().map(On) {
        assert_eq!([on.hypot(x, y), on.norm(&[x, y])], [below; 2]);
        assert_eq!([on.norm3d(x, y, tiny), on.norm(&[tiny, x, y])], [above; 2]);
    }
    let k = 1_801_439_850_948_201_u64;
    let [x, y, below, above] =
        [3 * k, 4 * k, 5 * k - 1, 5 * k + 1].map(|n| n as f64 * 2_f64.powi(960));
    for on in Backend::available().map(On) {
        assert_eq!([on.hypot(x, y), on.norm(&[x, y])], [below; 2]);
        assert_eq!(
            [on.norm4d(x, 0.0, y, 5e-324), on.norm(&[5e-324, x, y])],
            [above; 2]
        );
    }
}

#[test]
fn infinity_beats_nan_anywhere_in_a_norm() {
    let places = [0, 1, 31, 2047, 2048, 16_384, 20_002];
    for (first, second) in places
        .into_iter()
        .flat_map(|a| places.map(|b| (a, b)))
        .filter(|(a, b)| a != b)
    {
        for (other, length) in [
            (f64::NEG_INFINITY, f64::INFINITY),
            (f64::MAX, f64::NAN),
            (0.0, f64::NAN),
        ] {
            let mut x = vec![1.0; 20_003];
            (x[first], x[second]) = (f64::NAN, other);
            let narrow: Vec<_> = x
                .iter()
                .map(|&x| if x == f64::MAX { f32::MAX } else { x as f32 })
                .collect();
            for on in Backend::available().map(On) {
                assert_same(
                    &[on.norm(&x), on.rnorm(&x)],
                    &[length, 1.0 / length],
                    format_args!("{on:?} at {first} and {second}"),
                );
                assert_same(
                    &[on.norm(&narrow), on.rnorm(&narrow)],
                    &[length as f32, 1.0 / length as f32],
                    format_args!("{on:?} at {first} and {second}"),
                );
            }
        }
    }
}

/// Multiplying x by 4 only halves the result, so [1, 4) stands for every positive `f32`.
#[test]
fn a_single_f32_rsqrt_is_right_for_every_significand() {
    let (one, four) = (1.0_f32.to_bits(), 4.0_f32.to_bits());
    for x in (one..four).map(f32::from_bits) {
        // The midpoints on either side have 25 bits. Scaled to integers, m²·x is exact in 128.
        let y = rootmath::rsqrt(x);
        let scaled = |value: f32| (f64::from(value) * f64::from(1 << 25)) as u128;
        let product = |other: f32| (scaled(y) + scaled(other)).pow(2) * scaled(x);
        assert!(product(y.next_down()) < 1 << 77, "{x}");
        assert!(product(y.next_up()) > 1 << 77, "{x}");
    }
}

/// Runs of extreme values take a loop of their own, which also gets the values of other kinds after them.
fn check_streaks<T: Real + Float>() {
    let kinds = [
        (Distribution::Extremes, 6000),
        (Distribution::OpenCl, 5000),
        (Distribution::Extremes, 40),
        (Distribution::NearMidpoint, 300),
        (Distribution::Difficult, 333),
    ];
    let mixed = |function| {
        let runs = kinds.map(|(kind, len)| {
            let drawn = draw::<T>(function, kind, 200);
            drawn.into_iter().cycle().take(len)
        });
        let (arguments, due): (Vec<_>, Vec<_>) = runs.into_iter().flatten().unzip();
        let column = |k| Vec::from_iter(arguments.iter().filter_map(|a| a.get(k).copied()));
        (column(0), column(1), due)
    };
    let ((x, y, norms), (cubes, _, roots)) = (mixed(Function::Hypot), mixed(Function::Cbrt));
    for backend in Backend::available() {
        let (on, mut out) = (slice::On(backend), cubes.clone());
        on.cbrt_in_place(&mut out);
        assert_same(&out, &roots, format_args!("cbrt on {backend}"));
        on.hypot(&x, &y[..], &mut out);
        assert_same(&out, &norms, format_args!("hypot on {backend}"));
    }
}

#[test]
fn runs_of_extreme_values_leave_their_neighbours_right() {
    check_streaks::<f32>();
    check_streaks::<f64>();
}
