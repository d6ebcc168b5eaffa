//! The list of functions that the oracle knows. Each has a record in its family's file.

mod arcs;
mod constructed;
mod convergents;
mod exponentials;
#[cfg(feature = "statistics")]
mod gammas;
mod gated;
mod gaussians;
mod hyperbolic;
mod log_odds;
mod logarithms;
mod logistic;
#[cfg(feature = "statistics")]
mod normal;
mod norms;
mod powers;
pub(crate) mod record;
mod roots;
mod search;
mod trigonometric;
mod unary;

use crate::{Shape, UnknownName, name};
use record::Record;
use std::{fmt, str::FromStr};

macro_rules! functions {
    ($($(#[$doc:meta])* $variant:ident => $record:path $(, $feature:literal)?;)*) => {
        /// The places in the list, whichever features are on.
        enum Place {
            $($variant,)*
        }

        /// A function that the oracle knows. A leading `r` on a root or norm means its reciprocal.
        ///
        /// Those after the powers need the feature `exp-log`, `trig` or `special`, which are on by
        /// default, or `statistics`, which is not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[$doc])* $(#[cfg(feature = $feature)])? $variant = Place::$variant as isize,)*
        }

        impl Function {
            /// Every function of the features that are on.
            pub const ALL: &[Self] = &[$($(#[cfg(feature = $feature)])? Self::$variant),*];

            pub(crate) const fn record(self) -> &'static Record {
                match self {$(
                    $(#[cfg(feature = $feature)])?
                    Self::$variant => {
                        // A static, so that other crates do not compile the record's loops again.
                        static RECORD: Record = $record;
                        &RECORD
                    }
                )*}
            }
        }
    };
}

// New rows go last: a function's place seeds its random inputs.
functions! {
    /// √x
    Sqrt => roots::SQRT;
    /// 1 / √x
    Rsqrt => roots::RSQRT;
    /// ∛x
    Cbrt => roots::CBRT;
    /// 1 / ∛x
    Rcbrt => roots::RCBRT;
    /// √(x² + y²)
    Hypot => norms::HYPOT;
    /// 1 / √(x² + y²)
    Rhypot => norms::RHYPOT;
    /// The Euclidean length of three coordinates.
    Norm3d => norms::NORM3D;
    /// One over the length of three coordinates.
    Rnorm3d => norms::RNORM3D;
    /// The Euclidean length of four coordinates.
    Norm4d => norms::NORM4D;
    /// One over the length of four coordinates.
    Rnorm4d => norms::RNORM4D;
    /// The Euclidean length of a vector.
    Norm => norms::NORM;
    /// One over the length of a vector.
    Rnorm => norms::RNORM;
    /// x to the power y, with C's special values.
    Pow => powers::POW;
    /// x to the power y for x ≥ 0, with the special values of exp(y·ln x).
    Powr => powers::POWR;
    /// x to the integer power n.
    Pown => powers::POWN;
    /// The n-th root of x.
    Rootn => roots::ROOTN;
    /// e to the power x.
    Exp => exponentials::EXP, "exp-log";
    /// 2 to the power x.
    Exp2 => exponentials::EXP2, "exp-log";
    /// 10 to the power x.
    Exp10 => exponentials::EXP10, "exp-log";
    /// exp(x) − 1
    Expm1 => exponentials::EXPM1, "exp-log";
    /// The natural logarithm.
    Log => logarithms::LOG, "exp-log";
    /// The logarithm to base 2.
    Log2 => logarithms::LOG2, "exp-log";
    /// The logarithm to base 10.
    Log10 => logarithms::LOG10, "exp-log";
    /// log(1 + x)
    Log1p => logarithms::LOG1P, "exp-log";
    /// The sine of x radians.
    Sin => trigonometric::SIN, "trig";
    /// The cosine of x radians.
    Cos => trigonometric::COS, "trig";
    /// The tangent of x radians.
    Tan => trigonometric::TAN, "trig";
    /// sin(π·x)
    Sinpi => trigonometric::SINPI, "trig";
    /// cos(π·x)
    Cospi => trigonometric::COSPI, "trig";
    /// The arcsine, in radians.
    Asin => arcs::ASIN, "trig";
    /// The arccosine, in radians.
    Acos => arcs::ACOS, "trig";
    /// The arctangent, in radians.
    Atan => arcs::ATAN, "trig";
    /// The angle of the point (x, y), in radians. As in C, y is the first argument.
    Atan2 => arcs::ATAN2, "trig";
    /// The hyperbolic sine.
    Sinh => hyperbolic::SINH, "special";
    /// The hyperbolic cosine.
    Cosh => hyperbolic::COSH, "special";
    /// The hyperbolic tangent.
    Tanh => hyperbolic::TANH, "special";
    /// The inverse hyperbolic sine.
    Asinh => hyperbolic::ASINH, "special";
    /// The inverse hyperbolic cosine.
    Acosh => hyperbolic::ACOSH, "special";
    /// The inverse hyperbolic tangent.
    Atanh => hyperbolic::ATANH, "special";
    /// The error function.
    Erf => gaussians::ERF, "special";
    /// 1 − erf(x)
    Erfc => gaussians::ERFC, "special";
    /// 1 / (1 + exp(−x))
    Sigmoid => logistic::SIGMOID, "special";
    /// log(1 + exp(x))
    Softplus => logistic::SOFTPLUS, "special";
    /// x·Φ(x), where Φ is the standard normal distribution function.
    Gelu => gaussians::GELU, "special";
    /// x / (1 + exp(−x))
    Silu => gated::SILU, "special";
    /// x·(1 + tanh(√(2/π)·(x + 0.044715·x³))) / 2
    GeluTanh => gated::GELU_TANH, "special";
    /// log(p / (1 − p))
    Logit => log_odds::LOGIT, "statistics";
    /// log(exp(x) + exp(y))
    Logaddexp => log_odds::LOGADDEXP, "statistics";
    /// The inverse of `erf`.
    Erfinv => normal::ERFINV, "statistics";
    /// Φ(x), the standard normal distribution function.
    Normcdf => normal::NORMCDF, "statistics";
    /// The inverse of Φ.
    Normcdfinv => normal::NORMCDFINV, "statistics";
    /// ln |Γ(x)|
    Lgamma => gammas::LGAMMA, "statistics";
    /// Γ(x), the gamma function.
    Tgamma => gammas::TGAMMA, "statistics";
}

impl Function {
    /// The name in OpenCL or CUDA.
    ///
    /// ```
    /// assert_eq!(ulp_check::Function::Rnorm3d.name(), "rnorm3d");
    /// ```
    pub const fn name(self) -> &'static str {
        self.record().name
    }

    /// The arguments that the function takes.
    ///
    /// ```
    /// assert_eq!(ulp_check::Function::Pown.shape(), ulp_check::Shape::WithInteger);
    /// ```
    pub const fn shape(self) -> Shape {
        self.record().shape
    }

    /// Whether the second argument is an exponent, or the degree of a root.
    ///
    /// ```
    /// use ulp_check::Function;
    /// assert!(Function::Pown.has_exponent() && !Function::Hypot.has_exponent());
    /// ```
    pub const fn has_exponent(self) -> bool {
        self.record().has_exponent
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Function {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        name::find("function", Self::ALL, text)
    }
}
