//! A closure cannot be generic, so a formula holds a copy for each back end.

#![allow(
    non_snake_case,
    missing_docs,
    clippy::too_many_arguments,
    reason = "one item for each token"
)]

use core::marker::PhantomData;

use cpumath_simd::vector::{Isa, Scalar};

use super::value::Value;
use crate::Float;

/// The lanes that a formula's values have: two registers, which hide latency, or else one value.
pub trait Lanes: Isa {
    /// Runs the copy of `formula` for these lanes.
    fn steps<T: Float, const N: usize, const O: usize>(
        formula: &impl Steps<T, N, O>,
        x: [Value<Self, T>; N],
    ) -> [Value<Self, T>; O];
}

/// A back end's token.
pub trait Backend: Isa {
    type Lanes: Lanes;

    fn lanes(self) -> Self::Lanes;
}

macro_rules! lanes {
    ($token:ident: $backend:ty, $make:expr) => {
        impl Backend for $backend {
            type Lanes = lanes::$token;

            #[inline(always)]
            fn lanes(self) -> Self::Lanes {
                $make(self)
            }
        }

        impl Lanes for lanes::$token {
            #[inline(always)]
            fn steps<T: Float, const N: usize, const O: usize>(
                formula: &impl Steps<T, N, O>,
                x: [Value<Self, T>; N],
            ) -> [Value<Self, T>; O] {
                formula.$token(x)
            }
        }
    };
}

macro_rules! closures {
    (() $($token:ident $name:tt ($targets:meta) $built:tt $features:tt)*) => {
        /// The lanes of each back end. Those of other targets stand for the scalar one, and never run.
        pub mod lanes {
            pub type Portable = cpumath_simd::vector::Scalar;
            $(
                #[cfg($targets)]
                pub type $token = cpumath_simd::vector::Pair<cpumath_simd::backends::$token>;
                #[cfg(not($targets))]
                pub type $token = Portable;
            )*
        }

        lanes!(Portable: Scalar, core::convert::identity);
        $(#[cfg($targets)] lanes!($token: cpumath_simd::backends::$token, cpumath_simd::vector::Pair);)*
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
                fn $token(&self, x: [Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O];
            )*
        }

        #[derive(Clone, Copy)]
        pub struct Closures<T, const N: usize, const O: usize, const IS_SHORT: bool, C>(C, PhantomData<T>);

        impl<T: Float, const N: usize, const O: usize, const IS_SHORT: bool, $($token),*>
            Closures<T, N, O, IS_SHORT, ($($token,)*)>
        where
            $($token: Fn([Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O] + Copy + Sync,)*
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
            $($token: Fn([Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O] + Copy + Sync,)*
        {
            const IS_SHORT: bool = IS_SHORT;

            $(
                #[inline(always)]
                #[allow(unused_variables)]
                fn $token(&self, x: [Value<lanes::$token, T>; N]) -> [Value<lanes::$token, T>; O] {
                    let closures!(@each $all) = &self.0;
                    $token(x)
                }
            )*
        }
    };
    (@each [$($token:ident)*]) => { ($($token,)*) };
}

cpumath_simd::__with_backends!([closures]());
