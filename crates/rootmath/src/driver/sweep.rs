//! A kernel on slices: the hot loop.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};

use super::kernel::{ALWAYS_HAS_VECTORS, Kernel, finish, outlined};
use super::one::one_scalar;
use super::operand::{Lane, Operand, values_at};
use super::partial::{is_widest, load_padded, store_partial};
use super::queue::Leftovers;
use crate::arith::Rounded;
use crate::width::{Job, Width, unlikely};

/// How many vectors get their [`Kernel::head`] at a time.
const AHEAD: usize = 8;

/// Runs `kernel` over slices of one length. Without `x`, works in place.
///
/// The operands stay where the caller put them. A copy would read narrow stores with wide loads,
/// which defeats store forwarding.
#[inline(always)]
pub fn many<T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    backend: Backend,
    x: Option<&[T]>,
    rest: &[Operand<'_, K::Arg>; N],
    out: &mut [T],
) {
    many_by(Alone, kernel, backend, x, rest, out);
}

/// How the loop gets the fast results for the vector that starts at element `at`.
pub trait Step<T: Width, K: Kernel<T, N>, const N: usize> {
    /// The result for element `at`, through all the tiers.
    fn one(&mut self, kernel: K, x: T, rest: [K::Arg; N], at: usize) -> T;

    fn fast<S: Isa + Simd<T>>(
        &mut self,
        kernel: K,
        head: K::Head<S>,
        arguments: Arguments<S, T, N>,
        at: usize,
    ) -> Rounded<S, T>;

    fn fast_pair<S: Isa + Simd<T>>(
        &mut self,
        kernel: K,
        head: K::Head<Pair<S>>,
        arguments: Arguments<Pair<S>, T, N>,
        at: usize,
    ) -> Rounded<Pair<S>, T>;
}

/// x, and the arguments after it.
pub type Arguments<S, T, const N: usize> = (Vector<S, T>, [Vector<S, T>; N]);

/// The step that only asks the kernel.
struct Alone;

impl<T: Width, K: Kernel<T, N>, const N: usize> Step<T, K, N> for Alone {
    #[inline(always)]
    fn one(&mut self, kernel: K, x: T, rest: [K::Arg; N], _: usize) -> T {
        one_scalar(kernel, x, rest)
    }

    #[inline(always)]
    fn fast<S: Isa + Simd<T>>(
        &mut self,
        kernel: K,
        head: K::Head<S>,
        (x, rest): Arguments<S, T, N>,
        _: usize,
    ) -> Rounded<S, T> {
        kernel.fast(head, x, rest)
    }

    #[inline(always)]
    fn fast_pair<S: Isa + Simd<T>>(
        &mut self,
        kernel: K,
        head: K::Head<Pair<S>>,
        (x, rest): Arguments<Pair<S>, T, N>,
        _: usize,
    ) -> Rounded<Pair<S>, T> {
        kernel.fast_pair(head, x, rest)
    }
}

/// [`many`] with a `step` that may do more, such as write a second output.
#[inline(always)]
pub fn many_by<T: Width, K: Kernel<T, N>, const N: usize>(
    step: impl Step<T, K, N>,
    kernel: K,
    backend: Backend,
    x: Option<&[T]>,
    rest: &[Operand<'_, K::Arg>; N],
    out: &mut [T],
) {
    let slices = Slices {
        kernel,
        backend,
        x,
        rest,
        out,
    };
    T::with_vectors(backend, (slices, step));
}

struct Slices<'a, T: Width, K: Kernel<T, N>, const N: usize> {
    kernel: K,
    backend: Backend,
    x: Option<&'a [T]>,
    rest: &'a [Operand<'a, K::Arg>; N],
    out: &'a mut [T],
}

impl<T: Width, K: Kernel<T, N>, P: Step<T, K, N>, const N: usize> Job<T>
    for (Slices<'_, T, K, N>, P)
{
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let (slices, mut step) = self;
        let kernel = slices.kernel;
        // Two registers at a time hide latency, but a call that fits in one of the widest should
        // not pay for two.
        let is_short = slices.out.len() <= Vector::<S, T>::LANES;
        if const { Vector::<S, T>::LANES == 1 && ALWAYS_HAS_VECTORS } {
            slices.one_by_one(step);
        } else if const { !cfg!(unoptimized) && has_room_for_pairs::<S, T>(N) }
            && !(const { is_widest::<S, T>() && K::HAS_SHORT_CALLS } && is_short)
        {
            outlined(
                s,
                #[inline(always)]
                move || {
                    slices.sweep(
                        Pair(s),
                        #[inline(always)]
                        |head, arguments, at| step.fast_pair(kernel, head, arguments, at),
                    )
                },
            );
        } else if const { is_widest::<S, T>() && !cfg!(unoptimized) } {
            outlined(
                s,
                #[inline(always)]
                move || slices.one_vector(s, step),
            );
        } else {
            outlined(
                s,
                #[inline(always)]
                move || {
                    slices.sweep(
                        s,
                        #[cfg_attr(not(unoptimized), inline(always))]
                        |head, arguments, at| step.fast(kernel, head, arguments, at),
                    )
                },
            );
        }
    }
}

impl<T: Width, K: Kernel<T, N>, const N: usize> Slices<'_, T, K, N> {
    /// Whole vectors and the tail share one copy of the kernel, which halves the build time.
    #[inline(always)]
    fn sweep<S: Isa + Simd<T>>(
        self,
        s: S,
        mut fast: impl FnMut(K::Head<S>, Arguments<S, T, N>, usize) -> Rounded<S, T>,
    ) {
        let Self {
            kernel,
            backend,
            x: source,
            rest: operands,
            out,
        } = self;
        let lanes = Vector::<S, T>::LANES;
        let whole = out.len() / lanes * lanes;

        // Each argument is a slice, and a vector to use where no whole one is left in it: its
        // padded tail, or its one value. So the bounds check is the only branch of a load.
        let last_x = load_padded(s, from(source.unwrap_or(out), whole));
        let (mut slices, mut last) = ([&[][..]; N], [last_x; N]);
        for i in 0..N {
            (slices[i], last[i]) = match operands[i] {
                Operand::Slice(values) => (values, load_padded(s, from(values, whole))),
                Operand::One(value) => (&[][..], Vector::splat(s, value.to_lane())),
            };
        }

        let mut heads = [None; AHEAD];
        let mut leftovers = Leftovers::new(kernel, backend, operands);
        let (mut at, mut in_tail) = (0, 0);
        'all: while at < out.len() {
            let mut end = out.len();
            if const { is_staged::<S, T, K, N>() } {
                end = end.min(at + AHEAD * lanes);
                let mut next = at;
                while next < end {
                    let x = load(source.unwrap_or(out), next, last_x);
                    let rest = load_each(slices, next, last);
                    heads[next / lanes % AHEAD] = Some(head(kernel, x, rest));
                    next += lanes;
                }
            }
            while at < end {
                let x = load(source.unwrap_or(out), at, last_x);
                let rest = load_each(slices, at, last);
                let begun = if const { is_staged::<S, T, K, N>() } {
                    heads[at / lanes % AHEAD].expect("the loop above has been here")
                } else {
                    head(kernel, x, rest)
                };
                let (value, unsettled) = finish(kernel, fast(begun, (x, rest), at), x, rest);
                if K::HAS_STREAKS && unsettled != 0 {
                    at = leftovers.follow(source, out, at, lanes);
                    continue;
                }
                let Some(destination) = out.get_mut(at..at + lanes) else {
                    store_partial(value, &mut out[whole..]);
                    in_tail = unsettled;
                    break 'all;
                };
                value.store(destination);
                if unsettled != 0 {
                    leftovers.defer(out, at, unsettled);
                }
                at += lanes;
            }
        }
        if !K::HAS_STREAKS && (in_tail != 0 || leftovers.any()) {
            leftovers.finish(out, whole, in_tail);
        }
    }

    /// The same with the code for single values, which saves compiling the kernel again.
    #[inline(never)]
    fn one_by_one(self, mut step: impl Step<T, K, N>) {
        for at in 0..self.out.len() {
            let x = self.x.unwrap_or(self.out)[at];
            self.out[at] = step.one(self.kernel, x, values_at(self.rest, at), at);
        }
    }

    /// The same for slices that fit in one vector.
    #[inline(always)]
    fn one_vector<S: Isa + Simd<T>>(self, s: S, mut step: impl Step<T, K, N>) {
        let Self { kernel, out, .. } = self;
        let x = load_padded(s, self.x.unwrap_or(out));
        let mut rest = [x; N];
        for (lanes, &operand) in rest.iter_mut().zip(self.rest) {
            *lanes = match operand {
                Operand::Slice(values) => load_padded(s, values),
                Operand::One(value) => Vector::splat(s, value.to_lane()),
            };
        }
        let first = step.fast(kernel, kernel.head(x, rest), (x, rest), 0);
        let (value, unsettled) = finish(kernel, first, x, rest);
        let leftovers = || Leftovers::new(kernel, self.backend, self.rest);
        if K::HAS_STREAKS && unsettled != 0 {
            leftovers().follow(self.x, out, 0, Vector::<S, T>::LANES);
            return;
        }
        store_partial(value, out);
        if unsettled != 0 {
            leftovers().finish(out, 0, unsettled);
        }
    }
}

const fn is_staged<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>() -> bool {
    size_of::<K::Head<S>>() > 0 && (K::STAGED_WHEN_WIDEST || !is_widest::<S, T>())
}

/// Before AVX-512, x86 has 16 registers, which three arguments in pairs overflow.
const fn has_room_for_pairs<S: Simd<T>, T: Width>(more_arguments: usize) -> bool {
    let few_registers = cfg!(target_arch = "x86_64") && !is_widest::<S, T>();
    S::LANES > 1 && !(few_registers && more_arguments >= 2)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn head<S: Isa + Simd<T>, T: Width, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
) -> K::Head<S> {
    kernel.head(x, rest)
}

/// The values from `start` on, with no branch to a panic.
#[inline(always)]
fn from<A>(values: &[A], start: usize) -> &[A] {
    values.get(start..).unwrap_or(&[])
}

/// [`load`] for each argument after x.
#[inline(always)]
fn load_each<S: Simd<T>, T: Width, A: Lane<T>, const N: usize>(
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
fn load<S: Simd<T>, T: Width, A: Lane<T>>(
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
