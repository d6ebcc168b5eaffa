//! A kernel on one value.

use core::slice;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::kernel::{Kernel, finish};
use super::operand::{Lane, Operand};
use crate::width::{Job, Width};

/// Runs `kernel` on one value.
#[inline(always)]
pub fn one<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    backend: Backend,
    x: T,
    rest: [K::Arg; N],
) -> T {
    T::with_one_lane(backend, OneValue { kernel, x, rest })
}

/// [`one`] on the scalar back end.
#[inline(always)]
pub fn one_scalar<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: T,
    rest: [K::Arg; N],
) -> T {
    OneValue { kernel, x, rest }.run(Scalar)
}

struct OneValue<T: Width, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    x: T,
    rest: [K::Arg; N],
}

impl<T: Width, K: Kernel<T, N>, const N: usize> Job<T> for OneValue<T, K, N> {
    type Output = T;

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) -> T {
        const { assert!(N <= 3) };
        // Pairs of numbers travel in registers. An array or a closure's captures would be copied through
        // memory, where a wide load of narrow stores stalls.
        let at = |i: usize| if i < N { self.rest[i] } else { Lane::PADDING };
        let (first, second) = ((self.x, at(0)), (at(1), at(2)));
        if const { !S::FUSED } {
            return baseline((s, self.kernel), first, second);
        }
        s.leaf(
            (s, self.kernel),
            first,
            second,
            #[inline(always)]
            |how, first, second| tiers(how, first, second),
        )
    }
}

/// Out of line, or every back end would pay for its stack frame.
#[inline(never)]
fn baseline<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
    how: (S, K),
    first: (T, K::Arg),
    second: (K::Arg, K::Arg),
) -> T {
    tiers(how, first, second)
}

#[inline(always)]
fn tiers<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
    (s, kernel): (S, K),
    (value, y): (T, K::Arg),
    (z, w): (K::Arg, K::Arg),
) -> T {
    let others = *[y, z, w].first_chunk().expect("N is at most 3");
    if let Some(result) = kernel.quickly(s, value, others) {
        return result;
    }
    let x = Vector::splat(s, value);
    let mut rest = [x; N];
    let mut i = 0;
    while const { N > 0 } && i < N {
        rest[i] = Vector::splat(s, others[i].to_lane());
        i += 1;
    }
    match finish(kernel, kernel.fast(kernel.head(x, rest), x, rest), x, rest) {
        (result, 0) => result.lane(0),
        _ => slow(kernel, value, others),
    }
}

/// A lone value gains little from a back end, and carrying one here would cost every call.
#[cold]
#[inline(never)]
fn slow<T: Width, K: Kernel<T, N>, const N: usize>(kernel: K, mut x: T, rest: [K::Arg; N]) -> T {
    kernel.slow(
        Backend::SCALAR,
        slice::from_mut(&mut x),
        rest.map(Operand::One),
    );
    x
}
