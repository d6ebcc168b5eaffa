//! `pow`, `powr`, `pown` and `rootn`. `docs/powers.md` says how they work and what is proved.
//!
//! A fast path ([`single`] or [`double`]) brackets |x|^y, and [`rules`] adds the signs and special
//! values. Lanes whose two ends round differently go to [`fallback`]. A slice with one simple
//! exponent takes a short cut from [`fixed`].

mod arithmetic;
mod double;
mod fallback;
mod fixed;
mod fraction;
mod rules;
mod single;
#[rustfmt::skip]
mod tables;

use cpumath_core::Float;
use cpumath_core::vector::{Isa, Scalar, Vector};
use cpumath_simd::Backend;

use self::fallback::{Exponent, Format};
use self::fixed::Fixed;
use self::rules::{Family, Rules, Second};
use crate::driver::{self, Function, Kernel, Operand, Rounded};

/// The function's value at any input, with no fast path. `y` is n for `pown` and `rootn`.
#[inline(never)]
fn exact<T: Float>(family: Family, x: T, y: f64) -> T {
    let x = x.to_f64();
    let second = Second::exactly(Vector::splat(Scalar, y));
    let rules = Rules::new(family, Vector::splat(Scalar, x), second);
    let magnitude = if rules.special.all() {
        T::from_f64(rules.magnitude.lane(0))
    } else {
        let exponent = match family {
            Family::Rootn => Exponent::Root(y as i32),
            _ => Exponent::Power(y),
        };
        T::from_word(fallback::power(Format::of::<T>(), x.abs(), exponent))
    };
    if rules.sign.lane(0).is_sign_negative() {
        -magnitude
    } else {
        magnitude
    }
}

/// The kernel of `pow` or `powr`, which differ only off the fast path.
#[derive(Clone, Copy)]
struct RealExponent(Family);

impl Kernel<f32, 1> for RealExponent {
    type Arg = f32;
    const PAIRED: bool = true;

    #[inline(always)]
    fn fast<S: Isa>(self, _: S, x: Vector<S, f32>, [y]: [Vector<S, f32>; 1]) -> Rounded<S, f32> {
        single::bracket(x, y.widen()).finish(self.family(), x, Second::exactly(y))
    }

    fn exact(self, x: f32, [y]: [f32; 1]) -> f32 {
        exact(self.0, x, y.into())
    }
}

impl Kernel<f64, 1> for RealExponent {
    type Arg = f64;
    const PAIRED: bool = true;

    #[inline(always)]
    fn fast<S: Isa>(self, _: S, x: Vector<S, f64>, [y]: [Vector<S, f64>; 1]) -> Rounded<S, f64> {
        let bracket = double::estimate(x, y, None).bracket();
        bracket.finish(self.family(), x, Second::exactly(y))
    }

    fn exact(self, x: f64, [y]: [f64; 1]) -> f64 {
        exact(self.0, x, y)
    }
}

impl RealExponent {
    /// Shows the compiler that the other two families' rules are not needed.
    #[inline(always)]
    fn family(self) -> Family {
        if self.0 == Family::Powr {
            Family::Powr
        } else {
            Family::Pow
        }
    }
}

/// The kernel of `rootn` if `ROOT`, or else of `pown`.
#[derive(Clone, Copy)]
struct IntegerExponent<const ROOT: bool>;

impl<const ROOT: bool> IntegerExponent<ROOT> {
    const FAMILY: Family = if ROOT { Family::Rootn } else { Family::Pown };
}

impl<const ROOT: bool> Kernel<f32, 1> for IntegerExponent<ROOT> {
    type Arg = i32;
    const PAIRED: bool = true;

    #[inline(always)]
    fn fast<S: Isa>(self, _: S, x: Vector<S, f32>, [n]: [Vector<S, f32>; 1]) -> Rounded<S, f32> {
        let wide = n.widen_ints();
        let y = if ROOT {
            wide.constant(1.0) / wide
        } else {
            wide
        };
        let second = Second {
            value: n.ints_to_floats(),
            bits: Some(n),
        };
        single::bracket(x, y).finish(Self::FAMILY, x, second)
    }

    fn exact(self, x: f32, [n]: [i32; 1]) -> f32 {
        exact(Self::FAMILY, x, n.into())
    }
}

impl<const ROOT: bool> Kernel<f64, 1> for IntegerExponent<ROOT> {
    type Arg = i32;
    const PAIRED: bool = true;

    #[inline(always)]
    fn fast<S: Isa>(self, _: S, x: Vector<S, f64>, [n]: [Vector<S, f64>; 1]) -> Rounded<S, f64> {
        let estimate = if ROOT {
            double::estimate_root(x, n)
        } else {
            double::estimate(x, n, None)
        };
        let second = Second {
            value: n,
            bits: Some(n + arithmetic::ROUNDER),
        };
        estimate.bracket().finish(Self::FAMILY, x, second)
    }

    fn exact(self, x: f64, [n]: [i32; 1]) -> f64 {
        exact(Self::FAMILY, x, n.into())
    }
}

/// Declares a function and its entry points, which are not generic so that they compile here once.
macro_rules! function {
    ($name:ident, $kernel:expr, $($float:ty: $second:ty),*) => {
        #[doc = concat!("The entry points of `", stringify!($name), "`.")]
        pub struct $name;

        $(impl Function<$float, $second, 1> for $name {
            #[inline(never)]
            fn one(backend: Backend, x: $float, rest: [$second; 1]) -> $float {
                driver::one($kernel, backend, x, rest)
            }

            #[inline(never)]
            fn many(
                backend: Backend,
                x: Option<&[$float]>,
                rest: [Operand<'_, $second>; 1],
                out: &mut [$float],
            ) {
                if let [Operand::One(y)] = rest
                    && let Some(fixed) = Fixed::new(Family::$name, y.into())
                {
                    return driver::many(fixed, backend, x, [], out);
                }
                driver::many($kernel, backend, x, rest, out);
            }
        })*
    };
}

function!(Pow, RealExponent(Family::Pow), f32: f32, f64: f64);
function!(Powr, RealExponent(Family::Powr), f32: f32, f64: f64);
function!(Pown, IntegerExponent::<false>, f32: i32, f64: i32);
function!(Rootn, IntegerExponent::<true>, f32: i32, f64: i32);
