//! Which tables each type has.

use super::for_double::*;
use super::layout::{BaseConstants, ExpSteps, LogSteps};
use crate::width::Width;

/// The base of an exponential or a logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    E,
    Two,
    Ten,
}

impl Base {
    /// The bases in the order of their constants. A const parameter names one by its place here.
    pub const ALL: [Self; 3] = [Self::E, Self::Two, Self::Ten];

    #[inline(always)]
    pub const fn constants<T: Steps<N>, const N: usize>(self) -> &'static BaseConstants<T> {
        &T::BASES[self as usize]
    }
}

/// A type with tables of `N` steps to the octave. Those of `f32` need fused multiply-add, and are as
/// long as AVX-512 or AVX2 can keep in registers.
pub trait Steps<const N: usize>: Width {
    const EXP: &'static ExpSteps<Self, N>;
    const LOG: &'static LogSteps<Self, N>;
    const BASES: &'static [BaseConstants<Self>; 3];
}

impl Steps<32> for f64 {
    const EXP: &'static ExpSteps<f64, 32> = &EXP_F64;
    const LOG: &'static LogSteps<f64, 32> = &LOG_F64;
    const BASES: &'static [BaseConstants<f64>; 3] = &BASES_F64;
}

impl Steps<32> for f32 {
    const EXP: &'static ExpSteps<f32, 32> = &EXP_F32;
    const LOG: &'static LogSteps<f32, 32> = &LOG_F32;
    const BASES: &'static [BaseConstants<f32>; 3] = &BASES_F32;
}

impl Steps<8> for f32 {
    const EXP: &'static ExpSteps<f32, 8> = &EXP_F32_SHORT;
    const LOG: &'static LogSteps<f32, 8> = &LOG_F32_SHORT;
    const BASES: &'static [BaseConstants<f32>; 3] = &BASES_F32;
}
