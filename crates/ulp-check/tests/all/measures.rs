use std::panic::{UnwindSafe, catch_unwind};
use ulp_check::*;

const TINY: f32 = f32::from_bits(1);

#[test]
fn fractional_error_uses_the_smaller_gap_at_a_power_of_two() {
    for sign in [1.0_f32, -1.0] {
        let error = |actual: f32, exact: f64| {
            ulp_error(sign * actual, f64::from(sign) * exact) * f64::from(sign)
        };
        assert_eq!(error(2_f32.next_down(), 2.0), -1.0);
        assert_eq!(error(2_f32.next_up(), 2.0), 2.0);
        assert_eq!(error(2.0, 2.0 + 2_f64.powi(-23)), -0.5);
        assert_eq!(error(2.0, 2.0 - 2_f64.powi(-24)), 0.5);
        assert_eq!(error(3_f32.next_up(), 3.0), 1.0);
    }
}

#[test]
fn fractional_error_near_zero_counts_least_subnormals() {
    assert_eq!(ulp_error(TINY, 0.0), 1.0);
    assert_eq!(ulp_error(-0.0_f32, 0.0), 0.0);
    assert_eq!(ulp_error(0.0_f32, 2_f64.powi(-151)), -0.25);
    assert_eq!(ulp_error(-TINY, 4.0 * TINY), -5.0);
    assert_eq!(
        ulp_error(f32::MIN_POSITIVE.next_down(), f32::MIN_POSITIVE),
        -1.0
    );
    assert_eq!(
        ulp_error(f64::from_bits(3), Exact::from(1.0).scaled(-1075)),
        2.5
    );
}

#[test]
fn fractional_error_at_overflow_and_nan() {
    assert_eq!(ulp_error(f32::INFINITY, f32::MAX), 1.0);
    assert_eq!(ulp_error(f64::NEG_INFINITY, f64::MIN), -1.0);
    assert_eq!(ulp_error(f32::MAX, 2_f64.powi(128)), -1.0);
    assert_eq!(ulp_error(f32::INFINITY, 1e300), 0.0);
    assert!(ulp_error(f32::NEG_INFINITY, 1e300) < -1e6);
    assert_eq!(ulp_error(f32::NAN, -f64::NAN), 0.0);
    assert_eq!(ulp_error(f32::INFINITY, f64::INFINITY), 0.0);
    for (actual, exact) in [
        (f32::NAN, 1.0),
        (1.0, f64::NAN),
        (f32::MAX, f64::INFINITY),
        (f32::INFINITY, f64::NAN),
    ] {
        assert_eq!(ulp_error(actual, exact), f64::INFINITY);
    }
}

#[test]
fn an_error_just_over_a_limit_is_not_rounded_onto_it() {
    assert!(ulp_error(1.5 + 2.0 * f64::EPSILON, (1.5, -1e-300)) > 2.0);
    assert!(ulp_error(1.5 + 2.0 * f64::EPSILON, (1.5, 1e-300)) <= 2.0);
}

#[test]
fn steps_cross_zero_and_reach_infinity() {
    assert_eq!(steps(-TINY, TINY), Some(2));
    assert_eq!(steps(-0.0, TINY), Some(1));
    assert_eq!(steps(1_f32.next_down(), 1_f32.next_up()), Some(2));
    assert_eq!(steps(1_f32, -1.0), Some(2 * 0x3f80_0000));
    assert_eq!(steps(f64::NEG_INFINITY, f64::INFINITY), Some(0xffe0 << 48));
    assert_eq!(steps(f32::NAN, -f32::NAN), Some(0));
    assert_eq!(steps(f32::INFINITY, f32::from_bits(0x7f80_0001)), None);
}

#[test]
fn rounding_agrees_with_the_hardware() {
    for bits in (0..0x7f80_0000)
        .step_by(99_991)
        .chain([0x7f_ffff, 0x7f7f_ffff])
    {
        let [low, high] =
            [bits, bits + 1].map(|bits| Format::F32.decode(bits).min(2_f64.powi(128)));
        assert_eq!(low, f64::from(f32::from_bits(bits as u32)));
        let middle = (low + high) / 2.0;
        for x in [low, middle.next_down(), middle, -middle, middle.next_up()] {
            assert_bits!(Exact::from(x).round::<f32>(), x as f32);
        }
    }
}

#[cfg(feature = "half")]
#[test]
fn half_types_decode_and_round_once() {
    for bits in 0..=u16::MAX {
        assert!(same_value(
            Format::F16.decode(bits.into()),
            half::f16::from_bits(bits).to_f64()
        ));
        assert!(same_value(
            Format::Bf16.decode(bits.into()),
            half::bf16::from_bits(bits).to_f64()
        ));
    }
    assert_eq!(Format::F16.encode(1.0 + 2_f64.powi(-11)), 0x3c00);
    assert_eq!(
        Format::F16.encode(1.0 + 2_f64.powi(-11) + 2_f64.powi(-50)),
        0x3c01
    );
    assert_eq!(ulp_error(half::f16::INFINITY, 65504.0), 1.0);
}

fn message(failing: impl FnOnce() + UnwindSafe) -> String {
    *catch_unwind(failing).unwrap_err().downcast().unwrap()
}

#[test]
fn failed_assertions_say_what_and_where() {
    assert_eq!(
        message(|| assert_ulp_slice!([0.0, 1.0_f32, 2.0], vec![-0.0, 1.0000004, 2.0], 2)),
        "slices differ at index 1 (1 of 3 fail)\n  actual: 1.0 (0x3f800000)\n\
         expected: 1.0000004 (0x3f800003)\ndistance: 3 steps\n   limit: 2 steps"
    );
    assert_eq!(
        message(|| assert_bits!(5_i16, 6, "lane {}", 3)),
        "lane 3\n  actual: 5 (0x0005)\nexpected: 6 (0x0006)\ndistance: 2 of 16 bits\n   limit: exact"
    );
    assert!(message(|| assert_ulp!(f64::NAN, 1.0, u64::MAX)).contains("NaN against a number"));
    assert!(message(|| assert_bits_slice!([0.0_f32], [-0.0])).contains("index 0"));
    assert!(message(|| assert_bits!(f32::NAN, -f32::NAN)).contains("1 of 32 bits"));
    assert!(
        message(|| assert_ulp_slice!([1.0], [1.0, 1.0], 0)).contains("length is 1, expected 2")
    );
}

/// HIP in `f32` and `f64`; OpenCL full and embedded in `f16`, the same in `f32`, and both in `f64`.
/// The other functions have no limits.
const LIMITS: &str = "
    sqrt     1s   0s   1.5  1.5  3    4    =
    rsqrt    2s   1s   1    1    2    4    2
    cbrt     1s   1s   2    2    2    4    2
    rcbrt    1s   1s   -    -    -    -    -
    hypot    3s   2s   2    3    4    4    4
    rhypot   2s   2s   -    -    -    -    -
    norm3d   3s   2s   -    -    -    -    -
    rnorm3d  2s   2s   -    -    -    -    -
    norm4d   3s   2s   -    -    -    -    -
    rnorm4d  2s   2s   -    -    -    -    -
    norm     10s  10s  -    -    -    -    -
    rnorm    10s  10s  -    -    -    -    -
    pow      4s   2s   4    5    16   16   16
    powr     -    -    4    5    16   16   16
    pown     4s   2s   4    5    16   16   16
    rootn    -    -    4    5    16   16   16
    exp      2s   1s   2    3    3    4    3
    exp2     2s   1s   2    3    3    4    3
    exp10    2s   1s   2    3    3    4    3
    expm1    1s   1s   2    3    3    4    3
    log      1s   1s   2    3    3    4    3
    log2     1s   1s   2    3    3    4    3
    log10    2s   1s   2    3    3    4    3
    log1p    1s   1s   2    3    2    4    2
    sin      2s   2s   2    2    4    4    4
    cos      2s   2s   2    2    4    4    4
    tan      4s   2s   2.5  3    5    5    5
    sinpi    2s   2s   2    2    4    4    4
    cospi    2s   2s   2    2    4    4    4
    asin     2s   2s   2    3    4    4    4
    acos     2s   2s   2    3    4    4    4
    atan     2s   2s   2    3    5    5    5
    atan2    3s   2s   2    3    6    6    6
    sinh     3s   2s   2    3    4    4    4
    cosh     2s   1s   2    3    4    4    4
    tanh     2s   1s   2    3    5    5    5
    asinh    3s   2s   2    3    4    4    4
    acosh    4s   2s   2    3    4    4    4
    atanh    3s   2s   2    3    5    5    5
    tgamma   5s   10s  4    4    16   16   16
    erf      2s   2s   4    4    16   16   16
    erfinv   2s   5s   -    -    -    -    -
    normcdf  5s   5s   -    -    -    -    -
    normcdfinv 5s 5s   -    -    -    -    -
    erfc     4s   5s   4    4    16   16   16";

#[test]
fn profiles_hold_the_published_limits() {
    use {Format::*, Profile::*};
    for &function in Function::ALL {
        let (name, unlimited) = (format!("{function} "), format!("{function} - - - - - - -"));
        let mut rows = LIMITS.lines().map(str::trim);
        let row = rows
            .find(|row| row.starts_with(&name))
            .unwrap_or(&unlimited);
        let cell = |(profile, format): (Profile, Format)| match profile.limit(function, format) {
            None => "-".into(),
            Some(Limit::Exact) => "=".into(),
            Some(Limit::Steps(steps)) => format!("{steps}s"),
            Some(Limit::Ulp(ulp)) => ulp.to_string(),
        };
        let columns = [
            (Hip, F32),
            (Hip, F64),
            (OpenClFull, F16),
            (OpenClEmbedded, F16),
            (OpenClFull, F32),
            (OpenClEmbedded, F32),
            (OpenClFull, F64),
        ];
        let found = format!("{function} {}", columns.map(cell).join(" "));
        assert!(found.split(' ').eq(row.split_whitespace()), "{found}");
        assert_eq!(cell((OpenClEmbedded, F64)), cell((OpenClFull, F64)));
        assert_eq!(cell((Exact, Bf16)), "=");
        for unset in [
            (Hip, F16),
            (Hip, Bf16),
            (OpenClFull, Bf16),
            (OpenClEmbedded, Bf16),
        ] {
            assert_eq!(cell(unset), "-", "{function}");
        }
    }
}
