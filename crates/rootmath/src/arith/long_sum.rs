//! The long accumulator: a fixed-point number that holds any sum of products of `f64` values exactly.
//!
//! The limbs are 32 bits apart but 64 bits long, so a term changes two of them and carries can wait. That is
//! the small superaccumulator of Neal (*Fast exact summation using small and large superaccumulators*, 2015),
//! over the range of products.

use super::dyadic::Dyadic;
use super::format::decompose;

/// The unit is 2 to this power: the first multiple of 64 below the least product, 2^−2148.
const LEAST: i32 = -2176;
/// Products are below 2^2048, and these limbs reach 2^2176.
const LIMBS: usize = 136;
/// A term changes a limb by at most 2^52, so fewer than 2^11 terms cannot overflow it.
const ROOM: usize = 2000;

/// Σ `limbs[i]`·2^(32i + [`LEAST`]).
#[derive(Clone)]
pub struct LongSum {
    limbs: [i64; LIMBS],
    /// The number of terms since the last [`carry`](Self::carry), or more.
    pending: usize,
}

impl LongSum {
    pub const ZERO: Self = Self {
        limbs: [0; LIMBS],
        pending: 0,
    };
    /// The length of the two's complement form.
    pub const BYTES: usize = 4 * LIMBS;

    /// Makes room for this many terms, at most [`ROOM`]. Each `add` method says how many it needs.
    #[inline]
    pub fn reserve(&mut self, terms: usize) {
        debug_assert!(terms <= ROOM);
        if self.pending + terms > ROOM {
            self.carry();
        }
        self.pending += terms;
    }

    /// Adds `integer`·2^`exponent`, for |`integer`| ≤ 2^53. One term.
    #[inline]
    fn add_integer(&mut self, integer: i64, exponent: i32) {
        let position = (exponent - LEAST) as usize;
        let (at, shift) = (position / 32, position % 32);
        self.limbs[at + 1] += integer >> (32 - shift);
        self.limbs[at] += (integer << shift) & 0xffff_ffff;
    }

    /// Adds a finite x. One term.
    #[inline]
    pub fn add(&mut self, x: f64) {
        let (mantissa, exponent) = decompose(x);
        self.add_integer(with_sign(mantissa, x.to_bits()), exponent);
    }

    /// Adds x·2^`scale`, which is a multiple of the least product. x is finite. One term.
    #[inline]
    pub fn add_scaled(&mut self, x: f64, scale: i32) {
        let (mantissa, exponent) = decompose(x);
        if mantissa != 0 {
            // The trailing zeros may lie below the unit.
            let zeros = mantissa.trailing_zeros();
            let integer = with_sign(mantissa >> zeros, x.to_bits());
            self.add_integer(integer, exponent + scale + zeros as i32);
        }
    }

    /// Adds x·y, for finite factors. Two terms.
    #[inline]
    pub fn add_product(&mut self, x: f64, y: f64) {
        let ((a, a_exponent), (b, b_exponent)) = (decompose(x), decompose(y));
        let product = i128::from(with_sign(a, x.to_bits() ^ y.to_bits())) * i128::from(b as i64);
        let exponent = a_exponent + b_exponent;
        self.add_integer(product as i64 & ((1 << 53) - 1), exponent);
        self.add_integer((product >> 53) as i64, exponent + 53);
    }

    /// Σx², for finite values.
    #[inline]
    pub fn of_squares(values: impl Iterator<Item = f64>) -> Dyadic {
        let mut sum = Self::ZERO;
        for x in values {
            sum.reserve(2);
            sum.add_product(x, x);
        }
        sum.sign_and_magnitude().1
    }

    /// The sum of the two, if it [is in range](Self::is_in_range).
    pub fn plus(&self, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        sum.carry();
        for (limb, other) in sum.limbs.iter_mut().zip(&other.limbs) {
            *limb += other;
        }
        sum.carry();
        sum.is_in_range().then_some(sum)
    }

    /// Whether the magnitude is below about 2^2160, which is 2^112 of the largest products. No amount of
    /// single terms can fill the limbs from there. The carries must be done.
    fn is_in_range(&self) -> bool {
        self.limbs[LIMBS - 1].abs() <= 1 << 16
    }

    /// Brings every limb but the last into [−2^31, 2^31). With signed limbs, a small negative sum leaves
    /// the high ones zero.
    #[inline(never)]
    fn carry(&mut self) {
        let mut carry = 0;
        for limb in &mut self.limbs[..LIMBS - 1] {
            let sum = *limb + carry;
            *limb = i64::from(sum as i32);
            carry = (sum + (1 << 31)) >> 32;
        }
        self.limbs[LIMBS - 1] += carry;
        self.pending = 0;
    }

    /// Whether the sum is negative, and its magnitude, whose exponent is a multiple of 64.
    pub fn sign_and_magnitude(&self) -> (bool, Dyadic) {
        const GROUP: usize = 8;
        let (groups, _) = self.limbs.as_chunks::<GROUP>();
        let is_used = |group: &[i64; GROUP]| group.iter().fold(0, |any, limb| any | limb) != 0;
        let first = groups.iter().position(is_used).unwrap_or(0);
        let last = groups.iter().rposition(is_used).unwrap_or(0);

        // The two's complement form, in 64-bit limbs. The last takes the carry and shows the sign.
        let mut long = [0; LIMBS / 2 + 1];
        let (used, _) = groups[first..=last].as_flattened().as_chunks::<2>();
        let mut carry = 0;
        for (limb, &[low, high]) in long.iter_mut().zip(used) {
            carry += i128::from(low) + (i128::from(high) << 32);
            *limb = carry as u64;
            carry >>= 64;
        }
        long[used.len()] = carry as u64;
        let long = &mut long[..=used.len()];
        let is_negative = carry < 0;
        if is_negative {
            let mut carry = true;
            for limb in &mut *long {
                (*limb, carry) = (!*limb).overflowing_add(carry.into());
            }
        }
        let exponent = LEAST + (32 * GROUP * first) as i32;
        (is_negative, Dyadic::from_limbs(long, exponent))
    }

    /// Writes the number of units in two's complement, least significant byte first.
    pub fn write(&self, bytes: &mut [u8]) {
        let mut carry = 0;
        for (bytes, limb) in bytes.as_chunks_mut().0.iter_mut().zip(&self.limbs) {
            carry += limb;
            *bytes = (carry as u32).to_le_bytes();
            carry >>= 32;
        }
    }

    /// The inverse of [`write`](Self::write), for a sum of products that is in range.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut sum = Self::ZERO;
        for (limb, &bytes) in sum.limbs.iter_mut().zip(bytes.as_chunks().0) {
            *limb = u32::from_le_bytes(bytes).into();
        }
        sum.limbs[LIMBS - 1] = i64::from(sum.limbs[LIMBS - 1] as i32);
        sum.carry();
        let is_multiple_of_least_product = sum.limbs[0] % (1 << (-2148 - LEAST)) == 0;
        (sum.is_in_range() && is_multiple_of_least_product).then_some(sum)
    }
}

/// `magnitude`, negated if the top bit of `sign` is set. Signs are random, so this must not branch.
#[inline]
fn with_sign(magnitude: u64, sign: u64) -> i64 {
    let mask = sign as i64 >> 63;
    (magnitude as i64 ^ mask) - mask
}
