//! A function on one vector, inside a formula's loop.
//!
//! Only the fast path is compiled there. If it leaves one lane, that goes to the single-value form.
//! If it leaves more, they go to the slice form.
//!
//! Only the lanes with a bit set in `active` matter. The others never leave the fast path, and their
//! results are unspecified.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Simd, Vector};

use super::entry::{Function, Many};
use super::kernel::Kernel;
use super::operand::{Lane, MOST_LANES, Operand};
use super::twins::Twins;
use crate::arith::Rounded;
use crate::width::Width;

/// `F` of each lane.
#[inline(always)]
pub fn function<F: Function<T, A, N>, S: Isa + Simd<T>, T: Width, A: Lane<T>, const N: usize>(
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
    active: u64,
) -> Vector<S, T> {
    if const { Vector::<S, T>::LANES == 1 } {
        let rest = rest.map(|lanes| A::from_lane(lanes.lane(0)));
        return x.constant(F::value(Backend::active(), x.lane(0), rest));
    }
    // As a leaf it is inlined where it is used once, and otherwise shared.
    x.token().leaf(
        x,
        rest,
        active,
        #[inline(always)]
        |x, rest, active| {
            let first = F::KERNEL.fast(F::KERNEL.head(x, rest), x, rest);
            settle((F::value, F::many), first, x, rest, active)
        },
    )
}

/// Both of `F`'s results for each lane.
#[inline(always)]
pub fn twins<F: Twins<T>, S: Isa + Simd<T>, T: Width>(
    x: Vector<S, T>,
    active: u64,
) -> [Vector<S, T>; 2] {
    if const { Vector::<S, T>::LANES == 1 } {
        let (first, second) = F::one(Backend::active(), x.lane(0));
        return [x.constant(first), x.constant(second)];
    }
    x.token().leaf(
        x,
        (),
        active,
        #[inline(always)]
        |x, (), active| {
            let [first, second] = F::fast(F::First::KERNEL.head(x, []), x);
            [
                settle((F::First::value, F::First::many), first, x, [], active),
                settle((F::Second::value, F::Second::many), second, x, [], active),
            ]
        },
    )
}

type Forms<T, A, const N: usize> = (fn(Backend, T, [A; N]) -> T, Many<T, A, N>);

#[inline(always)]
fn settle<S: Simd<T>, T: Width, A: Lane<T>, const N: usize>(
    forms: Forms<T, A, N>,
    first: Rounded<S, T>,
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
    active: u64,
) -> Vector<S, T> {
    if first.settled.all() {
        return first.value;
    }
    let left = (!first.settled).bits() & active;
    if left == 0 {
        return first.value;
    }
    // Copies, so that the hot path need not keep its arguments in memory.
    let (mut values, mut columns) = ([T::ZERO; MOST_LANES], [[T::ZERO; MOST_LANES]; N]);
    x.store(&mut values);
    let mut i = 0;
    while const { N > 0 } && i < N {
        rest[i].store(&mut columns[i]);
        i += 1;
    }
    let mut results = [T::ZERO; MOST_LANES];
    first.value.store(&mut results);
    finish(
        forms,
        left,
        active,
        &values,
        &columns,
        &mut results[..S::LANES],
    );
    Vector::load(x.token(), &results)
}

/// Replaces the `results` that have a bit set in `left`.
#[cold]
#[inline(never)]
fn finish<T: Width, A: Lane<T>, const N: usize>(
    (one, many): Forms<T, A, N>,
    left: u64,
    active: u64,
    x: &[T; MOST_LANES],
    columns: &[[T; MOST_LANES]; N],
    results: &mut [T],
) {
    let (backend, len) = (Backend::active(), results.len());
    if left.count_ones() == 1 {
        let i = left.trailing_zeros() as usize;
        results[i] = one(
            backend,
            x[i],
            columns.each_ref().map(|column| A::from_lane(column[i])),
        );
        return;
    }
    let slice_form = |x: &[T], columns: &[[T; MOST_LANES]; N], out: &mut [T]| {
        let columns = columns.map(|column| column.map(A::from_lane));
        let rest = columns
            .each_ref()
            .map(|column| Operand::Slice(&column[..out.len()]));
        many(backend, Some(&x[..out.len()]), rest, out);
    };
    if active.trailing_ones() as usize >= len {
        return slice_form(x, columns, results);
    }
    let places = || (0..len).filter(|i| left >> i & 1 == 1).enumerate();
    let packed = |lanes: &[T; MOST_LANES]| {
        let mut packed = *lanes;
        places().for_each(|(to, from)| packed[to] = lanes[from]);
        packed
    };
    let out = &mut [T::ZERO; MOST_LANES][..left.count_ones() as usize];
    slice_form(&packed(x), &columns.each_ref().map(packed), out);
    places().for_each(|(from, to)| results[to] = out[from]);
}
