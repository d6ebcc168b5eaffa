//! The normal distribution function and the inverses, which MPFR lacks, from its `erf` and `erfc`.

use super::{Mpfr, NEAREST, Number, Ptr};
use std::ffi::{c_int, c_long};
use ulp_check::Function;

const BITS: c_long = 320;

impl Mpfr {
    /// Sets `out` to `erfinv`, `normcdf` or `normcdfinv` of x, and gives the sign of its rounding error.
    ///
    /// # Safety
    /// `out` must point to a live, initialised number.
    pub(super) unsafe fn normal(&self, out: Ptr, function: Function, x: f64) -> c_int {
        let tails = 2.0 * x.min(1.0 - x);
        let (mut size, factor, sign) = match function {
            Function::Normcdf => (self.twice_normcdf(x), 0.25, 1.0),
            Function::Erfinv => (self.inverse(x.abs(), 1.0 - x.abs()), 1.0, x),
            _ => (self.inverse(1.0 - tails, tails), 2.0, x - 0.5),
        };
        let mut factor = self.number(BITS, factor);
        let mut zero = self.number(53, -0.0);
        let (size, factor) = (&raw mut size.0, &raw mut factor.0);
        // SAFETY: all the numbers are live and initialised, and MPFR allows aliasing.
        let ternary = unsafe {
            (self.sqrt)(factor, factor, NEAREST);
            (self.mul_d)(factor, factor, 1_f64.copysign(sign), NEAREST);
            (self.fma)(out, size, factor, &mut zero.0, NEAREST)
        };
        // The tail is negligible even at that precision.
        let is_saturated = function == Function::Normcdf && x > 0.0 && x.is_finite();
        if ternary == 0 && is_saturated {
            1
        } else {
            ternary
        }
    }

    /// erfc(−x/√2), to [`BITS`] beyond the term in x.
    fn twice_normcdf(&self, x: f64) -> Number<'_> {
        let mut result = self.number(BITS - x.abs().log2().clamp(-1100.0, 0.0) as c_long, 0.5);
        let t = &raw mut result.0;
        // SAFETY: the number is live and initialised, and MPFR allows aliasing.
        unsafe {
            (self.sqrt)(t, t, NEAREST);
            (self.mul_d)(t, t, -x, NEAREST);
            (self.erfc)(t, t, NEAREST);
        }
        result
    }

    /// The z with erf z = a and erfc z = q, of which the smaller is exact.
    ///
    /// erf and ln erfc are concave, so Newton's method on either converges from one side. The first
    /// steps reach 64 bits, and each later one doubles them.
    fn inverse(&self, a: f64, q: f64) -> Number<'_> {
        if a == 0.0 || q == 0.0 {
            return self.number(53, a / q.abs());
        } else if q < 0.0 || q.is_nan() {
            return self.number(53, f64::NAN);
        }
        let mut root = self.number(53, if a < 0.5 { 0.0 } else { (-q.ln()).sqrt() });
        for bits in [72, 72, 72, 72, 72, 128, 200, BITS] {
            let [mut next, mut step, mut other, mut target] =
                [0.0, 0.0, -1.0, q].map(|value| self.number(bits, value));
            let (z, step, t) = (&raw mut root.0, &raw mut step.0, &raw mut other.0);
            let (out, target) = (&raw mut next.0, &raw mut target.0);
            // SAFETY: all the numbers are live and initialised, and MPFR allows aliasing.
            unsafe {
                if a < 0.5 {
                    (self.erf)(step, z, NEAREST);
                    (self.sub_d)(step, step, a, NEAREST);
                    (self.mul_d)(step, step, -1.0, NEAREST);
                } else {
                    (self.erfc)(step, z, NEAREST);
                    (self.div)(target, step, target, NEAREST);
                    (self.log)(target, target, NEAREST);
                    (self.fma)(step, step, target, out, NEAREST);
                }
                // `out` is still zero. The factor is e^(z²)·√π/2.
                (self.acos)(t, t, NEAREST);
                (self.sqrt)(t, t, NEAREST);
                (self.fma)(step, step, t, out, NEAREST);
                (self.fma)(t, z, z, out, NEAREST);
                (self.exp)(t, t, NEAREST);
                (self.mul_2si)(t, t, -1, NEAREST);
                (self.fma)(out, step, t, z, NEAREST);
            }
            root = next;
        }
        root
    }
}
