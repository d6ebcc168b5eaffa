//! The midpoints of a half type, as `f32`.

use cpumath_simd::vector::{Mask, Simd, Vector};

/// The numbers half way between two neighbouring values of `f16` or of `bf16`.
#[derive(Clone, Copy, Debug)]
pub struct Midpoints {
    /// The bit of an `f32` that is worth half an ULP of the type.
    half_step: u32,
    /// The type's least normal number, if an `f32` of that magnitude is normal too.
    subnormal_below: Option<f32>,
}

impl Midpoints {
    pub const F16: Self = Self {
        half_step: 1 << 12,
        subnormal_below: Some(half::f16::MIN_POSITIVE.to_f32_const()),
    };
    pub const BF16: Self = Self {
        half_step: 1 << 15,
        subnormal_below: None,
    };

    /// Marks every midpoint, and no value next to one. It also marks some values beyond the type's range.
    #[inline(always)]
    pub fn contain<S: Simd<f32>>(self, value: Vector<S, f32>) -> Mask<S, f32> {
        let half_step = u64::from(self.half_step);
        has_bits(self.aligned(value), 2 * half_step - 1, half_step)
    }

    /// The lanes in which the even neighbour of a `midpoint` is the one further from zero.
    #[inline(always)]
    pub fn round_away<S: Simd<f32>>(self, midpoint: Vector<S, f32>) -> Mask<S, f32> {
        let step = 2 * u64::from(self.half_step);
        has_bits(self.aligned(midpoint), step, step)
    }

    /// A float whose low bits are those that rounding drops from `value`, also if the result is subnormal.
    #[inline(always)]
    fn aligned<S: Simd<f32>>(self, value: Vector<S, f32>) -> Vector<S, f32> {
        let Some(least) = self.subnormal_below else {
            return value;
        };
        // Adding the least normal number lines a subnormal's last place up with a normal one's.
        // That sum may be rounded, so the value's own low bits still count.
        let is_subnormal = value.abs().lt(value.constant(least));
        is_subnormal.select(value.abs() + least, value)
            | (value & value.word(u64::from(self.half_step) - 1))
    }
}

/// Whether the fraction bits of `value` under `mask` equal `bits`. In the fraction of 1.0 they compare
/// as normal numbers.
#[inline(always)]
fn has_bits<S: Simd<f32>>(value: Vector<S, f32>, mask: u64, bits: u64) -> Mask<S, f32> {
    let one = value.constant(1.0);
    ((value & value.word(mask)) | one).eq(value.word(bits) | one)
}
