//! [`Element`] and [`Float`] for each number type.

use super::simd::{Element, Float, Lanes, Sealed, Vector};

macro_rules! element {
    ($type:ty => $wide:ty, $load:ident, $load_partial:ident, $store:ident, $store_partial:ident $(, $flag:ident)?) => {
        impl Sealed for $type {}

        impl Element for $type {
            type Wide = $wide;
            $(const $flag: bool = true;)?

            #[inline(always)]
            fn widen(self) -> $wide {
                self.into()
            }
            #[inline(always)]
            fn load<S: Lanes<$wide>>(s: S, x: &[Self]) -> Vector<S, $wide> {
                let x = &x[..Vector::<S, $wide>::LANES];
                Vector::$load(s, bytemuck::must_cast_slice(x))
            }
            #[inline(always)]
            fn load_partial<S: Lanes<$wide>>(s: S, x: &[Self]) -> Vector<S, $wide> {
                Vector::$load_partial(s, bytemuck::must_cast_slice(x))
            }
            #[inline(always)]
            fn store<S: Lanes<$wide>>(x: Vector<S, $wide>, out: &mut [Self]) {
                let out = &mut out[..Vector::<S, $wide>::LANES];
                x.$store(bytemuck::must_cast_slice_mut(out));
            }
            #[inline(always)]
            fn store_partial<S: Lanes<$wide>>(x: Vector<S, $wide>, out: &mut [Self]) {
                x.$store_partial(bytemuck::must_cast_slice_mut(out));
            }
        }
    };
}

element!(f32 => f32, load, load_partial, store, store_partial);
element!(f64 => f64, load, load_partial, store, store_partial);
#[cfg(feature = "half")]
element!(half::f16 => f32, load_f16, load_f16, store_f16, store_f16);
#[cfg(feature = "half")]
element!(half::bf16 => f32, load_bf16, load_bf16, store_bf16, store_bf16, IS_BF16);

macro_rules! float {
    ($type:ident, $bits:ty) => {
        impl Float for $type {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $type::INFINITY;
            const NAN: Self = $type::NAN;
            const FRACTION_BITS: u32 = $type::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn to_word(self) -> u64 {
                self.to_bits().into()
            }
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_bits(word as $bits)
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn from_f64(x: f64) -> Self {
                x as Self
            }
            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }
            #[inline(always)]
            fn is_nan(self) -> bool {
                $type::is_nan(self)
            }
        }
    };
}

float!(f32, u32);
float!(f64, u64);
