//! A function of single values.

use core::slice;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Scalar, Simd, Vector};

use super::function::{Callable, Fast, Function, Inputs};
use super::operand::single_operands;
use super::precision::{Precision, after_fast};
use crate::width::{Job, Width};

/// The results, from the short cuts that are inlined in the caller or else from the entry point. Only
/// that asks for the back end, so that a caller's loop over square roots can vectorise.
#[inline(always)]
pub fn value<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    backend: impl FnOnce() -> Backend,
    inputs: [T; N],
) -> [T; M] {
    if let Some(results) = by_one_operation(f, inputs) {
        return results;
    }
    if const { F::INLINES_SINGLE }
        && let Some(results) = T::single(f, Scalar, inputs)
    {
        return results;
    }
    T::value(f, backend(), inputs)
}

/// [`Function::by_one_operation`] on one lane.
#[inline(always)]
pub fn by_one_operation<F: Function<N, M>, T: Width, const N: usize, const M: usize>(
    f: F,
    inputs: [T; N],
) -> Option<[T; M]> {
    Some(first_lanes(f.by_one_operation(splat(Scalar, inputs))?))
}

/// The body of the entry point.
#[inline(always)]
pub fn on_backend<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: [T; N],
) -> [T; M] {
    match by_one_operation(f, inputs) {
        Some(results) => results,
        None => T::with_one_lane(backend, Single::<F, T, N, M>(f, inputs)),
    }
}

struct Single<F, T, const N: usize, const M: usize>(F, [T; N]);

/// Two floats, which a call passes in vector registers. An array or a closure's captures would go
/// through integer registers or memory.
type Two<T> = (T, T);

impl<F: Callable<N, M>, T: Precision, const N: usize, const M: usize> Job<T>
    for Single<F, T, N, M>
{
    type Output = [T; M];

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) -> [T; M] {
        const { assert!(N <= 4 && M <= 2) };
        let Self(f, inputs) = self;
        let at = |i: usize| if i < N { inputs[i] } else { T::ZERO };
        let (front, back) = ((at(0), at(1)), (at(2), at(3)));
        let (first, last) = if const { S::FUSED } {
            s.leaf(
                (s, f),
                front,
                back,
                #[inline(always)]
                |how, front, back| inline_tiers(how, front, back),
            )
        } else {
            baseline((s, f), front, back)
        };
        let mut results = [last; M];
        results[0] = first;
        results
    }
}

/// Out of line, or every back end would pay for its stack frame.
#[inline(never)]
fn baseline<F: Callable<N, M>, S: Isa + Simd<T>, T: Precision, const N: usize, const M: usize>(
    how: (S, F),
    front: Two<T>,
    back: Two<T>,
) -> Two<T> {
    inline_tiers(how, front, back)
}

/// The first and the last output.
#[inline(always)]
fn inline_tiers<
    F: Callable<N, M>,
    S: Isa + Simd<T>,
    T: Precision,
    const N: usize,
    const M: usize,
>(
    (s, f): (S, F),
    front: Two<T>,
    back: Two<T>,
) -> Two<T> {
    let values = *[front.0, front.1, back.0, back.1]
        .first_chunk()
        .expect("N is at most 4");
    if const { !F::INLINES_SINGLE }
        && let Some(results) = T::single(f, s, values)
    {
        return (results[0], results[M - 1]);
    }
    let inputs = splat(s, values);
    match after_fast(f, T::fast(f, inputs).finish(inputs), inputs) {
        (results, 0) => (results[0].lane(0), results[M - 1].lane(0)),
        _ => slow_tiers(f, front, back),
    }
}

/// These run on the scalar back end. Passing the active one down to here would slow every call, and
/// gain little on a single value.
#[cold]
#[inline(never)]
fn slow_tiers<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    front: Two<T>,
    back: Two<T>,
) -> Two<T> {
    let (values, mut results) = ([front.0, front.1, back.0, back.1], [T::ZERO; M]);
    let inputs = single_operands(
        values.first_chunk().expect("N is at most 4"),
        F::TAKES_INTEGER,
    );
    T::slow(
        f,
        Backend::SCALAR,
        &inputs,
        results.each_mut().map(slice::from_mut),
    );
    (results[0], results[M - 1])
}

/// Each value in all the lanes of a vector.
#[inline(always)]
pub fn splat<S: Simd<T>, T: Width, const N: usize>(s: S, values: [T; N]) -> Inputs<S, T, N> {
    let mut vectors = [Vector::splat(s, values[0]); N];
    let mut i = 1;
    while const { N > 1 } && i < N {
        vectors[i] = Vector::splat(s, values[i]);
        i += 1;
    }
    vectors
}

/// The first lane of each vector.
#[inline(always)]
pub fn first_lanes<S: Simd<T>, T: Width, const N: usize>(vectors: Inputs<S, T, N>) -> [T; N] {
    let mut values = [vectors[0].lane(0); N];
    let mut i = 1;
    while const { N > 1 } && i < N {
        values[i] = vectors[i].lane(0);
        i += 1;
    }
    values
}
