//! The arguments that a function takes.

/// The arguments of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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

    /// The number of arguments, with an integer or a whole vector counted as one.
    pub(crate) const fn arguments(self) -> usize {
        match self {
            Self::Unary | Self::Vector => 1,
            Self::Binary | Self::WithInteger => 2,
            Self::Ternary => 3,
            Self::Quaternary => 4,
        }
    }
}
