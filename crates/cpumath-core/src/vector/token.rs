//! [`Token`]: the right to use a back end's instructions, and the ways to run code with them.

use core::any::Any;

use crate::{Matrix, Sparse};

/// Proof that this CPU can run a back end's instructions.
pub trait Token: Copy + Send + Sync + 'static {
    /// Whether [`Vector::mul_add`] rounds once.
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
    /// its own. Such a build shares no slots between the steps of one frame. Not part of the API.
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

    /// `m.row(r)`. A back end checks only `r`, which a loop over the rows then need not do either.
    /// Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn row<'a, T>(self, m: &Matrix<'a, T>, r: usize) -> &'a [T] {
        m.row(r)
    }

    /// [`position`](Self::position) for a compressed matrix. Not part of the API.
    #[doc(hidden)]
    #[inline(always)]
    fn column<I: crate::CsrIndex>(self, columns: crate::Columns<'_, I>, entry: usize) -> usize {
        columns.get(entry)
    }

    /// `sparse.indices()[entry]`. A back end also tells the compiler that this is less than
    /// `sparse.dim()`, which removes the bounds check on the cell.
    #[inline(always)]
    fn position<T>(self, sparse: Sparse<'_, T>, entry: usize) -> usize {
        sparse.indices()[entry] as usize
    }

    /// The [`position`](Self::position)s of `entry` and the next. A back end reads both with one
    /// load, as loads are what limits a sparse update.
    #[inline(always)]
    fn position_pair<T: Copy>(self, sparse: Sparse<'_, T>, entry: usize) -> [usize; 2] {
        [
            self.position(sparse, entry),
            self.position(sparse, entry + 1),
        ]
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
