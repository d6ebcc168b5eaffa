//! The form in which every implementation is called.

use conformance::operations::{Number, Operands, Outcome, Run};
use cpumath_core::Element;
use cpumath_simd::Backend;

/// A call through function pointers that were looked up at run time.
pub type Closure<T> = Box<dyn Fn(&mut Operands<'_, T>) -> Outcome<<T as Element>::Wide>>;

/// One way to run an operation. Either kind costs the timing loop one indirect call.
pub enum Call<T: Number> {
    /// A Rust function, and the back end to pass to it.
    Function(Run<T>, Backend),
    /// A native library's function.
    Closure(Closure<T>),
}

impl<T: Number> Call<T> {
    pub(crate) fn once(&self, operands: &mut Operands<'_, T>) -> Outcome<T::Wide> {
        match self {
            Self::Function(run, backend) => run(*backend, operands),
            Self::Closure(run) => run(operands),
        }
    }
}

/// `f32` or `f64`: a type that the hardware computes in, with the arithmetic that the peers are written in.
pub trait Native: Number + cpumath_simd::Float + num_traits::Float {}

impl Native for f32 {}
impl Native for f64 {}

/// The outcome of a call that returns nothing.
pub(super) fn done<W>((): ()) -> Outcome<W> {
    Outcome::Nothing
}
