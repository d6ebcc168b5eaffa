//! A function on one vector, inside a formula's loop.
//!
//! Only the fast tier is compiled there. If it leaves one lane, that goes to the single-value form.
//! If it leaves more, they go to the slice form.
//!
//! A debug build sends every lane that way. The formula's crate may be unoptimised even if this one is
//! not, and a fast tier inlined there would take hundreds of KiB of stack.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Simd, Vector};

use super::function::{Callable, Fast, Inputs};
use super::operand::{Lane, MOST_LANES, Operand};
use super::precision::{Precision, unzip};
use super::single::{self, first_lanes};

/// The function of each lane that has a bit set in `active`. The other lanes never leave the fast
/// tier, and their results are unspecified.
#[inline(always)]
pub fn function<
    F: Callable<N, M>,
    S: Isa + Simd<T>,
    T: Precision,
    const N: usize,
    const M: usize,
>(
    f: F,
    inputs: Inputs<S, T, N>,
    active: u64,
) -> Inputs<S, T, M> {
    let s = inputs[0].token();
    if let Some(results) = f.by_one_operation(inputs) {
        return results;
    }
    if const { Vector::<S, T>::LANES == 1 } {
        let results = single::value(f, Backend::active, first_lanes(inputs));
        return results.map(|result| Vector::splat(s, result));
    }
    if const { cfg!(debug_assertions) } {
        return finish(
            f,
            inputs,
            [inputs[0]; M],
            active & u64::MAX >> (64 - Vector::<S, T>::LANES),
        );
    }
    // `leaf` makes this a function, which the compiler inlines only if it has one caller.
    s.leaf(
        f,
        inputs,
        active,
        #[inline(always)]
        |f, inputs, active| {
            let (values, settled) = unzip(T::fast(f, inputs).finish(inputs));
            if settled.all() {
                return values;
            }
            finish(f, inputs, values, (!settled).bits() & active)
        },
    )
}

/// Replaces the `values` in the lanes that have a bit set in `left`.
#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn finish<F: Callable<N, M>, S: Simd<T>, T: Precision, const N: usize, const M: usize>(
    f: F,
    inputs: Inputs<S, T, N>,
    mut values: Inputs<S, T, M>,
    left: u64,
) -> Inputs<S, T, M> {
    if left != 0 {
        // Copies, so that the loop need not keep its vectors in memory.
        let (columns, mut results) = (spill(inputs), spill(values));
        settle(f, left, &columns, &mut results);
        let mut k = 0;
        while k < M {
            values[k] = Vector::load(inputs[0].token(), &results[k]);
            k += 1;
        }
    }
    values
}

#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
fn spill<S: Simd<T>, T: Precision, const N: usize>(
    vectors: Inputs<S, T, N>,
) -> [[T; MOST_LANES]; N] {
    let mut columns = [[T::ZERO; MOST_LANES]; N];
    let mut i = 0;
    while i < N {
        vectors[i].store(&mut columns[i]);
        i += 1;
    }
    columns
}

/// The same on copies in memory.
#[cold]
#[inline(never)]
fn settle<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    left: u64,
    columns: &[[T; MOST_LANES]; N],
    results: &mut [[T; MOST_LANES]; M],
) {
    let (backend, count) = (Backend::active(), left.count_ones() as usize);
    if count == 1 {
        let lane = left.trailing_zeros() as usize;
        let values = single::value(f, || backend, columns.each_ref().map(|column| column[lane]));
        for (results, value) in results.iter_mut().zip(values) {
            results[lane] = value;
        }
        return;
    }
    let (mut packed, mut integers) = (*columns, [0; MOST_LANES]);
    for_each_lane(left, |place, lane| {
        for (packed, column) in packed.iter_mut().zip(columns) {
            packed[place] = column[lane];
        }
        if F::TAKES_INTEGER {
            integers[place] = Lane::from_lane(columns[N - 1][lane]);
        }
    });
    let mut inputs = packed
        .each_ref()
        .map(|column| Operand::Slice(&column[..count]));
    if F::TAKES_INTEGER {
        inputs[N - 1] = Operand::Integers(&integers[..count]);
    }
    let mut outputs = [[T::ZERO; MOST_LANES]; M];
    T::slices(
        f,
        backend,
        &inputs,
        outputs.each_mut().map(|output| &mut output[..count]),
    );
    for_each_lane(left, |place, lane| {
        for (results, output) in results.iter_mut().zip(&outputs) {
            results[lane] = output[place];
        }
    });
}

/// Calls `f(place, lane)` for each bit of `lanes`, where `place` counts the bits below it.
#[inline]
fn for_each_lane(mut lanes: u64, mut f: impl FnMut(usize, usize)) {
    let mut place = 0;
    while lanes != 0 {
        f(
            place % MOST_LANES,
            lanes.trailing_zeros() as usize % MOST_LANES,
        );
        (place, lanes) = (place + 1, lanes & (lanes - 1));
    }
}
