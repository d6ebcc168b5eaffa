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
mod kernels;
mod rules;
mod single;
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "a coefficient may equal a named constant")]
mod tables;
#[cfg(test)]
mod tests;

use cpumath_core::Float;
use cpumath_core::vector::{Scalar, Vector};
use cpumath_simd::Backend;

use self::fallback::{Exponent, Format};
use self::fixed::Fixed;
use self::kernels::{IntegerExponent, RealExponent};
use self::rules::{Family, Rules, Second};
use crate::driver::{self, Function, Kernel, Operand};
use crate::root::{Cbrt, Rcbrt};
use crate::width::Width;

/// Up to this many elements take less time one by one than as a padded vector.
const FEW: usize = 3;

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

/// Runs the short cut for one exponent, and says whether there was one.
#[inline(never)]
fn short_cut<T: Width>(
    family: Family,
    y: f64,
    backend: Backend,
    x: Option<&[T]>,
    out: &mut [T],
) -> bool
where
    Fixed: Kernel<T, 0>,
    Cbrt: Function<T, T, 0>,
    Rcbrt: Function<T, T, 0>,
{
    match (family, Fixed::new(family, y)) {
        (_, Some(fixed)) => driver::many(fixed, backend, x, [], out),
        (Family::Rootn, _) if y == 3.0 => Cbrt::many(backend, x, [], out),
        (Family::Rootn, _) if y == -3.0 => Rcbrt::many(backend, x, [], out),
        _ => return false,
    }
    true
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
                    && short_cut(Family::$name, y.into(), backend, x, out)
                {
                    return;
                }
                if out.len() > FEW {
                    return driver::many($kernel, backend, x, &rest, out);
                }
                for (i, result) in out.iter_mut().enumerate() {
                    *result = Self::one(backend, x.map_or(*result, |x| x[i]), [rest[0].get(i)]);
                }
            }
        })*
    };
}

function!(Pow, RealExponent::Pow, f32: f32, f64: f64);
function!(Powr, RealExponent::Powr, f32: f32, f64: f64);
function!(Pown, IntegerExponent::<false>, f32: i32, f64: i32);
function!(Rootn, IntegerExponent::<true>, f32: i32, f64: i32);
