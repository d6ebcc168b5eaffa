//! What the instruction sets have in common.

#![allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "a target may have no instruction set"
)]

/// Implements primitives that are one intrinsic each. A row reads
/// `name(arguments) -> Result = feature.intrinsic(operands);`, and values are reinterpreted between
/// float and integer registers as the intrinsic needs.
macro_rules! primitives {
    ($(
        $name:ident($($argument:ident: $type:ident),*) -> $result:ident
            = $feature:ident.$intrinsic:ident $(::<$constant:ident>)? ($($operand:expr),*);
    )*) => {$(
        #[cfg_attr(unoptimized, inline)]
        #[cfg_attr(not(unoptimized), inline(always))]
        fn $name(self, $($argument: Self::$type),*) -> Self::$result {
            bytemuck::must_cast(
                self.$feature.$intrinsic $(::<$constant>)? ($(bytemuck::must_cast($operand)),*)
            )
        }
    )*};
}

/// Implements the methods of `Token` that are the same for every pulp token.
macro_rules! token_methods {
    ($token:ident, is_baseline: $is_baseline:literal) => {
        const ID: u8 = super::Slot::$token as u8;

        #[inline(always)]
        fn enter_as<L: cpumath_core::vector::Label, R>(self, f: impl FnOnce() -> R) -> R {
            super::named::enter_as::<Self, L, R>(self, f)
        }

        #[inline(always)]
        fn enter<R>(self, f: impl FnOnce() -> R) -> R {
            // All code has the baseline's instructions. A function in between would be optimised
            // once by itself and again when it is inlined.
            if const { $is_baseline && !cfg!(unoptimized) } {
                f()
            } else {
                self.vectorize(f)
            }
        }

        #[inline(always)]
        #[allow(unsafe_code, unused_unsafe, reason = "the call is safe in WebAssembly")]
        fn leaf<A, B, C, R>(self, a: A, b: B, c: C, f: impl FnOnce(A, B, C) -> R) -> R {
            // SAFETY: the token proves the features.
            unsafe { self.with_features(a, b, c, f) }
        }

        #[cfg(unoptimized)]
        fn apart<R>(self, f: impl FnOnce() -> R) -> R {
            self.vectorize(f)
        }

        #[inline(always)]
        fn row<'a, T>(self, m: &cpumath_core::Matrix<'a, T>, r: usize) -> &'a [T] {
            super::common::row(m, r)
        }

        #[inline(always)]
        fn column<I: cpumath_core::CsrIndex>(
            self,
            columns: cpumath_core::Columns<'_, I>,
            entry: usize,
        ) -> usize {
            super::common::column(columns, entry)
        }

        #[inline(always)]
        fn position<T>(self, sparse: cpumath_core::Sparse<'_, T>, entry: usize) -> usize {
            super::common::position(sparse, entry)
        }

        #[inline(always)]
        fn position_pair<T: Copy>(
            self,
            sparse: cpumath_core::Sparse<'_, T>,
            entry: usize,
        ) -> [usize; 2] {
            super::common::position_pair(sparse, entry)
        }
    };
}

pub(super) use {primitives, token_methods};

/// A row of a matrix. Bounds checks on it would be a third of the instructions in `matmul`'s inner loop.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn row<'a, T>(m: &cpumath_core::Matrix<'a, T>, r: usize) -> &'a [T] {
    assert!(r < m.rows());
    let start = r.wrapping_mul(m.stride());
    // SAFETY: every `Matrix` has all of its rows within its data.
    unsafe { m.data().get_unchecked(start..).get_unchecked(..m.cols()) }
}

/// The index of an entry, known to the compiler to be in range. A bounds check on each lane of a
/// gather costs `dot_sparse` a third of its speed.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn position<T>(sparse: cpumath_core::Sparse<'_, T>, entry: usize) -> usize {
    let index = sparse.indices()[entry] as usize;
    // SAFETY: `Sparse::new` checked every index, and the view keeps them borrowed.
    unsafe { core::hint::assert_unchecked(index < sparse.dim()) };
    index
}

/// [`position`] for a compressed matrix.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn column<I: cpumath_core::CsrIndex>(
    columns: cpumath_core::Columns<'_, I>,
    entry: usize,
) -> usize {
    let index = columns.get(entry);
    // SAFETY: `Csr::new` checked every index, and the view keeps them borrowed.
    unsafe { core::hint::assert_unchecked(index < columns.limit()) };
    index
}

/// [`position`] of two neighbouring entries, from one load.
#[allow(unsafe_code)]
#[inline(always)]
pub(super) fn position_pair<T: Copy>(
    sparse: cpumath_core::Sparse<'_, T>,
    entry: usize,
) -> [usize; 2] {
    let bytes = bytemuck::must_cast_slice(&sparse.indices()[entry..entry + 2]);
    let both: u64 = bytemuck::pod_read_unaligned(bytes);
    let (low, high) = (both as u32 as usize, (both >> 32) as usize);
    // SAFETY: as in `position`.
    unsafe {
        core::hint::assert_unchecked(low < sparse.dim());
        core::hint::assert_unchecked(high < sparse.dim());
    }
    if cfg!(target_endian = "little") {
        [low, high]
    } else {
        [high, low]
    }
}
