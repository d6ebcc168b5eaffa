//! The element types, as NumPy knows them.

use bindings_base::Format;
use half::{bf16, f16};

/// A type that has loops.
pub trait Element: Format + cpumath_simd::Element {
    const NAN: Self;

    /// Rounds a cell of a product.
    fn narrow(wide: Self::Wide) -> Self;
}

impl Element for f32 {
    const NAN: Self = f32::NAN;

    fn narrow(wide: f32) -> Self {
        wide
    }
}

impl Element for f64 {
    const NAN: Self = f64::NAN;

    fn narrow(wide: f64) -> Self {
        wide
    }
}

impl Element for f16 {
    const NAN: Self = f16::NAN;

    fn narrow(wide: f32) -> Self {
        f16::from_f32(wide)
    }
}

impl Element for bf16 {
    const NAN: Self = bf16::NAN;

    fn narrow(wide: f32) -> Self {
        bf16::from_f32(wide)
    }
}

/// The [`Loops`](crate::ufunc::Loops) that `$inner` gives with each type as `$type`.
macro_rules! loops {
    ($type:ident => $inner:expr) => {
        $crate::ufunc::Loops {
            float16: Some({ type $type = half::f16; $inner }),
            bfloat16: Some({ type $type = half::bf16; $inner }),
            ..$crate::element::loops!(without half types, $type => $inner)
        }
    };
    (without half types, $type:ident => $inner:expr) => {
        $crate::ufunc::Loops {
            float16: None,
            bfloat16: None,
            float32: { type $type = f32; $inner },
            float64: { type $type = f64; $inner },
        }
    };
}
pub(crate) use loops;
