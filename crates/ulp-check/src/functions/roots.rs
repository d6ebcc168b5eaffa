//! `sqrt`, `rsqrt`, `cbrt`, `rcbrt` and `rootn`.

use super::{
    constructed::{hard_near_one, odd_root, push_scaled, sign_base, small_degree},
    powers::{at_zero_or_infinity, exact_power, is_odd},
    record::{Definition, Drawn, Record},
};
use crate::{
    Exact,
    Limit::{self, Ulp},
    Shape,
    arith::{
        big,
        estimate::{Arithmetic, Estimate, exp},
    },
    sampler::Sampler,
};
use std::f64::consts::LN_2;

pub(super) const SQRT: Record =
    Record::new::<Root<2>>("sqrt")
        .hip(1, 0)
        .opencl([1.5, 1.5], [3.0, 4.0], Limit::Exact);
pub(super) const RSQRT: Record =
    Record::new::<Root<-2>>("rsqrt")
        .hip(2, 1)
        .opencl([1.0, 1.0], [2.0, 4.0], Ulp(2.0));
pub(super) const CBRT: Record =
    Record::new::<Root<3>>("cbrt")
        .hip(1, 1)
        .opencl([2.0, 2.0], [2.0, 4.0], Ulp(2.0));
pub(super) const RCBRT: Record = Record::new::<Root<-3>>("rcbrt").hip(1, 1);
pub(super) const ROOTN: Record =
    Record::new::<Rootn>("rootn").opencl([4.0, 5.0], [16.0, 16.0], Ulp(16.0));

/// A root of fixed degree, negative for its reciprocal.
struct Root<const DEGREE: i32>;

impl<const DEGREE: i32> Definition for Root<DEGREE> {
    const SHAPE: Shape = Shape::Unary;
    const USUAL: [(f64, f64); 2] = [if DEGREE % 2 == 0 {
        (1.0, 100.0)
    } else {
        (-1000.0, -9.0)
    }; 2];
    const HOMOGENEOUS: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        // Unlike `rootn`, the square roots keep the sign of a zero.
        Rootn::special(&[args[0], DEGREE.into()]).copysign(args[0])
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        if DEGREE.abs() == 2 {
            A::square_root(args[0], DEGREE < 0)
        } else {
            A::power(args[0], DEGREE.into(), true)
        }
    }

    fn exact(args: &[f64]) -> Exact {
        Rootn::exact(&[args[0], DEGREE.into()])
    }

    fn aim(s: &mut Sampler, log2: f64) {
        Rootn::aim(s, log2);
    }

    fn exact_input(s: &mut Sampler) {
        perfect_power(s, DEGREE);
    }

    fn hard_input(s: &mut Sampler) {
        if DEGREE == 2 {
            hard_square(s);
        } else {
            hard_near_one(s, DEGREE, true);
        }
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        sign_base(s, DEGREE % 2 != 0, drawn);
    }
}

struct Rootn;

impl Definition for Rootn {
    const SHAPE: Shape = Shape::WithInteger;
    const USUAL: [(f64, f64); 2] = [(-100.0, 100.0), (-10.0, 10.0)];
    const HAS_EXPONENT: bool = true;

    #[inline(always)]
    fn special(args: &[f64]) -> f64 {
        let (x, n) = (args[0], args[1]);
        let odd = is_odd(n);
        if (n == 0.0) | x.is_nan() | ((x < 0.0) & !odd) {
            f64::NAN
        } else {
            at_zero_or_infinity(x, n, odd)
        }
    }

    #[inline(always)]
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate {
        A::power(args[0], args[1], true)
    }

    fn exact(args: &[f64]) -> Exact {
        let (x, n) = (args[0], args[1] as i32);
        if n.unsigned_abs() <= 3 {
            let (odd, exponent) = big::odd_parts(x);
            return big::integer_root(odd.into(), exponent, n);
        }
        exact_power(x, n.signum().into(), n.unsigned_abs())
    }

    fn aim(s: &mut Sampler, log2: f64) {
        let size = s.format.encode(exp(log2 * LN_2).to_f64());
        s.floats.push(size.clamp(1, s.format.infinity() - 1));
        s.n = if s.one_in(2) {
            s.integer(-8, 8)
        } else {
            s.any_integer()
        };
    }

    fn exact_input(s: &mut Sampler) {
        s.n = small_degree(s);
        perfect_power(s, s.n);
    }

    fn hard_input(s: &mut Sampler) {
        s.n = small_degree(s);
        hard_near_one(s, s.n, true);
    }

    fn add_signs(s: &mut Sampler, drawn: Drawn) {
        sign_base(s, s.n % 2 != 0, drawn);
    }
}

/// x = r^degree. A reciprocal root is a float only for a power of two.
fn perfect_power(s: &mut Sampler, degree: i32) {
    let root = if degree > 0 {
        odd_root(s, s.format.precision(), degree)
    } else {
        1
    };
    push_scaled(s, root.pow(degree.unsigned_abs()), degree.abs(), 1);
}

/// Solves m² ≡ k modulo 2^(p+2) for a small k by Hensel lifting. Then m² − k is a float, and
/// its root is about k·2^-p ULP from the midpoint m.
fn hard_square(s: &mut Sampler) {
    let p = s.format.precision();
    loop {
        let k = 1 + 8 * (i128::from(s.of_any_length(p / 4)) * s.sign() as i128);
        let mut m = 1_i128;
        for bit in 3..p + 2 {
            m += ((m * m - k) >> bit & 1) << (bit - 1);
        }
        let m = m.max((1 << (p + 1)) - m);
        let square = m * m - k;
        if square.ilog2() - square.trailing_zeros() < p as u32 {
            return push_scaled(s, (square >> ((p + 2) & !1)) as u64, 2, 1);
        }
    }
}
