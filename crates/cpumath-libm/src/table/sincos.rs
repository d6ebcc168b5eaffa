//! `sincos`, whose results go to addresses. Its vector forms take an address for each lane.

use super::ANGLES;
use crate::export::{define, export_scalar};

define!(sincos < 1, 2 > (ANGLES));

export_scalar!(standard ["sincos", ""] old [] fn(x: T, sin: *mut T, cos: *mut T) -> () {
    // SAFETY: the caller passes two writable addresses.
    unsafe { [*sin, *cos] = crate::scalar::call::<Of<T>, 1, 2>([x]) };
});

#[cfg(target_arch = "x86_64")]
mod vector_forms {
    use std::arch::x86_64::{__m128, __m128i, __m256, __m256i, __m512, __m512i};

    use super::Of;
    use crate::vector::{scatter, xmm, ymm, zmm};

    /// The addresses fill as many integer registers as they need. Without AVX2 those have 128 bits.
    macro_rules! form {
        ($name:literal, $type:ty, $feature:literal, $form:ident($register:ty), $addresses:ty: [$($sin:ident)+] [$($cos:ident)+]) => {
            crate::export::export!(
                [$name] [target_feature(enable = $feature)]
                fn(x: $register, $($sin: $addresses,)+ $($cos: $addresses),+) -> () {
                    let [sines, cosines] = $form::<Of<$type>, 1, 2>([x]);
                    // SAFETY: the caller passes writable addresses.
                    unsafe {
                        scatter::<$type, _, _>(sines, &[$($sin),+]);
                        scatter::<$type, _, _>(cosines, &[$($cos),+]);
                    }
                }
            );
        };
    }

    form!("_ZGVbN2vvv_sincos", f64, "sse2", xmm(__m128), __m128i: [s0] [c0]);
    form!("_ZGVcN4vvv_sincos", f64, "avx", ymm(__m256), __m128i: [s0 s1] [c0 c1]);
    form!("_ZGVdN4vvv_sincos", f64, "avx", ymm(__m256), __m256i: [s0] [c0]);
    form!("_ZGVeN8vvv_sincos", f64, "avx512f", zmm(__m512), __m512i: [s0] [c0]);
    form!("_ZGVbN4vvv_sincosf", f32, "sse2", xmm(__m128), __m128i: [s0 s1] [c0 c1]);
    form!("_ZGVcN8vvv_sincosf", f32, "avx", ymm(__m256), __m128i: [s0 s1 s2 s3] [c0 c1 c2 c3]);
    form!("_ZGVdN8vvv_sincosf", f32, "avx", ymm(__m256), __m256i: [s0 s1] [c0 c1]);
    form!("_ZGVeN16vvv_sincosf", f32, "avx512f", zmm(__m512), __m512i: [s0 s1] [c0 c1]);
}
