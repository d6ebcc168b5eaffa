//! Binary floating-point formats as the last tier sees them: in integers.

use cpumath_core::Float;

/// A power of two beyond every format's range, in both directions.
const OUT_OF_RANGE: i32 = 2048;

/// A binary floating-point format no wider than `f64`. A *pattern* is the bit pattern of a number that
/// is not negative.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub precision: u32,
    /// The least subnormal is 2 to this power.
    least: i32,
    /// The pattern of +∞.
    pub infinity: u64,
}

impl Format {
    pub const fn new(precision: u32, bias: i32) -> Self {
        Self {
            precision,
            least: 2 - bias - precision as i32,
            infinity: (2 * bias as u64 + 1) << (precision - 1),
        }
    }

    pub const fn of<T: Float>() -> Self {
        Self::new(T::FRACTION_BITS + 1, T::BIAS)
    }

    /// The pattern nearest to `integer`·2^`scale`, ties to even. The integer is not 0.
    #[inline]
    pub fn round(self, integer: u64, scale: i32) -> u64 {
        let zeros = integer.leading_zeros();
        let scale = scale.clamp(-OUT_OF_RANGE, OUT_OF_RANGE) - zeros as i32;
        let integer = u128::from(integer << zeros);
        let last_place = (scale + 64 - self.precision as i32).max(self.least);
        let dropped = (last_place - scale).min(65);
        let odd = integer >> dropped & 1;
        let significand = (integer + (1 << (dropped - 1)) - 1 + odd) >> dropped;
        self.pattern(significand as u64, last_place)
    }

    /// The pattern nearest to every number above `low` and below `high` + 1, times 2^`scale`, if they share
    /// one. The leading bit of `low` is bit 62.
    #[inline]
    pub fn round_both(self, low: u64, high: u64, scale: i32) -> Option<u64> {
        let scale = scale.clamp(-OUT_OF_RANGE, OUT_OF_RANGE);
        let last_place = (scale + 63 - self.precision as i32).max(self.least);
        let [low, high] = [low, high].map(|end| {
            let halves = end.checked_shr((last_place - scale - 1) as u32);
            self.pattern(halves.unwrap_or(0).div_ceil(2), last_place)
        });
        (low == high).then_some(low)
    }

    #[inline]
    fn pattern(self, significand: u64, last_place: i32) -> u64 {
        // The significand's leading bit adds the 1 that the exponent field of a normal float lacks.
        let field = (last_place - self.least).min(OUT_OF_RANGE) as u64;
        ((field << (self.precision - 1)) + significand).min(self.infinity)
    }

    /// The integers m and e with m·2^e as the value of a finite pattern. 2^e is its last place.
    #[inline]
    pub fn parts(self, pattern: u64) -> (u64, i32) {
        let steps = (pattern >> (self.precision - 1)).saturating_sub(1);
        let mantissa = pattern - (steps << (self.precision - 1));
        (mantissa, steps as i32 + self.least)
    }

    /// The value of a pattern.
    #[inline]
    pub fn value(self, pattern: u64) -> f64 {
        if self.precision == f64::MANTISSA_DIGITS {
            f64::from_bits(pattern)
        } else if pattern == self.infinity {
            f64::INFINITY
        } else {
            let (mantissa, exponent) = self.parts(pattern);
            f64::from(mantissa as u32) * f64::power_of_two(exponent)
        }
    }

    /// The value nearest to `integer`·2^`scale`, ties to even. The integer is not 0.
    pub fn nearest(self, integer: u64, scale: i32) -> f64 {
        self.value(self.round(integer, scale))
    }
}

/// The integers m and e with |x| = m·2^e, for finite x. 2^e is the last place of x.
#[inline]
pub fn decompose(x: f64) -> (u64, i32) {
    Format::of::<f64>().parts(x.abs().to_bits())
}

/// The same with bit 63 of m set, for x ≠ 0.
#[inline]
pub fn normalize(x: f64) -> (u64, i32) {
    let (mantissa, exponent) = decompose(x);
    // Counting leading zeros is slow on some CPUs, unless the build enables `lzcnt`.
    if mantissa >> 52 == 1 {
        return (mantissa << 11, exponent - 11);
    }
    let zeros = mantissa.leading_zeros();
    (mantissa << zeros, exponent - zeros as i32)
}
