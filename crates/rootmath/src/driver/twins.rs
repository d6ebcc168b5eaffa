//! Two functions of one argument whose fast paths share their work.
//!
//! The first runs in the usual loop, which the second rides along. Each keeps its own later tiers.

use core::marker::PhantomData;

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};

use super::entry::Function;
use super::kernel::{Kernel, finish, outlined};
use super::partial::store_partial;
use super::queue::Leftovers;
use super::sweep::{Arguments, Step, many_by};
use crate::arith::Rounded;
use crate::width::{Job, Width, unlikely};

type KernelOf<F, T> = <F as Function<T, T, 0>>::Kernel;
type Head<F, S, T> = <KernelOf<<F as Twins<T>>::First, T> as Kernel<T, 0>>::Head<S>;

/// A function with two results, which are those of two others.
pub trait Twins<T: Width>: Sized {
    type First: Function<T, T, 0>;
    type Second: Function<T, T, 0>;

    /// [`Kernel::fast`] for both, from the head of the first. Must be `#[cfg_attr(not(unoptimized), inline(always))]`.
    fn fast<S: Isa + Simd<T>>(head: Head<Self, S, T>, x: Vector<S, T>) -> [Rounded<S, T>; 2];

    fn one(backend: Backend, x: T) -> (T, T);

    /// Without `x`, the first output holds the arguments. All slices have the same length.
    fn many(backend: Backend, x: Option<&[T]>, first: &mut [T], second: &mut [T]);
}

/// All of [`Twins`] but the fast path. The entry points are compiled in this crate.
macro_rules! twins {
    ($type:ty, $first:ty, $second:ty) => {
        type First = $first;
        type Second = $second;

        #[inline(never)]
        fn one(backend: Backend, x: $type) -> ($type, $type) {
            $crate::driver::one_of_twins::<Self, _>(backend, x)
        }

        #[inline(never)]
        fn many(backend: Backend, x: Option<&[$type]>, first: &mut [$type], second: &mut [$type]) {
            $crate::driver::many_of_twins::<Self, _>(backend, x, first, second);
        }
    };
}
pub(crate) use twins;

#[cfg_attr(not(unoptimized), inline(always))]
pub fn one_of_twins<F: Twins<T>, T: Width>(backend: Backend, x: T) -> (T, T) {
    T::with_one_lane(backend, OneValue::<F, T>(x, PhantomData))
}

struct OneValue<F, T>(T, PhantomData<F>);

impl<F: Twins<T>, T: Width> Job<T> for OneValue<F, T> {
    type Output = (T, T);

    #[cfg_attr(not(unoptimized), inline(always))]
    fn run<S: Isa + Simd<T>>(self, s: S) -> (T, T) {
        outlined(
            s,
            #[cfg_attr(not(unoptimized), inline(always))]
            move || {
                let x = Vector::splat(s, self.0);
                let [first, second] = F::fast(F::First::KERNEL.head(x, []), x);
                if (first.settled & second.settled).all() {
                    (first.value.lane(0), second.value.lane(0))
                } else {
                    one_by_one::<F, T>(self.0)
                }
            },
        )
    }
}

#[cold]
#[inline(never)]
fn one_by_one<F: Twins<T>, T: Width>(x: T) -> (T, T) {
    (
        F::First::value(Backend::SCALAR, x, []),
        F::Second::value(Backend::SCALAR, x, []),
    )
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn many_of_twins<F: Twins<T>, T: Width>(
    backend: Backend,
    x: Option<&[T]>,
    first: &mut [T],
    second: &mut [T],
) {
    let mut leftovers = Leftovers::new(F::Second::KERNEL, backend, &[]);
    let step = SecondOutput::<F, T> {
        out: second,
        leftovers: &mut leftovers,
    };
    many_by(step, F::First::KERNEL, backend, x, &[], first);
    if leftovers.any() {
        leftovers.finish(second, 0, 0);
    }
}

struct SecondOutput<'a, 'b, F: Twins<T>, T: Width> {
    out: &'a mut [T],
    leftovers: &'a mut Leftovers<'b, T, KernelOf<F::Second, T>, 0>,
}

impl<F: Twins<T>, T: Width> Step<T, KernelOf<F::First, T>, 0> for SecondOutput<'_, '_, F, T> {
    #[inline(always)]
    fn one(&mut self, _: KernelOf<F::First, T>, x: T, []: [T; 0], at: usize) -> T {
        let first;
        (first, self.out[at]) = F::one(Backend::SCALAR, x);
        first
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast<S: Isa + Simd<T>>(
        &mut self,
        _: KernelOf<F::First, T>,
        head: Head<F, S, T>,
        (x, []): Arguments<S, T, 0>,
        at: usize,
    ) -> Rounded<S, T> {
        let [first, second] = F::fast(head, x);
        // One test for both keeps the compiler from moving the first's work past the second's branch.
        let (value, unsettled) = if (first.settled & second.settled).all() {
            (second.value, 0)
        } else {
            unlikely();
            finish(F::Second::KERNEL, second, x, [])
        };
        match self.out.get_mut(at..at + Vector::<S, T>::LANES) {
            Some(whole) => value.store(whole),
            None => {
                unlikely();
                store_partial(value, &mut self.out[at..]);
            }
        }
        if unsettled != 0 {
            self.leftovers.defer(self.out, at, unsettled);
        }
        first
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn fast_pair<S: Isa + Simd<T>>(
        &mut self,
        kernel: KernelOf<F::First, T>,
        head: Head<F, Pair<S>, T>,
        arguments: Arguments<Pair<S>, T, 0>,
        at: usize,
    ) -> Rounded<Pair<S>, T> {
        self.fast::<Pair<S>>(kernel, head, arguments, at)
    }
}
