//! What the accumulators hold.

use crate::arith::LongSum;

/// An exact sum that takes its terms in pieces, of any size and type and in any order.
///
/// It can be merged with another, rounded at any time, and stored as bytes. It holds at least 2^64 terms or
/// products of any size, takes about 1.1 KB, and never allocates. Two are equal if their bytes are.
///
/// ```
/// let mut total = rootmath::exact::Accumulator::new();
/// for piece in [0.1; 10].chunks(3) {
///     total.add(piece);
/// }
/// assert_eq!(total.round::<f64>(), 1.0);
/// ```
#[derive(Clone)]
pub struct Accumulator {
    pub(super) class: Class,
    /// It means nothing unless the class is [`Class::Finite`].
    pub(super) sum: LongSum,
}

/// The count, the exact sum and the exact sum of squares of data that comes in pieces.
///
/// As with an [`Accumulator`], the pieces may have any size, type and order. It holds up to 2^64 − 1 values,
/// takes about 2.2 KB, and never allocates. Two are equal if their bytes are.
///
/// ```
/// let mut moments = rootmath::exact::Moments::new();
/// moments.add(&[1e15 + 1.0, 1e15 + 2.0]);
/// moments.add(&[1e15 + 3.0]);
/// assert_eq!(moments.std_dev(1), Some(1.0));
/// ```
#[derive(Clone)]
pub struct Moments {
    pub(super) count: u64,
    pub(super) values: Accumulator,
    /// Only the class of `values` counts.
    pub(super) squares: Accumulator,
}

/// What the terms so far have been. The numbers are those of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Empty = 0,
    /// At least one term, and all −0.
    NegativeZero = 1,
    Finite = 2,
    Infinity = 3,
    NegativeInfinity = 4,
    Nan = 5,
}

impl Class {
    pub const ALL: [Self; 6] = [
        Self::Empty,
        Self::NegativeZero,
        Self::Finite,
        Self::Infinity,
        Self::NegativeInfinity,
        Self::Nan,
    ];

    /// The class of an infinity or a NaN.
    pub fn of_special(x: f64) -> Self {
        match x {
            f64::INFINITY => Self::Infinity,
            f64::NEG_INFINITY => Self::NegativeInfinity,
            _ => Self::Nan,
        }
    }

    /// Takes in terms of another class.
    #[inline]
    pub fn join(&mut self, other: Self) {
        *self = match ((*self).min(other), (*self).max(other)) {
            (Self::Infinity, Self::NegativeInfinity) => Self::Nan,
            (_, larger) => larger,
        };
    }

    /// The sum, where the class alone decides it.
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Empty => Some(0.0),
            Self::NegativeZero => Some(-0.0),
            Self::Finite => None,
            Self::Infinity => Some(f64::INFINITY),
            Self::NegativeInfinity => Some(f64::NEG_INFINITY),
            Self::Nan => Some(f64::NAN),
        }
    }
}

/// An accumulator for each column, and what it takes.
pub enum Totals<'a> {
    Values(&'a mut [Accumulator]),
    Products(&'a mut [Accumulator]),
    Moments(&'a mut [Moments]),
    /// Moments whose sums of squares may be [rough](super::rough).
    RoughMoments(&'a mut [Moments]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Terms {
    Values,
    Products,
}

impl Totals<'_> {
    pub fn terms(&self) -> &'static [Terms] {
        match self {
            Self::Values(_) => &[Terms::Values],
            Self::Products(_) => &[Terms::Products],
            Self::Moments(_) | Self::RoughMoments(_) => &[Terms::Values, Terms::Products],
        }
    }

    #[inline]
    pub fn get(&mut self, terms: Terms, col: usize) -> &mut Accumulator {
        match (self, terms) {
            (Self::Values(totals) | Self::Products(totals), _) => &mut totals[col],
            (Self::Moments(totals) | Self::RoughMoments(totals), Terms::Values) => {
                &mut totals[col].values
            }
            (Self::Moments(totals) | Self::RoughMoments(totals), Terms::Products) => {
                &mut totals[col].squares
            }
        }
    }
}
