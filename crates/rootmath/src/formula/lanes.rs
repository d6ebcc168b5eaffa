//! The lanes that one copy of a formula computes in.

use cpumath_simd::vector::Isa;

use crate::forms::OnVectors;

/// Names one copy of a formula.
pub trait Lanes: Copy + 'static {
    /// That of the copy's values: a pair of registers, which hides latency, or else one value.
    type Token: Isa;
}

/// The token of `L`, which is then known to have lanes of `T`.
pub type On<L, T> = <T as OnVectors>::On<<L as Lanes>::Token>;
