//! The version, the back end, the errors' messages, and the conversions of the half types.

use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use rootmath::{Backend, bf16, f16};

use crate::declaration::Declaration;
use crate::outcome::Error;

const VERSION: &CStr =
    match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
        Ok(version) => version,
        Err(_) => panic!("a version has no NUL"),
    };

static BACKEND: LazyLock<CString> =
    LazyLock::new(|| CString::new(Backend::active().name()).unwrap_or_default());

fn message(status: i32) -> &'static CStr {
    match Error::ALL
        .iter()
        .find(|(error, ..)| *error as i32 == status)
    {
        Some((.., text)) => text,
        None if status == 0 => c"no error",
        None => c"unknown status",
    }
}

pub fn declarations() -> Vec<&'static Declaration> {
    let mut all = Vec::new();
    functions! { all, once:
        /// The version of the library that is running, to compare with CPUMATH_VERSION.
        fn version() -> &'static CStr { Ok(VERSION) }

        /// The instruction set in use, such as "avx2". It is the best one, unless the environment variable
        /// CPUMATH_BACKEND names another at the first call. All give the same bits.
        fn backend() -> &'static CStr { Ok(&BACKEND) }

        /// What a cpumath_status means. Like the two above, this string is never freed.
        fn status_message(status: i32) -> &'static CStr { Ok(message(status)) }

        /// x, rounded to nearest.
        fn f16_from_float(x: f32) -> f16 { Ok(f16::from_f32(x)) }

        /// x, rounded to nearest.
        fn bf16_from_float(x: f32) -> bf16 { Ok(bf16::from_f32(x)) }

        /// x, exactly.
        fn f16_to_float(x: f16) -> f32 { Ok(x.to_f32()) }

        /// x, exactly.
        fn bf16_to_float(x: bf16) -> f32 { Ok(x.to_f32()) }
    }
    all
}
