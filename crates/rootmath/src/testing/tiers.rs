//! The tests that every transcendental function of one input takes, each of one tier alone.

use std::vec;
use std::vec::Vec;

use cpumath_simd::vector::{Pair, Scalar, Vector};
use ulp_check::{Check, Distribution, Exact, Function, oracle, same_value};

use super::long::Long;
use super::samples::{Tested, inputs, scattered};
use super::slack::{integer, share_between, share_of_slack};
use super::tokens::Fused;
use crate::arith::{Approximate, Format};
use crate::cores::maclaurin::Maclaurin;
use crate::driver::{self, Fast, last_tier};

/// Arguments of every kind, and small ones, with their exact results. Left out are results that are
/// not normal numbers, and arguments so tiny that a radius in proportion to them would underflow.
pub fn cases<T: Tested>(function: Function) -> Vec<(T, Exact)> {
    let drawn = inputs::<T>(function, Distribution::ALL, 400).concat();
    let small = scattered(1500).map(|(a, b)| (2.0 * a - 1.0) * (-12.0 * b * b).exp2());
    let near = small.flat_map(|x| [x, 1.0 + x]).map(T::from_f64);
    let least = T::power_of_two(3 * T::DIGITS as i32 - T::BIAS);
    let is_normal = |x: T| (T::power_of_two(1 - T::BIAS)..T::INFINITY).contains(&x.magnitude());
    (drawn.into_iter().chain(near))
        .map(|x| (x, oracle::exact(function, &[x], 0)))
        .filter(|&(x, exact)| {
            let result = exact.round::<T>();
            let is_tiny = x.magnitude() < least && result.magnitude() < least;
            x.magnitude() < T::INFINITY && is_normal(result) && !is_tiny
        })
        .collect()
}

/// Checks that the middle and the last tier round correctly on their own, and that the earlier tiers leave
/// them few lanes.
pub fn check_tiers<F: driver::Function<1>>(function: Function, f: F) {
    for x in inputs::<f64>(function, Distribution::ALL, 400).concat() {
        if !f.special([Vector::splat(Scalar, x)])[0].settled.all() {
            let expected = oracle::rounded(function, &[x], 0);
            let (plain, fused) = (
                f.middle_f64([Vector::splat(Scalar, x)])[0],
                f.middle_f64([Vector::splat(Pair(Fused), x)])[0],
            );
            let results = [
                (plain.settled.all(), plain.value.lane(0)),
                (fused.settled.all(), fused.value.lane(0)),
            ];
            for (settled, value) in results {
                assert!(
                    !settled || same_value(value, expected),
                    "{function}({x:e}) in the middle tier"
                );
            }
        }
    }
    if let Some(series) = F::SERIES {
        check_series(function, f, series);
    }
    check_last_tier::<f32, 1>(function, f);
    check_last_tier::<f64, 1>(function, f);

    let usual = inputs::<f64>(function, &[Distribution::OpenCl], 4000).concat();
    let [fast, _] = left_by_tiers(f, &usual);
    assert!(fast <= 20, "{function}: the fast tier left {fast}");
    let structured = structured();
    let [_, middle] = left_by_tiers(f, &structured);
    assert!(middle <= 10, "{function}: the middle tier left {middle}");
}

/// The series takes nearly all small arguments from the general routine, so each is checked alone.
fn check_series(function: Function, f: impl driver::Function<1>, series: Maclaurin) {
    for (x, exact) in cases::<f64>(function) {
        if x != 0.0 && x.abs() < 1.0 / 256.0 {
            let (format, expected) = (Format::of::<f64>(), exact.round::<f64>());
            assert_eq!(series.round(format, x), Some(expected), "{function}({x:e})");
            assert_eq!(f.last(format, [x]), [expected], "{function}({x:e})");
        }
    }
}

/// What real data holds: masks, integers, powers of two, and the floats next to 0 and ±1.
fn structured() -> Vec<f64> {
    let mut all = vec![f64::INFINITY, f64::NAN, f64::MAX, 5e-324];
    for i in (0..1100).map(f64::from) {
        let step = i * f64::EPSILON / 2.0;
        all.extend([i, i.exp2(), (-i).exp2(), step, 1.0 + step, 1.0 - step]);
    }
    all.into_iter().flat_map(|x| [x, -x]).collect()
}

/// How many of the arguments are left after the inline tiers, and after the middle one.
fn left_by_tiers(f: impl driver::Function<1>, arguments: &[f64]) -> [usize; 2] {
    let mut left = [0; 2];
    for x in arguments.iter().map(|&x| Vector::splat(Pair(Fused), x)) {
        let first = f.fast_f64([x]).finish([x]);
        if !f.unusual_f64(first, [x])[0].settled.all() {
            left[0] += 1;
            left[1] += usize::from(!f.middle_f64([x])[0].settled.all());
        }
    }
    left
}

/// Checks that the last tier rounds every kind of input correctly.
pub fn check_last_tier<T: Tested, const N: usize>(function: Function, f: impl driver::Function<N>) {
    let exact = |a: &[T], _| {
        let inputs = core::array::from_fn(|i| a[i].to_f64());
        T::from_f64(last_tier(f, Format::of::<T>(), inputs)[0])
    };
    let check = Check::<T>::new(function).samples(20_000);
    check.values(exact).assert_passed();
}

/// Checks the last tier's series and short approximations against its longest, and that against the oracle's
/// 128 bits. On some arguments all its 384 bits are checked against the function's `definition`.
/// `number` gives the magnitude of the result, where the last tier approximates it.
pub fn check_slack<F: driver::Function<1>, A: Approximate>(
    function: Function,
    _: F,
    definition: impl Fn(Long) -> Long,
    number: impl Fn(f64) -> Option<A>,
) {
    let (mut worst, mut worst_long) = (0.0_f64, 0.0_f64);
    let all = cases::<f64>(function).into_iter();
    let approximated = all.filter_map(|(x, exact)| Some((x, exact, number(x)?)));
    for (i, (x, exact, number)) in approximated.enumerate() {
        let share = share_of_slack::<2>(&number).max(share_of_slack::<3>(&number));
        assert!(share < 1.0, "{function}({x:e}) uses {share} of its slack");
        worst = worst.max(share);

        let long = number.approximate::<6>();
        if i % 41 == 0 {
            let share = definition(x.into()).share_of_slack(long);
            assert!(share < 1.0, "{function}({x:e}) in 384 bits: {share}");
            worst_long = worst_long.max(share);
        }
        if let Some(magnitude) = F::SERIES.and_then(|series| series.magnitude(x)) {
            let share = share_between(magnitude, long);
            assert!(share < 1.0, "{function}({x:e}) by its series: {share}");
        }
        let sign = exact.round::<f64>().signum();
        let part = |i: usize| {
            let bits = (integer(long.fraction) >> (336 - 48 * i)) % (1_u64 << 48);
            sign * bits as f64 * 2_f64.powi(-48 * (i as i32 + 1))
        };
        let error = exact
            .scaled(-long.exponent)
            .relative_error(&[0, 1, 2, 3, 4].map(part));
        assert!(
            error < 2_f64.powi(-125),
            "{function}({x:e}) is off by {error:e}"
        );
    }
    std::println!("{function}, last tier: {worst:.3}, in 384 bits {worst_long:.3}");
    let least = worst.min(worst_long);
    assert!(least > 0.01, "{function} used only {least} of its slack");
}

/// Probes an `f32` function in `f64` lanes. The expression gives a `Wide`, or an `Option` of one.
macro_rules! in_wide_lanes {
    ($function:expr, $budget:expr, |$x:ident| $wide:expr) => {{
        use cpumath_simd::vector::Vector;
        use $crate::testing::{Budget, Probe, cases, each_kind};
        let mut probe = Probe::new(std::format!("{} f32 in f64 lanes", $function), 0.03);
        for (x, exact) in cases::<f32>($function) {
            let claims = each_kind!(s => { let $x = Vector::splat(s, x); $wide });
            probe.check(&x, exact, Budget::from($budget), claims);
        }
    }};
}

/// Probes a fast tier in double words with each type and table, fused and (in `f64`) not. The two
/// budgets are the least relative radius in `f32` and in `f64`.
macro_rules! in_each_table {
    ($function:expr, $budgets:expr, |$x:ident: $T:ident, $N:ident| { $enclosure:expr }) => {{
        use cpumath_simd::vector::{Pair, Vector};
        use $crate::testing::{Budget, Claims, Fused, Probe, cases};
        let [single, double]: [f64; 2] = $budgets;
        let mut probe = Probe::new(std::format!("{} in double words of f32", $function), 0.1);
        for (x, exact) in cases::<f32>($function) {
            type $T = f32;
            let $x = Vector::splat(Pair(Fused), x);
            let claims = [
                { const $N: usize = 8; Claims::claim($enclosure) },
                { const $N: usize = 32; Claims::claim($enclosure) },
            ];
            probe.check(&x, exact, Budget::Relative(single), claims);
        }
        let mut probe = Probe::new(std::format!("{} in double words of f64", $function), 0.2);
        for (x, exact) in cases::<f64>($function) {
            type $T = f64;
            const $N: usize = 32;
            let claims = $crate::testing::each_kind!(s => { let $x = Vector::splat(s, x); $enclosure });
            probe.check(&x, exact, Budget::Relative(double), claims);
        }
    }};
}

/// Probes a middle tier, whose expression gives a `TripleWord` or an `Option` of one. The budget
/// maps an argument and its result to the least relative radius.
macro_rules! in_triple_words {
    ($function:expr, $budget:expr, |$x:ident| $triple:expr) => {{
        use cpumath_simd::vector::Vector;
        use $crate::testing::{Budget, Probe, cases, each_kind};
        let mut probe = Probe::new(std::format!("{} in triple words", $function), 0.1);
        let budget: &dyn Fn(f64, f64) -> f64 = &$budget;
        for (x, exact) in cases::<f64>($function) {
            let claims = each_kind!(s => { let $x = Vector::splat(s, x); $triple });
            probe.check(&x, exact, Budget::Relative(budget(x, exact.round())), claims);
        }
    }};
}

pub(crate) use {in_each_table, in_triple_words, in_wide_lanes};
