//! Each condition that the exactness rests on, at its limit.

use rootmath::exact::{self, Accumulator, Matrix, Moments};
use ulp_check::sums;

use super::data::{Random, binades, scaled, wide};
use super::{Number, assert_rounds, check, check_state, in_every_type};

/// The elements of a full strip of a slice.
const STRIP: usize = 4096;

/// The largest number below 2^`power`.
fn below<T: Number>(power: i32) -> T {
    let below_one = T::from_raw(scaled::<T>(1.0, 0).to_raw() - 1);
    scaled(wide(below_one), power)
}

#[test]
fn the_documented_cases() {
    let mut x = [1.0_f32; 16];
    x[..4].copy_from_slice(&[-f32::MAX, -f32::MAX, f32::MAX, f32::MAX]);
    assert_eq!(exact::mean(&x), Some(0.75));
    assert_eq!(exact::std_dev(&[1e300, -1e300], 0), Some(1e300));
    assert_eq!(exact::variance(&[1e300, -1e300], 0), Some(f64::INFINITY));
    assert_eq!(exact::variance(&[1.0, 2.0], 2), None);
    assert_eq!(exact::std_dev(&[1.0, 2.0], usize::MAX), None);
    assert_eq!(exact::mean::<f64>(&[]), None);
    assert_eq!(exact::sum::<f64>(&[]).to_bits(), 0);
    assert!(exact::sum(&[-0.0_f64; 3]).is_sign_negative());
    assert!(exact::dot(&[-1e-300_f64], &[1e-300]).is_sign_negative());
    assert!(exact::dot(&[f64::INFINITY], &[0.0]).is_nan());
}

#[test]
fn zeros_infinities_and_nans_in_any_company() {
    fn run<T: Number>() {
        let values = [
            0.0,
            -0.0,
            1.0,
            -1.0,
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
        ]
        .map(|x| scaled::<T>(x, 0));
        for len in [2, 30, 200] {
            for [a, b, c] in (0..343).map(|i| [i % 7, i / 7 % 7, i / 49].map(|i| values[i])) {
                let (mut x, mut y) = (vec![a; len], vec![c; len]);
                x[len - 1] = b;
                check(&x, &y, &format!("of {a:?}, {b:?} and {c:?}"));
                y[len - 1] = a;
                check(&x, &y, &format!("of {a:?} and {b:?} by {c:?} and {a:?}"));
            }
        }
    }
    in_every_type!(run);
}

/// A lane's terms all have one sign and nearly the largest magnitude, which fills each level. One has the last
/// bit of the span. Every spread is tried, so each number of levels meets the largest span that it covers.
#[test]
fn full_levels_lose_no_bit_at_any_span() {
    fn run<T: Number>() {
        let (least, most) = binades::<T>();
        let (large, mut random) = (below::<T>(most + 1), Random(5));
        for spread in 0..(most - least).min(720) {
            let sign = if spread % 2 == 0 { 1.0 } else { -1.0 };
            let mut x = vec![scaled::<T>(sign * wide(large), 0); STRIP];
            x[STRIP - 16..].fill(scaled(wide(large), -spread));
            if spread < 140 {
                check_state(&x, &x, "largest values");
            }
            // Just under half of a level's last place leaves the largest remainders.
            for (i, x) in x.iter_mut().enumerate().take(STRIP - 16).skip(16) {
                let power = most + 1 - 44 * (spread / 44 - i as i32 % 2).max(0);
                *x = scaled(
                    sign * (0.99 + (random.word() % (1 << 40)) as f64 * 1e-15),
                    power,
                );
            }
            check_state(&x, &[below(0); STRIP], "largest remainders");
        }
    }
    in_every_type!(run);
}

#[test]
fn nothing_overflows_or_underflows_on_the_way() {
    fn run<T: Number>() {
        let ((least, most), mut random) = (binades::<T>(), Random(6));
        let tops = [
            least,
            least + 5,
            least + 52,
            least + 60,
            least / 2,
            most / 2,
            most - 1,
        ];
        for len in [5, 300] {
            for (a, b) in tops.into_iter().flat_map(|a| tops.map(|b| (a, b))) {
                let [x, y] =
                    [a, b].map(|top| (0..len).map(|_| random.number(top, 8)).collect::<Vec<T>>());
                check(&x, &y, &format!("values near 2^{a} and 2^{b}"));
            }
            let largest = below::<T>(most + 1);
            let mut x = vec![largest; 2 * len + 1];
            check(&x, &x, "largest values");
            x[..len].fill(scaled(-wide(largest), 0));
            check(&x, &vec![largest; x.len()], "largest values that cancel");
        }
    }
    in_every_type!(run);
}

#[test]
fn ties_go_to_even_and_the_least_term_breaks_them() {
    fn run<T: Number>() {
        let (least, most) = binades::<T>();
        let half_ulp = 1.0 - wide(below::<T>(0));
        for len in [4, 16, 64, 256] {
            for (value, power) in [
                (1.0, 0),
                (1.0 + 2.0 * half_ulp, 0),
                (2.0 - 2.0 * half_ulp, most),
            ] {
                for (nudge, place) in [
                    (0.0, 0),
                    (1.0, least),
                    (-1.0, least),
                    (1.0, least / 40),
                    (-1.0, least / 40),
                ] {
                    let mut x = vec![scaled::<T>(0.0, 0); len];
                    x[..3].copy_from_slice(&[
                        scaled(value, power),
                        scaled(half_ulp, power),
                        scaled(nudge, place),
                    ]);
                    check(&x, &vec![scaled(-1.0, 0); len], "terms of a tie");
                }
            }
        }
        // Means and standard deviations that lie halfway between subnormal numbers.
        for units in 0..8 {
            let x = [scaled::<T>(0.0, 0), scaled(units.into(), least)];
            check(&x, &[scaled(0.5, 0); 2], "subnormal values");
            check(&[x, x, x].concat(), &[x[1]; 6], "subnormal values");
        }
    }
    in_every_type!(run);
}

/// Each lane's squares add up to a midpoint and a term that a rough sum loses.
#[test]
fn a_variance_next_to_a_tie_is_taken_again_exactly() {
    fn run<T: Number>(small: &[i32]) {
        let powers = [0; 64].iter().chain(small);
        let rows = powers.flat_map(|&power| [1.0, -1.0].map(|sign| [scaled::<T>(sign, power); 16]));
        let mut x: Vec<T> = rows.flatten().collect();
        x.resize(STRIP, scaled(0.0, 0));
        let x = x.repeat(6);
        let due = T::from_raw(scaled::<T>(0.5, 0).to_raw() + 1);
        assert_eq!(wide(exact::variance(&x, 0).unwrap()), wide(due));
        check(&x, &x, "values next to a tie");

        let mut out = [x[0]; 16];
        exact::column_variances(Matrix::new(&x, x.len() / 16, 16).unwrap(), 0, &mut out).unwrap();
        assert_eq!(out.map(wide), [wide(due); 16]);
    }
    run::<f64>(&[-24, -24, -100]);
    run::<f32>(&[-9, -50]);
}

/// A rough sum of squares would lose these variances, which are tiny beside the squares.
#[test]
fn a_large_mean_costs_no_digits() {
    fn run<T: Number>() {
        let mut random = Random(7);
        for steps in [1, 2, 50, 1 << 20] {
            let first = random.number::<T>(3, 0).to_raw() & !0xff;
            let steps = if size_of::<T>() == 2 {
                steps.min(200)
            } else {
                steps
            };
            let x: Vec<T> = (0..5000)
                .map(|_| T::from_raw(first + random.below(steps) as u64))
                .collect();
            check(&x, &x, "values close together");
        }
    }
    in_every_type!(run);
}

/// The same limit for a short sum, which is one lane and is not scaled.
#[test]
fn short_sums_lose_no_bit_at_any_span() {
    fn run<T: Number>() {
        let ((least, most), mut random) = (binades::<T>(), Random(8));
        for top in [0, most.min(899), most - 1, least.max(-899)] {
            for spread in 0..100 {
                // The even places leave the largest remainders, and the odd ones cancel them only at the end.
                let large = 1.0 + 0.99 * 0.5_f64.powi(43);
                let mut x = [large, -large].map(|x| scaled::<T>(x, top)).repeat(128);
                (x[252], x[253]) = (random.number(top - spread, 0), scaled(0.0, 0));
                assert_rounds(Some(exact::sum(&x)), Some(sums::sum(&x)), "a short sum");
            }
        }
    }
    in_every_type!(run);
}

/// Each term adds nearly 2^52 to one limb, for one of the 32 shifts. A missed carry overflows it.
#[test]
fn limbs_are_carried_in_time() {
    for shift in 0..32 {
        for x in [1.0, -1.0].map(|sign| sign * below::<f64>(shift)) {
            let (mut total, mut products) = (Accumulator::new(), Accumulator::new());
            for _ in 0..1 << 13 {
                total.add(&[x]);
                products.add_products(&[x], &[below(0)]);
            }
            assert_eq!(total.round::<f64>(), x * 8192.0);
            assert_eq!(products.round::<f64>(), x * below::<f64>(0) * 8192.0);
            total.merge(&total.clone());
            assert_eq!(total.round::<f64>(), x * 16384.0);
        }
    }
    // A borrow through every limb.
    let mut total = Accumulator::new();
    total.add_products(&[f64::MAX, -5e-324], &[f64::MAX, 5e-324]);
    let mut total = Accumulator::from_bytes(&total.to_bytes()).unwrap();
    total.add_products(&[f64::MAX], &[-f64::MAX]);
    assert_eq!(total.round::<f64>().to_bits(), (-0.0_f64).to_bits());
}

fn doubled(times: usize, x: f64, y: f64) -> Accumulator {
    let mut total = Accumulator::new();
    total.add_products(&[x], &[y]);
    for _ in 0..times {
        total.merge(&total.clone());
    }
    total
}

#[test]
fn two_to_the_64_of_the_largest_terms_fit() {
    let mut total = doubled(64, f64::MAX, f64::MAX);
    total.add(&[5e-324]);
    assert_eq!(total.round::<f64>(), f64::INFINITY);
    total.merge(&Accumulator::from_bytes(&doubled(64, f64::MAX, -f64::MAX).to_bytes()).unwrap());
    assert_eq!(total.round::<f64>(), 5e-324);

    // 2^64 − 1 values: one is the least, and the others are the largest.
    let (mut moments, mut power) = (Moments::new(), Moments::new());
    moments.add(&[5e-324]);
    power.add(&[f64::MAX]);
    for _ in 1..64 {
        power.merge(&power.clone());
        moments.merge(&power);
    }
    let moments = Moments::from_bytes(&moments.to_bytes()).unwrap();
    assert_eq!(
        (moments.count(), moments.mean()),
        (u64::MAX, Some(f64::MAX))
    );
    assert_eq!(moments.std_dev(1), Some(f64::MAX / 2_f64.powi(32)));
}

#[test]
#[should_panic(expected = "past the accumulator's capacity")]
fn a_sum_never_wraps() {
    doubled(113, f64::MAX, f64::MAX);
}

#[test]
#[should_panic(expected = "would reach 2^64")]
fn a_count_never_wraps() {
    let mut moments = Moments::new();
    moments.add(&[1.0]);
    for _ in 0..64 {
        moments.merge(&moments.clone());
    }
}

#[test]
fn unequal_lengths_panic_and_are_named() {
    let [tall, flat] =
        [(3, 2), (2, 3)].map(|(rows, cols)| Matrix::new(&[0.0; 6], rows, cols).unwrap());
    let calls: [&(dyn Fn() + std::panic::RefUnwindSafe); 10] = [
        &|| _ = exact::dot(&[0.0; 2], &[0.0; 3]),
        &|| Accumulator::new().add_products(&[0.0; 2], &[0.0; 3]),
        &|| exact::column_sums(tall, &mut [0.0; 3]),
        &|| exact::column_dots(flat, tall, &mut [0.0; 3]),
        &|| _ = exact::column_means(tall, &mut [0.0; 3]),
        &|| _ = exact::column_variances(tall, 9, &mut [0.0; 3]),
        &|| _ = exact::column_std_devs(tall, 0, &mut [0.0; 3]),
        &|| exact::add_columns(&mut [const { Accumulator::new() }; 2], flat),
        &|| exact::add_column_products(&mut [const { Accumulator::new() }; 2], flat, flat),
        &|| exact::add_column_moments(&mut [const { Moments::new() }; 2], flat),
    ];
    for call in calls {
        let message = *std::panic::catch_unwind(call)
            .unwrap_err()
            .downcast::<String>()
            .unwrap();
        assert!(message.ends_with("differ: 2 and 3"), "{message}");
    }
}
