//! The four element types, as far as the table needs to know them.

use cpumath_core::Float;
use cpumath_simd::Element;
use half::{bf16, f16};

use super::{Operation, exact_sums, functions, kernels};

/// An element type with rows in the table.
pub trait Number: Element + rootmath::Real {
    /// The name of the type in Rust.
    const NAME: &'static str;
    /// The number of significant bits, the implicit one included.
    const DIGITS: u32;

    /// Rounds `value` to this type, ties to even.
    fn nearest(value: f64) -> Self;

    /// The value whose encoding is the low end of `bits`.
    fn with_bits(bits: u64) -> Self;

    /// Every operation that takes this type, kernels first.
    fn operations() -> Vec<Operation<Self>>;

    /// The same value, exactly.
    fn as_f64(self) -> f64 {
        self.widen().to_f64()
    }
}

impl Number for f32 {
    const NAME: &'static str = "f32";
    const DIGITS: u32 = f32::MANTISSA_DIGITS;

    fn nearest(value: f64) -> Self {
        value as f32
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn operations() -> Vec<Operation<Self>> {
        [
            kernels::all(),
            functions::all(),
            exact_sums::of_slices(),
            exact_sums::of_columns(),
        ]
        .concat()
    }
}

impl Number for f64 {
    const NAME: &'static str = "f64";
    const DIGITS: u32 = f64::MANTISSA_DIGITS;

    fn nearest(value: f64) -> Self {
        value
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn operations() -> Vec<Operation<Self>> {
        [
            kernels::all(),
            functions::all(),
            exact_sums::of_slices(),
            exact_sums::of_columns(),
        ]
        .concat()
    }
}

impl Number for f16 {
    const NAME: &'static str = "f16";
    const DIGITS: u32 = f16::MANTISSA_DIGITS;

    fn nearest(value: f64) -> Self {
        Self::from_f32(round_to_odd(value))
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u16)
    }

    fn operations() -> Vec<Operation<Self>> {
        [
            kernels::widening(),
            functions::all(),
            exact_sums::of_slices(),
        ]
        .concat()
    }
}

impl Number for bf16 {
    const NAME: &'static str = "bf16";
    const DIGITS: u32 = bf16::MANTISSA_DIGITS;

    fn nearest(value: f64) -> Self {
        Self::from_f32(round_to_odd(value))
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u16)
    }

    fn operations() -> Vec<Operation<Self>> {
        [
            kernels::widening(),
            functions::all(),
            exact_sums::of_slices(),
        ]
        .concat()
    }
}

/// A first rounding that a second cannot spoil. `half`'s own `from_f64` rounds once or twice
/// depending on the CPU, which would make the digest's inputs differ.
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    let overshot = f64::from(near).abs() > value.abs();
    f32::from_bits((near.to_bits() - u32::from(overshot)) | 1)
}
