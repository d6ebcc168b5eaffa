//! The general kernels. Each one's head is the logarithm of the result.

use cpumath_core::vector::{Isa, Vector};

use super::arithmetic::ROUNDER;
use super::double::Logarithm;
use super::rules::{Family, Second};
use super::single;
use crate::driver::{Kernel, Rounded, unlikely};

/// The kernel of `pow` or `powr`, which differ only off the fast path.
#[derive(Clone, Copy)]
pub enum RealExponent {
    Pow,
    Powr,
}

impl RealExponent {
    #[inline(always)]
    fn family(self) -> Family {
        match self {
            Self::Pow => Family::Pow,
            Self::Powr => Family::Powr,
        }
    }
}

impl Kernel<f32, 1> for RealExponent {
    type Arg = f32;
    type Head<S: Isa> = Vector<S::Wide, f64>;
    const PAIRED: bool = true;

    #[inline(always)]
    fn head<S: Isa>(self, x: Vector<S, f32>, [y]: [Vector<S, f32>; 1]) -> Self::Head<S> {
        single::log2_of_power(x, y.widen())
    }

    #[inline(always)]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f32>,
        [y]: [Vector<S, f32>; 1],
    ) -> Rounded<S, f32> {
        single::bracket(x.token(), z).finish(self.family(), x, Second::exactly(y))
    }

    fn exact(self, x: f32, [y]: [f32; 1]) -> f32 {
        super::exact(self.family(), x, y.into())
    }
}

impl Kernel<f64, 1> for RealExponent {
    type Arg = f64;
    type Head<S: Isa> = Logarithm<S>;
    const PAIRED: bool = true;

    #[inline(always)]
    fn head<S: Isa>(self, x: Vector<S, f64>, [y]: [Vector<S, f64>; 1]) -> Self::Head<S> {
        Logarithm::of_power(x, y)
    }

    #[inline(always)]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f64>,
        [y]: [Vector<S, f64>; 1],
    ) -> Rounded<S, f64> {
        z.exp()
            .bracket()
            .finish(self.family(), x, Second::exactly(y))
    }

    fn exact(self, x: f64, [y]: [f64; 1]) -> f64 {
        super::exact(self.family(), x, y)
    }
}

/// The kernel of `rootn` if `ROOT`, or else of `pown`.
#[derive(Clone, Copy)]
pub struct IntegerExponent<const ROOT: bool>;

impl<const ROOT: bool> IntegerExponent<ROOT> {
    const FAMILY: Family = if ROOT { Family::Rootn } else { Family::Pown };
}

impl<const ROOT: bool> Kernel<f32, 1> for IntegerExponent<ROOT> {
    type Arg = i32;
    type Head<S: Isa> = Vector<S::Wide, f64>;
    const PAIRED: bool = true;

    #[inline(always)]
    fn head<S: Isa>(self, x: Vector<S, f32>, [n]: [Vector<S, f32>; 1]) -> Self::Head<S> {
        let n = n.widen_ints();
        single::log2_of_power(x, if ROOT { n.constant(1.0) / n } else { n })
    }

    #[inline(always)]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f32>,
        [n]: [Vector<S, f32>; 1],
    ) -> Rounded<S, f32> {
        let second = Second {
            value: n.ints_to_floats(),
            bits: Some(n),
        };
        let result = single::bracket(x.token(), z).finish(Self::FAMILY, x, second);
        if !ROOT || result.settled.all() {
            return result;
        }
        // A root's logarithm is small, so a second look spares most of these lanes the fall-back.
        unlikely();
        single::tight_bracket(x.token(), z).finish(Self::FAMILY, x, second)
    }

    fn exact(self, x: f32, [n]: [i32; 1]) -> f32 {
        super::exact(Self::FAMILY, x, n.into())
    }
}

impl<const ROOT: bool> Kernel<f64, 1> for IntegerExponent<ROOT> {
    type Arg = i32;
    type Head<S: Isa> = Logarithm<S>;
    const PAIRED: bool = true;

    #[inline(always)]
    fn head<S: Isa>(self, x: Vector<S, f64>, [n]: [Vector<S, f64>; 1]) -> Self::Head<S> {
        if ROOT {
            Logarithm::of_root(x, n)
        } else {
            Logarithm::of_power(x, n)
        }
    }

    #[inline(always)]
    fn fast<S: Isa>(
        self,
        z: Self::Head<S>,
        x: Vector<S, f64>,
        [n]: [Vector<S, f64>; 1],
    ) -> Rounded<S, f64> {
        let second = Second {
            value: n,
            bits: Some(n + ROUNDER),
        };
        z.exp().bracket().finish(Self::FAMILY, x, second)
    }

    fn exact(self, x: f64, [n]: [i32; 1]) -> f64 {
        super::exact(Self::FAMILY, x, n.into())
    }
}
