//! The inputs and peers of `rootmath`'s element-wise functions, one row each.
//!
//! The table of operations alone gives a function its benchmarks. With no row here it takes inputs
//! from −10 to 10, and meets whichever of SLEEF, libmvec, SVML and MKL has a function of its name.

use std::any::Any;
use std::f64::consts::{LN_2, LN_10, PI};

use conformance::operations::{Number, Outcome, Run};
use half::{bf16, f16};

use crate::column;

/// The usual values of an operation's arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// Both signs and thirty binades, as in ML.NET's benchmarks.
    Signed,
    /// The magnitudes of those.
    Positive,
    /// `x` multiplies or divides the same buffer again and again, so it stays near ±1.
    Factors,
    /// Bases from 1 to 100 and exponents from 1 to 10.
    Power,
    /// Every argument uniform between these two.
    Uniform(f64, f64),
}

/// What a function's last argument is to its first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exponent {
    /// The exponent of a base of either sign.
    Signed,
    /// The exponent of a base that must not be negative.
    Positive,
    /// The degree of a root.
    Root,
}

/// A library's single-value function in a loop, for each type that it takes.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "each field is for the type of its name")]
pub struct Loops {
    pub f32: Option<Run<f32>>,
    pub f64: Option<Run<f64>>,
    pub f16: Option<Run<f16>>,
    pub bf16: Option<Run<bf16>>,
}

impl Loops {
    /// The loop for elements of type `T`.
    pub fn get<T: Number>(&self) -> Option<Run<T>> {
        let fields: [&dyn Any; 4] = [&self.f32, &self.f64, &self.f16, &self.bf16];
        *fields.into_iter().find_map(|field| field.downcast_ref())?
    }
}

/// One row.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// The name in the table of operations.
    pub name: &'a str,
    /// Its usual inputs.
    pub domain: Domain,
    /// Whether its last argument is an exponent, and of which kind.
    pub exponent: Option<Exponent>,
    /// Whether its argument is an angle in radians.
    pub takes_radians: bool,
    /// If it decays: roughly the argument at which it is e^−depth, for a given depth.
    pub tail: Option<fn(f64) -> f64>,
    /// The name of a column, and the functions of ours whose total time it is compared with there.
    pub beside: Option<(&'static str, &'static [&'static str])>,
    /// Another function whose case files serve it, where their first argument is positive.
    pub shares_cases_of: Option<&'static str>,
    /// Exponents to time for a whole slice.
    pub exponents: &'a [f64],
    /// The name in SLEEF and libmvec.
    pub c: &'a str,
    /// The name in SVML.
    pub svml: &'a str,
    /// The name in MKL, whose first letter is then made a capital.
    pub mkl: &'a str,
    /// Rust's standard library.
    pub std: Loops,
    /// The `libm` crate, where that is not what std calls under WASI. A browser's std has no other.
    pub libm: Loops,
    /// The `pxfm` crate.
    pub pxfm: Loops,
    /// CORE-MATH, if its feature is on.
    pub core_math: Loops,
}

/// Sets each element of `d` to `$value`. The arguments are named as the fields of `Operands`.
macro_rules! each {
    ($($arg:ident),+ => $value:expr) => {
        Some(|_, o| {
            for (d, $(&$arg),+) in itertools::izip!(&mut *o.d, $(o.$arg),+) {
                *d = $value;
            }
            Outcome::Nothing
        })
    };
}

/// One expression for all types. The half types take the usual way: widen, call and round again.
macro_rules! any {
    ($($arg:ident),+ => $value:expr) => {
        Loops {
            f32: each!($($arg),+ => $value),
            f64: each!($($arg),+ => $value),
            f16: each!($($arg),+ => { $(let $arg = $arg.widened();)+ f16::from_f32($value) }),
            bf16: each!($($arg),+ => { $(let $arg = $arg.widened();)+ bf16::from_f32($value) }),
        }
    };
}

/// pxfm's function for `f32`, and that for `f64`.
macro_rules! pxfm {
    ($($arg:ident),+ => $f32:ident, $f64:ident) => {
        Loops {
            f32: each!($($arg),+ => pxfm::$f32($($arg),+)),
            f64: each!($($arg),+ => pxfm::$f64($($arg),+)),
            ..Loops::default()
        }
    };
}

/// The same for CORE-MATH.
macro_rules! core_math {
    ($($arg:ident),+ => $f32:ident, $f64:ident) => {
        Loops {
            #[cfg(feature = "core-math")]
            f32: each!($($arg),+ => core_math::$f32($($arg),+)),
            #[cfg(feature = "core-math")]
            f64: each!($($arg),+ => core_math::$f64($($arg),+)),
            ..Loops::default()
        }
    };
}

/// Every row.
#[rustfmt::skip]
pub fn all() -> Vec<Function<'static>> {
    use Domain::{Positive, Power, Signed, Uniform};
    let libm = Loops { f32: each!(x, y => libm::powf(x, y)), f64: each!(x, y => libm::pow(x, y)), ..Loops::default() };
    let pow = Function { libm, std: any!(x, y => x.powf(y)), pxfm: pxfm!(x, y => f_powf, f_pow), core_math: core_math!(x, y => powf, pow), exponents: &[2.4, 3.0], exponent: Some(Exponent::Signed), ..row("pow", Power) };
    vec![
        Function { std: any!(x => x.sqrt()), ..row("sqrt", Positive) },
        Function { std: any!(x => x.sqrt().recip()), pxfm: pxfm!(x => f_rsqrtf, f_rsqrt), core_math: core_math!(x => rsqrtf, rsqrt), svml: "invsqrt", mkl: "InvSqrt", ..row("rsqrt", Positive) },
        Function { std: any!(x => x.cbrt()), pxfm: pxfm!(x => f_cbrtf, f_cbrt), core_math: core_math!(x => cbrtf, cbrt), ..row("cbrt", Signed) },
        Function { std: any!(x => x.cbrt().recip()), pxfm: pxfm!(x => f_rcbrtf, f_rcbrt), svml: "invcbrt", mkl: "InvCbrt", ..row("rcbrt", Signed) },
        Function { std: any!(x, y => x.hypot(y)), pxfm: pxfm!(x, y => f_hypotf, f_hypot), core_math: core_math!(x, y => hypotf, hypot), ..row("hypot", Signed) },
        Function { std: any!(x, y => x.hypot(y).recip()), ..row("rhypot", Signed) },
        Function { pxfm: Loops { f32: each!(x, y, z => pxfm::f_hypot3f(x, y, z)), ..Loops::default() }, ..row("norm3d", Signed) },
        row("rnorm3d", Signed),
        row("norm4d", Signed),
        row("rnorm4d", Signed),
        pow,
        Function { name: "powr", exponent: Some(Exponent::Positive), shares_cases_of: Some("pow"), exponents: &[2.4], svml: "powr", mkl: "Powr", ..pow },
        Function { std: any!(x, n => x.powi(n)), exponents: &[3.0, -2.0, 16.0], exponent: Some(Exponent::Signed), beside: Some((column::POW, &["pow"])), ..row("pown", Power) },
        Function { std: any!(x, n => x.powf(reciprocal(n))), exponents: &[3.0, 5.0], exponent: Some(Exponent::Root), beside: Some((column::POW, &["pow"])), ..row("rootn", Power) },

        Function { std: any!(x => x.exp()), pxfm: pxfm!(x => f_expf, f_exp), core_math: core_math!(x => expf, exp), tail: Some(|depth| -depth), ..row("exp", Uniform(-20.0, 20.0)) },
        Function { std: any!(x => x.exp2()), pxfm: pxfm!(x => f_exp2f, f_exp2), core_math: core_math!(x => exp2f, exp2), tail: Some(|depth| -depth / LN_2), ..row("exp2", Uniform(-20.0, 20.0)) },
        Function { pxfm: pxfm!(x => f_exp10f, f_exp10), core_math: core_math!(x => exp10f, exp10), tail: Some(|depth| -depth / LN_10), ..row("exp10", Uniform(-9.0, 9.0)) },
        Function { std: any!(x => x.exp_m1()), pxfm: pxfm!(x => f_expm1f, f_expm1), core_math: core_math!(x => expm1f, expm1), ..row("expm1", Uniform(-5.0, 5.0)) },
        Function { std: any!(x => x.ln()), pxfm: pxfm!(x => f_logf, f_log), core_math: core_math!(x => logf, log), mkl: "Ln", ..row("log", Uniform(0.01, 100.0)) },
        Function { std: any!(x => x.log2()), pxfm: pxfm!(x => f_log2f, f_log2), core_math: core_math!(x => log2f, log2), ..row("log2", Uniform(0.01, 100.0)) },
        Function { std: any!(x => x.log10()), pxfm: pxfm!(x => f_log10f, f_log10), core_math: core_math!(x => log10f, log10), ..row("log10", Uniform(0.01, 100.0)) },
        Function { std: any!(x => x.ln_1p()), pxfm: pxfm!(x => f_log1pf, f_log1p), core_math: core_math!(x => log1pf, log1p), ..row("log1p", Uniform(-0.9, 10.0)) },

        Function { std: any!(x => x.sin()), pxfm: pxfm!(x => f_sinf, f_sin), core_math: core_math!(x => sinf, sin), takes_radians: true, ..row("sin", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.cos()), pxfm: pxfm!(x => f_cosf, f_cos), core_math: core_math!(x => cosf, cos), takes_radians: true, ..row("cos", Uniform(-10.0, 10.0)) },
        Function { mkl: "SinCos", takes_radians: true, beside: Some((column::SIN, &["sin"])), ..row("sincos", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.tan()), pxfm: pxfm!(x => f_tanf, f_tan), core_math: core_math!(x => tanf, tan), takes_radians: true, ..row("tan", Uniform(-10.0, 10.0)) },
        Function { pxfm: pxfm!(x => f_sinpif, f_sinpi), core_math: core_math!(x => sinpif, sinpi), ..row("sinpi", Uniform(-10.0, 10.0)) },
        Function { pxfm: pxfm!(x => f_cospif, f_cospi), core_math: core_math!(x => cospif, cospi), ..row("cospi", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.asin()), pxfm: pxfm!(x => f_asinf, f_asin), core_math: core_math!(x => asinf, asin), ..row("asin", Uniform(-1.0, 1.0)) },
        Function { std: any!(x => x.acos()), pxfm: pxfm!(x => f_acosf, f_acos), core_math: core_math!(x => acosf, acos), ..row("acos", Uniform(-1.0, 1.0)) },
        Function { std: any!(x => x.atan()), pxfm: pxfm!(x => f_atanf, f_atan), core_math: core_math!(x => atanf, atan), ..row("atan", Uniform(-10.0, 10.0)) },
        Function { std: any!(x, y => x.atan2(y)), pxfm: pxfm!(x, y => f_atan2f, f_atan2), core_math: core_math!(x, y => atan2f, atan2), ..row("atan2", Uniform(-10.0, 10.0)) },

        Function { std: any!(x => x.sinh()), pxfm: pxfm!(x => f_sinhf, f_sinh), core_math: core_math!(x => sinhf, sinh), ..row("sinh", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.cosh()), pxfm: pxfm!(x => f_coshf, f_cosh), core_math: core_math!(x => coshf, cosh), ..row("cosh", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.tanh()), pxfm: pxfm!(x => f_tanhf, f_tanh), core_math: core_math!(x => tanhf, tanh), ..row("tanh", Uniform(-5.0, 5.0)) },
        Function { std: any!(x => x.asinh()), pxfm: pxfm!(x => f_asinhf, f_asinh), core_math: core_math!(x => asinhf, asinh), ..row("asinh", Uniform(-10.0, 10.0)) },
        Function { std: any!(x => x.acosh()), pxfm: pxfm!(x => f_acoshf, f_acosh), core_math: core_math!(x => acoshf, acosh), ..row("acosh", Uniform(1.0, 20.0)) },
        Function { std: any!(x => x.atanh()), pxfm: pxfm!(x => f_atanhf, f_atanh), core_math: core_math!(x => atanhf, atanh), ..row("atanh", Uniform(-1.0, 1.0)) },
        Function { pxfm: pxfm!(x => f_erff, f_erf), core_math: core_math!(x => erff, erf), ..row("erf", Uniform(-4.0, 4.0)) },
        Function { pxfm: pxfm!(x => f_erfcf, f_erfc), core_math: core_math!(x => erfcf, erfc), tail: Some(|depth| (depth - (PI * depth).ln() / 2.0).sqrt()), ..row("erfc", Uniform(-4.0, 8.0)) },
        Function { tail: Some(|depth| -depth), beside: Some((column::EXP, &["exp"])), ..row("sigmoid", Uniform(-10.0, 10.0)) },
        Function { tail: Some(|depth| -depth), beside: Some((column::EXP_AND_LOG1P, &["exp", "log1p"])), ..row("softplus", Uniform(-10.0, 10.0)) },
        Function { tail: Some(|depth| -(2.0 * depth - (2.0 * PI).ln()).sqrt()), beside: Some((column::ERFC, &["erfc"])), ..row("gelu", Uniform(-10.0, 10.0)) },
        Function { tail: Some(|depth| -depth - depth.ln()), beside: Some((column::SIGMOID, &["sigmoid"])), ..row("silu", Uniform(-10.0, 10.0)) },
        Function { tail: Some(gelu_tanh_tail), beside: Some((column::SIGMOID, &["sigmoid"])), ..row("gelu_tanh", Uniform(-10.0, 10.0)) },

        Function { pxfm: pxfm!(x => f_erfinvf, f_erfinv), mkl: "ErfInv", ..row("erfinv", Uniform(-1.0, 1.0)) },
        Function { tail: Some(|depth| -(2.0 * depth - (4.0 * PI * depth).ln()).sqrt()), svml: "cdfnorm", mkl: "CdfNorm", beside: Some((column::ERFC, &["erfc"])), ..row("normcdf", Uniform(-6.0, 6.0)) },
        Function { svml: "cdfnorminv", mkl: "CdfNormInv", beside: Some((column::ERFINV, &["erfinv"])), ..row("normcdfinv", Uniform(0.0, 1.0)) },
        Function { pxfm: pxfm!(x => f_lgammaf, f_lgamma), core_math: core_math!(x => lgammaf, lgamma), mkl: "LGamma", ..row("lgamma", Uniform(0.0, 100.0)) },
        Function { pxfm: pxfm!(x => f_tgammaf, f_tgamma), core_math: core_math!(x => tgammaf, tgamma), mkl: "TGamma", ..row("tgamma", Uniform(0.0, 10.0)) },
        row("logit", Uniform(0.0, 1.0)),
        Function { beside: Some((column::EXP_AND_LOG1P, &["exp", "log1p"])), ..row("logaddexp", Uniform(-10.0, 10.0)) },
    ]
}

/// The row of the function `name`, or else the default one.
pub fn find(name: &str) -> Function<'_> {
    let listed = all().into_iter().find(|function| function.name == name);
    listed.unwrap_or(row(name, Domain::Uniform(-10.0, 10.0)))
}

fn row(name: &str, domain: Domain) -> Function<'_> {
    Function {
        name,
        domain,
        exponent: None,
        takes_radians: false,
        tail: None,
        beside: None,
        shares_cases_of: None,
        exponents: &[],
        c: name,
        svml: name,
        mkl: name,
        std: Loops::default(),
        libm: Loops::default(),
        pxfm: Loops::default(),
        core_math: Loops::default(),
    }
}

/// Solves 1.596·x + 0.07135·x³ = depth + ln x by iteration, for a large depth.
fn gelu_tanh_tail(depth: f64) -> f64 {
    -(0..5).fold(1.0, |x: f64, _| {
        ((depth + x.ln() - 1.596 * x) / 0.07135).cbrt()
    })
}

fn reciprocal<T: Number + num_traits::Float>(n: i32) -> T {
    num_traits::Float::recip(T::nearest(n.into()))
}

/// An argument of a half-precision function, as std's `f32` function takes it.
trait Widen<To> {
    fn widened(self) -> To;
}

impl Widen<f32> for f16 {
    fn widened(self) -> f32 {
        cpumath_core::Element::widen(self)
    }
}

impl Widen<f32> for bf16 {
    fn widened(self) -> f32 {
        cpumath_core::Element::widen(self)
    }
}

impl Widen<i32> for i32 {
    fn widened(self) -> i32 {
        self
    }
}
