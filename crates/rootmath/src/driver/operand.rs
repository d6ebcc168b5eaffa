//! The inputs and outputs of a call on slices.

use core::ops::Range;

use cpumath_simd::vector::{Simd, Vector};

use crate::width::Width;

/// The most lanes that come at once: a pair of AVX-512 registers of `f32`.
pub const MOST_LANES: usize = 32;

/// One input of a call on slices. The first is a `Slice` or `InPlace`, and no other is `InPlace`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<'a, T> {
    /// A value for each element.
    Slice(&'a [T]),
    /// What the first output holds.
    InPlace,
    /// One value for all elements.
    Value(T),
    /// An integer for each element.
    Integers(&'a [i32]),
    /// One integer for all elements.
    Integer(i32),
}

impl<'a, T: Copy> Operand<'a, T> {
    /// The slice of a first input, unless it is in place.
    #[inline(always)]
    pub fn first(&self) -> Option<&'a [T]> {
        match *self {
            Self::Slice(values) => Some(values),
            _ => None,
        }
    }

    /// The input for the elements in `range`.
    #[inline]
    pub fn part(&self, range: Range<usize>) -> Self {
        match *self {
            Self::Slice(values) => Self::Slice(&values[range]),
            Self::Integers(values) => Self::Integers(&values[range]),
            Self::InPlace => Self::InPlace,
            Self::Value(value) => Self::Value(value),
            Self::Integer(value) => Self::Integer(value),
        }
    }
}

/// The inputs and outputs for the elements in `range`.
#[inline(always)]
pub fn part<'a, 'b, T: Copy, const N: usize, const M: usize>(
    inputs: &[Operand<'a, T>; N],
    outputs: &'b mut [&mut [T]; M],
    range: Range<usize>,
) -> ([Operand<'a, T>; N], [&'b mut [T]; M]) {
    let mut parts = ([Operand::InPlace; N], reborrow(outputs));
    for (part, input) in parts.0.iter_mut().zip(inputs) {
        *part = input.part(range.clone());
    }
    for output in &mut parts.1 {
        *output = &mut core::mem::take(output)[range.clone()];
    }
    parts
}

/// The same outputs, for a call that must not take the address of the array: that would keep a hot
/// loop's slices in memory.
#[inline(always)]
pub fn reborrow<'a, T, const M: usize>(outputs: &'a mut [&mut [T]; M]) -> [&'a mut [T]; M] {
    let mut borrowed = core::array::from_fn(|_| &mut [][..]);
    let mut rest = &mut outputs[..];
    let mut k = 0;
    while let [output, others @ ..] = rest {
        (borrowed[k], rest) = (output, others);
        k += 1;
    }
    borrowed
}

/// The lane of each input for element `index`. `first_output` serves a call in place.
#[inline(always)]
pub fn values_at<T: Width, const N: usize>(
    inputs: &[Operand<'_, T>; N],
    first_output: &[T],
    index: usize,
) -> [T; N] {
    let mut values = [T::ZERO; N];
    for (value, input) in values.iter_mut().zip(inputs) {
        *value = match *input {
            Operand::Slice(values) => values[index],
            Operand::InPlace => first_output[index],
            Operand::Value(value) => value,
            Operand::Integers(values) => values[index].to_lane(),
            Operand::Integer(value) => value.to_lane(),
        };
    }
    values
}

/// Sets element `index` of each output.
#[inline]
pub fn write<T: Copy, const M: usize>(outputs: &mut [&mut [T]; M], index: usize, results: [T; M]) {
    for (output, result) in outputs.iter_mut().zip(results) {
        output[index] = result;
    }
}

/// The inputs of a call on one element, from their lanes.
#[inline]
pub fn single_operands<T: Width, const N: usize>(
    lanes: &[T; N],
    takes_integer: bool,
) -> [Operand<'_, T>; N] {
    let mut operands = [Operand::InPlace; N];
    for (operand, &lane) in operands.iter_mut().zip(lanes) {
        *operand = Operand::Value(lane);
    }
    operands[0] = Operand::Slice(&lanes[..1]);
    if takes_integer {
        operands[N - 1] = Operand::Integer(Lane::from_lane(lanes[N - 1]));
    }
    operands
}

/// The same inputs in lanes of `f64`, exactly.
#[inline]
pub fn lanes_to_f64<T: Width, const N: usize>(lanes: [T; N], takes_integer: bool) -> [f64; N] {
    let mut wide = lanes.map(T::to_f64);
    if takes_integer {
        wide[N - 1] = <i32 as Lane<T>>::from_lane(lanes[N - 1]).into();
    }
    wide
}

/// An input that travels in a lane of `T`: a `T` itself, or an `i32`.
///
/// An `i32` is its bit pattern in an `f32` lane, and its value in an `f64` lane. Both are exact.
pub trait Lane<T: Width>: Copy {
    /// What fills the lanes past the end of a slice: 1, which is easy for every function.
    const PADDING: Self;

    fn to_lane(self) -> T;

    fn from_lane(lane: T) -> Self;

    /// The first `LANES` of `values`.
    fn load<S: Simd<T>>(s: S, values: &[Self]) -> Vector<S, T>;

    /// Fewer than `LANES` values, and anything in the other lanes.
    fn load_partial<S: Simd<T>>(s: S, values: &[Self]) -> Vector<S, T>;
}

impl<T: Width> Lane<T> for T {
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
    fn load<S: Simd<T>>(s: S, values: &[T]) -> Vector<S, T> {
        Vector::load(s, values)
    }

    #[inline(always)]
    fn load_partial<S: Simd<T>>(s: S, values: &[T]) -> Vector<S, T> {
        Vector::load_partial(s, values)
    }
}

impl<T: Width> Lane<T> for i32 {
    const PADDING: i32 = 1;

    #[inline(always)]
    fn to_lane(self) -> T {
        if const { T::BITS == 32 } {
            T::from_word(self as u64)
        } else {
            T::from_f64(self.into())
        }
    }

    #[inline(always)]
    fn from_lane(lane: T) -> i32 {
        if const { T::BITS == 32 } {
            lane.to_word() as i32
        } else {
            lane.to_f64() as i32
        }
    }

    #[inline(always)]
    fn load<S: Simd<T>>(s: S, values: &[i32]) -> Vector<S, T> {
        let values = &values[..S::LANES];
        if const { T::BITS == 32 } {
            return Vector::load(s, bytemuck::cast_slice(values));
        }
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| values[i].to_lane(),
        )
    }

    #[inline(always)]
    fn load_partial<S: Simd<T>>(s: S, values: &[i32]) -> Vector<S, T> {
        if const { T::BITS == 32 } {
            return Vector::load_partial(s, bytemuck::cast_slice(values));
        }
        Vector::from_fn(
            s,
            #[inline(always)]
            |i| values[i.min(values.len() - 1)].to_lane(),
        )
    }
}
