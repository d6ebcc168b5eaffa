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
        // Unlike a closure's captures, these arguments stay in the registers that they came in.
        #[inline(never)]
        fn baseline<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
            s: S,
            kernel: K,
            x: T,
            rest: [K::Arg; N],
        ) -> T {
            tiers(s, kernel, x, rest)
        }
        if const { !S::FUSED } {
            return baseline(s, self.kernel, self.x, self.rest);
        }
        s.leaf(
            (s, self.kernel),
            self.x,
            self.rest,
            #[inline(always)]
            |(s, kernel), x, rest| tiers(s, kernel, x, rest),
        )
    }
}

#[inline(always)]
fn tiers<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
    s: S,
    kernel: K,
    value: T,
    others: [K::Arg; N],
) -> T {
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
