//! The arguments after the first, and how they get into lanes.

use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

/// The most lanes that come at once: two of the widest registers.
pub const MOST_LANES: usize = 32;

/// An argument of a slice function.
#[derive(Clone, Copy)]
pub enum Operand<'a, A> {
    /// One value for each element.
    Slice(&'a [A]),
    /// One value for all elements.
    One(A),
}

impl<A: Copy> Operand<'_, A> {
    /// The value for element `index`.
    #[inline]
    pub(crate) fn get(self, index: usize) -> A {
        match self {
            Self::Slice(values) => values[index],
            Self::One(value) => value,
        }
    }

    /// The operand for the elements in `range`.
    #[inline]
    pub(crate) fn part(self, range: core::ops::Range<usize>) -> Self {
        match self {
            Self::Slice(values) => Self::Slice(&values[range]),
            Self::One(_) => self,
        }
    }
}

/// Each operand's value for element `index`. Not being generic over the kernel, it is compiled once.
#[inline]
pub fn values_at<A: Copy, const N: usize>(operands: &[Operand<'_, A>; N], index: usize) -> [A; N] {
    operands.map(|operand| operand.get(index))
}

/// An argument that travels in a lane of `T`.
///
/// An `i32` is its bit pattern in an `f32` lane, and its value in an `f64` lane. Both are exact.
pub trait Lane<T: Float>: Copy {
    /// What fills the lanes past the end of a slice: 1, which is easy for every function.
    const PADDING: Self;

    fn to_lane(self) -> T;

    fn from_lane(lane: T) -> Self;

    /// The same value, exactly.
    fn to_double(self) -> f64;

    /// The first `LANES` of `values`.
    fn load<S: Simd<T>>(s: S, values: &[Self]) -> Vector<S, T>;

    /// Fewer than `LANES` values, and anything in the other lanes.
    fn load_partial<S: Simd<T>>(s: S, values: &[Self]) -> Vector<S, T>;
}

impl<T: Float> Lane<T> for T {
    const PADDING: T = T::ONE;

    #[inline(always)]
    fn to_lane(self) -> T {
        self
    }

    #[inline(always)]
    fn from_lane(lane: T) -> T {
        lane
    }

    #[inline(always)]
    fn to_double(self) -> f64 {
        self.to_f64()
    }

    #[inline(always)]
    fn load<S: Simd<T>>(s: S, values: &[T]) -> Vector<S, T> {
        Vector::load(s, values)
    }

    #[inline(always)]
    fn load_partial<S: Simd<T>>(s: S, values: &[T]) -> Vector<S, T> {
        Vector::load_partial(s, values)
    }
}

impl Lane<f32> for i32 {
    const PADDING: i32 = 1;

    #[inline(always)]
    fn to_lane(self) -> f32 {
        bytemuck::must_cast(self)
    }

    #[inline(always)]
    fn from_lane(lane: f32) -> i32 {
        bytemuck::must_cast(lane)
    }

    #[inline(always)]
    fn to_double(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn load<S: Simd<f32>>(s: S, values: &[i32]) -> Vector<S, f32> {
        Vector::load(s, bytemuck::must_cast_slice(values))
    }

    #[inline(always)]
    fn load_partial<S: Simd<f32>>(s: S, values: &[i32]) -> Vector<S, f32> {
        Vector::load_partial(s, bytemuck::must_cast_slice(values))
    }
}

impl Lane<f64> for i32 {
    const PADDING: i32 = 1;

    #[inline(always)]
    fn to_lane(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn from_lane(lane: f64) -> i32 {
        lane as i32
    }

    #[inline(always)]
    fn to_double(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn load<S: Simd<f64>>(s: S, values: &[i32]) -> Vector<S, f64> {
        let values = &values[..S::LANES];
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| values[i].into(),
        )
    }

    #[inline(always)]
    fn load_partial<S: Simd<f64>>(s: S, values: &[i32]) -> Vector<S, f64> {
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| values[i.min(values.len() - 1)].into(),
        )
    }
}
