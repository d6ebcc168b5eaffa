//! The tokens for the tests of error bounds.

use cpumath_core::Float;
use cpumath_simd::vector::{OneLane, Token};

/// Fused arithmetic on any CPU.
#[derive(Clone, Copy)]
pub struct Fused;

impl Token for Fused {
    const FUSED: bool = true;

    fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }
}

impl OneLane for Fused {
    fn scalar_mul_add<T: Float>(self, a: T, b: T, c: T) -> T {
        let [a, b, c] = [a, b, c].map(T::to_f64);
        T::from_f64(match T::BITS {
            32 => (a as f32).mul_add(b as f32, c as f32).into(),
            _ => a.mul_add(b, c),
        })
    }
}

/// The [`Claim`](super::Claim)s that an expression makes with a token of each kind, on any CPU:
/// one lane or more, fused or not. The expression gives an `Enclosure`, or `None` where the fast
/// tier claims nothing.
macro_rules! each_kind {
    ($s:ident => $enclosure:expr) => {{
        use cpumath_simd::vector::{Pair, Scalar};
        use $crate::testing::{Claims, Fused};
        [
            {
                let $s = Scalar;
                Claims::claim($enclosure)
            },
            {
                let $s = Fused;
                Claims::claim($enclosure)
            },
            {
                let $s = Pair(Scalar);
                Claims::claim($enclosure)
            },
            {
                let $s = Pair(Fused);
                Claims::claim($enclosure)
            },
        ]
    }};
}
pub(crate) use each_kind;
