//! Yardsticks: plain loops that the compiler vectorises for the widest instruction set of this CPU.

// Calling a function that was compiled for more than the default target takes `unsafe`.
#![allow(unsafe_code)]

use conformance::operations::Outcome;
use conformance::operations::Run;
use num_traits::Float;

use super::call::Wide;

/// Runs `job`, which must be inlined for this to have any effect.
#[inline(always)]
fn vectorised<R>(job: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        #[target_feature(enable = "avx2")]
        fn avx2<R>(job: impl FnOnce() -> R) -> R {
            job()
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has the feature.
            return unsafe { avx512(job) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has the feature.
            return unsafe { avx2(job) };
        }
    }
    job()
}

/// The textbook formula of a root or norm, which overflows early and is not correctly rounded.
pub(super) fn formula<T: Wide>(name: &str) -> Option<Run<T>> {
    fn reciprocal_root<W: Wide>(x: W) -> W {
        Float::recip(Float::sqrt(x))
    }
    Some(match name {
        "sqrt" => |_, o| each(o.d, [o.x], |[x]| Float::sqrt(x)),
        "rsqrt" => |_, o| each(o.d, [o.x], |[x]| reciprocal_root(x)),
        "hypot" => |_, o| each(o.d, [o.x, o.y], |v| Float::sqrt(squares(v))),
        "rhypot" => |_, o| each(o.d, [o.x, o.y], |v| reciprocal_root(squares(v))),
        "norm3d" => |_, o| each(o.d, [o.x, o.y, o.z], |v| Float::sqrt(squares(v))),
        "rnorm3d" => |_, o| each(o.d, [o.x, o.y, o.z], |v| reciprocal_root(squares(v))),
        "norm4d" => |_, o| each(o.d, [o.x, o.y, o.z, o.w], |v| Float::sqrt(squares(v))),
        "rnorm4d" => |_, o| each(o.d, [o.x, o.y, o.z, o.w], |v| reciprocal_root(squares(v))),
        _ => return None,
    })
}

#[inline(always)]
fn squares<W: Wide, const N: usize>(v: [W; N]) -> W {
    v[1..].iter().fold(v[0] * v[0], |sum, &x| sum + x * x)
}

#[inline(always)]
fn each<W: Wide, const N: usize>(
    out: &mut [W],
    inputs: [&[W]; N],
    f: impl Fn([W; N]) -> W,
) -> Outcome<W> {
    // A zip of four, some of them unused, leaves the loop without bounds checks.
    let [x, y, z, w] = std::array::from_fn(|k| inputs[k % N]);
    vectorised(
        #[inline(always)]
        move || {
            for (out, &x, &y, &z, &w) in itertools::izip!(out, x, y, z, w) {
                *out = f(std::array::from_fn(|k| [x, y, z, w][k]));
            }
        },
    );
    Outcome::Nothing
}

/// Reads all but the last few bytes of `buffer`, doing as little else as the compiler allows.
pub(crate) fn read_all(buffer: &[u8]) -> u32 {
    let (_, words, _) = bytemuck::pod_align_to::<u8, u32>(buffer);
    vectorised(
        #[inline(always)]
        || words.iter().fold(0, |bits, word| bits ^ word),
    )
}
