//! Which tables each type has.

use cpumath_simd::vector::Simd;

use super::for_arcs::{ARCS_F32, ARCS_F32_SHORT, ARCS_F64, ARCS_F64_SHORT};
use super::for_double_words::*;
use super::layout::{ArcSteps, BaseConstants, ExpSteps, LogSteps};
use crate::width::Width;

/// The base of an exponential or a logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    E,
    Two,
    Ten,
}

impl Base {
    /// The bases in the order of their constants. A const parameter names one by its index here.
    pub const ALL: [Self; 3] = [Self::E, Self::Two, Self::Ten];

    #[inline(always)]
    pub const fn constants<T: Powers<N>, const N: usize>(self) -> &'static BaseConstants<T> {
        &T::BASES[self as usize]
    }
}

/// A type with a table of `N` powers of two per binade.
pub trait Powers<const N: usize>: Width {
    const EXP: &'static ExpSteps<Self, N>;
    const BASES: &'static [BaseConstants<Self>; 3];
}

/// A type with tables of `N` angles.
pub trait Arcs<const N: usize>: Width {
    const ARCS: &'static ArcSteps<Self, N>;
}

/// A type with a table of `N` logarithms too. Only that of `f64` works without fused multiply-add.
/// Those of `f32` are as long as AVX-512 or AVX2 can keep in registers.
pub trait Steps<const N: usize>: Powers<N> + Arcs<N> {
    const LOG: &'static LogSteps<Self, N>;
}

/// The length of the tables with which `S` computes `f32` in double words, or 0 if they do not fit its
/// registers and it must widen. Double words of `f32` have twice the lanes of `f64`, and need no conversions.
pub const fn f32_table<S: Simd<f32>>() -> usize {
    match S::REGISTER_TABLE {
        32.. if S::FUSED => 32,
        8.. if S::FUSED => 8,
        _ => 0,
    }
}

macro_rules! tables {
    ($($type:ty, $count:literal: $bases:ident, $exp:ident $(, $log:ident)?;)*) => {$(
        impl Powers<$count> for $type {
            const EXP: &'static ExpSteps<Self, $count> = &$exp;
            const BASES: &'static [BaseConstants<Self>; 3] = &$bases;
        }

        $(impl Steps<$count> for $type {
            const LOG: &'static LogSteps<Self, $count> = &$log;
        })?
    )*};
}

tables! {
    f32, 8: BASES_F32, EXP_F32_SHORT, LOG_F32_SHORT;
    f32, 32: BASES_F32, EXP_F32, LOG_F32;
    f64, 16: BASES_F64, EXP_F64_SHORT;
    f64, 32: BASES_F64, EXP_F64, LOG_F64;
    f64, 256: BASES_F64, EXP_F64_LONG;
}

impl Arcs<8> for f32 {
    const ARCS: &'static ArcSteps<f32, 8> = &ARCS_F32_SHORT;
}

impl Arcs<32> for f32 {
    const ARCS: &'static ArcSteps<f32, 32> = &ARCS_F32;
}

impl Arcs<16> for f64 {
    const ARCS: &'static ArcSteps<f64, 16> = &ARCS_F64_SHORT;
}

impl Arcs<32> for f64 {
    const ARCS: &'static ArcSteps<f64, 32> = &ARCS_F64;
}
