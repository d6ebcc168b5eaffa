//! What the code that `formula!` writes calls, other than methods of numbers.
//!
//! The messages here are the errors that a user sees, so each says what to write.

use super::condition::{Condition, Truth};
use super::lanes::{Lanes, On};
use super::memo::Memo;
use super::value::{Literal, Value};
use super::varying::{Blend, IntoNumber, IntoResults, IntoVarying};
use crate::forms::Float;

/// A place in a formula, and the lanes that have reached it.
#[derive(Clone, Copy)]
pub struct Scope<'a, L: Lanes, T: Float> {
    pub(super) active: Condition<L, T>,
    /// That of the loop, if the formula runs in one and may call a function.
    pub(super) memo: Option<&'a Memo>,
}

impl<L: Lanes, T: Float> core::fmt::Debug for Scope<'_, L, T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}

impl<'a, L: Lanes, T: Float> Scope<'a, L, T> {
    /// The start of a formula, which every lane reaches.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn start(s: On<L, T>, memo: Option<&'a Memo>) -> Self {
        if let Some(memo) = memo {
            memo.start_turn();
        }
        Self {
            active: Condition::splat(s, true),
            memo,
        }
    }

    #[inline(always)]
    pub(super) fn token(&self) -> On<L, T> {
        self.active.1
    }

    /// The inside of an `if` or a `while`.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn within(&self, condition: Condition<L, T>) -> Self {
        Self {
            active: self.active & condition,
            ..*self
        }
    }

    /// Whether any lane is here.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn is_reached(&self) -> bool {
        self.active.0.any()
    }

    /// The result of a side that no lane takes.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn blank<V: Blend<L, T>>(&self) -> V {
        V::blank(self.token())
    }

    /// The result of an `if`.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn blend<V: Blend<L, T>>(&self, taken: Condition<L, T>, yes: V, no: V) -> V {
        V::blend(taken, yes, no)
    }

    /// A variable after an assignment: `new` in the lanes that are here, and `old` in the others.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn merge<V: Blend<L, T>>(&self, old: V, new: V) -> V {
        V::blend(self.active, new, old)
    }

    /// The outcome of a condition, in every lane.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn condition(&self, condition: impl Truth<L, T>) -> Condition<L, T> {
        condition.condition(self.token())
    }

    /// A parameter of type `bool`.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn is_set(&self, parameter: Value<L, T>) -> Condition<L, T> {
        parameter.ne(T::ZERO)
    }

    /// The result of a side, in every lane.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn varying<X: IntoVarying<L, T>>(&self, x: X) -> X::Varying {
        x.into_varying(self.token())
    }

    /// The first half of [`varying`](Self::varying) for an `x` that may be of any type.
    #[inline(always)]
    pub fn maybe<X>(&self, x: X) -> Maybe<L, T, X> {
        Maybe(self.token(), x)
    }

    /// `f32::from(x)`.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn number(&self, x: impl IntoNumber<L, T>) -> Value<L, T> {
        x.into_number(self.token())
    }

    /// What the closure returns.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn results<const O: usize>(&self, results: impl IntoResults<L, T, O>) -> [Value<L, T>; O] {
        results.into_results(self.token())
    }

    /// A literal that has no type yet.
    #[inline(always)]
    pub fn literal(&self, narrow: f32, wide: f64) -> Literal {
        Literal(narrow, wide)
    }

    /// A literal in the formula's type.
    #[inline(always)]
    pub fn scalar(&self, literal: Literal) -> T {
        literal.get()
    }

    /// The left side of `as`, and an origin to pass the cast through [`if_ours`](Self::if_ours) with.
    #[inline(always)]
    pub fn castable<X: Castable>(&self, x: X) -> (X::Same, X::Origin) {
        x.same()
    }

    /// The first argument of a function, if `O` shows that the function is rootmath's.
    #[inline(always)]
    pub fn if_ours<O: Ours, X>(&self, _origin: O, x: X) -> O::Same<X> {
        O::same(x)
    }
}

/// Its inherent `lift` applies where it can, and otherwise the compiler goes on to [`NotLifted`].
pub struct Maybe<L: Lanes, T: Float, X>(On<L, T>, X);

impl<L: Lanes, T: Float, X> core::fmt::Debug for Maybe<L, T, X> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Maybe").finish_non_exhaustive()
    }
}

impl<L: Lanes, T: Float, X: IntoVarying<L, T>> Maybe<L, T, X> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn lift(self) -> X::Varying {
        self.1.into_varying(self.0)
    }
}

/// Leaves as it is what cannot be a value.
pub trait NotLifted<X> {
    /// What was given.
    fn lift(self) -> X;
}

impl<L: Lanes, T: Float, X> NotLifted<X> for Maybe<L, T, X> {
    #[inline(always)]
    fn lift(self) -> X {
        self.1
    }
}

// The associated types below are unknown after an error, which keeps the compiler from reporting a second.

/// Plain data that the macro took for a value.
#[diagnostic::on_unimplemented(
    message = "`as` cannot convert something that differs between elements",
    label = "a formula computes in one float type",
    note = "write `x.trunc()` for a whole number, and `if c {{ 1.0 }} else {{ 0.0 }}` for a condition",
    note = "slices of other types are converted by `.mixed()`"
)]
pub trait Castable {
    type Same;
    type Origin;

    fn same(self) -> (Self::Same, Self::Origin);
}

macro_rules! castable {
    ($($type:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Castable for $type {
            type Same = Self;
            type Origin = Origin;

            #[inline(always)]
            fn same(self) -> (Self, Origin) {
                (self, Origin)
            }
        }
    )*};
}

castable!(bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// `formula::Origin`, where `formula` is rootmath's module.
#[derive(Debug)]
pub struct Origin;

/// Stands in for the module `formula` where a path does not lead to rootmath.
pub mod elsewhere {
    /// Not [`super::Origin`].
    #[derive(Debug)]
    pub struct Origin;
}

#[diagnostic::on_unimplemented(
    message = "a formula cannot call this function, which would not be compiled for the back end",
    label = "not one of rootmath's",
    note = "make it a `formula!` and call that with `.at(x)`, or compute a scalar before the formula"
)]
pub trait Ours {
    type Same<X>;

    fn same<X>(x: X) -> Self::Same<X>;
}

#[diagnostic::do_not_recommend]
impl Ours for Origin {
    type Same<X> = X;

    #[inline(always)]
    fn same<X>(x: X) -> X {
        x
    }
}

#[diagnostic::on_unimplemented(
    message = "a formula in `{T}` cannot have a parameter of type `{Self}`",
    label = "write `{T}`, or no type",
    note = "slices of other types are converted by `.mixed()`"
)]
pub trait SameType<T> {}

#[diagnostic::do_not_recommend]
impl<T> SameType<T> for T {}

/// Compiles only if a later parameter's type is the formula's.
#[inline(always)]
pub fn same_type<T, Stated: SameType<T>>() {}
