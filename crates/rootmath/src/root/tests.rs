//! Each part of the roots and norms alone: estimates against their bounds, tiers, and fall-backs.
//! `--nocapture` prints how much of each bound is used.

use std::vec::Vec;
use std::{println, vec};

use cpumath_core::Float;
use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};
use ulp_check::{Check, Distribution, Function, Inputs, Profile, oracle};

use super::*;
use crate::fused::Fused;
use crate::width::Job;

pub(super) trait Tested: Width + ulp_check::Float {}
impl<T: Width + ulp_check::Float> Tested for T {}

/// Runs `job` fused and on every back end here, of which the scalar one is unfused.
fn everywhere<T: Width, J: Job<T> + Copy>(job: J) -> Vec<J::Output> {
    let backends = Backend::available().map(|backend| T::with_vectors(backend, job));
    backends.chain([job.run(Fused)]).collect()
}

pub(super) fn inputs<T: Tested>(
    function: Function,
    distributions: &[Distribution],
    count: u64,
) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    for &distribution in distributions {
        let random = Inputs::Random {
            distribution,
            count,
            seed: 4,
        };
        for batch in random.batches::<T>(function) {
            all.extend((0..batch.len()).map(|i| batch.floats(i)));
        }
    }
    all
}

fn splat<S: Simd<T>, T: Width, const N: usize>(
    s: S,
    input: &[T],
) -> (Vector<S, T>, [Vector<S, T>; N]) {
    (
        Vector::splat(s, input[0]),
        core::array::from_fn(|i| Vector::splat(s, input[i + 1])),
    )
}

/// An estimate's error as a share of its bound.
fn share_of_bound<S: Simd<T>, T: Width>(estimate: Estimate<S, T>, exact: ulp_check::Exact) -> f64 {
    let [y, residual, slope] =
        [estimate.value, estimate.residual, estimate.slope].map(|v| v.lane(0).to_f64());
    let product = residual * slope;
    let correction = product * estimate.factor;
    let lost = product.mul_add(estimate.factor, -correction)
        + residual.mul_add(slope, -product) * estimate.factor;
    let bound = estimate.error * (correction / y).abs().max(T::U / 4.0);
    exact.relative_error(&[y, correction, lost]) / bound
}

/// The largest share of its bound that a method's estimate uses.
#[derive(Clone, Copy)]
struct WorstShare<'a, M, T, const N: usize>(M, &'a [(Vec<T>, ulp_check::Exact)]);

impl<M: Method<N>, T: Width, const N: usize> Job<T> for WorstShare<'_, M, T, N> {
    type Output = f64;

    fn run<S: Isa + Simd<T>>(self, s: S) -> f64 {
        let mut worst = 0.0;
        for (input, exact) in self.1 {
            let (x, rest) = splat(s, input);
            if is_safe(M::radicand(x, rest)).all() {
                let share = share_of_bound(M::estimate(M::head(x, rest), x, rest), *exact);
                assert!(share <= 1.0, "{input:?} uses {share} of its bound");
                worst = share.max(worst);
            }
        }
        worst
    }
}

/// How many inputs the vector tiers leave: the first alone, and both.
#[derive(Clone, Copy)]
struct Unsettled<'a, M, T, const N: usize>(M, &'a [Vec<T>]);

impl<M: Method<N>, T: Width, const N: usize> Job<T> for Unsettled<'_, M, T, N> {
    type Output = [usize; 2];

    fn run<S: Isa + Simd<T>>(self, s: S) -> [usize; 2] {
        let mut left = [0; 2];
        for input in self.1 {
            let (x, rest) = splat(s, input);
            if !self.0.fast(M::head(x, rest), x, rest).settled.all() {
                left[0] += 1;
                left[1] += usize::from(!Kernel::<T, N>::general(self.0, s, x, rest).settled.all());
            }
        }
        left
    }
}

fn check_method<T: Tested, M: Method<N>, const N: usize>(function: Function, method: M) {
    let with_exact = |input: Vec<T>| {
        let exact = oracle::exact(function, &input, 0);
        (input, exact)
    };
    let cases: Vec<_> = inputs(function, &Distribution::ALL, 1000)
        .into_iter()
        .map(with_exact)
        .collect();
    let shares = everywhere(WorstShare(method, &cases));
    println!("{function} {}: {shares:.3?}", T::FORMAT);
    assert!(
        shares.iter().all(|&share| share > 0.001),
        "{function}: nothing was measured"
    );

    // The fall-back would hide a tier that settles nothing.
    let ordinary = inputs::<T>(function, &[Distribution::OpenCl], 4000);
    for [first, _] in everywhere(Unsettled(method, &ordinary)) {
        assert!(first <= 2, "{function}: the first tier left {first}");
    }
    let mut unusual = inputs::<T>(function, &[Distribution::Bits], 2000);
    // The least results and the least norms are the fall-back's.
    unusual.retain(|input| {
        let [length, result] =
            [Function::Norm, function].map(|f| oracle::rounded(f, input, 0).magnitude());
        let scalable =
            N == 0 || length > T::power_of_two((T::SAFE.0 / 2 - T::RESCALE).max(1 - T::BIAS));
        scalable && result > T::power_of_two(1 - T::BIAS)
    });
    unusual.extend(
        [T::ZERO, -T::INFINITY, T::NAN]
            .map(|x| vec![x; N + 1])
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

    let check = Check::<T>::new(function)
        .profile(Profile::Exact)
        .samples(20_000);
    check
        .values(|a, _| M::fall_back(a[0], core::array::from_fn(|i| a[i + 1])))
        .assert_passed();
}

fn check_both_widths<M: Method<N>, const N: usize>(function: Function, method: M) {
    check_method::<f32, M, N>(function, method);
    check_method::<f64, M, N>(function, method);
}

#[test]
fn reciprocal_square_root() {
    check_both_widths(Function::Rsqrt, Rsqrt);
}

#[test]
fn cube_roots() {
    check_both_widths(Function::Cbrt, Cbrt {});
    check_both_widths(Function::Rcbrt, Rcbrt {});
}

#[test]
fn norms() {
    check_both_widths::<_, 1>(Function::Hypot, Norm {});
    check_both_widths::<_, 2>(Function::Norm3d, Norm {});
    check_both_widths::<_, 3>(Function::Norm4d, Norm {});
}

#[test]
fn reciprocal_norms() {
    check_both_widths::<_, 1>(Function::Rhypot, Rnorm {});
    check_both_widths::<_, 2>(Function::Rnorm3d, Rnorm {});
    check_both_widths::<_, 3>(Function::Rnorm4d, Rnorm {});
}

/// Checks the first approximations over three binades at each end of the safe range and at 1.
#[derive(Clone, Copy)]
struct Seeds;

impl<T: Tested> Job<T> for Seeds {
    type Output = ();

    fn run<S: Isa + Simd<T>>(self, s: S) {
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

            let z = cube::guess(lanes).lane(0).to_f64();
            assert!(
                (1.0 - x.to_f64() * z * z * z).abs() <= cube::RADIUS,
                "guess at {x}"
            );
            assert!(
                error(Function::Rcbrt, cube::seed(lanes)) <= cube::seed_error::<T>(),
                "cube seed at {x}"
            );

            let delta = square::seed_error::<S, T>();
            assert!(
                error(Function::Rsqrt, square::seed(lanes)) <= delta,
                "square seed at {x}"
            );
            // Another maker's CPU may use all the error that the instruction set allows.
            let allowed = square::estimate_error::<S, T>() - 3.0 * T::U;
            for off in [-allowed, allowed] {
                let y = lanes.constant(T::from_f64((1.0 + off) / x.to_f64().sqrt()));
                assert!(
                    error(Function::Rsqrt, square::refine(lanes, y)) <= delta,
                    "worst seed at {x}"
                );
            }

            let root = oracle::exact(Function::Sqrt, &[x], 0);
            assert!(
                share_of_bound(square::root_without_divider(lanes), root) <= 1.0,
                "sqrt at {x}"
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
        let r = cube::RADIUS * f64::from(step) / 10_000.0;
        let series = cube::SERIES
            .iter()
            .rev()
            .fold(0.0, |sum, term| sum * r + term);
        assert!(
            ((1.0 + r * series) * (1.0 - r).cbrt() - 1.0).abs() <= cube::SERIES_ERROR,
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
fn square_sums_are_within_their_bounds() {
    fn check<T: Tested>(square_sum: fn(Backend, &[T]) -> length::SquareSum) {
        let mut vectors = inputs::<T>(Function::Norm, &Distribution::ALL, 40);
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
        }
        println!("square sum {}: {worst:.4}", T::FORMAT);
        assert!(worst > 0.0);
    }
    check(length::square_sum_short::<f32>);
    check(length::square_sum_f64);
}

#[test]
fn slice_fall_back_alone() {
    fn check<T: Tested>() {
        for (function, reciprocal) in [(Function::Norm, false), (Function::Rnorm, true)] {
            let check = Check::<T>::new(function)
                .profile(Profile::Exact)
                .samples(50_000);
            check
                .values(|x, _| norm::exact(x.iter().map(|x| x.to_f64()), reciprocal))
                .assert_passed();
        }
    }
    check::<f32>();
    check::<f64>();
}
