//! The exported functions: those of the catalogue that glibc 2.36 has.
//!
//! A row has the [quiet](crate::quiet) range of each input, and then the old names that programs built against
//! earlier versions of glibc call. Limits and ranges come in twos: for `f32`, and for `f64`.
//!
//! The ranges are measured, not derived. `tests/quiet.c` prints the binades in which one is too wide.

mod gamma;
mod sincos;
mod sqrt;

use crate::export::row;
use crate::quiet::{Range, magnitude, positive};

/// 2^n.
const fn two(n: i64) -> f64 {
    f64::from_bits(((1023 + n) as u64) << 52)
}

/// Below these magnitudes the powers in a polynomial may underflow.
const TINY: [f64; 2] = [two(-40), two(-240)];
/// The magnitudes that the logarithms take without rescaling.
const LEAST: [f64; 2] = [two(-120), two(-900)];
const HUGE: [f64; 2] = [two(120), two(900)];

/// Magnitudes from [`TINY`] up to the limit of each type, and ±0.
const fn up_to([in_f32, in_f64]: [f64; 2]) -> [Range; 2] {
    [
        magnitude(TINY[0], in_f32).or_zero(),
        magnitude(TINY[1], in_f64).or_zero(),
    ]
}

/// Positive values from the start of each type up to [`HUGE`].
const fn from([in_f32, in_f64]: [f64; 2]) -> [Range; 2] {
    [positive(in_f32, HUGE[0]), positive(in_f64, HUGE[1])]
}

/// The fast tiers reduce no larger angle.
const ANGLES: [Range; 2] = up_to([two(30); 2]);
const ABOVE_MINUS_ONE: [Range; 2] = [
    up_to(HUGE)[0].above_minus(1.0),
    up_to(HUGE)[1].above_minus(1.0),
];
const LEGS: [Range; 2] = [magnitude(two(-30), two(30)), magnitude(two(-250), two(250))];
const COORDINATES: [Range; 2] = [magnitude(two(-40), two(40)), magnitude(two(-100), two(100))];
/// Where a lane is left open, the fast tier finds the last bit of x and cubes y·(x − 1) in all of them.
const BASES: [Range; 2] = [magnitude(two(-100), two(36)), magnitude(LEAST[1], two(330))];
const EXPONENTS: [Range; 2] = [magnitude(two(-14), two(14)), magnitude(two(-100), two(40))];

const fn or_zero([in_f32, in_f64]: [Range; 2]) -> [Range; 2] {
    [in_f32.or_zero(), in_f64.or_zero()]
}

row! { cbrt(x: or_zero([magnitude(two(-68), two(100)), magnitude(LEAST[1], HUGE[1])])) [] }
row! { hypot(x: LEGS, y: or_zero(LEGS)) ["__hypot", "_finite"] }
row! { pow(x: BASES, y: or_zero(EXPONENTS)) ["__pow", "_finite"] }

row! { exp(x: up_to([87.0, 708.0])) ["__exp", "_finite"] }
row! { exp2(x: up_to([125.0, 1021.0])) ["__exp2", "_finite"] }
row! { exp10(x: up_to([37.0, 307.0])) ["__exp10", "_finite"; "pow10", ""] }
row! { expm1(x: up_to([87.0, 708.0])) [] }
row! { log(x: from(LEAST)) ["__log", "_finite"] }
row! { log2(x: from(LEAST)) ["__log2", "_finite"] }
row! { log10(x: from(LEAST)) ["__log10", "_finite"] }
row! { log1p(x: ABOVE_MINUS_ONE) [] }

row! { sin(x: ANGLES) [] }
row! { cos(x: ANGLES) [] }
row! { tan(x: ANGLES) [] }
row! { asin(x: up_to([1.0; 2])) ["__asin", "_finite"] }
row! { acos(x: up_to([1.0; 2])) ["__acos", "_finite"] }
row! { atan(x: up_to(HUGE)) [] }
row! { atan2(y: or_zero(COORDINATES), x: COORDINATES) ["__atan2", "_finite"] }

row! { sinh(x: up_to([87.0, 708.0])) ["__sinh", "_finite"] }
row! { cosh(x: up_to([87.0, 708.0])) ["__cosh", "_finite"] }
row! { tanh(x: up_to(HUGE)) [] }
row! { asinh(x: up_to(HUGE)) [] }
row! { acosh(x: from([1.0; 2])) ["__acosh", "_finite"] }
row! { atanh(x: up_to([1.0; 2])) ["__atanh", "_finite"] }
row! { erf(x: up_to(HUGE)) [] }
row! { erfc(x: up_to([9.0, 26.0])) [] }
