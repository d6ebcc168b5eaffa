//! Two registers used as one.

use super::{Isa, Label, Simd, Token};
use crate::Float;

/// A back end with twice the lanes of `S`.
///
/// Each primitive is issued for both registers in turn, which hides the latency of a long chain of
/// dependent steps. It is also how `f32` lanes are held once they are widened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair<S>(pub S);

impl<S: Token> Token for Pair<S> {
    const FUSED: bool = S::FUSED;
    const ID: u8 = S::ID;

    #[inline(always)]
    fn enter<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.enter(f)
    }

    #[inline(always)]
    fn enter_as<L: Label, R>(self, f: impl FnOnce() -> R) -> R {
        self.0.enter_as::<L, R>(f)
    }

    #[inline(always)]
    fn downcast<P: Token>(self) -> Option<P> {
        self.0.downcast()
    }

    #[inline(always)]
    fn apart<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.apart(f)
    }

    #[inline(always)]
    fn leaf<A, B, C, R>(self, a: A, b: B, c: C, f: impl FnOnce(A, B, C) -> R) -> R {
        self.0.leaf(a, b, c, f)
    }

    #[inline(always)]
    fn prefetch<T>(self, value: *const T) {
        self.0.prefetch(value);
    }
}

/// Implements each listed primitive by applying it to both registers.
macro_rules! both {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            [self.0.$name($($argument[0]),*), self.0.$name($($argument[1]),*)]
        }
    )*};
}

impl<S: Simd<T>, T: Float> Simd<T> for Pair<S> {
    type Raw = [S::Raw; 2];
    type Mask = [S::Mask; 2];

    const RSQRT_BITS: u32 = S::RSQRT_BITS;
    const REGISTER_TABLE: usize = S::REGISTER_TABLE;

    both! {
        fn add(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn sub(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn mul(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn div(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn min(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn max(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn max_magnitude(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn and(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn or(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn xor(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn int_add(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn int_sub(a: Self::Raw, b: Self::Raw) -> Self::Raw;
        fn lt(a: Self::Raw, b: Self::Raw) -> Self::Mask;
        fn le(a: Self::Raw, b: Self::Raw) -> Self::Mask;
        fn eq(a: Self::Raw, b: Self::Raw) -> Self::Mask;
        fn unordered(a: Self::Raw, b: Self::Raw) -> Self::Mask;
        fn int_gt(a: Self::Raw, b: Self::Raw) -> Self::Mask;
        fn sqrt(a: Self::Raw) -> Self::Raw;
        fn rsqrt_estimate(a: Self::Raw) -> Self::Raw;
        fn mul_add(a: Self::Raw, b: Self::Raw, c: Self::Raw) -> Self::Raw;
        fn mask_and(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        fn mask_or(a: Self::Mask, b: Self::Mask) -> Self::Mask;
        fn mask_not(a: Self::Mask) -> Self::Mask;
        fn select(mask: Self::Mask, yes: Self::Raw, no: Self::Raw) -> Self::Raw;
    }

    #[inline(always)]
    fn splat(self, x: T) -> Self::Raw {
        [self.0.splat(x); 2]
    }
    #[inline(always)]
    fn shl(self, a: Self::Raw, count: u32) -> Self::Raw {
        [self.0.shl(a[0], count), self.0.shl(a[1], count)]
    }
    #[inline(always)]
    fn shr(self, a: Self::Raw, count: u32) -> Self::Raw {
        [self.0.shr(a[0], count), self.0.shr(a[1], count)]
    }
    #[inline(always)]
    fn mask_bits(self, a: Self::Mask) -> u64 {
        self.0.mask_bits(a[0]) | self.0.mask_bits(a[1]) << S::LANES
    }
    #[inline(always)]
    fn mask_all(self, a: Self::Mask) -> bool {
        self.0.mask_all(self.0.mask_and(a[0], a[1]))
    }
    #[inline(always)]
    fn load_partial(self, x: &[T]) -> Self::Raw {
        let (low, high) = x.split_at(x.len().min(S::LANES));
        [self.0.load_partial(low), self.0.load_partial(high)]
    }
    #[inline(always)]
    fn store_partial(self, a: Self::Raw, out: &mut [T]) {
        let (low, high) = out.split_at_mut(out.len().min(S::LANES));
        self.0.store_partial(a[0], low);
        self.0.store_partial(a[1], high);
    }
    #[inline(always)]
    fn lookup<const N: usize>(self, index: Self::Raw, table: &[T; N]) -> Self::Raw {
        [
            self.0.lookup(index[0], table),
            self.0.lookup(index[1], table),
        ]
    }
    #[inline(always)]
    fn lookup_pair<const N: usize>(self, index: Self::Raw, table: &[[T; 2]; N]) -> [Self::Raw; 2] {
        let low = self.0.lookup_pair(index[0], table);
        let high = self.0.lookup_pair(index[1], table);
        [[low[0], high[0]], [low[1], high[1]]]
    }
}

type Raw32<S> = [<S as Simd<f32>>::Raw; 2];
type Raw64<S> = [<S as Simd<f64>>::Raw; 2];
type WideRaw<S> = [<<S as Isa>::Wide as Simd<f64>>::Raw; 2];

impl<S: Isa> Isa for Pair<S> {
    type Wide = Pair<S::Wide>;
    type Single = S::Single;
    type Halves = [S::Halves; 2];

    both! {
        fn widen(a: Raw32<S>) -> WideRaw<S>;
        fn widen_ints(a: Raw32<S>) -> WideRaw<S>;
        fn narrow(a: WideRaw<S>) -> Raw32<S>;
        fn ints_to_floats(a: Raw32<S>) -> Raw32<S>;
        fn floats_to_ints(a: Raw32<S>) -> Raw32<S>;
        fn mul_low_words(a: Raw64<S>, b: Raw64<S>) -> Raw64<S>;
        fn top_halves(a: Raw32<S>) -> Self::Halves;
        fn narrow_f16(a: Raw32<S>) -> Self::Halves;
        fn widen_bf16(a: Self::Halves) -> Raw32<S>;
        fn widen_f16(a: Self::Halves) -> Raw32<S>;
    }

    #[inline(always)]
    fn wide(self) -> Self::Wide {
        Pair(self.0.wide())
    }
    #[inline(always)]
    fn single(self) -> Self::Single {
        self.0.single()
    }
}
