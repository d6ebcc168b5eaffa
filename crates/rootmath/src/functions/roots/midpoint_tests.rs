//! The tiers that decide a root next to a midpoint: their bound, and that they settle ordinary data.

use std::vec::Vec;
use std::{println, vec};

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Scalar, Simd, Vector};
use dashu_int::IBig;
use ulp_check::{Distribution, Function, oracle};

use super::cbrt::{Cbrt, Rcbrt};
use super::hypot::{Norm, Rnorm};
use super::midpoint::{doubt, overshoot};
use super::newton::NewtonRoot;
use super::second_pass;
use super::sqrt::Rsqrt;
use crate::arith::{Bracket, decompose};
use crate::driver::{Fast, Precision};
use crate::testing::{Fused, Tested, inputs, scattered};

/// The bits after the point of [`fixed`].
const POINT: usize = 400;

fn fixed(x: f64) -> IBig {
    let (digits, exponent) = decompose(x.abs());
    let magnitude = if x == 0.0 {
        IBig::ZERO
    } else {
        IBig::from(digits) << (exponent + POINT as i32) as usize
    };
    if x < 0.0 { -magnitude } else { magnitude }
}

fn check_bound<M: NewtonRoot<N>, T: Tested, const N: usize>(function: Function) {
    let mut worst = 0.0_f64;
    for hard in inputs::<T>(function, &[Distribution::NearMidpoint], 3000) {
        let mut input = [T::ZERO; 4];
        input
            .iter_mut()
            .zip(hard)
            .for_each(|(slot, x)| *slot = x.magnitude());
        if !input[..N].iter().all(|x| (1e-9..1e9).contains(&x.to_f64())) {
            continue;
        }
        // A power of two takes the result into [1, 2).
        let binade = oracle::rounded(function, &input[..N], 0)
            .to_f64()
            .log2()
            .floor() as i32;
        input = input.map(|x| x * T::power_of_two(-binade * M::ORDER));
        let root = oracle::rounded(function, &input[..N], 0);

        let times = |a: IBig, b: IBig| (a * b) >> POINT;
        let midpoint = fixed(root.to_f64()) + fixed(T::U);
        let degree = M::ORDER.abs().max(2);
        let power = (1..degree).fold(midpoint.clone(), |power, _| times(power, midpoint.clone()));
        let terms = input[..N].iter().map(|x| fixed(x.to_f64()));
        let radicand = terms
            .map(|x| if N == 1 { x } else { times(x.clone(), x) })
            .sum();
        let exact = if M::ORDER > 0 {
            power - radicand
        } else {
            times(power, radicand) - fixed(1.0)
        };

        fn on<M: NewtonRoot<N>, S: Simd<T>, T: Tested, const N: usize>(
            s: S,
            root: T,
            input: [T; 4],
        ) -> f64 {
            let (input, root) = (input.map(|x| Vector::splat(s, x)), Vector::splat(s, root));
            overshoot::<M, S, T, N>(root, core::array::from_fn(|i| input[i]))
                .lane(0)
                .to_f64()
        }
        for found in [
            on::<M, _, T, N>(Scalar, root, input),
            on::<M, _, T, N>(Fused, root, input),
        ] {
            let error = ((fixed(found) - &exact) >> (POINT - 250))
                .to_f64()
                .value()
                .abs()
                / 2_f64.powi(250);
            worst = worst.max(error / (doubt::<T>() + 2.1 * T::U * found.abs()));
        }
    }
    println!("{function} {} at a midpoint: {worst:.3}", T::FORMAT);
    assert!((0.1..1.0).contains(&worst), "{function}: {worst}");
}

/// The result of the vector tiers, if they settle it.
fn settled<M: NewtonRoot<N>, S: Isa + Simd<T>, T: Precision, const N: usize>(
    s: S,
    method: M,
    input: &[T],
) -> Option<T> {
    let x = core::array::from_fn(|i| Vector::splat(s, input[i]));
    let [first] = T::unusual(method, T::fast(method, x).finish(x), x);
    let last = first.or(T::middle(method, x)[0]);
    last.settled.all().then(|| last.value.lane(0))
}

fn check_settling<M: NewtonRoot<N>, T: Tested + Precision, const N: usize>(
    function: Function,
    method: M,
) where
    Scalar: Simd<T>,
    Pair<Fused>: Simd<T>,
{
    let mut ordinary = Vec::new();
    for k in (-200..=200).map(f64::from) {
        let (near, t) = (1.0 + k * T::U, T::from_f64(0.1 * k + 20.1).to_f64());
        ordinary.extend([
            [near, 0.0, 0.0, 0.0],
            [-64.0 * near, 0.0, 0.0, 0.0],
            [3.0 * t, 4.0 * t, 0.0, 0.0],
            [t, 2.0 * t, 2.0 * t, 4.0 * t],
        ]);
    }
    let ordinary = Vec::from_iter(
        ordinary
            .iter()
            .map(|input| input.map(T::from_f64)[..N].to_vec()),
    );
    let hard = inputs::<T>(function, &[Distribution::NearMidpoint], 2000);
    // Hard inputs with four coordinates often have one that is too tiny for triple words.
    for (all, must_settle) in [(ordinary, true), (hard, N < 3)] {
        let mut left = 0;
        for input in &all {
            let expected = oracle::rounded(function, input, 0);
            for result in [
                settled(Scalar, method, input),
                settled(Pair(Fused), method, input),
            ] {
                assert!(
                    result.is_none_or(|result| ulp_check::same_value(result, expected)),
                    "{function}{input:?}"
                );
                left += usize::from(result.is_none());
            }
        }
        println!("{function} {}: {left} of {} left", T::FORMAT, 2 * all.len());
        assert!(left == 0 || !must_settle, "{function}: {left} left");
    }
}

fn check<M: NewtonRoot<N>, const N: usize>(function: Function, method: M) {
    check_bound::<M, f32, N>(function);
    check_bound::<M, f64, N>(function);
    check_settling::<M, f32, N>(function, method);
    check_settling::<M, f64, N>(function, method);
}

#[test]
fn midpoints_are_decided_on_vectors() {
    check(Function::Rsqrt, Rsqrt);
    check(Function::Cbrt, Cbrt {});
    check(Function::Rcbrt, Rcbrt {});
    check::<_, 2>(Function::Hypot, Norm {});
    check::<_, 2>(Function::Rhypot, Rnorm {});
    check::<_, 4>(Function::Norm4d, Norm {});
    check::<_, 4>(Function::Rnorm4d, Rnorm {});
}

/// The least coordinate leaves this norm within the error bound of a midpoint, but not on it.
#[test]
fn a_norm_with_a_tiny_coordinate_is_not_taken_for_a_tie() {
    let input = [0xbf80_1d08, 0xbf2d_f4be, 0x3974_72db].map(f32::from_bits);
    let expected = oracle::rounded(Function::Norm3d, &input, 0);
    assert_eq!(expected.to_bits() % 2, 1, "a tie would round to even");
    for result in [
        settled::<_, _, _, 3>(Scalar, Norm {}, &input),
        settled::<_, _, _, 3>(Pair(Fused), Norm {}, &input),
    ] {
        assert!(result.is_none_or(|result| result == expected), "{result:?}");
    }
}

/// Results with every number of bits, of which many are midpoints of the next finer grid.
#[test]
fn subnormal_norms_are_rounded_once_on_vectors() {
    fn check<M: NewtonRoot<2>, T: Tested + Precision>(
        function: Function,
        method: M,
        scale: impl Fn(i32) -> f64,
    ) {
        let mut left = 0;
        for (i, (a, b)) in (0..).zip(scattered(5000)) {
            let input = [a, b].map(|x| T::from_f64(x * scale(i % T::DIGITS as i32)));
            let expected = oracle::rounded(function, &input, 0);
            for result in [
                settled(Scalar, method, &input),
                settled(Pair(Fused), method, &input),
            ] {
                assert!(
                    result.is_none_or(|result| result == expected),
                    "{function}{input:?}"
                );
                left += usize::from(result.is_none());
            }
        }
        assert!(left < 20, "{function}: {left} left");
    }
    check::<_, f32>(Function::Hypot, Norm {}, |depth| {
        f64::from(f32::MIN_POSITIVE) / 2_f64.powi(depth)
    });
    check::<_, f64>(Function::Hypot, Norm {}, |depth| {
        f64::MIN_POSITIVE / 2_f64.powi(depth)
    });
    check::<_, f32>(Function::Rhypot, Rnorm {}, |_| f32::MAX.into());
    check::<_, f64>(Function::Rhypot, Rnorm {}, |_| f64::MAX);
}

type SecondPass<T> = fn(Backend, &[T], f64, Bracket<Scalar, T>, bool) -> Option<T>;

fn check_slices<T: Tested>(second_pass: SecondPass<T>) {
    let mut slices = Vec::from_iter((1..100).map(|k| vec![T::from_f64(0.01 * f64::from(k)); 100]));
    slices.extend([0.13, 0.27].map(|x| vec![T::from_f64(x); 10_000]));
    // A zero does not count as the least element.
    slices.extend((1..100).map(|k| {
        [0.0, 3.0, 0.0, -4.0, 0.0]
            .map(|x| T::from_f64(x * T::from_f64(0.1 * f64::from(k)).to_f64()))
            .to_vec()
    }));
    for (function, reciprocal) in [(Function::Norm, false), (Function::Rnorm, true)] {
        for x in &slices {
            let expected = oracle::rounded(function, x, 0);
            let rough = x.iter().map(|x| x.to_f64().powi(2)).sum();
            for (backend, step) in
                Backend::available().flat_map(|backend| [(backend, -1), (backend, 1)])
            {
                let near = Vector::splat(Scalar, expected);
                let far = Vector::splat_word(Scalar, expected.to_word().wrapping_add_signed(step));
                let result = second_pass(backend, x, rough, Bracket { near, far }, reciprocal);
                assert_eq!(
                    result,
                    Some(expected),
                    "{function} of {} times {}",
                    x.len(),
                    x[1]
                );
            }
        }
    }
    // The tiny element would break a tie, but the sums cannot hold it.
    let (x, near) = ([1.0, 1e-30].map(T::from_f64), Vector::splat(Scalar, T::ONE));
    let bracket = Bracket {
        near,
        far: near.int_add(near.word(1)),
    };
    assert_eq!(second_pass(Backend::best(), &x, 1.0, bracket, false), None);
}

#[test]
fn constant_slices_are_decided_on_vectors() {
    check_slices::<f32>(second_pass::of_up_to_f32);
    check_slices::<f64>(second_pass::of_f64);
}
