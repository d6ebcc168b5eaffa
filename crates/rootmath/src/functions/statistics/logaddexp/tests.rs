use std::vec::Vec;

use cpumath_simd::vector::{Pair, Scalar};
use ulp_check::Function::Logaddexp;
use ulp_check::{Distribution, Exact, oracle, same_value};

use super::last::Sum;
use super::*;
use crate::testing::{
    Budget, Fused, Long, Probe, Tested, budgets, check_last_tier, each_kind, inputs, scattered,
    share_between,
};

/// ln p and ln(1 − p), for a p of any size down to 2^−`depth`.
fn complements(count: u32, depth: f64) -> impl Iterator<Item = [f64; 2]> {
    let probabilities = scattered(count).map(move |(a, b)| a / 2.0 * (-depth * b.powi(8)).exp2());
    probabilities.map(|p| [(-p).ln_1p(), p.ln()])
}

/// Sorted arguments of every kind with a gap above `least`, and their exact results, which are normal numbers.
fn cases<T: Tested>(least: f64) -> Vec<([T; 2], Exact)> {
    let drawn = inputs::<T>(Logaddexp, Distribution::ALL, 400);
    let drawn = drawn.iter().map(|xy| [xy[0].to_f64(), xy[1].to_f64()]);
    let finite = drawn.filter(|[x, y]| (x - y).abs() < -least);
    (finite.chain(complements(1500, 100.0)))
        .map(|[x, y]| [x.max(y), x.min(y)].map(T::from_f64))
        .map(|ab| (ab, oracle::exact(Logaddexp, &ab, 0)))
        .filter(|(_, exact)| exact.round::<T>().magnitude() >= T::power_of_two(1 - T::BIAS))
        .collect()
}

fn splat<S: Simd<T>, T: Width>(s: S, ab: [T; 2]) -> Inputs<S, T, 2> {
    ab.map(|x| Vector::splat(s, x))
}

/// L over the result, unless the sum cancels more than `bits` bits. The probe needs the result's binade.
fn weight<T: Tested>(ab: [T; 2], exact: Exact, bits: i32) -> Option<f64> {
    let [a, b] = ab.map(T::to_f64);
    let weight = (b - a).exp().ln_1p() / exact.round::<f64>().abs();
    (weight < 2_f64.powi(bits)).then_some(0.99 * weight)
}

#[test]
fn the_tiers_of_f32_keep_their_bounds() {
    let mut fast = Probe::new("logaddexp f32 in f64 lanes", 0.1);
    let mut middle = Probe::new("logaddexp f32 in double words of f64", 0.1);
    for (ab, exact) in cases::<f32>(-110.0) {
        if let Some(weight) = weight(ab, exact, 30) {
            let budget = Budget::Relative(2_f64.powf(-38.85) * weight + U);
            fast.check(
                &ab,
                exact,
                budget,
                each_kind!(s => wide(splat(s, ab), wide_power(splat(s, ab)))),
            );
            let budget = Budget::Relative(9.0 * 2_f64.powi(-79) * weight + U);
            let claims = each_kind!(s => wide_in_double_words(splat(s, ab)));
            middle.check(&ab, exact, budget, claims);
        }
    }
}

#[test]
fn the_tiers_of_f64_keep_their_bounds() {
    let mut fast = Probe::new("logaddexp in double words", 0.2);
    let mut middle = Probe::new("logaddexp in triple words", 0.1);
    for (ab @ [a, b], exact) in cases::<f64>(VANISHING) {
        // The unfused product splits its factors, which overflows for a huge one.
        let Some(weight) = weight(ab, exact, 55).filter(|_| a.abs() < 1e290) else {
            continue;
        };
        if b - a > FLAT {
            let budget = Budget::Relative(9.0 * 2_f64.powi(-79) * weight + U * U);
            let claims = each_kind!(s => {
                let inputs = splat(s, ab);
                plus(inputs[0], one_plus(inputs).ln::<32>()).enclosure()
            });
            fast.check(&ab, exact, budget, claims);
        }
        if b - a > FLAT || is_deep(splat(Scalar, ab)).all() {
            let of_ln = budgets::exponential(b - a) + 2048.0 * U * U;
            let claims = each_kind!(s => precise(splat(s, ab)).enclosure());
            middle.check(&ab, exact, Budget::Relative(of_ln * weight + U * U), claims);
        }
    }
}

#[test]
fn the_tier_next_to_zero_keeps_its_bound() {
    let mut probe = Probe::new("logaddexp next to zero", 0.03);
    for (ab @ [a, b], exact) in cases::<f64>(-620.0) {
        if near_zero::estimate(splat(Scalar, ab)).1.all() {
            // The low part of δ in e^b, and the series.
            let result = exact.round::<f64>().abs();
            let of_steps = 2_f64.powf(-131.5) * (b / LN_2 * 32.0).abs() * b.exp();
            let budget = Budget::Relative(0.97 * of_steps / result + 2.0 * U * result);
            let claims = each_kind!(s => near_zero::estimate(splat(s, ab)).0.enclosure());
            probe.check(&[a, b], exact, budget, claims);
        }
    }
}

#[test]
fn few_logarithms_of_complements_reach_the_last_tier() {
    let (mut left, mut left_in_f32) = (0, 0);
    for ab in complements(4000, 850.0) {
        let rounded = LogAddExp.middle_f64(splat(Pair(Fused), ab))[0];
        left += u32::from(!rounded.settled.all());
        let rounded = LogAddExp.middle_f32(splat(Pair(Fused), ab.map(|x| x as f32)))[0];
        left_in_f32 += u32::from(!rounded.settled.all());
    }
    assert!(left <= 10 && left_in_f32 <= 4, "{left}, {left_in_f32}");
}

#[test]
fn the_middle_tiers_round_any_input_correctly_and_the_fast_tier_leaves_few() {
    fn check<T: Tested>(rounded: Rounded<impl Simd<T>, T>, xy: &[T]) {
        let expected = oracle::rounded(Logaddexp, xy, 0);
        let is_right = same_value(rounded.value.lane(0), expected);
        assert!(is_right || !rounded.settled.all(), "{xy:?}");
    }
    for xy in inputs::<f64>(Logaddexp, Distribution::ALL, 2000) {
        check(LogAddExp.middle_f64(splat(Scalar, [xy[0], xy[1]]))[0], &xy);
        check(
            LogAddExp.middle_f64(splat(Pair(Fused), [xy[0], xy[1]]))[0],
            &xy,
        );
    }
    for xy in inputs::<f32>(Logaddexp, Distribution::ALL, 2000) {
        check(LogAddExp.middle_f32(splat(Scalar, [xy[0], xy[1]]))[0], &xy);
        check(
            LogAddExp.middle_f32(splat(Pair(Fused), [xy[0], xy[1]]))[0],
            &xy,
        );
    }
    let is_left = |xy: &&Vec<f64>| {
        let inputs = splat(Pair(Fused), [xy[0], xy[1]]);
        !LogAddExp.fast_f64(inputs).finish(inputs)[0].settled.all()
    };
    let usual = inputs::<f64>(Logaddexp, &[Distribution::OpenCl], 4000);
    assert!(usual.iter().filter(is_left).count() <= 10);
}

#[test]
fn the_last_tier_keeps_its_slack() {
    check_last_tier::<f32, 2>(Logaddexp, LogAddExp);
    check_last_tier::<f64, 2>(Logaddexp, LogAddExp);
    let mut worst = [0.0_f64; 2];
    let moderate = cases::<f64>(VANISHING)
        .into_iter()
        .filter(|([a, _], _)| a.abs() < 500.0);
    for (i, ([a, b], _)) in moderate.enumerate() {
        let long = Sum::<6>::of(a, b).magnitude;
        let share = share_between(Sum::<2>::of(a, b).magnitude, long)
            .max(share_between(Sum::<3>::of(a, b).magnitude, long));
        assert!(share < 1.0, "{a:e}, {b:e}: {share}");
        worst[0] = worst[0].max(share);
        if i % 41 == 0 {
            let share = (Long::from(a).exp() + Long::from(b).exp())
                .ln()
                .share_of_slack(long);
            assert!(share < 1.0, "{a:e}, {b:e} in 384 bits: {share}");
            worst[1] = worst[1].max(share);
        }
    }
    std::println!("logaddexp, last tier: {worst:.3?}");
    assert!(worst.iter().all(|&share| share > 0.01), "{worst:?}");
}
