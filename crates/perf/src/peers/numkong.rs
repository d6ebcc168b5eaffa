//! NumKong. It accumulates `f32` in `f64` and compensates `f64` sums, and it finds the sum and the
//! sum of squares, or both extremes and their places, in one call. So it often does more than we do.

// NumKong's half-precision types lack `Pod`, so handing it our slices takes a cast.
#![allow(unsafe_code)]

use conformance::operations::Outcome::{Index, Value};
use conformance::operations::{Number, Run};
use half::{bf16, f16};
use numkong::{
    Angular, Dot, EachBlend, EachFMA, EachScale, EachSum, Euclidean, ReduceMinMax, ReduceMoments,
};

use super::call::{Native, done};
use super::plain::each_row;

/// NumKong's name for our type `T`.
///
/// # Safety
///
/// It must have the layout of `T`, and accept all of its bit patterns.
pub(super) unsafe trait Twin<T>:
    Dot<Output: Into<f64>>
    + Euclidean<SqEuclideanOutput: Into<f64>>
    + Angular<Output: Into<f64>>
    + ReduceMoments<SumOutput: Into<f64>, SumSqOutput: Into<f64>>
{
    fn view(x: &[T]) -> &[Self] {
        // SAFETY: the trait's contract.
        unsafe { std::slice::from_raw_parts(x.as_ptr().cast(), x.len()) }
    }
}

// SAFETY: the same type.
unsafe impl Twin<f32> for f32 {}
// SAFETY: the same type.
unsafe impl Twin<f64> for f64 {}
// SAFETY: both are transparent wrappers of any `u16`.
unsafe impl Twin<f16> for numkong::f16 {}
// SAFETY: both are transparent wrappers of any `u16`.
unsafe impl Twin<bf16> for numkong::bf16 {}

const EQUAL: &str = "the lengths are equal";

pub(super) fn kernel<T>(name: &str) -> Option<Run<T>>
where
    T: Native + Twin<T> + ReduceMinMax<Output = T> + EachSum,
    T: EachScale<Scalar = T> + EachBlend<Scalar = T> + EachFMA<Scalar = T>,
{
    fn extremes<T: ReduceMinMax<Output = T>>(x: &[T]) -> (T, usize, T, usize) {
        T::reduce_minmax(x, size_of::<T>()).expect("there is a number")
    }
    Some(match name {
        "scale_into" => |_, o| done(T::each_scale(o.x, o.a, T::nearest(0.0), o.d).expect(EQUAL)),
        "add_scaled_into" => {
            |_, o| done(T::each_blend(o.x, o.y, o.a, T::nearest(1.0), o.d).expect(EQUAL))
        }
        "sub_into" => |_, o| {
            done(T::each_blend(o.x, o.y, T::nearest(1.0), T::nearest(-1.0), o.d).expect(EQUAL))
        },
        "mul_into" => |_, o| {
            done(T::each_fma(o.x, o.y, o.x, T::nearest(1.0), T::nearest(0.0), o.d).expect(EQUAL))
        },
        "min" => |_, o| Value(extremes(o.x).0),
        "argmin" => |_, o| Index(extremes(o.x).1),
        "max" => |_, o| Value(extremes(o.x).2),
        "argmax" => |_, o| Index(extremes(o.x).3),
        _ => return sum::<T, T>(name),
    })
}

/// The kernels that take half-precision elements too.
pub(super) fn sum<T: Number<Wide: Native>, N: Twin<T>>(name: &str) -> Option<Run<T>> {
    fn dot<T: Number<Wide: Native>, N: Twin<T>>(x: &[T], y: &[T]) -> T::Wide {
        Number::nearest(N::dot(N::view(x), N::view(y)).expect(EQUAL).into())
    }
    fn dist_sq<T: Number<Wide: Native>, N: Twin<T>>(x: &[T], y: &[T]) -> T::Wide {
        Number::nearest(N::sqeuclidean(N::view(x), N::view(y)).expect(EQUAL).into())
    }
    Some(match name {
        "sum" => |_, o| {
            let (sum, _) = N::reduce_moments(N::view(o.x), size_of::<N>());
            Value(Number::nearest(sum.into()))
        },
        "sum_sq" => |_, o| Value(dot::<T, N>(o.x, o.x)),
        "dot" => |_, o| Value(dot::<T, N>(o.x, o.y)),
        "dist_sq" => |_, o| Value(dist_sq::<T, N>(o.x, o.y)),
        "cosine_similarity" => |_, o| {
            let distance = N::angular(N::view(o.x), N::view(o.y)).expect(EQUAL);
            Value(Number::nearest(1.0 - distance.into()))
        },
        "matvec" => |_, o| each_row(o, dot::<T, N>),
        "dist_sq_rows" => |_, o| each_row(o, dist_sq::<T, N>),
        _ => return None,
    })
}
