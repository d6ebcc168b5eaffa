//! The careful path: any inputs, with the flags and `errno` of C's Annex F and POSIX.

use std::ffi::c_int;
use std::slice;

use bindings_base::{Exceptions, Input, Rules, in_default_mode};
use cpumath_simd::Backend;

use crate::backend;
use crate::environment::{rounds_to_nearest, set_errno, signal};
use crate::function::{Number, Outputs, one_or_two};

/// A function as data, so that all functions of one signature share the code of this path.
pub struct Careful<T, const N: usize, const M: usize> {
    /// [`rootmath::tiers::all`].
    #[allow(clippy::type_complexity, reason = "the type is used once")]
    pub all_tiers: fn(Backend, [&[T]; N], [&mut [T]; M]),
    /// For each output.
    pub rules: [Rules; M],
    /// glibc's function.
    pub system: fn([T; N]) -> [T; M],
}

/// The rules for each output of the catalogue's function of this name.
pub const fn rules_of<const M: usize>(name: &str) -> [Rules; M] {
    let row = rootmath::catalogue::find(name).expect("the catalogue has the function");
    let mut rules = [Rules::new(&row, M - 1); M];
    rules[0] = Rules::new(&row, 0);
    rules
}

impl<T: Number, const N: usize, const M: usize> Careful<T, N, M> {
    /// The function of a single value, in any mode.
    #[cold]
    #[inline(never)]
    pub extern "C" fn single(&self, first: T, second: T) -> Outputs<T, M> {
        let inputs = one_or_two(first, second);
        if !rounds_to_nearest() {
            return Outputs((self.system)(inputs));
        }
        let mut results = [first; M];
        // Missing data is often marked so, and needs no change of environment.
        if N == 1 && is_nan(first) && !first.is_signalling() {
            return Outputs(results);
        }
        let exceptions = self.compute(
            inputs.each_ref().map(slice::from_ref),
            results.each_mut().map(slice::from_mut),
        );
        if let Some(code) = error_code(exceptions, inputs, results[0]) {
            set_errno(code);
        }
        signal(exceptions);
        Outputs(results)
    }

    /// Fills `outputs` with the default mode's results. Leaves the flags as they were, and returns what to signal.
    #[inline(always)]
    pub fn compute(&self, inputs: [&[T]; N], mut outputs: [&mut [T]; M]) -> Exceptions {
        let mut exceptions = Exceptions::NONE;
        in_default_mode(|| {
            let borrowed = outputs.each_mut().map(|output| &mut **output);
            (self.all_tiers)(backend::chosen(), inputs, borrowed);
            for (rules, output) in self.rules.iter().zip(outputs) {
                for (i, result) in output.iter_mut().enumerate() {
                    if !result.is_ordinary() {
                        exceptions |= rules.of_element(&inputs.map(Input::Floats), i, *result);
                        if is_nan(*result) {
                            *result = nan_from(inputs.map(|input| input[i]));
                        }
                    }
                }
            }
            // The result need not show it, as in pow(1, NaN).
            if N > 1 && inputs.into_iter().flatten().any(|x| x.is_signalling()) {
                exceptions |= Exceptions::INVALID;
            }
            Exceptions::NONE
        });
        exceptions
    }
}

/// As in glibc, a signalling NaN is no domain error, and an underflow is a range error only if it gives zero.
fn error_code<T: Number, const N: usize>(
    exceptions: Exceptions,
    inputs: [T; N],
    result: T,
) -> Option<c_int> {
    if exceptions == Exceptions::NONE || inputs.into_iter().any(is_nan) {
        None
    } else if exceptions.contains(Exceptions::INVALID) {
        Some(libc::EDOM)
    } else if exceptions.contains(Exceptions::UNDERFLOW) && result.to_word() & !T::SIGN_BIT != 0 {
        None
    } else {
        Some(libc::ERANGE)
    }
}

/// The first NaN among the inputs, made quiet, or else the positive one. rootmath's NaNs may differ between
/// back ends, but `printf` shows their signs, and R tells its missing value by the payload.
fn nan_from<T: Number, const N: usize>(inputs: [T; N]) -> T {
    let bits = inputs
        .into_iter()
        .find(|&x| is_nan(x))
        .map_or(0, T::to_word);
    let quiet_nan = T::INFINITY.to_word() | 1 << (T::FRACTION_BITS - 1);
    T::from_word(bits | quiet_nan)
}

/// Signals nothing, whatever the NaN.
fn is_nan<T: bindings_base::Format>(x: T) -> bool {
    x.magnitude() > T::INFINITE
}
