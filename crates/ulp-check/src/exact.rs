//! A real number, held closely enough to round it and to measure errors against it.

use crate::{Float, Format, format::scale};
use dashu_int::{
    IBig, UBig,
    ops::{BitTest, UnsignedAbs},
};

/// A real number as its first 128 bits and whether more follow, or a zero, infinity or NaN.
///
/// That is enough to round it correctly to every [`Format`]. It comes from
/// [`oracle::exact`](crate::oracle::exact), from any float, or from an unevaluated sum `(hi, lo)`.
///
/// ```
/// use ulp_check::Exact;
/// assert_eq!(Exact::from((1.0, 1e-30)).round::<f64>(), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exact(Value);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    /// Zero, infinity or NaN.
    Special(f64),
    /// The top bit of `significand` is set and has the weight 2^`exponent`.
    Finite {
        negative: bool,
        significand: u128,
        exponent: i32,
        inexact: bool,
    },
}

pub(crate) const SATURATION: i32 = 16384;

/// An integer times a power of two.
#[derive(Clone)]
pub(crate) struct Dyadic(pub IBig, pub i32);

impl Dyadic {
    pub fn of(format: Format, bits: u64) -> Self {
        let (significand, exponent) = format.unpack(bits);
        let size = IBig::from(significand);
        Self(
            if format.is_negative(bits) {
                -size
            } else {
                size
            },
            exponent,
        )
    }

    pub fn plus(self, other: Self) -> Self {
        let least = self.1.min(other.1);
        Self(
            (self.0 << (self.1 - least) as usize) + (other.0 << (other.1 - least) as usize),
            least,
        )
    }

    fn plus_floats(self, parts: &[f64]) -> Self {
        parts.iter().fold(self, |sum, part| {
            sum.plus(Self::of(Format::F64, part.to_bits()))
        })
    }

    fn exact(self) -> Exact {
        let negative = self.0 < IBig::ZERO;
        Exact::from_integer(&self.0.unsigned_abs(), self.1, false).negated_if(negative)
    }
}

impl Exact {
    /// The nearest `T`, ties to even. Never panics.
    ///
    /// ```
    /// assert_eq!(ulp_check::Exact::from(1e300).round::<f32>(), f32::INFINITY);
    /// ```
    pub fn round<T: Float>(self) -> T {
        T::from_raw(self.nearest(T::FORMAT).0)
    }

    /// The value times 2^`power`; exact while the exponent stays within ±2^20, where it saturates.
    ///
    /// ```
    /// assert_eq!(ulp_check::Exact::from(3.0).scaled(-1).round::<f64>(), 1.5);
    /// ```
    #[must_use]
    pub fn scaled(mut self, power: i32) -> Self {
        if let Value::Finite { exponent, .. } = &mut self.0 {
            *exponent = exponent.saturating_add(power).clamp(-(1 << 20), 1 << 20);
        }
        self
    }

    /// |Σ parts − self| / |self|, where the sum is exact: the error of an unrounded result such
    /// as `[hi, lo]`. Good to 2^-127 plus a few roundings of the quotient. Against a zero, infinity
    /// or NaN it is zero for a match and otherwise infinite.
    ///
    /// ```
    /// use ulp_check::{Function, oracle};
    /// let hi = 2_f64.sqrt();
    /// let lo = hi.mul_add(-hi, 2.0) / (2.0 * hi);
    /// let error = oracle::exact(Function::Sqrt, &[2.0], 0).relative_error(&[hi, lo]);
    /// assert!(0.0 < error && error < 1e-31);
    /// ```
    pub fn relative_error(self, parts: &[f64]) -> f64 {
        match self.0 {
            Value::Special(value) => mismatch(parts.iter().sum(), value),
            _ if parts.iter().any(|part| !part.is_finite()) => f64::INFINITY,
            Value::Finite {
                significand,
                exponent,
                ..
            } => {
                let difference = self.negated().plus_floats(parts).exact();
                difference.away_from_zero(127 - exponent).abs() / significand as f64
            }
        }
    }

    /// |`actual` − self|, rounded up. Both must be finite.
    pub(crate) fn distance(self, actual: f64) -> f64 {
        let difference = self.negated().plus_floats(&[actual]).exact();
        difference.away_from_zero(0).abs()
    }

    /// `integer` · 2^`exponent`. If `inexact`, the value is above that by less than 2^`exponent`,
    /// and `integer` must have at least 128 bits.
    pub(crate) fn from_integer(integer: &UBig, exponent: i32, inexact: bool) -> Self {
        let Some(zeros) = integer.trailing_zeros() else {
            return Self(Value::Special(0.0));
        };
        let len = integer.bit_len();
        debug_assert!(!inexact || len >= 128);
        let top = if len > 128 {
            integer >> (len - 128)
        } else {
            integer << (128 - len)
        };
        Self(Value::Finite {
            negative: false,
            significand: top.try_into().expect("shifted to 128 bits"),
            exponent: exponent + len as i32 - 1,
            inexact: inexact || len - zeros > 128,
        })
    }

    /// A number within a relative 2^-128 of `x`, that is `larger` in magnitude or else smaller.
    pub(crate) fn beside(x: f64, larger: bool) -> Self {
        let mut near = Self::from(x);
        if let Value::Finite {
            significand,
            exponent,
            inexact,
            ..
        } = &mut near.0
        {
            *inexact = true;
            if !larger && significand.is_power_of_two() {
                (*significand, *exponent) = (u128::MAX, *exponent - 1);
            } else {
                *significand -= u128::from(!larger);
            }
        }
        near
    }

    /// Stands for a positive result beyond 2^±[`SATURATION`], far outside every format.
    pub(crate) fn out_of_range(large: bool) -> Self {
        Self::beside(1.0, true).scaled(if large { SATURATION } else { -SATURATION })
    }

    pub(crate) fn negated_if(mut self, negate: bool) -> Self {
        match &mut self.0 {
            Value::Special(value) if negate => *value = -*value,
            Value::Special(_) => {}
            Value::Finite { negative, .. } => *negative ^= negate,
        }
        self
    }

    /// Whether this is a zero, an infinity or NaN.
    pub(crate) fn is_special(self) -> bool {
        matches!(self.0, Value::Special(_))
    }

    /// The correctly rounded bits, and their *excess*: (|rounded| − |exact|) in ULP.
    pub(crate) fn nearest(self, format: Format) -> (u64, f32) {
        let (negative, size, excess) = match self.0 {
            Value::Special(value) if value.is_nan() => return (format.nan(), 0.0),
            Value::Special(value) => (
                value.is_sign_negative(),
                if value == 0.0 { 0 } else { format.infinity() },
                0.0,
            ),
            Value::Finite {
                negative, exponent, ..
            } if exponent > format.max_exponent() => (negative, format.infinity(), 0.0),
            Value::Finite {
                negative,
                significand,
                exponent,
                inexact,
            } => {
                let binade = exponent.max(format.min_exponent());
                // Make the top half count whole ulps and the bottom half their fraction.
                let shift = (64 - format.precision() + binade - exponent) as u32;
                let fixed = significand.unbounded_shr(shift);
                let lost = inexact || fixed.unbounded_shl(shift) != significand;
                let (whole, fraction) = ((fixed >> 64) as u64, fixed as u64 | u64::from(lost));
                let up = fraction > 1 << 63 || (fraction == 1 << 63 && whole % 2 == 1);
                let size = (binade - format.min_exponent()) as u64 * format.least_normal()
                    + whole
                    + u64::from(up);
                let excess = f64::from(up) - scale(fraction as f64, -64);
                (
                    negative,
                    size,
                    if size == format.infinity() {
                        0.0
                    } else {
                        excess
                    },
                )
            }
        };
        (size | (u64::from(negative) * format.sign()), excess as f32)
    }

    /// See [`ulp_error`](crate::ulp_error).
    pub(crate) fn error_of(self, format: Format, actual: u64) -> f64 {
        let binade = match self.0 {
            Value::Special(value) if !value.is_finite() => {
                return mismatch(format.decode(actual), value);
            }
            _ if format.is_nan(actual) => return f64::INFINITY,
            _ if format.magnitude(actual) == format.infinity()
                && actual == self.nearest(format).0 =>
            {
                return 0.0;
            }
            Value::Special(_) => format.min_exponent(),
            Value::Finite {
                significand,
                exponent,
                inexact,
                ..
            } => exponent - i32::from(significand.is_power_of_two() && !inexact),
        };
        let ulp = binade.max(format.min_exponent()) - format.precision() + 1;
        self.negated()
            .plus(Dyadic::of(format, actual))
            .exact()
            .away_from_zero(-ulp)
    }

    /// This finite value, negated. The unknown tail counts as half a unit, which puts the value on
    /// the right side of every number of up to 128 bits.
    fn negated(self) -> Dyadic {
        let Value::Finite {
            negative,
            significand,
            exponent,
            inexact,
        } = self.0
        else {
            return Dyadic(IBig::ZERO, 0);
        };
        let size = (IBig::from(significand) << 1) + u8::from(inexact);
        Dyadic(if negative { size } else { -size }, exponent - 128)
    }

    /// The value times 2^`power` as an `f64`, rounded away from zero.
    fn away_from_zero(self, power: i32) -> f64 {
        match self.0 {
            Value::Special(value) => value,
            Value::Finite {
                negative,
                significand,
                exponent,
                inexact,
            } => {
                let top = (significand >> 75) as u64 + u64::from(inexact || significand << 53 != 0);
                let size = scale(top as f64, exponent + power - 52).max(f64::from_bits(1));
                if negative { -size } else { size }
            }
        }
    }
}

impl Format {
    /// The bit pattern nearest to `value`, ties to even, with one rounding.
    ///
    /// ```
    /// assert_eq!(ulp_check::Format::F16.encode(65520.0), 0x7c00);
    /// ```
    pub fn encode(self, value: f64) -> u64 {
        match self {
            _ if value.is_nan() => self.nan(),
            Self::F64 => value.to_bits(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => Exact::from(value).nearest(self).0,
        }
    }
}

fn mismatch(a: f64, b: f64) -> f64 {
    if a == b || (a.is_nan() && b.is_nan()) {
        0.0
    } else {
        f64::INFINITY
    }
}

impl<T: Float> From<T> for Exact {
    fn from(value: T) -> Self {
        let (format, bits) = (T::FORMAT, value.to_raw());
        let (significand, exponent) = format.unpack(bits);
        if significand == 0 || format.magnitude(bits) >= format.infinity() {
            return Self(Value::Special(format.decode(bits)));
        }
        let top = significand.ilog2();
        Self(Value::Finite {
            negative: format.is_negative(bits),
            significand: u128::from(significand) << (127 - top),
            exponent: exponent + top as i32,
            inexact: false,
        })
    }
}

impl From<(f64, f64)> for Exact {
    fn from((hi, lo): (f64, f64)) -> Self {
        if lo == 0.0 {
            hi.into()
        } else if hi.is_finite() && lo.is_finite() {
            Dyadic(IBig::ZERO, 0).plus_floats(&[hi, lo]).exact()
        } else {
            (hi + lo).into()
        }
    }
}
