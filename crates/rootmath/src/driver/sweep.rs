//! A function on slices: the hot loop.

use cpumath_simd::Backend;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};

use super::function::{Callable, Fast, Inputs, Outputs};
use super::operand::{Operand, reborrow, values_at, write};
use super::precision::{Precision, after_fast};
use super::queue::Leftovers;
use super::reader::{Reader, store_tail, store_whole};
use crate::width::{Job, Width, has_few_registers, is_avx512};

/// How many vectors a staged fast tier begins before it finishes any. Unoptimised, more would only cost stack.
const AHEAD: usize = if cfg!(unoptimized) { 1 } else { 8 };

/// Whether every CPU of the target has vectors, so that the scalar back end only serves to check them.
const ALWAYS_HAS_VECTORS: bool = cfg!(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
));

/// The body of the entry point.
///
/// The inputs stay where the caller put them. A copy would read narrow stores with wide loads, which
/// defeats store forwarding.
#[inline(always)]
pub fn slices<F: Callable<N, M>, T: Precision, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: &[Operand<'_, T>; N],
    mut outputs: [&mut [T]; M],
) {
    if !f.reroute(backend, inputs, reborrow(&mut outputs)) {
        T::with_vectors(
            backend,
            Call {
                f,
                backend,
                inputs,
                outputs,
            },
        );
    }
}

struct Call<'a, 'b, F, T, const N: usize, const M: usize> {
    f: F,
    backend: Backend,
    inputs: &'a [Operand<'a, T>; N],
    outputs: [&'b mut [T]; M],
}

impl<F: Callable<N, M>, T: Precision, const N: usize, const M: usize> Job<T>
    for Call<'_, '_, F, T, N, M>
{
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let f = self.f;
        // A pair of registers hides latency, but a call that fits in one of 512 bits should not pay for two.
        let is_short = self.outputs[0].len() <= Vector::<S, T>::LANES;
        if const { Vector::<S, T>::LANES == 1 && ALWAYS_HAS_VECTORS } {
            self.one_by_one();
        } else if const { !cfg!(unoptimized) && has_room_for_pairs::<S, T>(N) }
            && !(const { is_avx512::<S, T>() && F::HAS_ONE_REGISTER_LOOP } && is_short)
        {
            F::enter(
                s,
                #[inline(always)]
                move || {
                    self.sweep(
                        Pair(s),
                        #[inline(always)]
                        |inputs| T::fast(f, inputs),
                        #[inline(always)]
                        |fast, inputs| f.on_pair(fast, inputs),
                    );
                },
            );
        } else if const { is_avx512::<S, T>() && !cfg!(unoptimized) } {
            F::enter(
                s,
                #[inline(always)]
                move || self.one_vector(s),
            );
        } else {
            F::enter(
                s,
                #[inline(always)]
                move || {
                    self.sweep(
                        s,
                        #[cfg_attr(not(unoptimized), inline(always))]
                        |inputs| T::fast(f, inputs),
                        #[inline(always)]
                        |fast, _| fast,
                    );
                },
            );
        }
    }
}

impl<F: Callable<N, M>, T: Precision, const N: usize, const M: usize> Call<'_, '_, F, T, N, M> {
    /// The fast tier is `begin`, then [`Fast::finish`], then `amend`. Whole vectors and the tail share
    /// one copy of it, which halves the build time.
    #[inline(always)]
    #[allow(clippy::modulo_one, reason = "only in an unoptimised build")]
    fn sweep<S: Isa + Simd<T>, B: Fast<S, T, N, M>>(
        self,
        s: S,
        begin: impl Fn(Inputs<S, T, N>) -> B,
        amend: impl Fn(Outputs<S, T, M>, Inputs<S, T, N>) -> Outputs<S, T, M>,
    ) {
        let Self {
            f,
            backend,
            inputs,
            mut outputs,
        } = self;
        // The mask changes no length, but tells the compiler that `at + lanes` cannot overflow.
        let (lanes, len) = (Vector::<S, T>::LANES, outputs[0].len() & usize::MAX >> 2);
        let whole = len / lanes * lanes;
        let reader = Reader::new(f, s, inputs, outputs[0], whole);
        let mut leftovers = Leftovers::new(f, backend, inputs);
        let mut begun = [None; AHEAD];
        let (mut at, mut in_tail) = (0, 0);
        'all: while at < len {
            let mut end = len;
            if const { B::IS_STAGED } {
                end = end.min(at + AHEAD * lanes);
                let mut next = at;
                while next < end {
                    begun[next / lanes % AHEAD] = Some(begin(reader.load(f, outputs[0], next)));
                    next += lanes;
                }
            }
            while at < end {
                let inputs = reader.load(f, outputs[0], at);
                let fast = if const { B::IS_STAGED } {
                    begun[at / lanes % AHEAD].expect("the loop above has been here")
                } else {
                    begin(inputs)
                };
                let (values, unsettled) = after_fast(f, amend(fast.finish(inputs), inputs), inputs);
                if const { F::HAS_STREAKS } && unsettled != 0 {
                    at = leftovers.follow(reborrow(&mut outputs), at, lanes);
                    continue;
                }
                if !store_whole(values, &mut outputs, at) {
                    store_tail(values, &mut outputs, whole);
                    in_tail = unsettled;
                    break 'all;
                }
                if const { !F::HAS_STREAKS } && unsettled != 0 {
                    leftovers.defer(reborrow(&mut outputs), at, unsettled);
                }
                at += lanes;
            }
        }
        if const { !F::HAS_STREAKS } && (in_tail != 0 || leftovers.any()) {
            leftovers.finish(reborrow(&mut outputs), whole, in_tail);
        }
    }

    /// The same by the code for single values, which saves compiling the fast tier again.
    #[inline(never)]
    fn one_by_one(mut self) {
        for at in 0..self.outputs[0].len() {
            let values = values_at(self.inputs, self.outputs[0], at);
            write(
                &mut self.outputs,
                at,
                T::value(self.f, self.backend, values),
            );
        }
    }

    /// The same for slices that fit in one vector.
    #[inline(always)]
    fn one_vector<S: Isa + Simd<T>>(self, s: S) {
        let Self {
            f,
            backend,
            inputs: operands,
            mut outputs,
        } = self;
        let inputs = Reader::new(f, s, operands, outputs[0], 0).tail();
        let (values, unsettled) = after_fast(f, T::fast(f, inputs).finish(inputs), inputs);
        if const { F::HAS_STREAKS } && unsettled != 0 {
            Leftovers::new(f, backend, operands).follow(
                reborrow(&mut outputs),
                0,
                Vector::<S, T>::LANES,
            );
            return;
        }
        store_tail(values, &mut outputs, 0);
        if const { !F::HAS_STREAKS } && unsettled != 0 {
            Leftovers::new(f, backend, operands).finish(reborrow(&mut outputs), 0, unsettled);
        }
    }
}

/// Whether to take two registers of each input at a time. Three inputs would not fit in 16 registers.
const fn has_room_for_pairs<S: Simd<T>, T: Width>(inputs: usize) -> bool {
    S::LANES > 1 && !(has_few_registers::<S, T>() && inputs >= 3)
}
