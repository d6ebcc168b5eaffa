//! What the header says about a function, and C's names for the types.

use std::ffi::{c_char, c_int};

use rootmath::exact::Accumulator;
use rootmath::{bf16, f16};

/// One function of the library.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    /// The name that its forms and types share.
    pub name: &'static str,
    /// What it does. If this is empty, the Rust function of that name says.
    pub about: &'static str,
    /// Its name in C.
    pub symbol: &'static str,
    /// The names and types of its parameters.
    pub parameters: &'static [(&'static str, CType)],
    /// What it returns.
    pub result: CType,
}

/// A type, as C spells it.
#[derive(Clone, Copy, Debug)]
pub enum CType {
    /// The named type.
    Value(&'static str),
    /// A pointer to it, through which the library only reads.
    Input(&'static str),
    /// A pointer to it, through which the library writes.
    Output(&'static str),
}

/// A type that C has a name for.
pub trait Named {
    const NAME: &'static str;
}

/// A type that C can pass or return.
pub trait Passed {
    const TYPE: CType;
}

impl<T: Named> Passed for *const T {
    const TYPE: CType = CType::Input(T::NAME);
}

impl<T: Named> Passed for *mut T {
    const TYPE: CType = CType::Output(T::NAME);
}

/// A value of a half type. C has it as a structure, so that no number converts to one silently.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Half<T>(pub T);

impl<T: Named> Passed for Half<T> {
    const TYPE: CType = CType::Value(T::NAME);
}

macro_rules! named {
    (passed $($type:ty = $name:literal),*) => {$(
        named!($type = $name);

        impl Passed for $type {
            const TYPE: CType = CType::Value($name);
        }
    )*};
    ($($type:ty = $name:literal),*) => {$(
        impl Named for $type {
            const NAME: &'static str = $name;
        }
    )*};
}

named!(passed f32 = "float", f64 = "double", usize = "size_t", c_int = "int", Status = "cpumath_status");
named!(
    f16 = "cpumath_f16",
    bf16 = "cpumath_bf16",
    u32 = "uint32_t",
    u8 = "uint8_t",
    Char = "char"
);
named!(Accumulator = "cpumath_accumulator");

/// Zero, or the number of an [`Error`](crate::Error).
#[repr(transparent)]
pub struct Status(pub c_int);

/// C's `char`, which is Rust's `u8` on some targets only.
#[repr(transparent)]
pub struct Char(c_char);

/// A value that crosses the boundary, either way.
pub trait Scalar: Copy {
    /// The type in which it crosses.
    type C: Passed + Copy;
    /// What a call returns if it has no such value to return.
    const MISSING: Self;

    fn from_c(value: Self::C) -> Self;
    fn to_c(self) -> Self::C;
}

macro_rules! scalar {
    ($($type:ty, $missing:expr => $c:ty, |$value:pat_param| $from:expr, $to:expr;)*) => {$(
        impl Scalar for $type {
            type C = $c;
            const MISSING: Self = $missing;

            #[inline(always)]
            fn from_c($value: $c) -> Self {
                $from
            }
            #[inline(always)]
            fn to_c(self) -> $c {
                $to(self)
            }
        }
    )*};
}

scalar! {
    f32, f32::NAN => f32, |x| x, Self::from;
    f64, f64::NAN => f64, |x| x, Self::from;
    usize, usize::MAX => usize, |x| x, Self::from;
    i32, i32::MIN => c_int, |x| x, Self::from;
    f16, f16::NAN => Half<f16>, |Half(x)| x, Half;
    bf16, bf16::NAN => Half<bf16>, |Half(x)| x, Half;
}
