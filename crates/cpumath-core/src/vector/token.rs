//! [`Token`]: the right to use a back end's instructions, and the ways to run code with them.

use core::any::Any;

use crate::checked::{Below, Span};

/// Proof that this CPU can run a back end's instructions.
pub trait Token: Copy + Send + Sync + 'static {
    /// Whether [`Vector::mul_add`](super::Vector::mul_add) rounds once.
    const FUSED: bool;

    /// Tells back ends apart at compile time. Zero is for portable code. Not part of the API.
    #[doc(hidden)]
    const ID: u8 = 0;

    /// Runs `f`, compiled with this back end's instructions. Mark `f` `#[inline(always)]`, as in
    /// the [module's example](super).
    fn enter<R>(self, f: impl FnOnce() -> R) -> R;

    /// [`enter`](Self::enter), in an out-of-line function that a profiler lists under `L`'s name.
    /// Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn enter_as<L: Label, R>(self, f: impl FnOnce() -> R) -> R {
        L::call(move || self.enter(f))
    }

    /// This token, or the one that it wraps, if that is a `P`. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn downcast<P: Token>(self) -> Option<P> {
        (&self as &dyn Any).downcast_ref().copied()
    }

    /// Runs `f` inline, except that a back end built without optimisation gives it a stack frame of
    /// its own. In such a build, inlined steps never share stack slots. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn apart<R>(self, f: impl FnOnce() -> R) -> R {
        f()
    }

    /// `f(a, b, c)`, for an `f` of a few instructions, or one whose arguments should stay in registers.
    /// Not part of the API.
    ///
    /// A back end makes this a function with its target features. LLVM then reduces it to those
    /// instructions once, before it inlines it. Otherwise each use would carry the stack copies of
    /// every layer below through the whole optimiser.
    #[doc(hidden)]
    #[inline(always)]
    fn leaf<A, B, C, R>(self, a: A, b: B, c: C, f: impl FnOnce(A, B, C) -> R) -> R {
        f(a, b, c)
    }

    /// Hints that `value` will be read soon. Has no effect on any result.
    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        let _ = value;
    }

    /// The elements of `span`. A back end skips the bounds checks. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn slice<'a, T>(self, span: Span<'a, T>) -> &'a [T] {
        let (data, start, len) = span.get();
        &data[start..][..len]
    }

    /// The index. A back end also tells the compiler that it is less than its limit. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn index(self, below: Below) -> usize {
        below.get().0
    }
}

/// The name under which a profiler lists a loop. Not part of the API.
///
/// Rust's default symbol mangling leaves out generic arguments, so all the code that goes through
/// one generic function has one name. Each label has a function of its own instead.
#[doc(hidden)]
pub trait Label: Copy + Default {
    /// Tells labels apart at compile time.
    const ID: u8;

    /// Runs `f` in this label's function, with the target's baseline instructions.
    fn call<R>(f: impl FnOnce() -> R) -> R;
}
