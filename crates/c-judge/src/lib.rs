//! The Rust forms of what `libcpumath` exports, for the programs in `programs/`. It shares no code with the
//! binding. As a second static library of Rust, with the same symbols inside, it must link beside the first.

#![allow(unsafe_code, reason = "C passes raw pointers")]

use std::ffi::{CStr, c_char, c_void};
use std::hint::black_box;
use std::slice;

use rootmath::catalogue::{self, Kind};

/// Computes the outputs `repeats` times. `arrays` holds the inputs and then the outputs, each of n elements.
type Loop = unsafe extern "C" fn(repeats: usize, n: usize, arrays: *const *mut c_void);

/// The [`Loop`] that runs `$body` with these inputs and outputs.
macro_rules! repeated {
    (($($input:ident: $type:ty),*) -> ($($output:ident),+) $body:block) => {{
        unsafe extern "C" fn repeated(repeats: usize, n: usize, arrays: *const *mut c_void) {
            let mut arrays = (0..).map(|i| {
                // SAFETY: the caller passes a pointer for each input and output.
                unsafe { arrays.add(i).read() }
            });
            // SAFETY: they point to separate arrays of n elements.
            $(let $input: &[$type] = unsafe { slice::from_raw_parts(arrays.next().unwrap().cast(), n) };)*
            // SAFETY: the same.
            $(let $output: &mut [T] = unsafe { slice::from_raw_parts_mut(arrays.next().unwrap().cast(), n) };)+
            for _ in 0..repeats {
                $body
                black_box(());
            }
        }
        repeated as Loop
    }};
}

/// Returns the loop if `$symbol` is the name with the suffix of one of these types.
macro_rules! offer {
    ($symbol:ident, $name:ident [$($type:ty = $suffix:literal),+] $loop:tt) => {$(
        if $symbol == concat!(stringify!($name), $suffix).as_bytes() {
            type T = $type;
            return Some(repeated! $loop);
        }
    )+};
}

/// The Rust form of `cpumath_SYMBOL`, or null. That of a single value is called on each element, and one
/// that returns a number stores it in the first element of its output.
///
/// # Safety
/// `symbol` must be a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rust_form(symbol: *const c_char) -> Option<Loop> {
    use rootmath::{bf16, f16};

    // SAFETY: the caller's promise.
    let symbol = unsafe { CStr::from_ptr(symbol) }.to_bytes();
    macro_rules! row {
        (
            Elementwise $feature:tt $name:ident, $in_place:ident
            ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) -> ($($out:ident = $result:tt),+) $($facts:tt)*
        ) => {
            offer!(symbol, $name [f64 = "_f64", f32 = "_f32", f16 = "_f16", bf16 = "_bf16"] (
                ($x: T $(, $arg: $type)*) -> ($($out),+) { rootmath::slice::$name($x, $($arg,)* $($out),+); }
            ));
            offer!(symbol, $name [f64 = "", f32 = "f"] (
                ($x: T $(, $arg: $type)*) -> ($($out),+) {
                    #[allow(unused_parens, reason = "one output is no tuple")]
                    for i in 0..$x.len() {
                        ($($out[i]),+) = rootmath::$name($x[i] $(, $arg[i])*);
                    }
                }
            ));
        };
        ($($other:tt)*) => {};
    }
    rootmath::for_each_function!(row);

    macro_rules! in_both_types {
        ($($name:ident $loop:tt)*) => { $(offer!(symbol, $name [f64 = "_f64", f32 = "_f32"] $loop);)* };
    }
    in_both_types! {
        sum((x: T) -> (out) { out[0] = cpumath_simd::sum(x); })
        dot((x: T, y: T) -> (out) { out[0] = cpumath_simd::dot(x, y); })
        add_scaled((x: T) -> (d) { cpumath_simd::add_scaled(0.5, x, d); })
        mul_into((x: T, y: T) -> (d) { cpumath_simd::mul_into(x, y, d); })
        norm((x: T) -> (out) { out[0] = rootmath::norm(x); })
        softmax((x: T) -> (out) { rootmath::logits::softmax(x, out); })
        exact_sum((x: T) -> (out) { out[0] = rootmath::exact::sum(x); })
    }
    None
}

/// The number of element-wise functions in the catalogue.
#[unsafe(no_mangle)]
pub extern "C" fn rust_function_count() -> usize {
    catalogue::rows()
        .filter(|row| row.kind == Kind::Elementwise)
        .count()
}
