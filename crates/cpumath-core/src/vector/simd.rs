//! The primitives that a back end provides for one float type.

use bytemuck::Pod;

use super::{Token, Vector};
use crate::Float;

/// A register of `T` lanes and its primitives.
///
/// This is the side that back ends implement. Each method's contract and example stand with the
/// method or operator of the same name on [`Vector`] or [`Mask`](super::Mask).
pub trait Simd<T: Float>: Token {
    /// The register. In memory it is `[T; LANES]`.
    type Raw: Pod;
    /// One truth value per lane.
    type Mask: Copy;

    /// The number of lanes, a power of two.
    const LANES: usize = size_of::<Self::Raw>() / size_of::<T>();
    /// The relative error of [`Vector::rsqrt_estimate`] is at most 2^−`RSQRT_BITS`.
    const RSQRT_BITS: u32 = T::FRACTION_BITS - 1;
    /// The longest table that [`Vector::lookup`] reads with a few shuffles. A longer one may cost a
    /// load for each lane.
    const REGISTER_TABLE: usize = 0;

    /// `x` in every lane.
    fn splat(self, x: T) -> Self::Raw;
    /// a + b.
    fn add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a − b.
    fn sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a·b.
    fn mul(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// a / b.
    fn div(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// √a.
    fn sqrt(self, a: Self::Raw) -> Self::Raw;

    /// Bitwise a & b.
    fn and(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Bitwise a | b.
    fn or(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Bitwise a ^ b.
    fn xor(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// The wrapping sum of the bit patterns.
    fn int_add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// The wrapping difference of the bit patterns.
    fn int_sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// Each lane shifted left by `count`, which is less than its width.
    fn shl(self, a: Self::Raw, count: u32) -> Self::Raw;
    /// Each lane shifted right by `count`, which is less than its width. Zeros enter.
    fn shr(self, a: Self::Raw, count: u32) -> Self::Raw;

    /// a < b.
    fn lt(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a ≤ b.
    fn le(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a = b.
    fn eq(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a or b is a NaN.
    fn unordered(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// a > b, as signed integers.
    fn int_gt(self, a: Self::Raw, b: Self::Raw) -> Self::Mask;
    /// Both masks.
    fn mask_and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// Either mask.
    fn mask_or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// The opposite mask.
    fn mask_not(self, a: Self::Mask) -> Self::Mask;
    /// Lane i's truth value in bit i.
    fn mask_bits(self, a: Self::Mask) -> u64;
    /// `yes` where the mask is set and `no` elsewhere.
    fn select(self, mask: Self::Mask, yes: Self::Raw, no: Self::Raw) -> Self::Raw;

    /// Whether every lane of the mask is set.
    #[inline(always)]
    fn mask_all(self, a: Self::Mask) -> bool {
        self.mask_bits(a) == u64::MAX >> (64 - Self::LANES)
    }

    /// a·b + c. A fused back end overrides this.
    #[inline(always)]
    fn mul_add(self, a: Self::Raw, b: Self::Raw, c: Self::Raw) -> Self::Raw {
        self.add(self.mul(a, b), c)
    }

    /// a if a < b, else b.
    #[inline(always)]
    fn min(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.lt(a, b), a, b)
    }

    /// a if a > b, else b.
    #[inline(always)]
    fn max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.lt(b, a), a, b)
    }

    /// The larger of two values with clear sign bits, or a NaN with a clear sign bit.
    #[inline(always)]
    fn max_magnitude(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        self.select(self.int_gt(a, b), a, b)
    }

    /// Roughly 1/√a.
    #[inline(always)]
    fn rsqrt_estimate(self, a: Self::Raw) -> Self::Raw {
        self.div(self.splat(T::ONE), self.sqrt(a))
    }

    /// `x`, which is no longer than a register, and then zeros.
    #[inline(always)]
    fn load_partial(self, x: &[T]) -> Self::Raw {
        Vector::load_by_lane(self, x).raw()
    }

    /// Fills `out`, which is no longer than a register, from the first lanes.
    #[inline(always)]
    fn store_partial(self, a: Self::Raw, out: &mut [T]) {
        // In pieces of fixed size, because a loop here would become a call to `memcpy`.
        let lanes = lanes::<_, T>(&a);
        let mut done = 0;
        for level in (0..=Self::LANES.ilog2()).rev() {
            let piece = 1 << level;
            if out.len() & piece != 0 {
                out[done..][..piece].copy_from_slice(&lanes[done..][..piece]);
                done += piece;
            }
        }
    }

    /// `table[bits % N]` for each lane's bit pattern.
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[T; N]) -> Self::Raw {
        Vector::from_raw(self, index).lookup_by_lane(table).raw()
    }

    /// Both columns of `table[bits % N]` for each lane's bit pattern.
    #[inline(always)]
    fn lookup_pair<const N: usize>(self, index: Self::Raw, table: &[[T; 2]; N]) -> [Self::Raw; 2] {
        let mut columns = [index; 2];
        for i in 0..Self::LANES {
            let row = table[lanes::<_, T>(&index)[i].to_word() as usize % N];
            lanes_mut(&mut columns[0])[i] = row[0];
            lanes_mut(&mut columns[1])[i] = row[1];
        }
        columns
    }
}

/// A register as a slice of its lanes.
#[inline(always)]
pub(super) fn lanes<R: Pod, T: Pod>(raw: &R) -> &[T] {
    bytemuck::must_cast_slice(core::slice::from_ref(raw))
}

/// A register as a mutable slice of its lanes.
#[inline(always)]
pub(super) fn lanes_mut<R: Pod, T: Pod>(raw: &mut R) -> &mut [T] {
    bytemuck::must_cast_slice_mut(core::slice::from_mut(raw))
}
