//! The slices that a formula reads and writes, and their element types.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

use core::ops::Range;

use cpumath_core::Element;
use cpumath_core::kernels::custom;
use cpumath_simd::vector::{Lanes, Vector};

use super::varying::for_each_tuple;
use crate::driver::MOST_LANES;
use crate::forms::Float;

/// An element type of a formula's slices: the formula's own `T`, or with the `half` feature `f16` or
/// `bf16` if that is `f32`. Loading is exact, and storing rounds once, to nearest.
#[diagnostic::on_unimplemented(
    message = "a formula in `{T}` cannot run over slices of `{Self}`",
    note = "it takes slices of its own type, and one in `f32` also takes `f16` and `bf16`",
    note = "for `bool`, for `f32` in an `f64` formula, or for several types, write `f.mixed().sum((&x, &keep))`"
)]
pub trait Stored<T: cpumath_core::Float>: Element<Wide = T> + Converted<T> {}

#[diagnostic::do_not_recommend]
impl<T: Float> Stored<T> for T {}
#[cfg(feature = "half")]
impl Stored<f32> for half::f16 {}
#[cfg(feature = "half")]
impl Stored<f32> for half::bf16 {}

/// An element type of a [`Mixed`](super::Mixed) formula's slices: a [`Stored`] one, `bool`, or `f32` if `T` is
/// `f64`. Sealed.
///
/// Loading is exact, and storing a float rounds once, to nearest. A `bool` loads as 1 or 0, and a result is stored
/// as `result != 0.0`.
#[diagnostic::on_unimplemented(
    message = "a formula in `{T}` cannot convert slices of `{Self}`",
    note = "it takes its own type and `bool`; one in `f32` also takes `f16` and `bf16`, and one in `f64` takes `f32`"
)]
pub trait Converted<T: cpumath_core::Float>: Column<T> {}

#[diagnostic::do_not_recommend]
impl<E: Column<T>, T: cpumath_core::Float> Converted<T> for E {}

/// The hidden side of [`Converted`], which seals it.
pub trait Column<T: cpumath_core::Float>: Copy + Send + Sync + 'static {
    /// `x` is one vector long.
    #[doc(hidden)]
    fn read_lanes<S: Lanes<T>>(s: S, x: &[Self]) -> Vector<S, T>;

    /// `out` is one vector long.
    #[doc(hidden)]
    fn write_lanes<S: Lanes<T>>(x: Vector<S, T>, out: &mut [Self]);

    /// Less than a vector, and then its first element again. So padding takes no path that the data does not.
    #[doc(hidden)]
    fn read_tail<S: Lanes<T>>(s: S, x: &[Self]) -> Vector<S, T>;

    #[doc(hidden)]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn write_tail<S: Lanes<T>>(x: Vector<S, T>, out: &mut [Self]) {
        let mut padded = [out[0]; MOST_LANES];
        Self::write_lanes(x, &mut padded[..Vector::<S, T>::LANES]);
        out.copy_from_slice(&padded[..out.len()]);
    }
}

macro_rules! stored {
    ([$($generics:tt)*] $type:ty => $float:ty) => {
        impl<$($generics)*> Column<$float> for $type {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn read_lanes<S: Lanes<$float>>(s: S, x: &[Self]) -> Vector<S, $float> {
                Self::load(s, x)
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn write_lanes<S: Lanes<$float>>(x: Vector<S, $float>, out: &mut [Self]) {
                Self::store(x, out);
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn read_tail<S: Lanes<$float>>(s: S, x: &[Self]) -> Vector<S, $float> {
                custom::load_tail(s, x)
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn write_tail<S: Lanes<$float>>(x: Vector<S, $float>, out: &mut [Self]) {
                custom::store_tail(x, out);
            }
        }
    };
}

stored!([T: Float] T => T);
#[cfg(feature = "half")]
stored!([] half::f16 => f32);
#[cfg(feature = "half")]
stored!([] half::bf16 => f32);

// The compiler turns these loops over the lanes into the conversion instructions.

impl Column<f64> for f32 {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn read_lanes<S: Lanes<f64>>(s: S, x: &[f32]) -> Vector<S, f64> {
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| x[i].into(),
        )
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn read_tail<S: Lanes<f64>>(s: S, x: &[f32]) -> Vector<S, f64> {
        let narrow = custom::load_tail::<S, f32>(s, x);
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| narrow.lane(i).into(),
        )
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn write_lanes<S: Lanes<f64>>(x: Vector<S, f64>, out: &mut [f32]) {
        for i in 0..Vector::<S, f64>::LANES {
            out[i] = x.lane(i) as f32;
        }
    }
}

impl<T: Float> Column<T> for bool {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn read_lanes<S: Lanes<T>>(s: S, x: &[bool]) -> Vector<S, T> {
        let bits = Vector::from_fn(
            s,
            #[inline(always)]
            |i| T::from_word(x[i].into()),
        );
        bits.word(0).int_sub(bits) & bits.constant(T::ONE)
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn read_tail<S: Lanes<T>>(s: S, x: &[bool]) -> Vector<S, T> {
        let clear = Vector::splat_word(s, !padded_bits(x));
        let own = clear
            & Vector::from_fn(
                s,
                #[inline(always)]
                |i| T::from_word(1 << i),
            );
        // Of zero and the powers of two, only zero borrows from the top bit.
        let is_set = own.word(0).int_gt(own.int_sub(own.word(1)));
        is_set.select(own.constant(T::ONE), own.constant(T::ZERO))
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn write_lanes<S: Lanes<T>>(x: Vector<S, T>, out: &mut [bool]) {
        for i in 0..Vector::<S, T>::LANES {
            out[i] = x.lane(i) != T::ZERO;
        }
    }
}

/// `x[i]` in bit i, and `x[0]` in the bits beyond. It stays in registers, as a padded copy would stall its load.
#[inline(always)]
fn padded_bits(x: &[bool]) -> u64 {
    let (eights, rest) = x.as_chunks::<8>();
    let mut bits = u64::from(x[0]).wrapping_neg();
    // The bounds keep the compiler from vectorising loops that are too short for it.
    for i in (0..7).rev() {
        if let Some(&is_set) = rest.get(i) {
            bits = bits << 1 | u64::from(is_set);
        }
    }
    for i in (0..MOST_LANES / 8).rev() {
        if let Some(&eight) = eights.get(i) {
            // The product has the low bit of byte k in bit 56 + k.
            let bytes = u64::from_le_bytes(eight.map(u8::from));
            bits = bits << 8 | bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
        }
    }
    bits
}

/// `N` slices to read.
///
/// Pass them by reference. A copy would read narrow stores with wide loads, which defeats store forwarding and
/// costs more than a short sum.
pub trait Columns<T: Float, const N: usize>: Copy + Sync {
    fn lengths(&self) -> [usize; N];
    fn part(&self, range: Range<usize>) -> Self;
    /// The vectors from position `at` on. With `IS_TAIL` less than that is left.
    fn read<S: Lanes<T>, const IS_TAIL: bool>(&self, s: S, at: usize) -> [Vector<S, T>; N];
}

/// [`Columns::read`] for one slice.
#[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
pub fn read<S: Lanes<T>, T: Float, E: Column<T>, const IS_TAIL: bool>(
    s: S,
    x: &[E],
    at: usize,
) -> Vector<S, T> {
    if IS_TAIL {
        E::read_tail(s, &x[at..])
    } else {
        E::read_lanes(s, &x[at..at + Vector::<S, T>::LANES])
    }
}

impl<T: Float, E: Column<T>, const N: usize> Columns<T, N> for [&[E]; N] {
    #[inline(always)]
    fn lengths(&self) -> [usize; N] {
        core::array::from_fn(|n| self[n].len())
    }
    #[inline(always)]
    fn part(&self, range: Range<usize>) -> Self {
        let mut parts = [&[][..]; N];
        for n in 0..N {
            parts[n] = &self[n][range.clone()];
        }
        parts
    }
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn read<S: Lanes<T>, const IS_TAIL: bool>(&self, s: S, at: usize) -> [Vector<S, T>; N] {
        let mut all = [Vector::splat(s, T::ZERO); N];
        for n in 0..N {
            all[n] = read::<S, T, E, IS_TAIL>(s, self[n], at);
        }
        all
    }
}

/// The inputs of a [`Mixed`](super::Mixed) formula: a tuple of up to 8 references to slices, arrays or `Vec`s,
/// each of its own [element type](Converted). Inputs of one type may also be an array. `E` lists those types.
#[diagnostic::on_unimplemented(
    message = "expected a tuple of {N} slices that a formula in `{T}` can convert, found `{Self}`",
    label = "write one reference for each input, as in `(&x, &keep)`",
    note = "it takes its own type and `bool`; one in `f32` also takes `f16` and `bf16`, and one in `f64` takes `f32`"
)]
pub trait Inputs<T: Float, const N: usize, E> {
    #[doc(hidden)]
    fn columns(&self) -> impl Columns<T, N>;
}

#[diagnostic::do_not_recommend]
impl<T: Float, R: AsRef<[E]>, E: Column<T>, const N: usize> Inputs<T, N, E> for [R; N] {
    #[inline(always)]
    fn columns(&self) -> impl Columns<T, N> {
        self.each_ref().map(R::as_ref)
    }
}

macro_rules! tuple {
    ($count:literal: $($type:ident $other:ident $i:tt)*) => {
        impl<T: Float, $($type: Column<T>),*> Columns<T, $count> for ($(&[$type],)*) {
            #[inline(always)]
            fn lengths(&self) -> [usize; $count] {
                [$(self.$i.len()),*]
            }
            #[inline(always)]
            fn part(&self, range: Range<usize>) -> Self {
                ($(&self.$i[range.clone()],)*)
            }
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn read<S: Lanes<T>, const IS_TAIL: bool>(&self, s: S, at: usize) -> [Vector<S, T>; $count] {
                [$(read::<S, T, $type, IS_TAIL>(s, self.$i, at)),*]
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Float, $($type: Column<T>, $other: AsRef<[$type]>),*> Inputs<T, $count, ($($type,)*)> for ($($other,)*) {
            #[inline(always)]
            fn columns(&self) -> impl Columns<T, $count> {
                ($(self.$i.as_ref(),)*)
            }
        }
    };
}

for_each_tuple!(tuple);
