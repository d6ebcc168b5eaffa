//! The loop over slices.

use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Pair, Simd, Vector};

use super::{Kernel, Lane, Operand, Rounded, exact, outlined, second_tier, unlikely};
use crate::width::Job;

/// How many vectors get their [`Kernel::head`] at a time.
const AHEAD: usize = 8;

pub(super) struct Slices<'a, T: Float, K: Kernel<T, N>, const N: usize> {
    pub(super) kernel: K,
    pub(super) x: Option<&'a [T]>,
    pub(super) rest: &'a [Operand<'a, K::Arg>; N],
    pub(super) out: &'a mut [T],
}

impl<T: Float, K: Kernel<T, N>, const N: usize> Job<T> for Slices<'_, T, K, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa + Simd<T>>(self, s: S) {
        let kernel = self.kernel;
        // A call that fits in one of the widest registers should not pay for two.
        let is_short = self.out.len() <= Vector::<S, T>::LANES;
        if const { K::PAIRED && !cfg!(unoptimized) && has_room_for_pairs::<S, T>(N) }
            && !(const { is_widest::<S, T>() } && is_short)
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
                        #[cfg_attr(not(unoptimized), inline(always))]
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
                    heads[next / lanes % AHEAD] = Some(head(kernel, x, rest));
                    next += lanes;
                }
            }
            while at < end {
                let x = load(x.unwrap_or(out), at, last_x);
                let rest = load_each(slices, at, last);
                let begun = if staged {
                    heads[at / lanes % AHEAD].expect("the loop above has been here")
                } else {
                    head(kernel, x, rest)
                };
                let (value, unsettled) = second_tier(kernel, fast(begun, x, rest), x, rest);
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

const fn is_widest<S: Simd<T>, T: Float>() -> bool {
    size_of::<S::Raw>() == 64
}

/// Before AVX-512, x86 has 16 registers, which three arguments in pairs overflow.
const fn has_room_for_pairs<S: Simd<T>, T: Float>(more_arguments: usize) -> bool {
    let few_registers = cfg!(target_arch = "x86_64") && !is_widest::<S, T>();
    S::LANES > 1 && !(few_registers && more_arguments >= 2)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn head<S: Isa + Simd<T>, T: Float, K: Kernel<T, N>, const N: usize>(
    kernel: K,
    x: Vector<S, T>,
    rest: [Vector<S, T>; N],
) -> K::Head<S> {
    kernel.head(x, rest)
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
