//! The list of functions that the oracle knows. Each has a record in its family's file.

mod arcs;
mod constructed;
mod convergents;
mod exponentials;
mod gaussians;
mod hyperbolic;
mod logarithms;
mod logistic;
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
    ($($(#[$doc:meta])* $variant:ident => $record:path,)*) => {
        /// A function that the oracle knows. A leading `r` on a root or norm means its reciprocal.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[$doc])* $variant,)*
        }

        impl Function {
            /// Every function. The array grows as functions are added.
            pub const ALL: [Self; [$(Function::$variant),*].len()] = [$(Self::$variant),*];
        }

        // A static, so that other crates do not compile the records' loops again.
        static RECORDS: [Record; Function::ALL.len()] = [$($record),*];
    };
}

// New rows go last: a function's place seeds its random inputs.
functions! {
    /// √x
    Sqrt => roots::SQRT,
    /// 1 / √x
    Rsqrt => roots::RSQRT,
    /// ∛x
    Cbrt => roots::CBRT,
    /// 1 / ∛x
    Rcbrt => roots::RCBRT,
    /// √(x² + y²)
    Hypot => norms::HYPOT,
    /// 1 / √(x² + y²)
    Rhypot => norms::RHYPOT,
    /// The Euclidean length of three coordinates.
    Norm3d => norms::NORM3D,
    /// One over the length of three coordinates.
    Rnorm3d => norms::RNORM3D,
    /// The Euclidean length of four coordinates.
    Norm4d => norms::NORM4D,
    /// One over the length of four coordinates.
    Rnorm4d => norms::RNORM4D,
    /// The Euclidean length of a vector.
    Norm => norms::NORM,
    /// One over the length of a vector.
    Rnorm => norms::RNORM,
    /// x to the power y, with C's special values.
    Pow => powers::POW,
    /// x to the power y for x ≥ 0, with the special values of exp(y·ln x).
    Powr => powers::POWR,
    /// x to the integer power n.
    Pown => powers::POWN,
    /// The n-th root of x.
    Rootn => roots::ROOTN,
    /// e to the power x.
    Exp => exponentials::EXP,
    /// 2 to the power x.
    Exp2 => exponentials::EXP2,
    /// 10 to the power x.
    Exp10 => exponentials::EXP10,
    /// exp(x) − 1
    Expm1 => exponentials::EXPM1,
    /// The natural logarithm.
    Log => logarithms::LOG,
    /// The logarithm to base 2.
    Log2 => logarithms::LOG2,
    /// The logarithm to base 10.
    Log10 => logarithms::LOG10,
    /// log(1 + x)
    Log1p => logarithms::LOG1P,
    /// The sine of x radians.
    Sin => trigonometric::SIN,
    /// The cosine of x radians.
    Cos => trigonometric::COS,
    /// The tangent of x radians.
    Tan => trigonometric::TAN,
    /// sin(π·x)
    Sinpi => trigonometric::SINPI,
    /// cos(π·x)
    Cospi => trigonometric::COSPI,
    /// The arcsine, in radians.
    Asin => arcs::ASIN,
    /// The arccosine, in radians.
    Acos => arcs::ACOS,
    /// The arctangent, in radians.
    Atan => arcs::ATAN,
    /// The angle of the point (x, y), in radians. As in C, y is the first argument.
    Atan2 => arcs::ATAN2,
    /// The hyperbolic sine.
    Sinh => hyperbolic::SINH,
    /// The hyperbolic cosine.
    Cosh => hyperbolic::COSH,
    /// The hyperbolic tangent.
    Tanh => hyperbolic::TANH,
    /// The inverse hyperbolic sine.
    Asinh => hyperbolic::ASINH,
    /// The inverse hyperbolic cosine.
    Acosh => hyperbolic::ACOSH,
    /// The inverse hyperbolic tangent.
    Atanh => hyperbolic::ATANH,
    /// The error function.
    Erf => gaussians::ERF,
    /// 1 − erf(x)
    Erfc => gaussians::ERFC,
    /// 1 / (1 + exp(−x))
    Sigmoid => logistic::SIGMOID,
    /// log(1 + exp(x))
    Softplus => logistic::SOFTPLUS,
    /// x·Φ(x), where Φ is the standard normal distribution function.
    Gelu => gaussians::GELU,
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

    pub(crate) const fn record(self) -> &'static Record {
        &RECORDS[self as usize]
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
        name::find("function", &Self::ALL, text)
    }
}
