//! Each part of the roots and norms alone: estimates against their bounds, and each tier.
//! `--nocapture` prints how much of each bound is used.

use std::vec::Vec;
use std::{format, println, vec};

use cpumath_core::Float;
use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};
use ulp_check::{Check, Distribution, Function, Profile, oracle};

use super::cbrt::{self, Cbrt, Rcbrt};
use super::hypot::{self, Norm, Rnorm};
use super::length::{root_f64, wide_root};
use super::newton::{NewtonRoot, is_safe};
use super::sqrt::{self, Rsqrt, Sqrt};
use super::square_sum::{self, SquareSum};
use crate::arith::Format;
use crate::driver::{Fast, Function as _, Inputs, Precision};
use crate::testing::{Budget, Claim, Claims, Fused, Probe, Tested, check_last_tier, inputs};
use crate::width::{Job, U, Width};

/// Runs `job` fused and on every back end here, of which the scalar one is unfused.
fn everywhere<T: Width, J: Job<T> + Copy>(job: J) -> Vec<J::Output> {
    let backends = Backend::available().map(|backend| T::with_vectors(backend, job));
    backends
        .chain([job.run(Fused), job.run(Pair(Fused))])
        .collect()
}

fn splat<S: Simd<T>, T: Width, const N: usize>(s: S, input: &[T]) -> Inputs<S, T, N> {
    core::array::from_fn(|i| Vector::splat(s, input[i]))
}

/// What a method claims for one input.
#[derive(Clone, Copy)]
struct Estimate<'a, M, T, const N: usize>(M, &'a [T]);

impl<M: NewtonRoot<N>, T: Width, const N: usize> Job<T> for Estimate<'_, M, T, N> {
    type Output = Option<Claim>;

    fn run<S: Isa + Simd<T>>(self, s: S) -> Option<Claim> {
        let x = splat(s, self.1);
        let step = || M::step(x).enclosure();
        is_safe(M::radicand(x)).all().then(step).claim()
    }
}

/// How many inputs the vector tiers leave: the first alone, and all.
#[derive(Clone, Copy)]
struct Unsettled<'a, M, T, const N: usize>(M, &'a [Vec<T>]);

impl<M: NewtonRoot<N>, T: Precision, const N: usize> Job<T> for Unsettled<'_, M, T, N> {
    type Output = [usize; 2];

    fn run<S: Isa + Simd<T>>(self, s: S) -> [usize; 2] {
        let mut left = [0; 2];
        for input in self.1 {
            let x = splat(s, input);
            let first = T::fast(self.0, x).finish(x);
            if !first[0].settled.all() {
                left[0] += 1;
                let later = T::unusual(self.0, first, x)[0].or(T::middle(self.0, x)[0]);
                left[1] += usize::from(!later.settled.all());
            }
        }
        left
    }
}

/// `budget` is the least that the derivation allows a step's error to be, on any back end.
fn check_method<T: Tested + Precision, M: NewtonRoot<N>, const N: usize>(
    function: Function,
    method: M,
    budget: f64,
) {
    let mut probe = Probe::new(format!("{function} {}", T::FORMAT), 0.001);
    for input in inputs::<T>(function, Distribution::ALL, 1000) {
        let exact = oracle::exact(function, &input, 0);
        let claims = everywhere(Estimate(method, &input));
        probe.check(&input, exact, Budget::OfStep(budget), claims);
    }

    // The last tier would hide a tier that settles nothing.
    let ordinary = inputs::<T>(function, &[Distribution::OpenCl], 4000);
    // A rough inverse leaves one norm in two thousand, to be decided at once.
    for [first, both] in everywhere(Unsettled(method, &ordinary)) {
        assert!(
            first <= if M::ORDER == 1 { 8 } else { 2 } && both == 0,
            "{function}: the tiers left {first}, then {both}"
        );
    }
    let mut unusual = inputs::<T>(function, &[Distribution::Bits], 2000);
    unusual.extend(
        [T::ZERO, -T::INFINITY, T::NAN]
            .map(|x| vec![x; N])
            .into_iter()
            .cycle()
            .take(30),
    );
    for [first, both] in everywhere(Unsettled(method, &unusual)) {
        assert!(
            first > 100 && both <= 2,
            "{function}: the tiers left {first}, then {both}"
        );
    }

    check_last_tier::<T, N>(function, method);
}

fn check_square_and_cube_roots<T: Tested + Precision>() {
    let delta = cbrt::seed_error::<T>();
    check_last_tier::<T, 1>(Function::Sqrt, Sqrt);
    check_method::<T, _, 1>(Function::Rsqrt, Rsqrt, 8.0 * T::U);
    check_method::<T, _, 1>(Function::Cbrt, Cbrt {}, 4.0 * delta + 7.7 * T::U);
    check_method::<T, _, 1>(Function::Rcbrt, Rcbrt {}, 2.0 * delta + 11.0 * T::U);
}

#[test]
fn square_and_cube_roots() {
    check_square_and_cube_roots::<f32>();
    check_square_and_cube_roots::<f64>();
}

fn check_norms<const N: usize>(function: Function, method: impl NewtonRoot<N>, reciprocal: bool) {
    let budget = (41 * N + 8) as f64;
    check_method::<f32, _, N>(function, method, budget * f32::U);
    check_method::<f64, _, N>(function, method, budget * U);

    let mut probe = Probe::new(format!("one {function} in f64"), 0.1);
    for input in inputs::<f32>(function, &[Distribution::OpenCl], 4000) {
        let wide = hypot::wide::<N>(input[..].try_into().unwrap(), reciprocal);
        let exact = oracle::exact(function, &input, 0);
        probe.check(&input, exact, Budget::Relative(3.5 * U), [wide.claim()]);
    }
}

#[test]
fn norms() {
    check_norms::<2>(Function::Hypot, Norm {}, false);
    check_norms::<3>(Function::Norm3d, Norm {}, false);
    check_norms::<4>(Function::Norm4d, Norm {}, false);
    assert!(Norm {}.single_f32(Scalar, [0.7, 0.3, 0.3, 0.3]).is_some());
}

#[test]
fn reciprocal_norms() {
    check_norms::<2>(Function::Rhypot, Rnorm {}, true);
    check_norms::<3>(Function::Rnorm3d, Rnorm {}, true);
    check_norms::<4>(Function::Rnorm4d, Rnorm {}, true);
    assert!(Rnorm {}.single_f32(Scalar, [0.7, 0.3]).is_some());
}

/// Multiplying x by 8 only scales every step, so [1, 8) stands for every `f32`.
#[test]
fn one_cube_root_is_within_its_bound_for_every_significand() {
    let (mut worst, mut left) = (0.0_f64, 0);
    for x in (1.0_f32.to_bits()..8.0_f32.to_bits()).map(f32::from_bits) {
        for (reciprocal, factor) in [(false, 1.0 / f64::from(x)), (true, f64::from(x))] {
            let wide = cbrt::wide(x.into(), reciprocal);
            let root = wide.value.lane(0);
            // The cube has three times the error, and four roundings of its own.
            let error = (root * root * root * factor - 1.0).abs() / 3.0 + 2.0 * U;
            worst = worst.max(error / wide.error.lane(0));
        }
        left += usize::from(Cbrt {}.single_f32(Scalar, [x]).is_none());
    }
    println!("one cube root in f64: {worst:.3}, {left} left");
    assert!(worst <= 1.0, "{worst}");
    assert!((1..25_000).contains(&left), "{left} left");
}

/// Checks the first approximations over three binades at each end of the safe range and at 1.
#[derive(Clone, Copy)]
struct Seeds;

impl<T: Tested> Job<T> for Seeds {
    type Output = ();

    fn run<S: Isa + Simd<T>>(self, s: S) {
        let mut probe = Probe::new(format!("sqrt {} without the divider", T::FORMAT), 0.001);
        let starts = [T::SAFE.0, 0, T::SAFE.1 - 3];
        for (start, step) in starts
            .into_iter()
            .flat_map(|start| (0..3000).map(move |step| (start, step)))
        {
            let x = T::from_f64((f64::from(step) / 1000.0).exp2()) * T::power_of_two(start);
            let lanes = Vector::splat(s, x);
            let error = |function, y: Vector<S, T>| {
                oracle::exact(function, &[x], 0).relative_error(&[y.lane(0).to_f64()])
            };

            let z = cbrt::guess(lanes).lane(0).to_f64();
            assert!(
                (1.0 - x.to_f64() * z * z * z).abs() <= cbrt::RADIUS,
                "guess at {x}"
            );
            assert!(
                error(Function::Rcbrt, cbrt::seed(lanes)) <= cbrt::seed_error::<T>(),
                "cube seed at {x}"
            );

            let inverse = sqrt::rough_reciprocal(lanes).lane(0).to_f64();
            assert!(
                (inverse * x.to_f64() - 1.0).abs() <= sqrt::RECIPROCAL_ERROR,
                "reciprocal of {x}"
            );

            let delta = sqrt::seed_error::<S, T>();
            assert!(
                error(Function::Rsqrt, sqrt::seed(lanes)) <= delta,
                "square seed at {x}"
            );
            // Another maker's CPU may use all the error that the instruction set allows.
            let allowed = sqrt::estimate_error::<S, T>() - 3.0 * T::U;
            for off in [-allowed, allowed] {
                let y = lanes.constant(T::from_f64((1.0 + off) / x.to_f64().sqrt()));
                assert!(
                    error(Function::Rsqrt, sqrt::refine(lanes, y)) <= delta,
                    "worst seed at {x}"
                );
            }

            let root = oracle::exact(Function::Sqrt, &[x], 0);
            let claim = sqrt::root_without_divider(lanes).enclosure().claim();
            probe.check(
                &x.to_f64(),
                root,
                Budget::OfStep(1.5 * delta + 8.0 * T::U),
                [claim],
            );
        }
    }
}

#[test]
fn seeds_are_within_their_bounds() {
    everywhere::<f32, _>(Seeds);
    everywhere::<f64, _>(Seeds);
}

#[test]
fn cube_series_is_within_its_bound() {
    for step in -10_000..=10_000 {
        let r = cbrt::RADIUS * f64::from(step) / 10_000.0;
        let series = cbrt::SERIES
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum * r + term);
        assert!(
            ((1.0 + r * series) * (1.0 - r).cbrt() - 1.0).abs() <= cbrt::SERIES_ERROR,
            "at {r}"
        );
    }
}

#[test]
fn the_safe_range_has_exact_ends() {
    fn check<T: Width>() {
        // A flushed subnormal must be negligible beside u² of the least radicand.
        assert!(T::SAFE.0 - 2 * T::DIGITS as i32 - 10 >= 1 - T::BIAS);
        let [low, high] =
            [T::SAFE.0, T::SAFE.1].map(|exponent| T::power_of_two(exponent).to_word());
        let safe = |word| is_safe(Vector::<_, T>::splat_word(Scalar, word)).all();
        assert_eq!(
            [low - 1, low, high - 1, high].map(safe),
            [false, true, true, false]
        );
        for word in [0, T::NAN.to_word(), T::ONE.to_word(), !T::SIGN_BIT] {
            assert!(!safe(word | T::SIGN_BIT));
            assert_eq!(safe(word), word == T::ONE.to_word());
        }
    }
    check::<f32>();
    check::<f64>();
}

#[test]
fn square_sums_and_their_roots_are_within_their_bounds() {
    fn check<T: Tested>(square_sum: fn(Backend, &[T]) -> SquareSum) {
        let mut probe = Probe::new(format!("norm {}", T::FORMAT), 0.001);
        let mut vectors = inputs::<T>(Function::Norm, Distribution::ALL, 40);
        let long = inputs::<T>(Function::Cbrt, &[Distribution::OpenCl], 40_000).concat();
        // Growth forces a block to be added again; decay leaves a bias that is far too large.
        for rate in [0.0, 1e-3, -1e-3] {
            let ramp = |(i, &x): (usize, &T)| x * T::from_f64((rate * i as f64).exp());
            vectors.push(long.iter().enumerate().map(ramp).collect());
        }
        let mut worst = 0.0;
        for (x, backend) in vectors
            .iter()
            .flat_map(|x| Backend::available().map(move |backend| (x, backend)))
        {
            let sum = square_sum(backend, x);
            if !is_safe(Vector::splat(Scalar, sum.high)).all() {
                continue;
            }
            // The oracle knows roots, so take the sum's to 2^−150 with two Newton steps.
            let high = sum.high + sum.low;
            let low = sum.high - high + sum.low;
            let root = high.sqrt();
            let residual = root.mul_add(-root, high);
            let step = (residual + low) / (2.0 * root);
            let rest = (step.mul_add(-2.0 * root, residual) + low - step * step) / (2.0 * root);
            let error =
                2.0 * oracle::exact(Function::Norm, x, 0).relative_error(&[root, step, rest]);
            let share = error / (sum.error / high * f64::power_of_two(-106));
            assert!(share <= 1.0, "{backend}, {} elements: {share}", x.len());
            worst = share.max(worst);

            let of_sum = sum.error / high * U * U / 2.0;
            for (function, reciprocal) in [(Function::Norm, false), (Function::Rnorm, true)] {
                let exact = oracle::exact(function, x, 0);
                if T::BITS == 32 {
                    let wide = wide_root(sum, reciprocal);
                    let budget = Budget::Relative(of_sum + 2.5 * U);
                    probe.check(&x.len(), exact, budget, [wide.claim()]);
                } else {
                    let step = root_f64(sum, reciprocal);
                    let claim = (step.error < 0.25).then(|| step.enclosure()).claim();
                    let budget = Budget::OfStep(17.0 * U + 4.0 * of_sum / U);
                    probe.check(&x.len(), exact, budget, [claim]);
                }
            }
        }
        println!("square sum {}: {worst:.4}", T::FORMAT);
        assert!(worst > 0.0);
    }
    check(square_sum::of_f32);
    check(square_sum::of_f64);
}

#[test]
fn the_last_tier_of_slices_alone() {
    fn check<T: Tested + Into<f64>>() {
        for (function, reciprocal) in [(Function::Norm, false), (Function::Rnorm, true)] {
            let check = Check::<T>::new(function)
                .profile(Profile::Exact)
                .samples(50_000);
            check
                .values(|x, _| T::from_f64(hypot::exact(Format::of::<T>(), x, reciprocal)))
                .assert_passed();
        }
    }
    check::<f32>();
    check::<f64>();
}
