//! The arguments of slice functions, and the checks of their lengths.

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
                Operand::One(*self)
            }
        }

        impl Argument<$type> for $type {}
    )*};
}

one_value!(f32, f64, i32);
#[cfg(feature = "half")]
one_value!(half::f16, half::bf16);

/// The operand behind the argument called `name`, checked against the name and length of the first.
#[inline]
#[track_caller]
pub(crate) fn operand<'a, T>(
    name: &'static str,
    argument: &'a impl Argument<T>,
    first: (&'static str, usize),
) -> Operand<'a, T> {
    let operand = argument.operand();
    if let Operand::Slice(slice) = operand {
        check_length(first, (name, slice.len()));
    }
    operand
}

#[inline]
#[track_caller]
pub(crate) fn check_length(first: (&'static str, usize), second: (&'static str, usize)) {
    #[cold]
    #[track_caller]
    fn fail(first: &str, first_len: usize, second: &str, second_len: usize) -> ! {
        panic!("lengths differ: {first} has {first_len} elements, {second} has {second_len}")
    }
    if first.1 != second.1 {
        fail(first.0, first.1, second.0, second.1);
    }
}
