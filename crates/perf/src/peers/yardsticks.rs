//! Yardsticks: plain loops that the compiler vectorises for a back end's instructions.

// Calling a function that was compiled for more than the default target takes `unsafe`.
#![allow(unsafe_code)]

use conformance::operations::Outcome;
use conformance::operations::Run;
use cpumath_simd::Backend;
use num_traits::Float;

use super::call::Native;

/// Runs `job`, which must be inlined for this to have any effect.
#[inline(always)]
fn vectorised<R>(backend: Backend, job: impl FnOnce() -> R) -> R {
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
        if backend.name() == "avx512" {
            // SAFETY: the back end proves the feature.
            return unsafe { avx512(job) };
        }
        if backend.name() == "avx2" {
            // SAFETY: the back end proves the feature.
            return unsafe { avx2(job) };
        }
    }
    let _ = backend;
    job()
}

/// The textbook formula of a root or norm, which overflows early and is not correctly rounded.
pub(super) fn formula<T: Native>(name: &str) -> Option<Run<T>> {
    fn reciprocal_root<W: Native>(x: W) -> W {
        Float::recip(Float::sqrt(x))
    }
    Some(match name {
        "sqrt" => |b, o| each(b, o.d, [o.x], |[x]| Float::sqrt(x)),
        "rsqrt" => |b, o| each(b, o.d, [o.x], |[x]| reciprocal_root(x)),
        "hypot" => |b, o| each(b, o.d, [o.x, o.y], |v| Float::sqrt(squares(v))),
        "rhypot" => |b, o| each(b, o.d, [o.x, o.y], |v| reciprocal_root(squares(v))),
        "norm3d" => |b, o| each(b, o.d, [o.x, o.y, o.z], |v| Float::sqrt(squares(v))),
        "rnorm3d" => |b, o| each(b, o.d, [o.x, o.y, o.z], |v| reciprocal_root(squares(v))),
        "norm4d" => |b, o| each(b, o.d, [o.x, o.y, o.z, o.w], |v| Float::sqrt(squares(v))),
        "rnorm4d" => |b, o| {
            each(b, o.d, [o.x, o.y, o.z, o.w], |v| {
                reciprocal_root(squares(v))
            })
        },
        _ => return None,
    })
}

#[inline(always)]
fn squares<W: Native, const N: usize>(v: [W; N]) -> W {
    v[1..].iter().fold(v[0] * v[0], |sum, &x| sum + x * x)
}

#[inline(always)]
fn each<W: Native, const N: usize>(
    backend: Backend,
    out: &mut [W],
    inputs: [&[W]; N],
    f: impl Fn([W; N]) -> W,
) -> Outcome<W> {
    // A zip of four, some of them unused, leaves the loop without bounds checks.
    let [x, y, z, w] = std::array::from_fn(|k| inputs[k % N]);
    vectorised(
        backend,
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
        Backend::best(),
        #[inline(always)]
        || words.iter().fold(0, |bits, word| bits ^ word),
    )
}
