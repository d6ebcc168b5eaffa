//! The oracle of the transcendental functions where a comparison of samples would not look.

use crate::{each_input, oracle::expect, random};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, PI};
use ulp_check::{Function::*, *};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
const TINY: f64 = f64::from_bits(1);

/// Whether the correctly rounded result is above the exact one.
fn rounds_up(function: Function, floats: &[f64]) -> bool {
    let exact = oracle::exact(function, floats, 0);
    let error = ulp_error(exact.round::<f64>(), exact);
    assert_ne!(error, 0.0, "{function}{floats:?} is not exact");
    error > 0.0
}

#[test]
fn results_at_the_infinities_and_zeros() {
    let table: [(&[Function], _); 16] = [
        (&[Exp, Exp2, Exp10], [0.0, 1.0, 1.0, INF]),
        (&[Expm1], [-1.0, -0.0, 0.0, INF]),
        (&[Log, Log2, Log10], [NAN, -INF, -INF, INF]),
        (&[Log1p], [NAN, -0.0, 0.0, INF]),
        (&[Sin, Tan, Sinpi, Asin, Atanh], [NAN, -0.0, 0.0, NAN]),
        (&[Cos, Cospi], [NAN, 1.0, 1.0, NAN]),
        (&[Acos], [NAN, FRAC_PI_2, FRAC_PI_2, NAN]),
        (&[Atan], [-FRAC_PI_2, -0.0, 0.0, FRAC_PI_2]),
        (&[Sinh, Asinh], [-INF, -0.0, 0.0, INF]),
        (&[Cosh], [INF, 1.0, 1.0, INF]),
        (&[Tanh, Erf], [-1.0, -0.0, 0.0, 1.0]),
        (&[Acosh], [NAN, NAN, NAN, INF]),
        (&[Erfc], [2.0, 1.0, 1.0, 0.0]),
        (&[Sigmoid], [0.0, 0.5, 0.5, 1.0]),
        (&[Softplus], [0.0, LN_2, LN_2, INF]),
        (&[Gelu, Silu, GeluTanh], [-0.0, -0.0, 0.0, INF]),
    ];
    for (functions, results) in table {
        for &function in functions {
            for (x, result) in [-INF, -0.0, 0.0, INF].into_iter().zip(results) {
                expect(function, &[x], 0, result);
            }
            expect(function, &[NAN], 0, NAN);
        }
    }
}

#[test]
fn results_at_the_ends_of_a_domain() {
    let (over, under) = (1_f64.next_up(), 1_f64.next_down());
    let table: [(&[Function], &[_]); 6] = [
        (&[Log, Log2, Log10], &[(1.0, 0.0), (-TINY, NAN)]),
        (&[Log1p], &[(-1.0, -INF), (-over, NAN)]),
        (
            &[Asin],
            &[
                (1.0, FRAC_PI_2),
                (-1.0, -FRAC_PI_2),
                (over, NAN),
                (-over, NAN),
            ],
        ),
        (
            &[Acos],
            &[(1.0, 0.0), (-1.0, PI), (over, NAN), (-over, NAN)],
        ),
        (&[Acosh], &[(1.0, 0.0), (under, NAN)]),
        (
            &[Atanh],
            &[(1.0, INF), (-1.0, -INF), (over, NAN), (-over, NAN)],
        ),
    ];
    for (functions, points) in table {
        for &function in functions {
            points
                .iter()
                .for_each(|(x, result)| expect(function, &[*x], 0, *result));
        }
    }
}

#[test]
fn log_odds_at_their_special_values() {
    for (p, result) in [(-0.0, -INF), (0.0, -INF), (0.5, 0.0), (1.0, INF)] {
        expect(Logit, &[p], 0, result);
    }
    for p in [-INF, -TINY, 1_f64.next_up(), INF, NAN] {
        expect(Logit, &[p], 0, NAN);
    }
    for (x, y, result) in [
        (-INF, -INF, -INF),
        (-INF, INF, INF),
        (INF, INF, INF),
        (INF, NAN, NAN),
        (-INF, -0.0, 0.0),
        (-INF, -f64::MAX, -f64::MAX),
        (-f64::MAX, f64::MAX, f64::MAX),
        (-1e5, -0.0, 0.0),
        (-1e5, -TINY, -TINY),
        (0.0, -0.0, LN_2),
        (-LN_2, -LN_2, 2.319_046_813_846_299_6e-17),
    ] {
        expect(Logaddexp, &[x, y], 0, result);
        expect(Logaddexp, &[y, x], 0, result);
    }
}

#[test]
fn aimed_logarithms_of_complementary_probabilities_cancel() {
    let inputs = each_input::<f64>(&random(Distribution::Spread, 400), Logaddexp);
    for (share, least) in [(1e-14, 40), (1e-22, 4)] {
        let cancels = |(floats, _): &&(Vec<f64>, i32)| {
            oracle::rounded(Logaddexp, floats, 0).abs() < -share * floats[0].max(floats[1])
        };
        assert!(inputs.iter().filter(cancels).count() > least, "{share}");
    }
}

#[test]
fn half_turns_are_exact_at_integers_and_halves() {
    let odd = 2_f64.powi(53) - 1.0;
    for (x, sin, cos) in [
        (0.5, 1.0, 0.0),
        (1.0, 0.0, -1.0),
        (1.5, -1.0, 0.0),
        (2.0, 0.0, 1.0),
        (odd / 2.0, -1.0, 0.0),
        (odd, 0.0, -1.0),
        (f64::MAX, 0.0, 1.0),
    ] {
        for sign in [1.0, -1.0] {
            for (function, result) in [(Sinpi, sign * sin), (Cospi, cos)] {
                expect(function, &[sign * x], 0, result);
                assert_eq!(oracle::exact(function, &[sign * x], 0), result.into());
            }
        }
    }
}

#[test]
fn atan2_follows_c_on_the_axes_and_at_infinity() {
    let xs = [-INF, -1.0, -0.0, 0.0, 1.0, INF];
    let table = [
        (0.0, [PI, PI, PI, 0.0, 0.0, 0.0]),
        (
            1.0,
            [PI, 3.0 * FRAC_PI_4, FRAC_PI_2, FRAC_PI_2, FRAC_PI_4, 0.0],
        ),
        (
            INF,
            [
                3.0 * FRAC_PI_4,
                FRAC_PI_2,
                FRAC_PI_2,
                FRAC_PI_2,
                FRAC_PI_2,
                FRAC_PI_4,
            ],
        ),
        (NAN, [NAN; 6]),
    ];
    for (y, results) in table {
        for (x, result) in xs.into_iter().zip(results) {
            expect(Atan2, &[y, x], 0, result);
            expect(Atan2, &[-y, x], 0, -result);
        }
        expect(Atan2, &[y, NAN], 0, NAN);
    }
    expect(Atan2, &[f64::MAX, TINY], 0, FRAC_PI_2);
    expect(Atan2, &[-TINY, f64::MAX], 0, -0.0);
    expect(Atan2, &[TINY, -f64::MAX], 0, PI);
}

#[test]
fn exact_results_have_no_sticky_bit_and_ties_go_to_even() {
    for (function, x, result) in [
        (Exp2, -1074.0, TINY),
        (Exp10, 22.0, 1e22),
        (Log2, 8.0, 3.0),
        (Log2, TINY, -1074.0),
        (Log10, 1e22, 22.0),
    ] {
        assert_eq!(oracle::exact(function, &[x], 0), result.into());
    }
    for (function, x, even) in [(Exp2, -1075.0, 0.0), (Exp10, 23.0, 1e23)] {
        expect(function, &[x], 0, even);
        assert_eq!(ulp_error(even, oracle::exact(function, &[x], 0)), -0.5);
    }
    assert!(rounds_up(Log10, &[1e23]));
}

#[test]
fn almost_nothing_breaks_a_tie() {
    for odd in [1.0, 3.0, 5.0] {
        let [below, above] = [odd - 1.0, odd + 1.0].map(|even| even / 2.0 * TINY);
        expect(Atan2, &[3.0 * odd * TINY, 6.0], 0, below);
        for function in [Gelu, Silu, GeluTanh] {
            expect(function, &[odd * TINY], 0, above);
            expect(function, &[-odd * TINY], 0, -below);
            let [x, below, above] =
                [odd, (odd - 1.0) / 2.0, (odd + 1.0) / 2.0].map(|n| f32::from_bits(n as u32));
            assert_bits!(oracle::rounded(function, &[x], 0), above);
            assert_bits!(oracle::rounded(function, &[-x], 0), -below);
        }
    }
    let half_ulp = f64::EPSILON / 2.0;
    expect(Exp, &[half_ulp], 0, 1_f64.next_up());
    expect(Sigmoid, &[6.0 * half_ulp], 0, 0.5_f64.next_up());
}

#[test]
fn a_result_next_to_a_float_is_on_its_own_side() {
    // On both sides of where the series give way to a shortcut.
    for x in (28..140)
        .chain([1074])
        .map(|k| TINY * 2_f64.powi(537) * 2_f64.powi(537 - k))
    {
        for function in [Sin, Cos, Atan, Tanh, Asinh] {
            assert!(rounds_up(function, &[x]), "{function}({x:e})");
        }
        for function in [Tan, Asin, Sinh, Cosh, Atanh] {
            assert!(!rounds_up(function, &[x]), "{function}({x:e})");
        }
        if x < 1e-17 {
            for function in [Exp, Exp2, Exp10, Sigmoid] {
                assert!(!rounds_up(function, &[x]) && rounds_up(function, &[-x]));
            }
            assert!(rounds_up(Erfc, &[x]) && !rounds_up(Erfc, &[-x]) && rounds_up(Cospi, &[x]));
            assert!(
                [x, -x]
                    .iter()
                    .all(|x| rounds_up(Log1p, &[*x]) && !rounds_up(Expm1, &[*x]))
            );
        }
    }
    for x in [40.0, 45.9, 46.1, 91.9, 92.1, 1e5, f64::MAX] {
        assert!(
            [Tanh, Erf, Sigmoid, Gelu, Silu, GeluTanh]
                .iter()
                .all(|function| rounds_up(*function, &[x]))
        );
        assert!(!rounds_up(Softplus, &[x]) && !rounds_up(Expm1, &[-x]) && rounds_up(Erfc, &[-x]));
    }
}

#[test]
fn results_far_out_of_range_keep_their_sign() {
    for x in [1100.0, 11_000.0, 1e5, f64::MAX] {
        for function in [Exp, Exp2, Exp10, Sigmoid, Softplus] {
            expect(function, &[-x], 0, 0.0);
        }
        for function in [Exp, Exp2, Exp10, Expm1, Sinh, Cosh] {
            expect(function, &[x], 0, INF);
        }
        expect(Sinh, &[-x], 0, -INF);
        expect(Erfc, &[x], 0, 0.0);
        for function in [Gelu, Silu, GeluTanh] {
            expect(function, &[-x], 0, -0.0);
        }
    }
}

/// The results are MPFR's.
#[test]
fn tails_and_huge_arguments() {
    let text = include_str!("transcendental.txt");
    for case in cases::parse(text).unwrap() {
        assert!(case.agrees_with_oracle(), "{case}");
    }
}

#[test]
fn the_difficult_angles_hold_the_closest_of_each_binade() {
    let worst = 6_381_956_970_095_103.0 * 2_f64.powi(797);
    let all = each_input::<f64>(&Inputs::Difficult, Cos);
    assert!([worst, -worst].iter().all(|x| all.contains(&(vec![*x], 0))));

    closest_are_difficult::<f32>([3, 95, 127]);
    #[cfg(feature = "half")]
    closest_are_difficult::<half::bf16>(0..128);
}

/// Tries every float of these binades.
fn closest_are_difficult<T: Float>(binades: impl IntoIterator<Item = i32>) {
    let (format, all) = (T::FORMAT, each_input::<T>(&Inputs::Difficult, Tan));
    for binade in binades {
        let first = format.encode(2_f64.powi(binade));
        // |sin 2x| rises with the distance to a multiple of π/2.
        let distance = |bits: &u64| (2.0 * format.decode(*bits)).sin().abs().to_bits();
        let closest = (first..first + (1 << (format.precision() - 1))).min_by_key(distance);
        let found = all.iter().any(|(x, _)| Some(x[0].to_raw()) == closest);
        assert!(found, "{format} 2^{binade}");
    }
}

#[test]
fn aimed_results_reach_the_subnormals() {
    for function in [
        Exp, Exp2, Exp10, Atan2, Erfc, Sigmoid, Softplus, Gelu, Silu, GeluTanh, Logaddexp,
    ] {
        let inputs = each_input::<f64>(&random(Distribution::Extremes, 400), function);
        let subnormal =
            |(floats, _): &&(Vec<f64>, i32)| oracle::rounded(function, floats, 0).is_subnormal();
        assert!(inputs.iter().filter(subnormal).count() > 40, "{function}");
    }
}
