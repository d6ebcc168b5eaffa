//! What a function supplies to the loops.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};

use super::operand::{Lane, Operand, values_at};
use crate::arith::{Format, Rounded};
use crate::width::{Width, unlikely};

/// The last tier of a function of x and `N` more arguments, for all types.
pub trait Exact<const N: usize>: Copy + Sync {
    /// The result for any arguments of `format`, correctly rounded to that format.
    fn exact(self, format: Format, x: f64, rest: [f64; N]) -> f64;
}

/// The other tiers, for one type. The vector methods must be `#[inline(always)]`.
pub trait Kernel<T: Width, const N: usize>: Exact<N> {
    /// The type of the arguments after x.
    type Arg: Lane<T>;
    /// What [`head`](Self::head) hands to [`fast`](Self::fast): `()` for a kernel in one piece.
    type Head<S: Isa + Simd<T>>: Copy;
    /// Whether to run heads ahead on AVX-512 too. Storing such wide registers is slow, so that only
    /// pays for a long computation.
    const STAGED_WHEN_WIDEST: bool = true;
    /// Whether slices that fit one of AVX-512's registers get a copy of the kernel of their own.
    /// A long chain of steps takes hardly longer on two.
    const HAS_SHORT_CALLS: bool = true;
    /// Whether what the inline tiers leave comes in long runs. [`slow`](Self::slow) then gets whole
    /// stretches of the slice, and must take any argument.
    const HAS_STREAKS: bool = false;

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

    /// Adds to the `first` results what a few more instructions can settle, such as special values.
    #[inline(always)]
    fn unusual<S: Isa + Simd<T>>(
        self,
        first: Rounded<S, T>,
        _x: Vector<S, T>,
        _rest: [Vector<S, T>; N],
    ) -> Rounded<S, T> {
        first
    }

    /// Replaces each x, which the tiers above have left, by its result. A kernel with a middle tier
    /// calls that.
    fn slow(self, _backend: Backend, x: &mut [T], rest: [Operand<'_, Self::Arg>; N]) {
        by_last_tier(self, x, rest);
    }

    /// The result for one value, if a few instructions in the caller's own code find it.
    #[inline(always)]
    fn short_cut(self, _x: T, _rest: [Self::Arg; N]) -> Option<T> {
        None
    }

    /// The same inside the call for one value, whose token may fuse.
    #[inline(always)]
    fn quickly<S: Isa>(self, _s: S, _x: T, _rest: [Self::Arg; N]) -> Option<T> {
        None
    }
}

/// [`Exact::exact`] in a kernel's own type.
#[inline]
pub fn last_tier<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: T,
    rest: [K::Arg; N],
) -> T {
    T::from_f64(kernel.exact(Format::of::<T>(), x.to_f64(), rest.map(Lane::to_double)))
}

/// Replaces each x by its [`last_tier`].
pub fn by_last_tier<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: &mut [T],
    rest: [Operand<'_, K::Arg>; N],
) {
    for (i, x) in x.iter_mut().enumerate() {
        *x = last_tier(kernel, *x, values_at(&rest, i));
    }
}

/// The results, and a bit for each lane that is unsettled. Such a lane holds its x, which an
/// in-place call would otherwise lose.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn finish<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    first: Rounded<S, T>,
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
) -> (Vector<S, T>, u64) {
    if first.settled.all() {
        return (first.value, 0);
    }
    unlikely();
    let Rounded { value, settled } = kernel.unusual(first, x, rest);
    (settled.select(value, x), (!settled).bits())
}

/// Whether every CPU of the target has vectors, so that the scalar back end only serves to check them.
pub const ALWAYS_HAS_VECTORS: bool = cfg!(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
));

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
