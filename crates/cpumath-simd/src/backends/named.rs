//! Functions that have a back end's instructions and a name that means something in a profile.

// Such a function must be declared where its name comes from, so `Token::enter` cannot serve.
#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

use cpumath_core::kernels::label;
use cpumath_core::vector::{Label, Token};

/// `enter_here!(s: S, f)` is `s.enter(f)`, in an out-of-line function that is named after the one in
/// which the macro stands: in `gelu::run`, a profiler shows `gelu::run::Avx2`. Not part of the API.
#[doc(hidden)]
#[macro_export]
macro_rules! enter_here {
    ($s:ident: $S:ty, $f:ident) => {
        $crate::__with_backends!([$crate::__enter_here]($s, $S, $f, [a b c d e f g h]))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __enter_here {
    (
        ($s:ident, $S:ty, $f:ident, $registers:tt)
        $($token:ident $name:tt ($targets:meta) $built:tt $features:tt)*
    ) => {
        // A `match` on a constant compiles only the arm that is taken.
        match <$S as $crate::vector::Token>::ID {
            $(#[cfg($targets)]
            <$crate::backends::$token as $crate::vector::Token>::ID => {
                $crate::__enter_here!(@ $s, $f, $registers, $token $features)
            })*
            _ => {
                #[inline(never)]
                fn portable<R>(s: impl $crate::vector::Token, f: impl FnOnce() -> R) -> R {
                    s.enter(f)
                }
                portable($s, $f)
            }
        }
    };
    (@ $s:ident, $f:ident, [$($r:ident)*], $token:ident { $($field:ident: $feature:tt),* }) => {{
        use $crate::backends::named::{Register, from_registers, to_registers};

        // LLVM may inline a function with this attribute in spite of `inline(never)`, if the caller has the features.
        $(#[cfg_attr(not(target_feature = $feature), target_feature(enable = $feature))])*
        #[inline(never)]
        #[allow(non_snake_case, clippy::too_many_arguments)]
        unsafe fn $token<F: FnOnce() -> R, R>(_: ::core::marker::PhantomData<F>, $($r: Register),*) -> R {
            // SAFETY: the one caller passes what `to_registers` made of a live `F`.
            unsafe { from_registers::<F>([$($r),*])() }
        }

        // Any token can claim an `ID`, but only a real one can produce this value.
        assert!($crate::vector::Token::downcast::<$crate::backends::$token>($s).is_some());
        let closure = ::core::mem::ManuallyDrop::new($f);
        let (of_type, [$($r),*]) = to_registers(&closure);
        // SAFETY: that value proves the features, and `closure` is neither used nor dropped again.
        unsafe { $token(of_type, $($r),*) }
    }};
}

/// The contents of an integer register.
pub type Register = MaybeUninit<*const ()>;
type Registers = [Register; 8];

/// The bytes of a closure if they fit, and otherwise its address. Passed by value, it would be
/// copied through memory with loads longer than the stores that wrote it, which defeats store forwarding.
#[inline(always)]
pub fn to_registers<F>(f: &ManuallyDrop<F>) -> (PhantomData<F>, Registers) {
    let (mut registers, address) = ([Register::uninit(); 8], &raw const *f);
    if const { size_of::<F>() <= size_of::<Registers>() } {
        // SAFETY: the bytes fit, and a `Register` may hold any.
        unsafe {
            (registers.as_mut_ptr().cast::<u8>())
                .copy_from_nonoverlapping(address.cast(), size_of::<F>())
        };
    } else {
        registers[0].write(address.cast());
    }
    (PhantomData, registers)
}

/// Takes the closure back.
///
/// # Safety
/// `registers` must come from [`to_registers`] on an `F` that is still in place and is not used again.
#[inline(always)]
pub unsafe fn from_registers<F>(registers: Registers) -> F {
    // SAFETY: these are the two cases of `to_registers`.
    unsafe {
        if const { size_of::<F>() <= size_of::<Registers>() } {
            registers.as_ptr().cast::<F>().read_unaligned()
        } else {
            registers[0].assume_init().cast::<F>().read()
        }
    }
}

macro_rules! named {
    ($($name:ident)*) => {
        /// `Token::enter_as`, for every instruction set.
        #[inline(always)]
        #[allow(dead_code, reason = "a target may have no instruction set")]
        pub(super) fn enter_as<S: Token, L: Label, R>(s: S, f: impl FnOnce() -> R) -> R {
            match L::ID {
                $(<label::$name as Label>::ID => $name::run(s, f),)*
                _ => L::call(move || s.enter(f)),
            }
        }

        // A module each, because the compiler divides its work by modules. In one object file, the 64-byte
        // constants of all the loops would share a section, which any one kernel would then link whole.
        $(mod $name {
            #[inline(always)]
            pub(super) fn run<S: super::Token, R>(s: S, f: impl FnOnce() -> R) -> R {
                enter_here!(s: S, f)
            }
        })*
    };
}

cpumath_core::__with_labels!(named);
