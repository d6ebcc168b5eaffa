//! The oracle's functions on MPFR 4.2 or later, loaded at run time.

#![allow(unsafe_code)]

mod normal;

use libloading::Library;
use std::ffi::{c_int, c_long, c_void};
use ulp_check::{Format, Function};

/// `__mpfr_struct` on 64-bit Unix.
#[repr(C)]
struct Raw {
    precision: c_long,
    sign: c_int,
    exponent: c_long,
    limbs: *mut c_void,
}

type Ptr = *mut Raw;

const NEAREST: c_int = 0;

/// Holds the exact sum of up to 2^100 squares of `f64`.
const SUM_BITS: c_long = 4300;

macro_rules! bindings {
    ($($name:ident($($arg:ty),*) -> $result:ty;)*) => {
        pub struct Mpfr {
            $($name: unsafe extern "C" fn($($arg),*) -> $result,)*
            _library: Library,
        }

        impl Mpfr {
            pub fn load() -> Result<Self, libloading::Error> {
                // SAFETY: loading MPFR has no preconditions, the signatures are those of mpfr.h, and
                // the pointers are stored beside the library that they point into.
                unsafe {
                    let library = Library::new("libmpfr.so.6")?;
                    Ok(Self { $($name: *library.get(concat!("mpfr_", stringify!($name)))?,)* _library: library })
                }
            }
        }
    };
}

bindings! {
    init2(Ptr, c_long) -> ();
    clear(Ptr) -> ();
    set_d(Ptr, f64, c_int) -> c_int;
    get_d(Ptr, c_int) -> f64;
    get_d_2exp(*mut c_long, Ptr, c_int) -> f64;
    sub_d(Ptr, Ptr, f64, c_int) -> c_int;
    mul_2si(Ptr, Ptr, c_long, c_int) -> c_int;
    fma(Ptr, Ptr, Ptr, Ptr, c_int) -> c_int;
    sqrt(Ptr, Ptr, c_int) -> c_int;
    rec_sqrt(Ptr, Ptr, c_int) -> c_int;
    cbrt(Ptr, Ptr, c_int) -> c_int;
    hypot(Ptr, Ptr, Ptr, c_int) -> c_int;
    pow(Ptr, Ptr, Ptr, c_int) -> c_int;
    powr(Ptr, Ptr, Ptr, c_int) -> c_int;
    pow_si(Ptr, Ptr, c_long, c_int) -> c_int;
    rootn_si(Ptr, Ptr, c_long, c_int) -> c_int;
    exp(Ptr, Ptr, c_int) -> c_int;
    exp2(Ptr, Ptr, c_int) -> c_int;
    exp10(Ptr, Ptr, c_int) -> c_int;
    expm1(Ptr, Ptr, c_int) -> c_int;
    log(Ptr, Ptr, c_int) -> c_int;
    log2(Ptr, Ptr, c_int) -> c_int;
    log10(Ptr, Ptr, c_int) -> c_int;
    log1p(Ptr, Ptr, c_int) -> c_int;
    sin(Ptr, Ptr, c_int) -> c_int;
    cos(Ptr, Ptr, c_int) -> c_int;
    tan(Ptr, Ptr, c_int) -> c_int;
    sinpi(Ptr, Ptr, c_int) -> c_int;
    cospi(Ptr, Ptr, c_int) -> c_int;
    asin(Ptr, Ptr, c_int) -> c_int;
    acos(Ptr, Ptr, c_int) -> c_int;
    atan(Ptr, Ptr, c_int) -> c_int;
    sinh(Ptr, Ptr, c_int) -> c_int;
    cosh(Ptr, Ptr, c_int) -> c_int;
    tanh(Ptr, Ptr, c_int) -> c_int;
    asinh(Ptr, Ptr, c_int) -> c_int;
    acosh(Ptr, Ptr, c_int) -> c_int;
    atanh(Ptr, Ptr, c_int) -> c_int;
    erf(Ptr, Ptr, c_int) -> c_int;
    erfc(Ptr, Ptr, c_int) -> c_int;
    gamma(Ptr, Ptr, c_int) -> c_int;
    lgamma(Ptr, *mut c_int, Ptr, c_int) -> c_int;
    atan2(Ptr, Ptr, Ptr, c_int) -> c_int;
    set(Ptr, Ptr, c_int) -> c_int;
    add_d(Ptr, Ptr, f64, c_int) -> c_int;
    mul_d(Ptr, Ptr, f64, c_int) -> c_int;
    div(Ptr, Ptr, Ptr, c_int) -> c_int;
    d_div(Ptr, f64, Ptr, c_int) -> c_int;
    d_sub(Ptr, f64, Ptr, c_int) -> c_int;
    const_pi(Ptr, c_int) -> c_int;
    get_emin() -> c_long;
    get_emax() -> c_long;
    set_emin(c_long) -> c_int;
    set_emax(c_long) -> c_int;
    check_range(Ptr, c_int, c_int) -> c_int;
    subnormalize(Ptr, c_int, c_int) -> c_int;
}

/// An initialised MPFR number.
struct Number<'a>(Raw, &'a Mpfr);

impl Drop for Number<'_> {
    fn drop(&mut self) {
        // SAFETY: it was initialised, and is cleared only here.
        unsafe { (self.1.clear)(&mut self.0) }
    }
}

impl Mpfr {
    fn number(&self, precision: c_long, value: f64) -> Number<'_> {
        let mut raw = Raw {
            precision: 0,
            sign: 0,
            exponent: 0,
            limbs: std::ptr::null_mut(),
        };
        // SAFETY: `raw` is writable, and is initialised before it is set.
        unsafe {
            (self.init2)(&mut raw, precision);
            (self.set_d)(&mut raw, value, NEAREST);
        }
        Number(raw, self)
    }

    /// The result to `precision` bits, and the sign of its rounding error.
    fn evaluate(
        &self,
        function: Function,
        floats: &[f64],
        n: i32,
        precision: c_long,
    ) -> (Number<'_>, c_int) {
        use Function::*;
        let mut result = self.number(precision, 0.0);
        let [mut x, mut y] = [0, 1].map(|i| self.number(53, floats.get(i).copied().unwrap_or(0.0)));
        let (out, x, y) = (&raw mut result.0, &raw mut x.0, &raw mut y.0);
        // SAFETY: all pointers are to live, initialised numbers, and MPFR allows them to alias.
        let ternary =
            unsafe {
                match function {
                    Sqrt => (self.sqrt)(out, x, NEAREST),
                    // IEEE 754 keeps the sign of a zero here; MPFR does not.
                    Rsqrt if floats[0] == 0.0 => (self.pow_si)(out, x, -1, NEAREST),
                    Rsqrt => (self.rec_sqrt)(out, x, NEAREST),
                    Cbrt => (self.cbrt)(out, x, NEAREST),
                    Rcbrt => (self.rootn_si)(out, x, -3, NEAREST),
                    Hypot => (self.hypot)(out, x, y, NEAREST),
                    Pow => (self.pow)(out, x, y, NEAREST),
                    // IEEE 754 gives NaN for any NaN here; MPFR gives 1 for powr(1, NaN).
                    Powr if floats[0] == 1.0 && floats[1].is_nan() => {
                        (self.set_d)(out, f64::NAN, NEAREST)
                    }
                    Powr => (self.powr)(out, x, y, NEAREST),
                    Pown => (self.pow_si)(out, x, n.into(), NEAREST),
                    Rootn => match (self.rootn_si)(out, x, n.into(), NEAREST) {
                        // MPFR 4.2.0 calls some inexact roots of a power of two exact, if n < 0.
                        0 => {
                            let mut precise = self.number(precision + 128, 0.0);
                            (self.rootn_si)(&mut precise.0, x, n.into(), NEAREST);
                            (self.set)(out, &mut precise.0, NEAREST)
                        }
                        ternary => ternary,
                    },
                    Norm3d | Norm4d | Norm => {
                        (self.sqrt)(out, &mut self.sum_of_squares(floats).0, NEAREST)
                    }
                    Rhypot | Rnorm3d | Rnorm4d | Rnorm => {
                        (self.rec_sqrt)(out, &mut self.sum_of_squares(floats).0, NEAREST)
                    }
                    Exp => (self.exp)(out, x, NEAREST),
                    Exp2 => (self.exp2)(out, x, NEAREST),
                    Exp10 => (self.exp10)(out, x, NEAREST),
                    Expm1 => (self.expm1)(out, x, NEAREST),
                    Log => (self.log)(out, x, NEAREST),
                    Log2 => (self.log2)(out, x, NEAREST),
                    Log10 => (self.log10)(out, x, NEAREST),
                    Log1p => (self.log1p)(out, x, NEAREST),
                    Sin => (self.sin)(out, x, NEAREST),
                    Cos => (self.cos)(out, x, NEAREST),
                    Tan => (self.tan)(out, x, NEAREST),
                    Sinpi => (self.sinpi)(out, x, NEAREST),
                    Cospi => (self.cospi)(out, x, NEAREST),
                    Asin => (self.asin)(out, x, NEAREST),
                    Acos => (self.acos)(out, x, NEAREST),
                    Atan => (self.atan)(out, x, NEAREST),
                    Sinh => (self.sinh)(out, x, NEAREST),
                    Cosh => (self.cosh)(out, x, NEAREST),
                    Tanh => (self.tanh)(out, x, NEAREST),
                    Asinh => (self.asinh)(out, x, NEAREST),
                    Acosh => (self.acosh)(out, x, NEAREST),
                    Atanh => (self.atanh)(out, x, NEAREST),
                    Erf => (self.erf)(out, x, NEAREST),
                    Erfc => (self.erfc)(out, x, NEAREST),
                    Erfinv | Normcdf | Normcdfinv => self.normal(out, function, floats[0]),
                    Lgamma => (self.lgamma)(out, &mut 0, x, NEAREST),
                    Tgamma => (self.gamma)(out, x, NEAREST),
                    Atan2 => (self.atan2)(out, x, y, NEAREST),
                    Logit => (self.log)(out, &mut self.odds(floats[0]).0, NEAREST),
                    Logaddexp if floats.iter().any(|x| x.is_nan()) => {
                        (self.set_d)(out, f64::NAN, NEAREST)
                    }
                    Logaddexp => {
                        let (a, b) = (floats[0].max(floats[1]), floats[0].min(floats[1]));
                        (self.add_d)(out, &mut self.softplus_of_gap(a, b).0, a, NEAREST)
                    }
                    Sigmoid | Softplus | Gelu | Silu | GeluTanh => {
                        let precise = &mut self.activation(function, floats[0]);
                        match (self.set)(out, &mut precise.0, NEAREST) {
                            // The tail is negligible even at that precision. Only softplus lies above its limit.
                            0 if floats[0] > 0.0 && floats[0].is_finite() => {
                                if function == Softplus { -1 } else { 1 }
                            }
                            ternary => ternary,
                        }
                    }
                    _ => panic!("{function} is not bound to MPFR"),
                }
            };
        (result, ternary)
    }

    /// MPFR lacks these, so they are composed without cancellation, to 320 bits beyond the term
    /// in x.
    fn activation(&self, function: Function, x: f64) -> Number<'_> {
        let precision = 320 - x.abs().log2().clamp(-1100.0, 0.0) as c_long;
        let [mut result, mut other] = [0.0, 0.5].map(|value| self.number(precision, value));
        let (out, t) = (&raw mut result.0, &raw mut other.0);
        // SAFETY: both numbers are live and initialised, and MPFR allows aliasing.
        unsafe {
            if function == Function::Gelu {
                (self.sqrt)(t, t, NEAREST);
                (self.mul_d)(t, t, -x, NEAREST);
                (self.erfc)(t, t, NEAREST);
                (self.mul_d)(
                    out,
                    t,
                    if x == f64::NEG_INFINITY { -1.0 } else { x },
                    NEAREST,
                );
                (self.mul_2si)(out, out, -1, NEAREST);
                return result;
            }
            (self.set_d)(t, -x.abs(), NEAREST);
            if function == Function::GeluTanh {
                // √(8/π)·(x + 0.044715·x³), with the numerator and the denominator times 10^6.
                (self.mul_d)(t, t, -x.abs(), NEAREST);
                (self.mul_d)(t, t, 44_715.0, NEAREST);
                (self.add_d)(t, t, 1e6, NEAREST);
                (self.mul_d)(t, t, -x.abs(), NEAREST);
                (self.const_pi)(out, NEAREST);
                (self.mul_d)(out, out, 1e12 / 8.0, NEAREST);
                (self.sqrt)(out, out, NEAREST);
                (self.div)(t, t, out, NEAREST);
            }
            (self.exp)(t, t, NEAREST);
            if function == Function::Softplus {
                (self.log1p)(t, t, NEAREST);
                (self.add_d)(out, t, x.max(0.0), NEAREST);
            } else {
                (self.add_d)(out, t, 1.0, NEAREST);
                if x > 0.0 {
                    (self.set_d)(t, 1.0, NEAREST);
                }
                (self.div)(out, t, out, NEAREST);
                if function != Function::Sigmoid {
                    (self.mul_d)(out, out, x.max(f64::MIN), NEAREST);
                }
            }
        }
        result
    }

    /// p / (1 − p) to 400 bits, and NaN for p = ±∞.
    fn odds(&self, p: f64) -> Number<'_> {
        let mut odds = self.number(400, p);
        let t = &raw mut odds.0;
        // SAFETY: the number is live and initialised, and MPFR allows aliasing.
        unsafe {
            (self.d_sub)(t, 1.0, t, NEAREST);
            (self.d_div)(t, p, t, NEAREST);
        }
        odds
    }

    /// ln(1 + e^(b − a)) to 600 bits, for b ≤ a. A finite gap is clamped before MPFR would underflow.
    fn softplus_of_gap(&self, a: f64, b: f64) -> Number<'_> {
        let (a, b) = match b - a {
            _ if a.is_infinite() || b.is_infinite() => (0.0, f64::NEG_INFINITY),
            ..-1e6 => (0.0, -1e6),
            _ => (a, b),
        };
        let mut result = self.number(600, b);
        let t = &raw mut result.0;
        // SAFETY: the number is live and initialised, and MPFR allows aliasing.
        unsafe {
            (self.sub_d)(t, t, a, NEAREST);
            (self.exp)(t, t, NEAREST);
            (self.log1p)(t, t, NEAREST);
        }
        result
    }

    /// Exact. As in `hypot`, an infinity wins over NaN.
    fn sum_of_squares(&self, floats: &[f64]) -> Number<'_> {
        if floats.iter().any(|x| x.is_infinite()) {
            return self.number(53, f64::INFINITY);
        }
        let (mut sum, mut term) = (self.number(SUM_BITS, 0.0), self.number(53, 0.0));
        let (total, x) = (&raw mut sum.0, &raw mut term.0);
        for value in floats {
            // SAFETY: both numbers are live and initialised, and MPFR allows aliasing.
            unsafe {
                (self.set_d)(x, *value, NEAREST);
                (self.fma)(total, x, x, total, NEAREST);
            }
        }
        sum
    }

    /// The result correctly rounded to `format`, and the sign of its error.
    pub fn rounded(
        &self,
        function: Function,
        format: Format,
        floats: &[f64],
        n: i32,
    ) -> (f64, c_int) {
        let precision = c_long::from(format.precision());
        let emax = 1 << (c_long::from(format.width()) - precision - 1);
        let (mut result, ternary) = self.evaluate(function, floats, n, precision);
        // SAFETY: `result` is initialised, and no other number is used while the range is narrowed.
        unsafe {
            let range = ((self.get_emin)(), (self.get_emax)());
            (self.set_emin)(4 - emax - precision);
            (self.set_emax)(emax);
            let ternary = (self.check_range)(&mut result.0, ternary, NEAREST);
            let ternary = (self.subnormalize)(&mut result.0, ternary, NEAREST);
            (self.set_emin)(range.0);
            (self.set_emax)(range.1);
            ((self.get_d)(&mut result.0, NEAREST), ternary.signum())
        }
    }

    /// A finite result to 159 bits, as the sum of three parts times a power of two.
    pub fn unrounded(&self, function: Function, floats: &[f64], n: i32) -> ([f64; 3], i32) {
        let (mut result, _) = self.evaluate(function, floats, n, 200);
        let (rest, mut exponent) = (&raw mut result.0, 0);
        // SAFETY: `result` is live and initialised, and MPFR allows aliasing.
        unsafe {
            (self.get_d_2exp)(&mut exponent, rest, NEAREST);
            (self.mul_2si)(rest, rest, -exponent, NEAREST);
            let parts = std::array::from_fn(|_| {
                let part = (self.get_d)(rest, NEAREST);
                (self.sub_d)(rest, rest, part, NEAREST);
                part
            });
            (parts, exponent as i32)
        }
    }
}
