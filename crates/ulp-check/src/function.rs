//! The functions that the oracle knows, and the arguments they take.

use crate::{UnknownName, name};
use std::{fmt, str::FromStr};

/// A function that the oracle knows. A leading `r` on a root or norm means its reciprocal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// √x
    Sqrt,
    /// 1 / √x
    Rsqrt,
    /// ∛x
    Cbrt,
    /// 1 / ∛x
    Rcbrt,
    /// √(x² + y²)
    Hypot,
    /// 1 / √(x² + y²)
    Rhypot,
    /// The Euclidean length of three coordinates.
    Norm3d,
    /// One over the length of three coordinates.
    Rnorm3d,
    /// The Euclidean length of four coordinates.
    Norm4d,
    /// One over the length of four coordinates.
    Rnorm4d,
    /// The Euclidean length of a vector.
    Norm,
    /// One over the length of a vector.
    Rnorm,
    /// x to the power y, with C's special values.
    Pow,
    /// x to the power y for x ≥ 0, with the special values of exp(y·ln x).
    Powr,
    /// x to the integer power n.
    Pown,
    /// The n-th root of x.
    Rootn,
}

/// The arguments of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One float.
    Unary,
    /// Two floats.
    Binary,
    /// Three floats.
    Ternary,
    /// Four floats.
    Quaternary,
    /// A float and an `i32`.
    WithInteger,
    /// Any number of floats.
    Vector,
}

/// Functions that share a method.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    /// A root of fixed degree, negative for its reciprocal.
    Root(i32),
    Norm {
        reciprocal: bool,
    },
    Pow,
    Pown,
    Rootn,
}

const NORM: Family = Family::Norm { reciprocal: false };
const RNORM: Family = Family::Norm { reciprocal: true };

/// In the order of the variants.
const TABLE: [(&str, Shape, Family); 16] = [
    ("sqrt", Shape::Unary, Family::Root(2)),
    ("rsqrt", Shape::Unary, Family::Root(-2)),
    ("cbrt", Shape::Unary, Family::Root(3)),
    ("rcbrt", Shape::Unary, Family::Root(-3)),
    ("hypot", Shape::Binary, NORM),
    ("rhypot", Shape::Binary, RNORM),
    ("norm3d", Shape::Ternary, NORM),
    ("rnorm3d", Shape::Ternary, RNORM),
    ("norm4d", Shape::Quaternary, NORM),
    ("rnorm4d", Shape::Quaternary, RNORM),
    ("norm", Shape::Vector, NORM),
    ("rnorm", Shape::Vector, RNORM),
    ("pow", Shape::Binary, Family::Pow),
    ("powr", Shape::Binary, Family::Pow),
    ("pown", Shape::WithInteger, Family::Pown),
    ("rootn", Shape::WithInteger, Family::Rootn),
];

impl Function {
    /// Every function.
    pub const ALL: [Self; 16] = {
        use Function::*;
        [
            Sqrt, Rsqrt, Cbrt, Rcbrt, Hypot, Rhypot, Norm3d, Rnorm3d, Norm4d, Rnorm4d, Norm, Rnorm,
            Pow, Powr, Pown, Rootn,
        ]
    };

    /// The name in OpenCL or CUDA.
    ///
    /// ```
    /// assert_eq!(ulp_check::Function::Rnorm3d.name(), "rnorm3d");
    /// ```
    pub const fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    /// The arguments that the function takes.
    ///
    /// ```
    /// assert_eq!(ulp_check::Function::Pown.shape(), ulp_check::Shape::WithInteger);
    /// ```
    pub const fn shape(self) -> Shape {
        TABLE[self as usize].1
    }

    pub(crate) const fn family(self) -> Family {
        TABLE[self as usize].2
    }
}

impl Shape {
    /// The number of floating-point arguments, unless it varies.
    ///
    /// ```
    /// assert_eq!(ulp_check::Shape::WithInteger.floats(), Some(1));
    /// ```
    pub const fn floats(self) -> Option<usize> {
        match self {
            Self::Unary | Self::WithInteger => Some(1),
            Self::Binary => Some(2),
            Self::Ternary => Some(3),
            Self::Quaternary => Some(4),
            Self::Vector => None,
        }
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
