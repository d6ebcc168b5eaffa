//! [`Vector`]: making, storing and rearranging one. Its arithmetic is in `operators`.

use core::fmt;

use bytemuck::Zeroable;

use super::simd::{Simd, Vector, lanes, lanes_mut};
use crate::Float;

impl<S: Simd<T>, T: Float> fmt::Debug for Vector<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(lanes::<_, T>(&self.raw), f)
    }
}

impl<S: Simd<T>, T: Float> Vector<S, T> {
    /// The number of lanes.
    pub const LANES: usize = S::LANES;

    /// Wraps a register.
    #[doc = example!("assert_eq!(Vector::<_, f32>::from_raw(Scalar, 2.0).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn from_raw(token: S, raw: S::Raw) -> Self {
        Self { token, raw }
    }

    /// The register.
    #[doc = example!("assert_eq!(v(2.0).raw(), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn raw(self) -> S::Raw {
        self.raw
    }

    /// The back end's token.
    #[doc = example!("assert_eq!(v(2.0).token(), Scalar);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn token(self) -> S {
        self.token
    }

    /// `x` in every lane.
    #[doc = example!("assert_eq!(Vector::splat(Scalar, 2.0f32).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat(token: S, x: T) -> Self {
        token.leaf(
            token,
            x,
            (),
            inlined!(|token, x, ()| Self::from_raw(token, token.splat(x))),
        )
    }

    /// The bit pattern `word` in every lane.
    #[doc = example!("assert_eq!(Vector::<_, f32>::splat_word(Scalar, 1 << 30).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn splat_word(token: S, word: u64) -> Self {
        Self::splat(token, T::from_word(word))
    }

    /// `x` in every lane, on the same back end as `self`.
    #[doc = example!("assert_eq!(v(1.0).constant(2.0).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn constant(self, x: T) -> Self {
        Self::splat(self.token, x)
    }

    /// The bit pattern `word` in every lane, on the same back end as `self`.
    #[doc = example!("assert_eq!(v(1.0).word(1 << 30).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn word(self, word: u64) -> Self {
        Self::splat_word(self.token, word)
    }

    /// `f(i)` in lane i.
    #[doc = example!("assert_eq!(Vector::from_fn(Scalar, |i| i as f32).lane(0), 0.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn from_fn(token: S, mut f: impl FnMut(usize) -> T) -> Self {
        let mut raw = S::Raw::zeroed();
        for (i, lane) in lanes_mut(&mut raw).iter_mut().enumerate() {
            *lane = f(i);
        }
        Self::from_raw(token, raw)
    }

    /// The first `LANES` elements of `x`, at any alignment.
    ///
    /// # Panics
    /// If `x` is shorter than that.
    #[doc = example!("assert_eq!(Vector::load(Scalar, &[2.0f32, 3.0]).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load(token: S, x: &[T]) -> Self {
        let bytes = bytemuck::must_cast_slice(&x[..S::LANES]);
        Self::from_raw(token, bytemuck::pod_read_unaligned(bytes))
    }

    /// Up to `LANES` elements of `x`, and +0 in the other lanes. Reads nothing outside `x`.
    #[doc = example!("assert_eq!(Vector::<_, f32>::load_partial(Scalar, &[]).lane(0), 0.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load_partial(token: S, x: &[T]) -> Self {
        Self::from_raw(token, token.load_partial(&x[..x.len().min(S::LANES)]))
    }

    /// [`load_partial`](Self::load_partial) with no masked load.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub(crate) fn load_by_lane(token: S, x: &[T]) -> Self {
        // A loop that stopped at the end of `x` would become a call to `memcpy`.
        Self::from_fn(token, |i| x.get(i).copied().unwrap_or(T::ZERO))
    }

    /// Writes the lanes to the start of `out`, at any alignment.
    ///
    /// # Panics
    /// If `out` is shorter than `LANES`.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// let mut out = [0.0; 2];
    /// v(2.0).store(&mut out);
    /// assert_eq!(out, [2.0, 0.0]);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store(self, out: &mut [T]) {
        out[..S::LANES].copy_from_slice(lanes(&self.raw));
    }

    /// Writes as many of the first lanes as `out` has room for. Touches nothing outside `out`.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// let mut out = [0.0];
    /// v(2.0).store_partial(&mut out);
    /// assert_eq!(out, [2.0]);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn store_partial(self, out: &mut [T]) {
        let len = out.len().min(S::LANES);
        self.token.store_partial(self.raw, &mut out[..len]);
    }

    /// Lane `i`.
    ///
    /// # Panics
    /// If `i` is not less than `LANES`.
    #[doc = example!("assert_eq!(v(2.0).lane(0), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lane(self, i: usize) -> T {
        lanes(&self.raw)[i]
    }

    /// `table[bits % N]` for each lane's bit pattern. `N` must be a power of two. AVX-512 permutes
    /// tables of up to four registers; longer ones are read lane by lane.
    #[doc = example!("assert_eq!(v(0.0).word(5).lookup(&[7.0, 8.0]).lane(0), 8.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lookup<const N: usize>(self, table: &[T; N]) -> Self {
        const { assert!(N.is_power_of_two()) };
        self.with(self.token.lookup(self.raw, table))
    }

    /// [`lookup`](Self::lookup) in a table of two columns, with one load for each lane.
    /// ```
    /// # use cpumath_core::vector::*;
    /// let index = Vector::<_, f64>::splat_word(Scalar, 5);
    /// let [a, b] = index.lookup_pair(&[[1.0, 2.0], [3.0, 4.0]]);
    /// assert_eq!([a.lane(0), b.lane(0)], [3.0, 4.0]);
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lookup_pair<const N: usize>(self, table: &[[T; 2]; N]) -> [Self; 2] {
        const { assert!(N.is_power_of_two()) };
        let [first, second] = self.token.lookup_pair(self.raw, table);
        [self.with(first), self.with(second)]
    }

    /// [`lookup`](Self::lookup) with one load per lane: what a back end does when it has nothing better.
    #[doc = example!("assert_eq!(v(0.0).word(5).lookup_by_lane(&[7.0, 8.0]).lane(0), 8.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lookup_by_lane<const N: usize>(self, table: &[T; N]) -> Self {
        Self::from_fn(
            self.token,
            inlined!(|i| table[self.lane(i).to_word() as usize % N]),
        )
    }

    /// Both results of a [shuffle](super::shuffle) of this vector and `other`.
    #[inline(always)]
    pub(crate) fn shuffle<const KIND: u8>(self, other: Self) -> [Self; 2] {
        let shuffle = inlined!(|a: Self, b: Self, ()| {
            let [first, second] = a.token.shuffle::<KIND>(a.raw, b.raw);
            [a.with(first), a.with(second)]
        });
        self.token.leaf(self, other, (), shuffle)
    }

    /// The lanes of `self` and `other` in turn: a0, b0, a1, b1, … across the two results.
    /// ```
    /// # use cpumath_core::vector::*;
    /// # let v = |x: f32| Vector::splat(Scalar, x);
    /// let (low, high) = v(1.0).zip(v(2.0));
    /// assert_eq!((low.lane(0), high.lane(0)), (1.0, 2.0));
    /// ```
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn zip(self, other: Self) -> (Self, Self) {
        let both = [self, other];
        let low = Self::from_fn(self.token, inlined!(|i| both[i % 2].lane(i / 2)));
        let high = Self::from_fn(
            self.token,
            inlined!(|i| both[(i + S::LANES) % 2].lane((i + S::LANES) / 2)),
        );
        (low, high)
    }

    /// Joins the lanes by halves: lane j with lane j + `LANES`/2, then j + `LANES`/4, down to one.
    #[doc = example!("assert_eq!(v(2.0).fold(|a, b| a + b), 2.0);")]
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn fold(mut self, join: impl Fn(Self, Self) -> Self) -> T {
        for level in (0..S::LANES.ilog2()).rev() {
            let upper = Self::from_fn(self.token, inlined!(|i| self.lane(i ^ (1 << level))));
            self = join(self, upper);
        }
        self.lane(0)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub(super) fn with(self, raw: S::Raw) -> Self {
        Self::from_raw(self.token, raw)
    }
}
