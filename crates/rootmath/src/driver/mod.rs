//! The one loop behind every element-wise function.
//!
//! A [`Kernel`] offers up to three tiers. The branch-free `fast` runs on every vector. If it
//! leaves a lane unsettled, `general` runs on that vector, and any lane still left goes to the
//! scalar `exact`.

mod operand;

use core::borrow::Borrow;
use core::cmp::Ordering;

use cpumath_core::Float;
use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Mask, Pair, Simd, Vector};
pub use operand::{Lane, Operand};

use crate::width::{Job, Width};

/// How many vectors get their [`Kernel::head`] at a time.
const AHEAD: usize = 8;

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

struct Slices<'a, T: Float, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    x: Option<&'a [T]>,
    rest: &'a [Operand<'a, K::Arg>; N],
    out: &'a mut [T],
}

impl<T: Float, K: Kernel<T, N>, const N: usize> Job<T> for Slices<'_, T, K, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let kernel = self.kernel;
        // Many calls fit in one of the widest registers, and those get a loop of their own.
        if const { K::PAIRED && has_room_for_pairs::<S, T>(N) }
            && !(const { size_of::<Vector<S, T>>() == 64 }
                && self.out.len() <= Vector::<S, T>::LANES)
        {
            outlined(
                s,
                #[inline(always)]
                move || {
                    self.sweep(
                        Pair(s),
                        #[inline(always)]
                        |head, x, rest| kernel.fast_pair(head, x, rest),
                    )
                },
            );
        } else {
            outlined(
                s,
                #[inline(always)]
                move || {
                    self.sweep(
                        s,
                        #[inline(always)]
                        |head, x, rest| kernel.fast(head, x, rest),
                    )
                },
            );
        }
    }
}

impl<T: Float, K: Kernel<T, N>, const N: usize> Slices<'_, T, K, N> {
    /// Whole vectors and the tail share one copy of the kernel, which halves the build time.
    #[inline(always)]
    fn sweep<S: Isa + Simd<T>>(
        self,
        s: S,
        fast: impl Fn(K::Head<S>, Vector<S, T>, [Vector<S, T>; N]) -> Rounded<S, T>,
    ) {
        let Self {
            kernel,
            x,
            rest: operands,
            out,
        } = self;
        let lanes = Vector::<S, T>::LANES;
        let whole = out.len() / lanes * lanes;

        // Each argument is a slice, and a vector to use where no whole one is left in it: its
        // padded tail, or its one value. So the bounds check is the only branch of a load.
        let last_x = tail(s, x.unwrap_or(out), whole);
        let (mut slices, mut last) = ([&[][..]; N], [last_x; N]);
        for i in 0..N {
            (slices[i], last[i]) = match operands[i] {
                Operand::Slice(values) => (values, tail(s, values, whole)),
                Operand::One(value) => (&[][..], Vector::splat(s, value.to_lane())),
            };
        }

        let staged = size_of::<K::Head<S>>() > 0;
        let mut heads = [None; AHEAD];
        let mut at = 0;
        while at < out.len() {
            let mut end = out.len();
            if staged {
                end = end.min(at + AHEAD * lanes);
                let mut next = at;
                while next < end {
                    let x = load(x.unwrap_or(out), next, last_x);
                    let rest = load_each(slices, next, last);
                    heads[next / lanes % AHEAD] = Some(kernel.head(x, rest));
                    next += lanes;
                }
            }
            while at < end {
                let x = load(x.unwrap_or(out), at, last_x);
                let rest = load_each(slices, at, last);
                let head = if staged {
                    heads[at / lanes % AHEAD].expect("the loop above has been here")
                } else {
                    kernel.head(x, rest)
                };
                let (value, unsettled) = second_tier(kernel, fast(head, x, rest), x, rest);
                let Some(destination) = out.get_mut(at..at + lanes) else {
                    value.store_partial(&mut out[whole..]);
                    if unsettled != 0 {
                        repair(kernel, operands, out, whole, unsettled);
                    }
                    return;
                };
                value.store(destination);
                if unsettled != 0 {
                    repair(kernel, operands, out, at, unsettled);
                }
                at += lanes;
            }
        }
    }
}

/// Before AVX-512, x86 has 16 registers, which three arguments in pairs overflow.
const fn has_room_for_pairs<S: Simd<T>, T: Float>(more_arguments: usize) -> bool {
    let few_registers = cfg!(target_arch = "x86_64") && size_of::<S::Raw>() < 64;
    S::LANES > 1 && !(few_registers && more_arguments >= 2)
}

/// [`load`] for each argument after x.
#[inline(always)]
fn load_each<S: Simd<T>, T: Float, A: Lane<T>, const N: usize>(
    slices: [&[A]; N],
    at: usize,
    mut last: [Vector<S, T>; N],
) -> [Vector<S, T>; N] {
    for i in 0..N {
        last[i] = load(slices[i], at, last[i]);
    }
    last
}

/// The vector of `values` that starts at `at`, or `last` if they end before it does.
#[inline(always)]
fn load<S: Simd<T>, T: Float, A: Lane<T>>(
    values: &[A],
    at: usize,
    last: Vector<S, T>,
) -> Vector<S, T> {
    match values.get(at..at + S::LANES) {
        Some(values) => A::load(last.token(), values),
        None => {
            unlikely();
            last
        }
    }
}

/// The `values` from `start` on, and padding in the other lanes.
#[inline(always)]
fn tail<S: Simd<T>, T: Float, A: Lane<T>>(s: S, values: &[A], start: usize) -> Vector<S, T> {
    let padding = Vector::splat(s, A::PADDING.to_lane());
    if start >= values.len() {
        return padding;
    }
    let index = Vector::from_fn(
        s,
        #[inline(always)]
        |i| T::from_word(i as u64),
    );
    let inside = index.word((values.len() - start) as u64).int_gt(index);
    inside.select(A::load_partial(s, &values[start..]), padding)
}

/// The results, and a bit for each lane that is unsettled. Such a lane holds its x, which an
/// in-place call would otherwise lose.
#[inline(always)]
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

/// Replaces the x in `out[at + i]` by its result, for each bit i of `lanes`.
#[cold]
#[inline(never)]
fn repair<T: Float, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    operands: &[Operand<'_, K::Arg>; N],
    out: &mut [T],
    at: usize,
    mut lanes: u64,
) {
    while lanes != 0 {
        let index = at + lanes.trailing_zeros() as usize;
        let Some(element) = out.get_mut(index) else {
            return;
        };
        *element = exact(kernel, *element, operands.map(|operand| operand.get(index)));
        lanes &= lanes - 1;
    }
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
