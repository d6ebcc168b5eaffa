//! The logits' known answers and forms. `conformance` holds them to their bounds.

use rootmath::logits::*;

#[test]
fn in_place_has_the_same_bits() {
    for len in [0, 1, 37, 2500] {
        let x = Vec::from_iter((0..len).map(|i| f64::from(i * 37 % 101) / 9.0));
        let (mut out, mut in_place) = ([x.clone(), x.clone()], [x.clone(), x.clone()]);
        softmax(&x, &mut out[0]);
        log_softmax(&x, &mut out[1]);
        softmax_in_place(&mut in_place[0]);
        log_softmax_in_place(&mut in_place[1]);
        assert_eq!(out, in_place);
    }
}

#[test]
fn known_answers() {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    for (x, due) in [
        ([inf, nan], "[NaN, NaN] [NaN, NaN] NaN"),
        ([1.0, inf], "[NaN, NaN] [NaN, NaN] inf"),
        ([-inf, -inf], "[NaN, NaN] [NaN, NaN] -inf"),
        ([0.0, -inf], "[1.000e0, 0.000e0] [0.000e0, -inf] 0.000e0"),
        (
            [1000.0, 0.0],
            "[1.000e0, 0.000e0] [0.000e0, -1.000e3] 1.000e3",
        ),
        (
            [0.0, -40.0],
            "[1.000e0, 4.248e-18] [-4.248e-18, -4.000e1] 4.248e-18",
        ),
        (
            [f32::MIN, f32::MAX],
            "[0.000e0, 1.000e0] [-inf, 0.000e0] 3.403e38",
        ),
    ] {
        let mut out = [x; 2];
        softmax(&x, &mut out[0]);
        log_softmax(&x, &mut out[1]);
        let [[a, b], [c, d]] = out;
        assert_eq!(
            format!(
                "[{a:.3e}, {b:.3e}] [{c:.3e}, {d:.3e}] {:.3e}",
                log_sum_exp(&x)
            ),
            due
        );
    }
    assert_eq!(log_sum_exp::<f64>(&[]), f64::NEG_INFINITY);
}

#[test]
fn a_dominant_element_keeps_its_tiny_logarithm_in_any_block() {
    for place in [0, 1023, 1024, 2999] {
        let mut x = vec![-50.0_f64; 3000];
        x[place] = 0.0;
        assert!((log_sum_exp(&x) / (2999.0 * rootmath::exp(-50.0)) - 1.0).abs() < 1e-14);
    }
}
