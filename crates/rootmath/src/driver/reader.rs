//! Moves operands into vectors, and results out of them.
//!
//! Loads and stores of less than a vector take many instructions without mask registers, so there all
//! functions share one copy of them, out of line.

use cpumath_simd::vector::{Simd, Vector};

use super::function::{Function, Inputs};
use super::operand::{Lane, Operand};
use crate::width::{Width, has_few_registers, is_avx512, unlikely};

/// Loads the inputs of one call. Each is a slice, and a vector to use where no whole one is left in that
/// slice: its padded tail, or its one value. So the bounds check is the only branch of a load.
pub struct Reader<'a, S: Simd<T>, T: Width, const N: usize> {
    /// `None` in place.
    first: Option<&'a [T]>,
    floats: [&'a [T]; N],
    integers: &'a [i32],
    tail: [S::Raw; N],
    token: S,
}

impl<'a, S: Simd<T>, T: Width, const N: usize> Reader<'a, S, T, N> {
    /// The tail starts at element `whole`. `first_output` serves a call in place.
    #[inline(always)]
    pub fn new<F: Function<N, M>, const M: usize>(
        _: F,
        s: S,
        inputs: &[Operand<'a, T>; N],
        first_output: &[T],
        whole: usize,
    ) -> Self {
        let (first, mut floats, mut integers) = (inputs[0].first(), [&[][..]; N], &[][..]);
        let mut tail = [load_padded(s, from(first.unwrap_or(first_output), whole)).raw(); N];
        let mut i = 1;
        while const { N > 1 } && i < N - F::TAKES_INTEGER as usize {
            (floats[i], tail[i]) = match inputs[i] {
                Operand::Slice(values) => (values, load_padded(s, from(values, whole)).raw()),
                Operand::Value(value) => (&[][..], s.splat(value)),
                _ => unreachable!(),
            };
            i += 1;
        }
        if const { F::TAKES_INTEGER } {
            (integers, tail[N - 1]) = match inputs[N - 1] {
                Operand::Integers(values) => (values, load_padded(s, from(values, whole)).raw()),
                Operand::Integer(value) => (&[][..], s.splat(value.to_lane())),
                _ => unreachable!(),
            };
        }
        Self {
            first,
            floats,
            integers,
            tail,
            token: s,
        }
    }

    /// The vectors past the last whole ones.
    #[inline(always)]
    pub fn tail(&self) -> Inputs<S, T, N> {
        let mut inputs = [Vector::from_raw(self.token, self.tail[0]); N];
        let mut i = 1;
        while const { N > 1 } && i < N {
            inputs[i] = Vector::from_raw(self.token, self.tail[i]);
            i += 1;
        }
        inputs
    }

    /// The vectors that start at element `at`.
    #[inline(always)]
    pub fn load<F: Function<N, M>, const M: usize>(
        &self,
        _: F,
        first_output: &[T],
        at: usize,
    ) -> Inputs<S, T, N> {
        let mut inputs = [load(
            self.token,
            self.first.unwrap_or(first_output),
            at,
            &self.tail[0],
        ); N];
        let mut i = 1;
        while const { N > 1 } && i < N - F::TAKES_INTEGER as usize {
            inputs[i] = load(self.token, self.floats[i], at, &self.tail[i]);
            i += 1;
        }
        if const { F::TAKES_INTEGER } {
            inputs[N - 1] = match self.integers.get(at..at + S::LANES) {
                Some(values) => i32::load(self.token, values),
                None => Vector::from_raw(self.token, self.tail[N - 1]),
            };
        }
        inputs
    }
}

/// The values from `start` on, with no branch to a panic.
#[inline(always)]
fn from<A>(values: &[A], start: usize) -> &[A] {
    values.get(start..).unwrap_or(&[])
}

/// The vector of `values` that starts at `at`, or `tail` if they end before it does.
#[inline(always)]
fn load<S: Simd<T>, T: Width>(s: S, values: &[T], at: usize, tail: &S::Raw) -> Vector<S, T> {
    let source = match values.get(at..at + S::LANES) {
        Some(values) => values,
        None => {
            unlikely();
            if const { !has_few_registers::<S, T>() } {
                return Vector::from_raw(s, *tail);
            }
            // Choosing between two addresses keeps the tail out of the registers.
            bytemuck::must_cast_slice(core::slice::from_ref(tail))
        }
    };
    Vector::load(s, source)
}

/// At most a vector of `values`, and padding in any other lanes.
#[inline(always)]
fn load_padded<S: Simd<T>, T: Width, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
    #[inline(never)]
    fn shared<S: Simd<T>, T: Width, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
        s.enter(
            #[inline(always)]
            || pad(s, values),
        )
    }
    if values.is_empty() {
        Vector::splat(s, A::PADDING.to_lane())
    } else if const { S::LANES == 1 } {
        A::load(s, values)
    } else if const { is_avx512::<S, T>() && !cfg!(unoptimized) } {
        pad(s, values)
    } else {
        shared(s, values)
    }
}

#[inline(always)]
fn pad<S: Simd<T>, T: Width, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
    let index = Vector::from_fn(
        s,
        #[inline(always)]
        |i| T::from_word(i as u64),
    );
    let inside = index.word(values.len().min(S::LANES) as u64).int_gt(index);
    let padding = Vector::splat(s, A::PADDING.to_lane());
    inside.select(A::load_partial(s, values), padding)
}

/// Stores whole vectors at element `at` and says so, or does nothing if the outputs end too soon.
#[inline(always)]
pub fn store_whole<S: Simd<T>, T: Width, const M: usize>(
    values: Inputs<S, T, M>,
    outputs: &mut [&mut [T]; M],
    at: usize,
) -> bool {
    let Some(destination) = outputs[0].get_mut(at..at + S::LANES) else {
        return false;
    };
    values[0].store(destination);
    let mut k = 1;
    while const { M > 1 } && k < M {
        values[k].store(&mut outputs[k][at..at + S::LANES]);
        k += 1;
    }
    true
}

/// Fills the outputs from element `at` on, which is at most a vector from their end.
#[inline(always)]
pub fn store_tail<S: Simd<T>, T: Width, const M: usize>(
    values: Inputs<S, T, M>,
    outputs: &mut [&mut [T]; M],
    at: usize,
) {
    #[inline(never)]
    fn shared<S: Simd<T>, T: Width>(value: Vector<S, T>, out: &mut [T]) {
        value.token().enter(
            #[inline(always)]
            || value.store_partial(out),
        );
    }
    let mut k = 0;
    while k < M {
        let (value, out) = (values[k], &mut outputs[k][at..]);
        if const { S::LANES == 1 || (is_avx512::<S, T>() && !cfg!(unoptimized)) } {
            value.store_partial(out);
        } else {
            // A call takes the address of its argument. A fresh value keeps the caller's in a register.
            shared(value | value.word(0), out);
        }
        k += 1;
    }
}
