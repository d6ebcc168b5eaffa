//! `f16` and `bf16`, which are computed in `f32`.

use cpumath_core::Element;
use cpumath_simd::vector::{Isa, Scalar, Token, Vector};
use cpumath_simd::{Backend, dispatch, enter_here};
use half::{bf16, f16};

use super::function::Callable;
use super::operand::Operand;
use super::widening::Narrow;
use crate::arith::{Format, Midpoints};

macro_rules! half_type {
    ($type:ident, $midpoints:expr) => {
        impl Narrow for $type {
            type Wider = f32;
            const FORMAT: Format = Format::new($type::MANTISSA_DIGITS, $type::MAX_EXP - 1);

            #[inline]
            fn widened(self) -> f32 {
                self.to_f32()
            }
            #[inline]
            fn rounded(value: f32) -> Self {
                Self::from_f32(value)
            }
            #[inline]
            fn may_tie(value: f32) -> bool {
                $midpoints.contain(Vector::splat(Scalar, value)).any()
            }
            fn widen_all(backend: Backend, values: &[Self], out: &mut [f32]) {
                dispatch!(backend, s => convert_halves(s, #[inline(always)] move || widen(s, values, out)));
            }
            fn round_all(backend: Backend, values: &[f32], out: &mut [Self]) -> bool {
                dispatch!(backend, s => convert_halves(s, #[inline(always)] move || round(s, $midpoints, values, out)))
            }
            #[inline]
            fn apply_tie_rule<F: Callable<N, M>, const N: usize, const M: usize>(
                f: F,
                backend: Backend,
                inputs: &[Operand<'_, f32>; N],
                results: [&mut [f32]; M],
            ) -> bool {
                f.ties(backend, $midpoints, inputs, results)
            }
        }
    };
}

half_type!(f16, Midpoints::F16);
half_type!(bf16, Midpoints::BF16);

/// Names these loops in a profile.
#[inline(always)]
fn convert_halves<S: Token, R>(s: S, f: impl FnOnce() -> R) -> R {
    enter_here!(s: S, f)
}

#[inline(always)]
fn widen<S: Isa, H: Element<Wide = f32>>(s: S, values: &[H], out: &mut [f32]) {
    let lanes = Vector::<S, f32>::LANES;
    let whole = values.len() / lanes * lanes;
    for (values, out) in values.chunks_exact(lanes).zip(out.chunks_exact_mut(lanes)) {
        H::load(s, values).store(out);
    }
    if whole < values.len() {
        H::load_partial(s, &values[whole..]).store_partial(&mut out[whole..]);
    }
}

#[inline(always)]
fn round<S: Isa, H: Element<Wide = f32>>(
    s: S,
    midpoints: Midpoints,
    values: &[f32],
    out: &mut [H],
) -> bool {
    let lanes = Vector::<S, f32>::LANES;
    let whole = values.len() / lanes * lanes;
    let tail = Vector::load_partial(s, &values[whole..]);
    H::store_partial(tail, &mut out[whole..]);
    let mut ties = midpoints.contain(tail);
    for (values, out) in values.chunks_exact(lanes).zip(out.chunks_exact_mut(lanes)) {
        let values = Vector::load(s, values);
        H::store(values, out);
        ties = ties | midpoints.contain(values);
    }
    ties.any()
}
