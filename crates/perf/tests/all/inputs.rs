//! Unusual inputs are what their labels say, in every type.

use conformance::operations::{Case, Number, find};
use cpumath_simd::Backend;
use half::{bf16, f16};
use perf::inputs;
use perf::workload::{FULL_PLAN, Workload};

fn workload(label: &str) -> &'static Workload {
    FULL_PLAN
        .iter()
        .find(|w| w.to_string() == label)
        .expect(label)
}

fn case<T: perf::peers::Benched>(label: &str) -> Case<T> {
    let workload = workload(label);
    inputs::case(&find(&workload.operation).unwrap(), workload, 1, &[]).unwrap()
}

fn share<T: Number>(values: &[T], wanted: impl Fn(f64) -> bool) -> f64 {
    values.iter().filter(|x| wanted(x.as_f64())).count() as f64 / values.len() as f64
}

#[test]
fn many_squares_and_cubes_are_midpoints() {
    fn check<T: perf::peers::Benched>(size: usize) {
        for (variant, exponent) in [("squares", 2), ("cubes", 3)] {
            let case = case::<T>(&format!("pown {} {size} {variant}", T::NAME));
            assert!(case.n.iter().all(|&n| n == exponent as i32));
            let is_midpoint = |x: f64| {
                let power = (x as u64).pow(exponent);
                power.ilog2() - power.trailing_zeros() == T::DIGITS
            };
            assert!(share(&case.x, is_midpoint) > 0.03, "{} {variant}", T::NAME);
        }
    }
    check::<f16>(65_536);
    check::<bf16>(65_536);
    check::<f32>(256);
}

#[test]
fn subnormals_are_those_of_the_type() {
    fn check<T: perf::peers::Benched>(least_normal: f64) {
        let is_subnormal = |x: f64| x != 0.0 && x.abs() < least_normal;
        let label = format!("gelu {} 65536 subnormal", T::NAME);
        let results = case::<T>(&label).results(find("gelu").unwrap().run, Backend::best());
        assert!(share(&results.values, is_subnormal) > 0.9, "{label}");
        let arguments = case::<T>(&format!("{label} arguments")).x;
        assert!(share(&arguments, is_subnormal) > 0.9, "{label} arguments");
    }
    check::<f16>(f16::MIN_POSITIVE.into());
    check::<bf16>(bf16::MIN_POSITIVE.into());
    check::<f64>(f64::MIN_POSITIVE);
}

#[test]
fn exact_sums_cancel_and_land_on_ties() {
    let tie = case::<f32>("exact_sum f32 65536 tie").x;
    assert_eq!(
        ulp_check::sums::sum(&tie).round::<f64>(),
        1.0 + f64::from(f32::EPSILON) / 2.0
    );
    let cancelling = case::<f64>("exact_sum f64 65536 cancelling").x;
    assert!(cancelling.contains(&ulp_check::sums::sum(&cancelling).round()));
}

#[test]
fn a_sum_has_one_infinity() {
    let x = case::<f32>("mean f32 256 one infinity").x;
    assert_eq!(share(&x, f64::is_infinite), 1.0 / 256.0);
}

#[test]
fn the_f32_yardstick_has_the_values_of_the_half_type() {
    let label = "pow bf16 65536 near 1";
    let (half, mut widened) = (case::<bf16>(label), case::<f32>("pow f32 65536 tiny"));
    inputs::widen(&half, &mut widened);
    for (half, widened) in [(&half.x, &widened.x), (&half.y, &widened.y)] {
        assert!(half.iter().map(|x| x.to_f32()).eq(widened.iter().copied()));
    }
}
