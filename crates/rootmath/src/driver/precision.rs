//! Lets the loops, which are generic over the type, call a function's tiers for that type.

use cpumath_simd::vector::{Isa, Mask, Simd};

use super::entry::Compiled;
use super::function::{Fast, Function, Inputs, Outputs};
use crate::width::{Width, unlikely};

/// `f32` or `f64`. Each method is the one of `Function` with that suffix.
#[allow(missing_docs, reason = "see above")]
pub trait Precision: Compiled {
    fn fast<F: Function<N, M>, S: Isa + Simd<Self>, const N: usize, const M: usize>(
        f: F,
        inputs: Inputs<S, Self, N>,
    ) -> impl Fast<S, Self, N, M>;
    fn unusual<F: Function<N, M>, S: Isa + Simd<Self>, const N: usize, const M: usize>(
        f: F,
        fast: Outputs<S, Self, M>,
        inputs: Inputs<S, Self, N>,
    ) -> Outputs<S, Self, M>;
    fn middle<F: Function<N, M>, S: Isa + Simd<Self>, const N: usize, const M: usize>(
        f: F,
        inputs: Inputs<S, Self, N>,
    ) -> Outputs<S, Self, M>;

    #[inline(always)]
    fn single<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
        _: F,
        _: S,
        _: [Self; N],
    ) -> Option<[Self; M]> {
        None
    }
}

macro_rules! precision {
    ($type:ty: $fast:ident, $unusual:ident, $middle:ident $(, $single:ident)?) => {
        impl Precision for $type {
            #[inline(always)]
            fn fast<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
                f: F,
                inputs: Inputs<S, Self, N>,
            ) -> impl Fast<S, Self, N, M> {
                f.$fast(inputs)
            }
            #[inline(always)]
            fn unusual<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
                f: F,
                fast: Outputs<S, Self, M>,
                inputs: Inputs<S, Self, N>,
            ) -> Outputs<S, Self, M> {
                f.$unusual(fast, inputs)
            }
            #[inline(always)]
            fn middle<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
                f: F,
                inputs: Inputs<S, Self, N>,
            ) -> Outputs<S, Self, M> {
                f.$middle(inputs)
            }
            $(#[inline(always)]
            fn single<F: Function<N, M>, S: Isa, const N: usize, const M: usize>(
                f: F,
                s: S,
                inputs: [Self; N],
            ) -> Option<[Self; M]> {
                let results = f.$single(s, inputs);
                if cfg!(every_tier) { None } else { results }
            })?
        }
    };
}

precision!(f32: fast_f32, unusual_f32, middle_f32, single_f32);
precision!(f64: fast_f64, unusual_f64, middle_f64);

/// The values of the outputs, and the lanes in which all of them are settled.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn unzip<S: Simd<T>, T: Width, const M: usize>(
    outputs: Outputs<S, T, M>,
) -> (Inputs<S, T, M>, Mask<S, T>) {
    let (mut values, mut settled) = ([outputs[0].value; M], outputs[0].settled);
    let mut k = 1;
    while const { M > 1 } && k < M {
        (values[k], settled) = (outputs[k].value, settled & outputs[k].settled);
        k += 1;
    }
    #[cfg(every_tier)]
    let settled = settled & !settled;
    (values, settled)
}

/// Runs the unusual tier if the `fast` one has left a lane. Returns the values, and a bit for each lane
/// that is still unsettled. There the first value is the first input, which an in-place call would
/// otherwise lose.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn after_fast<
    F: Function<N, M>,
    S: Isa + Simd<T>,
    T: Precision,
    const N: usize,
    const M: usize,
>(
    f: F,
    fast: Outputs<S, T, M>,
    inputs: Inputs<S, T, N>,
) -> (Inputs<S, T, M>, u64) {
    let (values, settled) = unzip(fast);
    if settled.all() {
        return (values, 0);
    }
    unlikely();
    let (mut values, settled) = unzip(T::unusual(f, fast, inputs));
    values[0] = settled.select(values[0], inputs[0]);
    (values, (!settled).bits())
}
