//! What the instruction sets have in common.

#![allow(
    unused_imports,
    unused_macros,
    reason = "a target may have no instruction set"
)]

/// Implements primitives that are one intrinsic each. A row reads
/// `name(arguments) -> Result = feature.intrinsic(operands);`, and values are reinterpreted between
/// float and integer registers as the intrinsic needs.
macro_rules! primitives {
    (@ Raw) => { Self::Raw };
    (@ Mask) => { Self::Mask };
    (@ $other:ident) => { $other };
    ($(
        $name:ident($($argument:ident: $type:ident),*) -> $result:ident
            = $feature:ident.$intrinsic:ident $(::<$constant:ident>)? ($($operand:expr),*);
    )*) => {$(
        #[cfg_attr(unoptimized, inline)]
        #[cfg_attr(not(unoptimized), inline(always))]
        fn $name(self, $($argument: primitives!(@ $type)),*) -> primitives!(@ $result) {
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
            // All code may use the target's baseline instructions. A wrapper would only cost compile
            // time, as it is optimised once by itself and again when it is inlined.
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

        // Bounds checks on rows would be a third of the instructions in `matmul`'s inner loop.
        #[inline(always)]
        #[allow(unsafe_code)]
        fn slice<'a, T>(self, span: cpumath_core::vector::Span<'a, T>) -> &'a [T] {
            let (data, start, len) = span.get();
            // SAFETY: a `Span` lies within its slice.
            unsafe { data.get_unchecked(start..).get_unchecked(..len) }
        }

        // A bounds check on each lane of a gather would cost `dot_sparse` a third of its speed.
        #[inline(always)]
        #[allow(unsafe_code)]
        fn index(self, below: cpumath_core::vector::Below) -> usize {
            let (index, limit) = below.get();
            // SAFETY: a `Below` is less than its limit.
            unsafe { core::hint::assert_unchecked(index < limit) };
            index
        }
    };
}

pub(super) use {primitives, token_methods};
