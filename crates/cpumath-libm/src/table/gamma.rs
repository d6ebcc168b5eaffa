//! `lgamma` and `tgamma`, and the sign of Γ(x) that goes with the first. libmvec has neither.
//!
//! Negative inputs take the careful path, as the poles lie among them.

use std::ffi::c_int;

use super::{TINY, two};
use crate::export::{define, export_scalar};
use crate::function::Number;
use crate::quiet::positive;
use crate::scalar;
use crate::system::{Symbol, set_signgam};

mod tgamma {
    use super::*;

    define!(
        tgamma < 1,
        1 > ([positive(TINY[0], 35.0), positive(two(-100), 170.0)])
    );
    export_scalar!(standard ["tgamma", ""] old [] fn(x: T) -> T {
        scalar::call::<Of<T>, 1, 1>([x])[0]
    });
    // The caller negates the result if `sign` is negative.
    export_scalar!(standard [] old ["__gamma", "_r_finite"] fn(x: T, sign: *mut c_int) -> T {
        // SAFETY: the caller passes a writable address.
        unsafe { *sign = 1 };
        scalar::call::<Of<T>, 1, 1>([x])[0]
    });
}

mod lgamma {
    use super::*;

    define!(
        lgamma < 1,
        1 > ([positive(TINY[0], two(100)), positive(two(-100), two(100))]),
        "_r",
        call_reentrant
    );
    export_scalar!(standard ["lgamma", ""] old ["gamma", ""] fn(x: T) -> T {
        set_signgam(sign_of_gamma(x));
        scalar::call::<Of<T>, 1, 1>([x])[0]
    });
    export_scalar!(standard ["lgamma", "_r"] old ["__lgamma", "_r_finite"] fn(x: T, sign: *mut c_int) -> T {
        // SAFETY: the caller passes a writable address.
        unsafe { *sign = sign_of_gamma(x) };
        scalar::call::<Of<T>, 1, 1>([x])[0]
    });
}

/// Calls glibc's `lgamma_r`, which unlike its `lgamma` leaves `signgam` alone.
///
/// # Safety
/// The symbol must be that function, in the type `T`.
unsafe fn call_reentrant<T: Number>(symbol: &Symbol, [x]: [T; 1]) -> [T; 1] {
    // SAFETY: the caller vouches for the prototype.
    [unsafe { symbol.get::<extern "C" fn(T, &mut c_int) -> T>() }(x, &mut 0)]
}

/// −1 at −0, and where x < 0 is no integer and ⌊x⌋ is odd. Otherwise 1. Integers raise no flag.
fn sign_of_gamma<T: Number>(x: T) -> c_int {
    let Some(magnitude) = x.to_word().checked_sub(T::SIGN_BIT) else {
        return 1;
    };
    let exponent = (magnitude >> T::FRACTION_BITS) as i32 - T::BIAS;
    let is_negative = match T::FRACTION_BITS as i32 - exponent {
        _ if exponent < 0 => true,
        ..=0 => false,
        point => {
            let significand = magnitude | 1 << T::FRACTION_BITS;
            significand.trailing_zeros() < point as u32 && significand >> point & 1 == 0
        }
    };
    if is_negative { -1 } else { 1 }
}
