//! Method calls inside `formula!`.
//!
//! The macro cannot see the type of a receiver, so it passes every one through [`Scope::receiver`]. A float or
//! a value becomes an [`InFormula`], whose methods are ours and know which lanes matter. For anything else the
//! inherent methods of [`Receiver`] do not apply, and those of [`NotNumber`] give it back.

// Vector code must not pass through iterator adapters, which may be left out of line.
#![allow(clippy::needless_range_loop)]

use core::any::TypeId;
use core::marker::PhantomData;
use core::ops::Deref;

use cpumath_simd::vector::{Scalar, Vector};

use super::closures::lanes::Portable;
use super::condition::Condition;
use super::lanes::{Lanes, On};
use super::memo::Memo;
use super::scope::Scope;
use super::value::{Literal, Operand, Value};
use crate::forms::Float;

/// The lanes that `V` computes in.
pub type LanesOf<V> = Vector<On<<V as Number>::Lanes, <V as Number>::Float>, <V as Number>::Float>;

/// A value, or a scalar, which computes as a value of one lane.
pub trait Number: Copy + 'static {
    type Lanes: Lanes;
    type Float: Float;
    /// The outcome of a comparison.
    type Truth;
    const IS_SCALAR: bool;

    fn value(self) -> Value<Self::Lanes, Self::Float>;
    fn of(value: Value<Self::Lanes, Self::Float>) -> Self;
    fn truth(condition: Condition<Self::Lanes, Self::Float>) -> Self::Truth;
}

impl<L: Lanes, T: Float> Number for Value<L, T> {
    type Lanes = L;
    type Float = T;
    type Truth = Condition<L, T>;
    const IS_SCALAR: bool = false;

    #[inline(always)]
    fn value(self) -> Self {
        self
    }
    #[inline(always)]
    fn of(value: Self) -> Self {
        value
    }
    #[inline(always)]
    fn truth(condition: Condition<L, T>) -> Condition<L, T> {
        condition
    }
}

impl<T: Float> Number for T {
    type Lanes = Portable;
    type Float = T;
    type Truth = bool;
    const IS_SCALAR: bool = true;

    #[inline(always)]
    fn value(self) -> Value<Portable, T> {
        Value(Vector::splat(T::on(Scalar), self))
    }
    #[inline(always)]
    fn of(value: Value<Portable, T>) -> T {
        value.0.lane(0)
    }
    #[inline(always)]
    fn truth(condition: Condition<Portable, T>) -> bool {
        condition.0.any()
    }
}

/// A [`Number`], or a reference to one. Unless `OPEN`, so is all else that a method call would dereference to
/// one. `I` tells the cases apart.
#[diagnostic::on_unimplemented(message = "expected a float beside this literal, found `{Self}`")]
pub trait Leads<I, const OPEN: bool> {
    type Number: Number;

    fn number(&self) -> Self::Number;
}

#[derive(Debug)]
pub struct Here;

#[derive(Debug)]
pub struct Behind<I>(I);

#[diagnostic::do_not_recommend]
impl<V: Number, const OPEN: bool> Leads<Here, OPEN> for V {
    type Number = V;

    #[inline(always)]
    fn number(&self) -> V {
        *self
    }
}

macro_rules! behind {
    ($($open:literal, $pointer:ty => $target:ty $(where R: $bound:path)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: ?Sized $(+ $bound)?, I> Leads<Behind<I>, $open> for $pointer
        where
            $target: Leads<I, $open>,
        {
            type Number = <$target as Leads<I, $open>>::Number;

            #[inline(always)]
            fn number(&self) -> Self::Number {
                (**self).number()
            }
        }
    )*};
}

behind! {
    true, &R => R;
    true, &mut R => R;
    false, R => R::Target where R: Deref;
}

impl Literal {
    /// In the type of the float that `other` is or refers to.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn like<R: Leads<I, false, Number: Float>, I>(self, _other: &R) -> R::Number {
        self.get()
    }
}

/// The receiver of a method, of any type. It is `OPEN` if the method is none of std's that vary by platform.
#[derive(Debug)]
pub struct Receiver<'a, R, I, const OPEN: bool>(R, u64, Option<&'a Memo>, PhantomData<I>);

impl<'a, R: Leads<I, OPEN>, I, const OPEN: bool> Receiver<'a, R, I, OPEN> {
    /// For a receiver that was moved here.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn owned(self) -> InFormula<'a, R::Number, OPEN> {
        InFormula {
            number: self.0.number(),
            active: self.1,
            memo: self.2,
        }
    }

    /// For a reference to a receiver. The macro dereferences the result.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn borrowed(self) -> Held<InFormula<'a, R::Number, OPEN>> {
        Held(self.owned())
    }
}

/// Gives back a receiver that is no number.
pub trait NotNumber<R>: Sized {
    /// What was given.
    fn owned(self) -> R;

    /// What was given.
    #[inline(always)]
    fn borrowed(self) -> R {
        self.owned()
    }
}

impl<R, const OPEN: bool> NotNumber<R> for Receiver<'_, R, Here, OPEN> {
    #[inline(always)]
    fn owned(self) -> R {
        self.0
    }
}

/// Stands where a reference would.
#[derive(Debug)]
pub struct Held<X>(X);

impl<X> Deref for Held<X> {
    type Target = X;

    #[inline(always)]
    fn deref(&self) -> &X {
        &self.0
    }
}

/// The receiver of a method that works on values.
#[diagnostic::on_unimplemented(
    message = "a formula cannot pass its values to a method of `{Self}`, which would not be compiled for the back end",
    label = "expected a `{T}`",
    note = "make the helper a `formula!` and call that with `.at(x)`"
)]
pub trait TakesValues<L: Lanes, T: Float>: Sized {
    /// A [`Value`]. It is unknown after an error, which keeps the compiler from reporting a second.
    type Methods<'a>;

    fn methods<'a>(self, scope: &Scope<'a, L, T>) -> Self::Methods<'a>;
}

macro_rules! takes_values {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<L: Lanes, T: Float> TakesValues<L, T> for $type {
            type Methods<'a> = InFormula<'a, Value<L, T>, false>;

            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            fn methods<'a>(self, scope: &Scope<'a, L, T>) -> Self::Methods<'a> {
                let number = Value(Operand::<L, T>::lanes(self, scope.token()));
                scope.receiver::<false, _, Here>(number).owned()
            }
        }
    )*};
}

takes_values!(T, &T, &&T, Value<L, T>, &Value<L, T>, &&Value<L, T>);

impl<'a, L: Lanes, T: Float> Scope<'a, L, T> {
    /// The first step of a method call.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn receiver<const OPEN: bool, R, I>(&self, receiver: R) -> Receiver<'a, R, I, OPEN> {
        Receiver(receiver, self.active.0.bits(), self.memo, PhantomData)
    }

    /// Both steps, for a receiver that must be a number, and then becomes a value.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn lifted_receiver<R: TakesValues<L, T>>(&self, receiver: R) -> R::Methods<'a> {
        receiver.methods(self)
    }
}

/// A number with the methods of a [`Value`]. If it is a scalar and `OPEN`, it keeps its others too.
///
/// A value has no others here. So a helper cannot come in as the method of a trait.
#[derive(Clone, Copy, Debug)]
pub struct InFormula<'a, V, const OPEN: bool> {
    pub(super) number: V,
    /// A bit for each lane that matters.
    active: u64,
    memo: Option<&'a Memo>,
}

impl<T: Float> Deref for InFormula<'_, T, true> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.number
    }
}

impl<V> InFormula<'static, V, false> {
    /// For a call that the macro has not seen.
    #[inline(always)]
    pub(super) fn everywhere(number: V) -> Self {
        Self {
            number,
            active: u64::MAX,
            memo: None,
        }
    }
}

macro_rules! as_a_value {
    ($result:ty, $convert:path: $($name:ident($($arg:ident),*)),*) => {$(
        #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
        pub fn $name(self $(, $arg: impl Operand<V::Lanes, V::Float>)*) -> $result {
            $convert(self.number.value().$name($($arg),*))
        }
    )*};
}

impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
    as_a_value!(V, V::of: abs(), ceil(), clamp(lo, hi), copysign(sign), floor(), fract(), recip(), round(),
        round_ties_even(), signum(), to_degrees(), to_radians(), trunc());
    as_a_value!(V::Truth, V::truth: eq(other), ge(other), gt(other), is_finite(), is_infinite(), is_nan(),
        le(other), lt(other), ne(other));

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn constant(self, x: impl Operand<V::Lanes, V::Float>) -> V {
        V::of(Value(self.beside(x)))
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn min(self, other: impl Operand<V::Lanes, V::Float>) -> V {
        let [a, b] = self.without_nan(other);
        V::of(a.min(b))
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn max(self, other: impl Operand<V::Lanes, V::Float>) -> V {
        let [a, b] = self.without_nan(other);
        V::of(a.max(b))
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn mul_add(
        self,
        b: impl Operand<V::Lanes, V::Float>,
        c: impl Operand<V::Lanes, V::Float>,
    ) -> V {
        let [result] = self.apply(
            [self.beside(b), self.beside(c)],
            0,
            #[inline(always)]
            |a, [b, c], _| [a.fused_mul_add(b, c)],
        );
        result
    }

    /// Both operands. As in std, a scalar NaN gives way to the other scalar.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn without_nan(
        self,
        other: impl Operand<V::Lanes, V::Float>,
    ) -> [Value<V::Lanes, V::Float>; 2] {
        let (a, b) = (self.number.value(), Value(self.beside(other)));
        if const { V::IS_SCALAR } {
            return [a.is_nan().select(b, a), b.is_nan().select(a, b)];
        }
        [a, b]
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn beside(self, other: impl Operand<V::Lanes, V::Float>) -> LanesOf<V> {
        self.number.value().beside(other)
    }

    /// Another number at the same place of the formula.
    #[inline(always)]
    pub(super) fn with(self, number: V) -> Self {
        Self { number, ..self }
    }

    /// `function(self, rest, active lanes)`, which may depend on `integer` but on nothing else.
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub(super) fn apply<F, const N: usize, const M: usize>(
        self,
        rest: [LanesOf<V>; N],
        integer: i32,
        function: F,
    ) -> [V; M]
    where
        F: FnOnce(LanesOf<V>, [LanesOf<V>; N], u64) -> [LanesOf<V>; M] + 'static,
    {
        use cpumath_core::Float as _;
        let (x, mut results) = (self.number.value().0, [self.number; M]);
        if const { V::IS_SCALAR }
            && let Some(memo) = self.memo
        {
            // A function with an integer has no further float.
            let mut arguments = [x.lane(0).to_word(), integer as u64, 0, 0];
            for n in 0..N {
                arguments[n + 1] = rest[n].lane(0).to_word();
            }
            let words = memo.recall(
                (TypeId::of::<F>(), arguments),
                #[inline(always)]
                || {
                    let results = function(x, rest, 1);
                    [
                        results[0].lane(0).to_word(),
                        results[M - 1].lane(0).to_word(),
                    ]
                },
            );
            for m in 0..M {
                results[m] = V::of(Value(x.word(words[m])));
            }
            return results;
        }
        let lanes = function(x, rest, self.active);
        for m in 0..M {
            results[m] = V::of(Value(lanes[m]));
        }
        results
    }
}
