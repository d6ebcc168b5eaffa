//! The one loop behind every element-wise function.
//!
//! A [`Kernel`] offers up to three tiers. The branch-free `fast` runs on every vector. If it
//! leaves a lane unsettled, `general` runs on that vector, and any lane still left goes to the
//! scalar `exact`.

mod operand;
mod sweep;

use core::borrow::Borrow;
use core::cmp::Ordering;

use cpumath_core::Float;
use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Pair, Simd, Vector};
pub use operand::{Lane, Operand};
use sweep::Slices;

use crate::width::{Job, Width};

/// Results, and the lanes in which they are known to be correctly rounded.
#[derive(Clone, Copy)]
pub struct Rounded<S: Simd<T>, T: Float> {
    pub value: Vector<S, T>,
    pub settled: Mask<S, T>,
}

impl<S: Simd<T>, T: Float> Rounded<S, T> {
    /// The lanes that `self` settles, and the others from `other`.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self {
            value: self.settled.select(self.value, other.value),
            settled: self.settled | other.settled,
        }
    }
}

/// A function of x and `N` more arguments. Its vector methods must be `#[inline(always)]`.
pub trait Kernel<T: Float, const N: usize>: Copy {
    /// The type of the arguments after x.
    type Arg: Lane<T>;
    /// What [`head`](Self::head) hands to [`fast`](Self::fast): `()` for a kernel in one piece.
    type Head<S: Isa + Simd<T>>: Copy;
    /// Whether to work on two registers at a time, to hide latency.
    const PAIRED: bool = false;
    /// Whether to try [`general`](Self::general) before [`exact`](Self::exact).
    const SECOND_TIER: bool = false;

    /// The first half of a long computation. The loop runs it on several vectors before it runs
    /// [`fast`](Self::fast) on any, because a CPU overlaps short chains of steps better than long ones.
    fn head<S: Isa + Simd<T>>(self, x: Vector<S, T>, rest: [Vector<S, T>; N]) -> Self::Head<S>;

    /// Settles nearly all ordinary lanes.
    fn fast<S: Isa + Simd<T>>(
        self,
        head: Self::Head<S>,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Rounded<S, T>;

    /// `fast` on two registers, for a kernel that treats them differently.
    #[inline(always)]
    fn fast_pair<S: Isa + Simd<T>>(
        self,
        head: Self::Head<Pair<S>>,
        x: Vector<Pair<S>, T>,
        rest: [Vector<Pair<S>, T>; N],
    ) -> Rounded<Pair<S>, T> {
        self.fast::<Pair<S>>(head, x, rest)
    }

    /// Settles lanes that `fast` has no time for, such as special values.
    #[inline(always)]
    fn general<S: Isa + Simd<T>>(
        self,
        _: S,
        x: Vector<S, T>,
        rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        self.fast(self.head(x, rest), x, rest)
    }

    /// The correctly rounded result for any input.
    fn exact(self, x: T, rest: [Self::Arg; N]) -> T;
}

/// A function's entry points. Their impls are not generic, so they are compiled once, here.
pub trait Function<T, A, const N: usize> {
    fn one(backend: Backend, x: T, rest: [A; N]) -> T;

    /// The result of [`one`](Self::one), if a few instructions in the caller's own code find it.
    #[inline(always)]
    fn short_cut(_x: T, _rest: [A; N]) -> Option<T> {
        None
    }

    /// [`short_cut`](Self::short_cut), or else [`one`](Self::one).
    #[inline(always)]
    fn value(backend: Backend, x: T, rest: [A; N]) -> T
    where
        T: Copy,
        A: Copy,
    {
        Self::short_cut(x, rest).unwrap_or_else(|| Self::one(backend, x, rest))
    }

    /// Without `x`, works in place. All slices have the same length.
    fn many(backend: Backend, x: Option<&[T]>, rest: [Operand<'_, A>; N], out: &mut [T]);

    /// Which side of `midpoint` the exact result is on, given that its `f64` rounding is that
    /// midpoint of a half-precision type and the arguments are of that type. Only a norm can come
    /// so close without being equal.
    fn side_of(_midpoint: T, _x: T, _rest: [A; N]) -> Ordering {
        Ordering::Equal
    }
}

/// The type of [`Function::many`].
pub type Many<T, A, const N: usize> = fn(Backend, Option<&[T]>, [Operand<'_, A>; N], &mut [T]);

/// Implements [`Function`] for a unit struct that is its own [`Kernel`]. Any items after a
/// semicolon join the impl.
macro_rules! entry_points {
    ($kernel:ident, $type:ty, $arg:ty, $count:literal $(; $($item:item)*)?) => {
        impl $crate::driver::Function<$type, $arg, $count> for $kernel {
            #[inline(never)]
            fn one(backend: $crate::Backend, x: $type, rest: [$arg; $count]) -> $type {
                $crate::driver::one($kernel {}, backend, x, rest)
            }

            #[inline(never)]
            fn many(
                backend: $crate::Backend,
                x: Option<&[$type]>,
                rest: [$crate::driver::Operand<'_, $arg>; $count],
                out: &mut [$type],
            ) {
                $crate::driver::many($kernel {}, backend, x, &rest, out);
            }

            $($($item)*)?
        }
    };
}
pub(crate) use entry_points;

/// Runs `kernel` on one value.
#[inline(always)]
pub fn one<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    backend: Backend,
    x: T,
    rest: [K::Arg; N],
) -> T {
    T::with_one_lane(
        backend,
        OneValue {
            kernel,
            x: Word(x),
            rest: rest.map(Word),
        },
    )
}

/// Runs `kernel` over slices of one length. Without `x`, works in place.
///
/// Pass on operands that came from the caller by reference. Copying them reads narrow stores with
/// wide loads, which stalls until the previous call has finished.
#[inline(always)]
pub fn many<'a, T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    backend: Backend,
    x: Option<&[T]>,
    rest: impl Borrow<[Operand<'a, K::Arg>; N]>,
    out: &mut [T],
) where
    K::Arg: 'a,
{
    T::with_vectors(
        backend,
        Slices {
            kernel,
            x,
            rest: rest.borrow(),
            out,
        },
    );
}

struct OneValue<T: Float, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    x: Word<T>,
    rest: [Word<K::Arg>; N],
}

/// A value with a register to itself. Packing two `f32` would read two stores with one load, which
/// stalls.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Word<A>(A);

impl<T: Float, K: Kernel<T, N>, const N: usize> Job<T> for OneValue<T, K, N> {
    type Output = T;

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) -> T {
        outlined(
            s,
            #[inline(always)]
            move || {
                let x = Vector::splat(s, self.x.0);
                let mut rest = [x; N];
                for (lanes, Word(value)) in rest.iter_mut().zip(self.rest) {
                    *lanes = Vector::splat(s, value.to_lane());
                }
                let result = self.kernel.fast(self.kernel.head(x, rest), x, rest);
                match second_tier(self.kernel, result, x, rest) {
                    (value, 0) => value.lane(0),
                    _ => exact(self.kernel, self.x.0, self.rest.map(|word| word.0)),
                }
            },
        )
    }
}

/// The results, and a bit for each lane that is unsettled. Such a lane holds its x, which an
/// in-place call would otherwise lose.
#[cfg_attr(not(unoptimized), inline(always))]
fn second_tier<S: Isa + Simd<T>, T: Float, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    mut result: Rounded<S, T>,
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
) -> (Vector<S, T>, u64) {
    if result.settled.all() {
        return (result.value, 0);
    }
    unlikely();
    if K::SECOND_TIER {
        result = result.or(kernel.general(x.token(), x, rest));
    }
    (
        result.settled.select(result.value, x),
        (!result.settled).bits(),
    )
}

#[cold]
#[inline(never)]
fn exact<T: Float, K: Kernel<T, N>, const N: usize>(kernel: K, x: T, rest: [K::Arg; N]) -> T {
    kernel.exact(x, rest)
}

/// Runs `f` with the back end's instructions, in a function of its own. Baseline code would
/// otherwise be inlined into the dispatch, and every back end would pay for its stack frame.
#[inline(always)]
pub fn outlined<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<S: Isa, R>(s: S, f: impl FnOnce() -> R) -> R {
        s.enter(f)
    }
    if S::FUSED { s.enter(f) } else { call(s, f) }
}

/// Tells the compiler to keep the calling branch out of the way.
#[cold]
#[inline(always)]
pub fn unlikely() {}
