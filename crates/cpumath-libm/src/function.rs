//! What the three paths need to know about a function.

use bindings_base::Format;
use rootmath::tiers::{Callable, Precision};

use crate::careful::Careful;
use crate::quiet::Quiet;

/// `f32` or `f64`.
pub trait Number: Precision + Format + rootmath::Float {}

impl Number for f32 {}
impl Number for f64 {}

/// A function of `N` inputs and `M` outputs, in one type. Both counts are 1 or 2.
pub trait Function<const N: usize, const M: usize> {
    type Number: Number;

    /// The inputs that may take the ordinary path.
    const QUIET: Quiet<N>;
    /// The other two paths.
    const CAREFUL: &Careful<Self::Number, N, M>;

    fn tiers() -> impl Callable<N, M>;
}

/// The outputs of an `extern "C"` function. Only that convention passes vectors in registers, and it
/// returns one output as it would the bare value, so the exported function can end in a jump.
#[repr(C)]
pub struct Outputs<T, const M: usize>(pub [T; M]);

/// The first `N` of the two. Such a function always takes two inputs, as its parameters cannot depend on `N`.
#[inline(always)]
pub fn one_or_two<T: Copy, const N: usize>(first: T, second: T) -> [T; N] {
    let mut both = [second; N];
    both[0] = first;
    both
}
