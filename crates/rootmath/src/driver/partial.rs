//! Loads and stores of less than a vector.
//!
//! Without mask registers these are long, so all kernels share one copy out of line.

use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

use super::operand::Lane;

/// Whether `S` is made of AVX-512's registers, the only ones aligned to 64 bytes.
pub const fn is_widest<S: Simd<T>, T: Float>() -> bool {
    align_of::<S::Raw>() == 64
}

/// The first lanes' worth of `values`, and padding in any other lanes.
#[inline(always)]
pub fn load_padded<S: Simd<T>, T: Float, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
    #[inline(never)]
    fn shared<S: Simd<T>, T: Float, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
        s.enter(
            #[inline(always)]
            || pad(s, values),
        )
    }
    if values.is_empty() {
        Vector::splat(s, A::PADDING.to_lane())
    } else if const { S::LANES == 1 } {
        A::load(s, values)
    } else if const { is_widest::<S, T>() && !cfg!(unoptimized) } {
        pad(s, values)
    } else {
        shared(s, values)
    }
}

#[inline(always)]
fn pad<S: Simd<T>, T: Float, A: Lane<T>>(s: S, values: &[A]) -> Vector<S, T> {
    let index = Vector::from_fn(
        s,
        #[inline(always)]
        |i| T::from_word(i as u64),
    );
    let inside = index.word(values.len().min(S::LANES) as u64).int_gt(index);
    let padding = Vector::splat(s, A::PADDING.to_lane());
    inside.select(A::load_partial(s, values), padding)
}

/// Writes as many lanes as `out` has room for.
#[inline(always)]
pub fn store_partial<S: Simd<T>, T: Float>(value: Vector<S, T>, out: &mut [T]) {
    #[inline(never)]
    fn shared<S: Simd<T>, T: Float>(value: Vector<S, T>, out: &mut [T]) {
        value.token().enter(
            #[inline(always)]
            || value.store_partial(out),
        );
    }
    if const { S::LANES == 1 || (is_widest::<S, T>() && !cfg!(unoptimized)) } {
        value.store_partial(out);
    } else {
        // A call takes the address of its argument. A fresh value keeps the caller's in a register.
        shared(value | value.word(0), out);
    }
}
