//! The checks that follow from the sizes in a row of the [list](crate::list).

use cpumath_core::Sparse;
use cpumath_core::shape::check_lengths;

/// Checks each named size of each argument against the first size with that name.
macro_rules! check_sizes {
    ($($argument:ident [$($size:ident)*])*) => {
        $($(#[allow(unused, reason = "a name is declared at each use")] let mut $size = None::<(&str, usize)>;)*)*
        $(check_sizes!(@ $argument $($size)*);)*
    };
    (@ $scalar:ident) => {};
    (@ $vector:ident $len:ident) => {
        if let Some(len) = $vector.length() {
            sizes::agree(&mut $len, stringify!($vector), len)
        }
    };
    (@ $matrix:ident $rows:ident $cols:ident) => {
        sizes::agree(&mut $rows, concat!("a column of ", stringify!($matrix)), $matrix.rows());
        sizes::agree(&mut $cols, concat!("a row of ", stringify!($matrix)), $matrix.cols());
    };
}

/// The type in which callers give an argument.
macro_rules! given {
    ([as_factor] $type:ty) => { impl cpumath_core::AsFactor<T> };
    ([] $type:ty) => { $type };
}

pub(crate) use {check_sizes, given};

#[inline(always)]
#[track_caller]
pub(crate) fn agree(first: &mut Option<(&'static str, usize)>, name: &'static str, len: usize) {
    check_lengths(*first.get_or_insert((name, len)), (name, len));
}

/// An argument with one size.
pub(crate) trait Length {
    /// That size, unless the argument is optional and left out.
    fn length(&self) -> Option<usize>;
}

impl<T> Length for [T] {
    #[inline(always)]
    fn length(&self) -> Option<usize> {
        Some(self.len())
    }
}

impl<T> Length for Option<&[T]> {
    #[inline(always)]
    fn length(&self) -> Option<usize> {
        self.map(<[T]>::len)
    }
}

impl<T> Length for Sparse<'_, T> {
    #[inline(always)]
    fn length(&self) -> Option<usize> {
        Some(self.dim())
    }
}
