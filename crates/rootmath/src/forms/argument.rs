//! The arguments of slice functions, and the checks of their lengths.

use cpumath_core::shape::check_lengths;

use crate::driver::Operand;

/// An argument of a slice function after the first: a slice of `T`, or one `T` for all elements.
///
/// A reference to anything that is `AsRef<[T]>` counts as a slice: a `Vec`, an array, a boxed
/// slice or an `AlignedArray`. The trait is sealed.
///
/// ```
/// let mut x = [2.0_f32, 3.0];
/// rootmath::slice::pow_in_place(&mut x, &[3.0, 2.0]);
/// rootmath::slice::pow_in_place(&mut x, 2.0);
/// assert_eq!(x, [64.0, 81.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "expected one `{T}` or a slice of `{T}`, found `{Self}`",
    label = "not `{T}` or `&[{T}]`",
    note = "pass a collection by reference; all floats in one call have the same type"
)]
pub trait Argument<T>: sealed::Argument<T> {}

mod sealed {
    #[diagnostic::on_unimplemented(
        message = "expected one `{T}` or a slice of `{T}`, found `{Self}`"
    )]
    pub trait Argument<T> {
        fn operand(&self) -> super::Operand<'_, T>;
    }
}

impl<T, S: AsRef<[T]> + ?Sized> sealed::Argument<T> for &S {
    #[inline]
    fn operand(&self) -> Operand<'_, T> {
        Operand::Slice(S::as_ref(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: AsRef<[T]> + ?Sized> Argument<T> for &S {}

impl<T, S: AsRef<[T]> + ?Sized> sealed::Argument<T> for &mut S {
    #[inline]
    fn operand(&self) -> Operand<'_, T> {
        Operand::Slice(S::as_ref(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: AsRef<[T]> + ?Sized> Argument<T> for &mut S {}

macro_rules! one_value {
    ($($type:ty),*) => {$(
        impl sealed::Argument<$type> for $type {
            #[inline]
            fn operand(&self) -> Operand<'_, $type> {
                Operand::Value(*self)
            }
        }

        impl Argument<$type> for $type {}
    )*};
}

one_value!(f32, f64, i32);
#[cfg(feature = "half")]
one_value!(half::f16, half::bf16);

/// The operand behind the argument called `name`, checked against the name and length of the `first`.
#[inline]
#[track_caller]
pub fn floats<'a, T>(
    first: (&'static str, usize),
    name: &'static str,
    argument: &'a impl Argument<T>,
) -> Operand<'a, T> {
    let operand = argument.operand();
    if let Operand::Slice(slice) = operand {
        check_lengths(first, (name, slice.len()));
    }
    operand
}

/// The same for an argument of integers.
#[inline]
#[track_caller]
pub fn integers<'a, T>(
    first: (&'static str, usize),
    name: &'static str,
    argument: &'a impl Argument<i32>,
) -> Operand<'a, T> {
    match floats(first, name, argument) {
        Operand::Slice(values) => Operand::Integers(values),
        Operand::Value(value) => Operand::Integer(value),
        _ => unreachable!(),
    }
}
