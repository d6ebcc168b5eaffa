//! The oracle of `lgamma` and `tgamma` where a comparison of samples would not look.

use crate::{each_input, oracle::expect};
use ulp_check::{Function::*, *};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[test]
fn special_values_follow_c() {
    for (x, lgamma, tgamma) in [
        (-INF, INF, NAN),
        (-f64::MAX, INF, NAN),
        (-3.0, INF, NAN),
        (-0.0, INF, -INF),
        (0.0, INF, INF),
        (1.0, 0.0, 1.0),
        (2.0, 0.0, 1.0),
        (f64::MAX, INF, INF),
        (INF, INF, INF),
        (NAN, NAN, NAN),
    ] {
        expect(Lgamma, &[x], 0, lgamma);
        expect(Tgamma, &[x], 0, tgamma);
    }
    for x in [200.5, 2000.5, 1e15 + 0.5] {
        expect(Tgamma, &[-x], 0, -0.0);
        expect(Tgamma, &[-x - 1.0], 0, 0.0);
    }
}

#[test]
fn factorials_are_exact() {
    let mut factorial = 1.0;
    for n in (1..=23).map(f64::from) {
        assert_eq!(oracle::exact(Tgamma, &[n], 0), factorial.into());
        factorial *= n;
    }
}

/// The two floats are those nearest to the first two zeros below −2.
#[test]
fn the_difficult_inputs_hold_the_negative_zeros() {
    let all = each_input::<f64>(&Inputs::Difficult, Lgamma);
    for x in [0xc003a7fc9600f86c, 0xc005fb410a1bd901].map(f64::from_bits) {
        assert!(all.contains(&(vec![x], 0)));
        assert!(oracle::rounded(Lgamma, &[x], 0).abs() < 2e-16);
    }
}
