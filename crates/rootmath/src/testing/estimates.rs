//! The test of an [`Estimate`] against its bound.

use cpumath_simd::vector::Simd;

use crate::cores::exp::estimate::Estimate;

/// The estimate of a magnitude, times the result's `sign`.
pub fn signed<S: Simd<f64>>(mut magnitude: Estimate<S, f64>, sign: f64) -> Estimate<S, f64> {
    (magnitude.value.high, magnitude.value.low) =
        (magnitude.value.high * sign, magnitude.value.low * sign);
    magnitude
}

/// Probes the `f64` fast tier and middle tier, on the arguments that pass a filter. The expression gives both
/// tiers' estimates of the result's magnitude. The two budgets are their least relative radii.
macro_rules! in_both_tiers {
    ($function:expr, $filter:expr, $budgets:expr, |$x:ident| $estimates:expr) => {{
        use $crate::testing::estimates::signed;
        use $crate::testing::{Budget, Probe, cases, each_kind};
        let [mut fast, mut middle] = ["fast tier", "middle tier"]
            .map(|tier| Probe::new(std::format!("{}, {tier}", $function), 0.05));
        let budgets = $budgets.map(Budget::Relative);
        for (x, exact) in cases::<f64>($function) {
            if $filter(x) {
                let sign = exact.round::<f64>().signum();
                let claims = each_kind!(s => { let $x = Vector::splat(s, x); signed($estimates.0, sign).enclosure() });
                fast.check(&x, exact, budgets[0], claims);
                let claims = each_kind!(s => { let $x = Vector::splat(s, x); signed($estimates.1, sign).triple() });
                middle.check(&x, exact, budgets[1], claims);
            }
        }
    }};
}
pub(crate) use in_both_tiers;
