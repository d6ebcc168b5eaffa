//! What a call returns to C.

use std::ffi::CStr;

use cpumath_simd::ShapeError;

use crate::declaration::{Char, Passed, Scalar, Status};

macro_rules! errors {
    ($($variant:ident = $number:literal, $name:literal, $text:literal;)*) => {
        /// Why a call wrote nothing. The numbers are part of the ABI.
        #[derive(Clone, Copy, Debug)]
        pub enum Error {
            $(#[doc = $name] $variant = $number,)*
        }

        impl Error {
            /// Each error, with its name in C and its message.
            pub const ALL: &[(Self, &str, &CStr)] = &[$((Self::$variant, $name, $text)),*];
        }
    };
}

errors! {
    Pointer = 1, "CPUMATH_ERROR_POINTER", c"a pointer to data is null or misaligned";
    Shape = 2, "CPUMATH_ERROR_SHAPE", c"a size, a stride or a row start is impossible";
    Index = 3, "CPUMATH_ERROR_INDEX", c"an index is out of range";
    Overlap = 4, "CPUMATH_ERROR_OVERLAP", c"an output overlaps another output, or an input that is not the same array";
    Argument = 5, "CPUMATH_ERROR_ARGUMENT", c"a bound, a flag or a stored accumulator is invalid";
    Memory = 6, "CPUMATH_ERROR_MEMORY", c"there is no room for the copy of an input, or in an accumulator";
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<ShapeError> for Error {
    #[inline]
    fn from(error: ShapeError) -> Self {
        match error {
            ShapeError::Index { .. } | ShapeError::Column { .. } => Self::Index,
            _ => Self::Shape,
        }
    }
}

/// The result of a Rust call.
pub trait Outcome: Sized {
    /// What C gets.
    type C: Passed;

    fn finish(result: Result<Self>) -> Self::C;
}

impl Outcome for () {
    type C = Status;

    #[inline(always)]
    fn finish(result: Result<()>) -> Status {
        Status(result.map_or_else(|error| error as _, |()| 0))
    }
}

impl<T: Scalar> Outcome for T {
    type C = T::C;

    #[inline(always)]
    fn finish(result: Result<T>) -> T::C {
        result.unwrap_or(T::MISSING).to_c()
    }
}

impl<T: Scalar> Outcome for Option<T> {
    type C = T::C;

    #[inline(always)]
    fn finish(result: Result<Self>) -> T::C {
        T::finish(result.map(|value| value.unwrap_or(T::MISSING)))
    }
}

impl Outcome for &'static CStr {
    type C = *const Char;

    fn finish(result: Result<Self>) -> Self::C {
        result.unwrap_or_default().as_ptr().cast()
    }
}
