//! A closure cannot be generic, so a formula holds a copy for each back end.

#![allow(
    non_snake_case,
    missing_docs,
    clippy::too_many_arguments,
    reason = "one item for each token"
)]

use core::fmt;
use core::marker::PhantomData;

use cpumath_simd::vector::{Isa, Scalar};

use super::lanes::Lanes;
use super::scope::Scope;
use super::value::Value;
use crate::forms::Float;

/// Picks the copy of a formula for these lanes.
pub trait PicksCopy: Lanes {
    /// Runs this copy of `formula`.
    fn steps<T: Float, const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        scope: Scope<'_, Self, T>,
        x: [Value<Self, T>; N],
    ) -> [Value<Self, T>; O];
}

/// A back end's token.
pub trait Backend: Isa {
    type Lanes: PicksCopy;

    fn lanes(self) -> <Self::Lanes as Lanes>::Token;
}

macro_rules! lanes {
    ($copy:ident: $backend:ty => $token:ty, $make:expr) => {
        // All these types print alike. A mistake then draws the same error from each copy of the closure, and
        // the compiler reports it once.
        const _: () = {
            #[derive(Clone, Copy, Debug)]
            pub struct Any;

            impl Backend for $backend {
                type Lanes = Any;

                #[inline(always)]
                fn lanes(self) -> $token {
                    $make(self)
                }
            }

            impl Lanes for Any {
                type Token = $token;
            }

            impl PicksCopy for Any {
                #[inline(always)]
                fn steps<T: Float, const N: usize, const O: usize>(
                    formula: &impl Steps<T, N, O>,
                    scope: Scope<'_, Self, T>,
                    x: [Value<Self, T>; N],
                ) -> [Value<Self, T>; O] {
                    formula.$copy(scope, x)
                }
            }
        };
    };
}

macro_rules! closures {
    (() $($token:ident $name:tt ($targets:meta) $built:tt $features:tt)*) => {
        /// The lanes of each back end. Those of other targets stand for the scalar one, and never run.
        pub mod lanes {
            pub type Portable = <cpumath_simd::vector::Scalar as super::Backend>::Lanes;
            $(
                #[cfg($targets)]
                pub type $token = <cpumath_simd::backends::$token as super::Backend>::Lanes;
                #[cfg(not($targets))]
                pub type $token = Portable;
            )*
        }

        lanes!(Portable: Scalar => Scalar, core::convert::identity);
        $(
            #[cfg($targets)]
            lanes!(
                $token: cpumath_simd::backends::$token => cpumath_simd::vector::Pair<cpumath_simd::backends::$token>,
                cpumath_simd::vector::Pair
            );
        )*
        closures!(@items Portable $($token)*);
    };
    (@items $($token:ident)*) => {
        /// The hidden side of [`Formula`](super::Formula), which seals it.
        pub trait Steps<T: Float, const N: usize, const O: usize>: Copy + Sync {
            /// Whether the steps are so few that the loops may unroll them.
            #[doc(hidden)]
            const IS_SHORT: bool;

            $(
                #[doc(hidden)]
                fn $token(
                    &self,
                    scope: Scope<'_, lanes::$token, T>,
                    x: [Value<lanes::$token, T>; N],
                ) -> [Value<lanes::$token, T>; O];
            )*
        }

        impl<T: Float, const N: usize, const O: usize, const IS_SHORT: bool, $($token),*>
            Closures<T, N, O, IS_SHORT, ($($token,)*)>
        where
            $($token: Fn(Scope<'_, lanes::$token, T>, [Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O],)*
            $($token: Copy + Sync,)*
        {
            #[inline(always)]
            pub fn new($($token: $token),*) -> Self {
                Self(($($token,)*), PhantomData)
            }
        }

        closures!(@steps [$($token)*] $($token)*);
    };
    (@steps $all:tt $($token:ident)*) => {
        impl<T: Float, const N: usize, const O: usize, const IS_SHORT: bool, $($token),*>
            Steps<T, N, O> for Closures<T, N, O, IS_SHORT, ($($token,)*)>
        where
            $($token: Fn(Scope<'_, lanes::$token, T>, [Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O],)*
            $($token: Copy + Sync,)*
        {
            const IS_SHORT: bool = IS_SHORT;

            $(
                #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
                #[allow(unused_variables)]
                fn $token(
                    &self,
                    scope: Scope<'_, lanes::$token, T>,
                    x: [Value<lanes::$token, T>; N],
                ) -> [Value<lanes::$token, T>; O] {
                    let closures!(@each $all) = &self.0;
                    $token(scope, x)
                }
            )*
        }
    };
    (@each [$($token:ident)*]) => { ($($token,)*) };
}

cpumath_simd::__with_backends!([closures]());

/// What `formula!` makes. `C` is a tuple of the copies.
#[derive(Clone, Copy)]
pub struct Closures<T, const N: usize, const O: usize, const IS_SHORT: bool, C>(C, PhantomData<T>);

impl<T, const N: usize, const O: usize, const IS_SHORT: bool, C> fmt::Debug
    for Closures<T, N, O, IS_SHORT, C>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Formula<{}, {N}, {O}>", core::any::type_name::<T>())
    }
}

/// The copy for a back end of another target, which spares the compiler checking the closure again.
pub fn absent<T: Float, const N: usize, const O: usize>(
    _: Scope<'_, lanes::Portable, T>,
    _: [Value<lanes::Portable, T>; N],
) -> [Value<lanes::Portable, T>; O] {
    unreachable!("no token leads here")
}
