//! The non-generic entry points: a table of functions for each element type and back end.
//!
//! The tables are statics, so the kernels are compiled once, here, and a call from another crate
//! is one load and one indirect jump.

// An entry point that took the token from a `Backend` would need a second, slower dispatch, and one
// without the back end's target features a second call.
#![allow(unsafe_code)]

use cpumath_core::kernels;
use cpumath_core::vector::Lanes;

use crate::backends::*;
use crate::{Backend, Matrix, ShapeError, Sparse, dispatch};

/// `f32` or `f64`. Sealed.
pub trait Float: cpumath_core::Float + Element + sealed::Float {}

/// What a sum can read: `f32` or `f64`, and with the `half` feature `f16` or `bf16`. Sealed.
///
/// Arithmetic is done in `T::Wide`, which is `f32` for the half types and otherwise `T`.
pub trait Element: cpumath_core::Element + sealed::Element {}

mod sealed {
    use super::{Backend, Entries, Readers};

    pub trait Float: cpumath_core::Float {
        fn entries(backend: Backend) -> &'static Entries<Self>;
    }

    pub trait Element: cpumath_core::Element {
        fn readers(backend: Backend) -> &'static Readers<Self>;
    }
}

/// Declares a table with a method for each listed kernel, and a constant for each back end.
macro_rules! table {
    ($table:ident<T: $bound:ident> $kernels:tt) => {
        table!(@methods $table, $bound, $kernels);
        // Each list of features is that of the back end's token.
        table!(@constant $table, $bound, $kernels, SCALAR: Scalar);
        #[cfg(target_arch = "x86_64")]
        table!(@constant $table, $bound, $kernels, SSE2: Sse2);
        #[cfg(target_arch = "x86_64")]
        table!(@constant $table, $bound, $kernels, AVX2: Avx2,
            target_feature(enable = "avx2,fma,f16c,bmi1,bmi2"));
        #[cfg(target_arch = "x86_64")]
        table!(@constant $table, $bound, $kernels, AVX512: Avx512,
            target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl"));
        #[cfg(target_arch = "aarch64")]
        table!(@constant $table, $bound, $kernels, NEON: Neon);
    };
    (@methods $table:ident, $bound:ident, {
        $($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*
    }) => {
        #[allow(clippy::type_complexity)]
        pub struct $table<T: cpumath_core::$bound> {
            $($name: unsafe fn($($type),*) $(-> $result)?,)*
        }

        impl<T: cpumath_core::$bound> $table<T> {$(
            #[inline(always)]
            pub(crate) fn $name(&self, $($argument: $type),*) $(-> $result)? {
                // SAFETY: an entry needs only its back end's instructions; see `Assumed`.
                unsafe { (self.$name)($($argument),*) }
            }
        )*}
    };
    (@constant $table:ident, $bound:ident, $kernels:tt, $constant:ident: $token:ident) => {
        table!(@constant $table, $bound, $kernels, $constant: $token, inline(never));
    };
    (@constant $table:ident, $bound:ident, {
        $($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*
    }, $constant:ident: $token:ident, $features:meta) => {
        impl<T: cpumath_core::$bound> $table<T> where $token: Lanes<T::Wide> {
            const $constant: Self = {
                // With the features on the entry itself, a kernel's `enter` costs no second call.
                $(#[$features]
                fn $name<S, T>($($argument: $type),*) $(-> $result)?
                where
                    S: Assumed + Lanes<T::Wide>,
                    T: cpumath_core::$bound,
                {
                    kernels::$name(S::TOKEN, $($argument),*)
                })*
                Self { $($name: $name::<$token, T>,)* }
            };
        }
    };
}

table! {
    Entries<T: Float> {
        add_scalar(a: T, d: &mut [T]);
        scale(a: T, d: &mut [T]);
        scale_into(a: T, x: &[T], d: &mut [T]);
        scale_add(a: T, b: T, d: &mut [T]);
        add_scaled(a: T, x: &[T], d: &mut [T]);
        add_scaled_into(a: T, x: &[T], y: &[T], d: &mut [T]);
        add(x: &[T], d: &mut [T]);
        sub(x: &[T], d: &mut [T]);
        mul(x: &[T], d: &mut [T]);
        div(x: &[T], d: &mut [T]);
        sub_into(x: &[T], y: &[T], d: &mut [T]);
        mul_into(x: &[T], y: &[T], d: &mut [T]);
        div_into(x: &[T], y: &[T], d: &mut [T]);
        clamp(lo: T, hi: T, d: &mut [T]);
        clamp_into(lo: T, hi: T, x: &[T], d: &mut [T]);
        sdca_l1_update(p: T, x: &[T], t: T, v: &mut [T], w: &mut [T]);
        add_sparse(s: Sparse<'_, T>, d: &mut [T]);
        add_scaled_sparse(a: T, s: Sparse<'_, T>, d: &mut [T]);
        sdca_l1_update_sparse(p: T, s: Sparse<'_, T>, t: T, v: &mut [T], w: &mut [T]);
        dot_sparse(s: Sparse<'_, T>, y: &[T]) -> T;
        min(x: &[T]) -> Option<T>;
        argmin(x: &[T]) -> Option<usize>;
        max(x: &[T]) -> Option<T>;
        argmax(x: &[T]) -> Option<usize>;
        normalize(d: &mut [T]);
        matvec_sparse(m: Matrix<'_, T>, s: Sparse<'_, T>, y: &mut [T]);
        zero_items(indices: &[u32], cols: usize, stride: usize, d: &mut [T]) -> Result<(), ShapeError>;
    }
}

table! {
    Readers<T: Element> {
        sum(x: &[T]) -> T::Wide;
        sum_sq(x: &[T]) -> T::Wide;
        sum_abs(x: &[T]) -> T::Wide;
        sum_sq_diff(m: T::Wide, x: &[T]) -> T::Wide;
        sum_abs_diff(m: T::Wide, x: &[T]) -> T::Wide;
        dot(x: &[T], y: &[T]) -> T::Wide;
        dist_sq(x: &[T], y: &[T]) -> T::Wide;
        max_abs(x: &[T]) -> T::Wide;
        max_abs_diff(m: T::Wide, x: &[T]) -> T::Wide;
        cosine_similarity(x: &[T], y: &[T]) -> T::Wide;
        matvec(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]);
        matvec_transposed(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]);
        dist_sq_rows(m: Matrix<'_, T>, x: &[T], y: &mut [T::Wide]);
    }
}

/// A token made without asking the CPU. It is used only inside that back end's tables, which
/// `tables!` hands out only for a `Backend` that holds the real token.
trait Assumed {
    const TOKEN: Self;
    /// The position of the back end's table.
    const SLOT: usize;

    fn slot(&self) -> usize {
        Self::SLOT
    }
}

impl Assumed for Scalar {
    const TOKEN: Self = Scalar;
    const SLOT: usize = 0;
}

macro_rules! assumed {
    ($architecture:literal, $token:ident, $slot:literal) => {
        #[cfg(target_arch = $architecture)]
        impl Assumed for $token {
            // SAFETY: see the trait.
            const TOKEN: Self = unsafe { Self::new_unchecked() };
            const SLOT: usize = $slot;
        }
    };
}

assumed!("x86_64", Sse2, 1);
assumed!("x86_64", Avx2, 2);
assumed!("x86_64", Avx512, 3);
assumed!("aarch64", Neon, 1);

const SLOTS: usize =
    1 + 3 * cfg!(target_arch = "x86_64") as usize + cfg!(target_arch = "aarch64") as usize;

/// Implements a public trait and its sealed half for an element type.
macro_rules! tables {
    ($type:ty: $trait:ident, $method:ident -> $table:ident) => {
        impl $trait for $type {}

        impl sealed::$trait for $type {
            #[inline(always)]
            fn $method(backend: Backend) -> &'static $table<Self> {
                static TABLES: [$table<$type>; SLOTS] = [
                    $table::SCALAR,
                    #[cfg(target_arch = "x86_64")]
                    $table::SSE2,
                    #[cfg(target_arch = "x86_64")]
                    $table::AVX2,
                    #[cfg(target_arch = "x86_64")]
                    $table::AVX512,
                    #[cfg(target_arch = "aarch64")]
                    $table::NEON,
                ];
                &TABLES[dispatch!(backend, s => s.slot())]
            }
        }
    };
}

tables!(f32: Float, entries -> Entries);
tables!(f64: Float, entries -> Entries);
tables!(f32: Element, readers -> Readers);
tables!(f64: Element, readers -> Readers);
#[cfg(feature = "half")]
tables!(half::f16: Element, readers -> Readers);
#[cfg(feature = "half")]
tables!(half::bf16: Element, readers -> Readers);
