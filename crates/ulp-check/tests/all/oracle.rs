use crate::{each_input, random};
use ulp_check::{Function::*, *};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[track_caller]
pub fn expect(function: Function, floats: &[f64], n: i32, result: f64) {
    let found = [
        oracle::rounded(function, floats, n),
        oracle::exact(function, floats, n).round(),
    ];
    assert!(
        found.iter().all(|x| same_value(*x, result)),
        "{function}{floats:?}, {n}: {found:?}, expected {result:?}"
    );
}

#[test]
fn special_values_of_roots() {
    let table = [
        (0.0, [0.0, INF, 0.0, INF]),
        (-0.0, [-0.0, -INF, -0.0, -INF]),
        (INF, [INF, 0.0, INF, 0.0]),
        (-INF, [NAN, NAN, -INF, -0.0]),
        (-8.0, [NAN, NAN, -2.0, -0.5]),
        (NAN, [NAN; 4]),
    ];
    for (x, results) in table {
        for (function, result) in [Sqrt, Rsqrt, Cbrt, Rcbrt].into_iter().zip(results) {
            expect(function, &[x], 0, result);
        }
    }
    let table = [
        (-0.0, [NAN, 0.0, INF, -0.0, -INF]),
        (INF, [NAN, INF, 0.0, INF, 0.0]),
        (-INF, [NAN, NAN, NAN, -INF, -0.0]),
        (-8.0, [NAN, NAN, NAN, -2.0, -0.5]),
    ];
    for (x, results) in table {
        for (n, result) in [0, 2, -2, 3, -3].into_iter().zip(results) {
            expect(Rootn, &[x], n, result);
        }
    }
}

#[test]
fn special_values_of_norms() {
    for (norm, rnorm, len) in [
        (Hypot, Rhypot, 2),
        (Norm3d, Rnorm3d, 3),
        (Norm4d, Rnorm4d, 4),
        (Norm, Rnorm, 9),
    ] {
        for (rest, last, result) in [
            (NAN, -INF, INF),
            (1.0, NAN, NAN),
            (0.0, -0.0, 0.0),
            (0.0, -4.0, 4.0),
        ] {
            let floats = [vec![rest; len - 1], vec![last]].concat();
            expect(norm, &floats, 0, result);
            expect(rnorm, &floats, 0, 1.0 / result);
        }
    }
    expect(Norm, &[], 0, 0.0);
    expect(Rnorm, &[], 0, INF);
}

#[test]
fn special_values_of_powers() {
    let table = [
        (NAN, 0.0, 1.0, NAN),
        (1.0, NAN, 1.0, NAN),
        (1.0, INF, 1.0, NAN),
        (-1.0, -INF, 1.0, NAN),
        (-0.0, 0.0, 1.0, NAN),
        (INF, -0.0, 1.0, NAN),
        (2.0, NAN, NAN, NAN),
        (2.0, 0.0, 1.0, 1.0),
        (0.5, INF, 0.0, 0.0),
        (0.5, -INF, INF, INF),
        (-2.0, INF, INF, NAN),
        (-0.0, 3.0, -0.0, 0.0),
        (-0.0, -3.0, -INF, INF),
        (-0.0, -0.5, INF, INF),
        (-INF, 3.0, -INF, NAN),
        (-INF, -3.0, -0.0, NAN),
        (-INF, 0.5, INF, NAN),
        (-2.0, 0.5, NAN, NAN),
        (-2.0, 3.0, -8.0, NAN),
        (-1.0, 1e300, 1.0, NAN),
    ];
    for (x, y, pow, powr) in table {
        expect(Pow, &[x, y], 0, pow);
        expect(Powr, &[x, y], 0, powr);
    }
    expect(Pown, &[NAN], 0, 1.0);
    expect(Pown, &[-2.0], i32::MIN, 0.0);
    expect(Pown, &[-2.0], -i32::MAX, -0.0);
    assert_eq!(oracle::rounded(Pown, &[-1_f32], (1 << 24) + 1), -1.0);
}

#[test]
fn ties_go_to_even_and_range_ends_round_once() {
    let tiny = f64::from_bits(1);
    expect(Pown, &[2.0], -1074, tiny);
    expect(Pown, &[2.0], -1075, 0.0);
    expect(Pow, &[2.0, (-1075_f64).next_up()], 0, tiny);
    expect(Pow, &[2.0, 1024.0], 0, INF);
    expect(Pow, &[f64::MAX, 1.0], 0, f64::MAX);
    expect(Hypot, &[3.0 * tiny, 4.0 * tiny], 0, 5.0 * tiny);
    expect(Hypot, &[f64::MAX, tiny], 0, f64::MAX);
    expect(Rhypot, &[tiny, tiny], 0, INF);
    // These squares are midpoints, and integer conversion rounds them to even too.
    for odd in (4097..=5791_u32).step_by(2) {
        assert_bits!(
            oracle::rounded(Pow, &[odd as f32, 2.0], 0),
            (odd * odd) as f32
        );
    }
    // A tie that the least subnormal breaks.
    let [a, b, c] = [16_777_215.0, 8192.0, f32::from_bits(1)];
    assert_eq!(oracle::rounded(Norm3d, &[a, b, 0.0], 0), 16_777_216.0);
    assert_eq!(oracle::rounded(Norm3d, &[a, b, c], 0), 16_777_218.0);
}

#[test]
fn inputs_that_other_libraries_got_wrong() {
    let text = "pow f64 0x3ff000002c5e2e99 0x41ec9eee35374af6 = 0x792ffffe0bc9e399
        pow f64 0x4024000000000000 0xbff0000000000000 = 0x3fb999999999999a
        rootn f64 0x405f400000000000 3 = 0x4014000000000000
        norm3d f32 0x60ad78ec 0x60ad78ec 0x60ad78ec = 0x61163b41
        norm3d f32 0xda24260 0xda24260 0xda24260 = 0xe0c854a";
    for case in cases::parse(text).unwrap() {
        assert!(case.agrees_with_oracle(), "{case}");
    }
}

#[test]
fn agrees_with_correctly_rounded_hardware() {
    let only = |n| {
        Check::<f64>::new(Pown).inputs([Inputs::RandomBases {
            second: Second::Integer(n),
            count: 20_000,
            seed: 0,
        }])
    };
    only(2).values(|a, _| a[0] * a[0]).assert_passed();
    only(-1).values(|a, _| 1.0 / a[0]).assert_passed();
    Check::<f64>::new(Sqrt)
        .values(|a, _| a[0].sqrt())
        .assert_passed();
    Check::<f32>::new(Sqrt)
        .values(|a, _| a[0].sqrt())
        .assert_passed();
}

#[test]
fn the_series_agree_with_integer_roots() {
    for (floats, _) in each_input::<f64>(&random(Distribution::Exponents, 500), Sqrt) {
        let x = floats[0].abs();
        assert_eq!(
            oracle::exact(Pow, &[x, 0.5], 0),
            oracle::exact(Sqrt, &[x], 0)
        );
        assert_eq!(oracle::exact(Pown, &[x], -1), oracle::exact(Rnorm, &[x], 0));
        assert_eq!(
            oracle::exact(Rootn, &[x], -4),
            oracle::exact(Pow, &[x, -0.25], 0)
        );
    }
}

fn screen_agrees_with_big_numbers<T: Float>() {
    for &function in Function::ALL {
        let sources = Distribution::ALL.iter().map(|&distribution| {
            random(
                distribution,
                if function.shape() == Shape::Vector {
                    30
                } else {
                    300
                },
            )
        });
        let check = Check::<T>::new(function).inputs(sources);
        let report = check.values(|floats, n| oracle::exact(function, floats, n).round());
        report.assert_passed();
        assert!(report.max_ulp <= 0.5, "{report}");
        check
            .values(|floats, n| oracle::rounded(function, floats, n))
            .assert_passed();
    }
}

#[test]
fn the_screens_agree_with_big_numbers() {
    screen_agrees_with_big_numbers::<f32>();
    screen_agrees_with_big_numbers::<f64>();
}

#[cfg(feature = "half")]
#[test]
fn the_screens_agree_with_big_numbers_in_half_types() {
    fn all_of<T: Float>() {
        screen_agrees_with_big_numbers::<T>();
        for function in [Sqrt, Rsqrt, Cbrt, Rcbrt] {
            let check = Check::<T>::new(function).inputs([Inputs::Exhaustive]);
            let report = check.values(|floats, n| oracle::exact(function, floats, n).round());
            assert!(report.passed() && report.inputs == 1 << 16, "{report}");
        }
    }
    all_of::<half::f16>();
    all_of::<half::bf16>();
}
