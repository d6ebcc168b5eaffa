//! The instruction sets: primitives only, no algorithms.
//!
//! Each back end is a row in the list below, which makes its pulp token, and a file that implements
//! the vector traits on that token. `unsafe` appears only where an instruction takes a pointer, where
//! pulp has no wrapper, where a bounds check is skipped (`common.rs`), and to enter a back end (`named.rs`).

mod avx2;
mod avx512;
mod common;
pub mod named;
mod neon;
mod simd128;
mod sse2;

/// Calls the macro in brackets with `$input` and the list of back ends, from slowest to fastest.
/// The scalar one comes before them all.
///
/// A row has the token, the name, the targets that have it (as at the top of its file), the feature
/// that a build without `std` must enable to use it, and the CPU features that it needs. Targets
/// with soft floats have none: their code must leave the vector registers alone.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_backends {
    ([$($then:tt)*] $input:tt) => {
        $($then)*! { $input
            Sse2 "sse2" (all(target_arch = "x86_64", target_feature = "sse2")) "sse2" {
                sse: "sse", sse2: "sse2"
            }
            Avx2 "avx2" (all(target_arch = "x86_64", target_feature = "sse2")) "avx2" {
                sse: "sse", sse2: "sse2", avx: "avx", avx2: "avx2", fma: "fma", f16c: "f16c",
                bmi1: "bmi1", bmi2: "bmi2"
            }
            Avx512 "avx512" (all(target_arch = "x86_64", target_feature = "sse2")) "avx512f" {
                sse: "sse", sse2: "sse2", avx: "avx", avx2: "avx2", fma: "fma", f16c: "f16c",
                bmi1: "bmi1", bmi2: "bmi2", avx512f: "avx512f", avx512bw: "avx512bw",
                avx512dq: "avx512dq", avx512vl: "avx512vl"
            }
            Neon "neon" (all(target_arch = "aarch64", target_feature = "neon")) "neon" {
                neon: "neon"
            }
            Simd128 "simd128" (all(target_arch = "wasm32", target_feature = "simd128")) "simd128" {
                simd128: "simd128"
            }
        }
    };
}

pub use cpumath_core::vector::Scalar;

macro_rules! tokens {
    (() $($token:ident $name:literal ($targets:meta) $built:tt { $($field:ident: $feature:tt),* })*) => {
        $(
            #[cfg($targets)]
            pulp::simd_type!({
                #[doc = concat!("The `", $name, "` back end.")]
                pub struct $token {
                    $($field: f!($feature),)*
                }
            });

            #[cfg($targets)]
            impl $token {
                /// The function behind `Token::leaf`.
                $(#[target_feature(enable = $feature)])*
                #[inline]
                fn with_features<A, B, C, R>(self, a: A, b: B, c: C, f: impl FnOnce(A, B, C) -> R) -> R {
                    f(a, b, c)
                }
            }
        )*

        /// The token inside a [`Backend`](crate::Backend). Reach it through
        /// [`dispatch!`](crate::dispatch).
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub enum AnyToken {
            Scalar(Scalar),
            $(#[cfg($targets)] $token($token),)*
        }

        /// The positions of this target's back ends in a table.
        enum Slot {
            Scalar,
            $(#[cfg($targets)] $token,)*
            End,
        }

        /// The number of back ends that this target has.
        pub(crate) const SLOTS: usize = Slot::End as usize;
        /// The names of the back ends of all targets.
        pub(crate) const NAMES: &[&str] = &["scalar", $($name),*];

        impl AnyToken {
            /// Each of this target's back ends, if it may be used here.
            pub(crate) fn detect() -> [Option<Self>; SLOTS] {
                [
                    Some(Self::Scalar(Scalar)),
                    $(#[cfg($targets)]
                    $token::try_new()
                        .filter(|_| cfg!(any(feature = "std", target_feature = $built)))
                        .map(Self::$token),)*
                ]
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    Self::Scalar(_) => "scalar",
                    $(#[cfg($targets)] Self::$token(_) => $name,)*
                }
            }

            #[inline(always)]
            pub(crate) fn slot(self) -> u8 {
                match self {
                    Self::Scalar(_) => Slot::Scalar as u8,
                    $(#[cfg($targets)] Self::$token(_) => Slot::$token as u8,)*
                }
            }

            /// The token with that [`slot`](Self::slot), if there is one.
            ///
            /// # Safety
            /// The CPU must have its instructions.
            #[inline(always)]
            #[allow(unsafe_code)]
            pub(crate) unsafe fn from_slot(slot: u8) -> Option<Self> {
                match slot {
                    _ if slot == Slot::Scalar as u8 => Some(Self::Scalar(Scalar)),
                    $(#[cfg($targets)]
                    _ if slot == Slot::$token as u8 => {
                        // SAFETY: the caller vouches for the instructions.
                        Some(Self::$token(unsafe { $token::new_unchecked() }))
                    })*
                    _ => None,
                }
            }
        }
    };
}

__with_backends!([tokens]());
