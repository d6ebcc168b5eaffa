//! A kernel on one value.

use core::slice;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::kernel::{Kernel, finish, outlined};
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
    T::with_one_lane(backend, OneValue::new(kernel, x, rest))
}

/// [`one`] on the scalar back end.
#[inline(always)]
pub fn one_scalar<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: T,
    rest: [K::Arg; N],
) -> T {
    OneValue::new(kernel, x, rest).run(Scalar)
}

struct OneValue<T: Width, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    x: Word<T>,
    rest: [Word<K::Arg>; N],
}

/// A value with a register to itself. Packing two `f32` would read two stores with one load, which
/// defeats store forwarding.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Word<A>(A);

impl<T: Width, K: Kernel<T, N>, const N: usize> OneValue<T, K, N> {
    #[inline(always)]
    fn new(kernel: K, x: T, rest: [K::Arg; N]) -> Self {
        let (x, rest) = (Word(x), rest.map(Word));
        Self { kernel, x, rest }
    }
}

#[inline(always)]
fn unwrapped<A, const N: usize>(words: [Word<A>; N]) -> [A; N] {
    words.map(|word| word.0)
}

impl<T: Width, K: Kernel<T, N>, const N: usize> Job<T> for OneValue<T, K, N> {
    type Output = T;

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) -> T {
        outlined(
            s,
            #[inline(always)]
            move || {
                let x = Vector::splat(s, self.x.0);
                let mut rest = [x; N];
                let mut i = 0;
                while const { N > 0 } && i < N {
                    rest[i] = Vector::splat(s, self.rest[i].0.to_lane());
                    i += 1;
                }
                let first = self.kernel.fast(self.kernel.head(x, rest), x, rest);
                match finish(self.kernel, first, x, rest) {
                    (value, 0) => value.lane(0),
                    _ => slow(self.kernel, self.x.0, unwrapped(self.rest)),
                }
            },
        )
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
