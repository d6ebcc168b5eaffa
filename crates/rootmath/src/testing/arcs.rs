//! The probes that the inverse trigonometric functions share.

use core::fmt::Debug;
use std::format;

use cpumath_simd::vector::Simd;
use ulp_check::{Exact, Function};

use super::probe::{Budget, Claim, Claims, Probe};
use crate::arith::DoubleWord;
use crate::cores::arc_double::Arc;
use crate::cores::arc_triple;
use crate::tables::layout::ArcSteps;
use crate::width::U;

/// Probes of the fast path of `f64` and of the middle tier.
pub struct ArcProbes {
    steps: &'static ArcSteps,
    fast: Probe,
    middle: Probe,
}

impl ArcProbes {
    pub fn new(function: Function, steps: &'static ArcSteps) -> Self {
        Self {
            steps,
            fast: Probe::new(format!("{function} in pairs of f64"), 0.2),
            middle: Probe::new(format!("{function} in triple words"), 0.1),
        }
    }

    /// What both tiers claim for a reduced angle, with the sign of `exact`.
    pub fn claims<S: Simd<f64>>(&self, arc: Arc<S>, exact: Exact) -> [Option<Claim>; 2] {
        assert!(arc.t.high.lane(0).abs() <= self.steps.radius);
        let sign = (arc.whole.high + arc.t.high).lane(0).signum() * exact.round::<f64>().signum();
        let [whole, t] = [arc.whole, arc.t].map(|DoubleWord { high, low }| DoubleWord {
            high: high * sign,
            low: low * sign,
        });
        let (arc, steps) = (Arc { whole, t }, self.steps);
        [
            arc.enclosure(steps).claim(),
            arc_triple::angle(arc, steps).claim(),
        ]
    }

    pub fn check(&mut self, input: &dyn Debug, exact: Exact, claims: [[Option<Claim>; 2]; 4]) {
        // Eight roundings of a low word of 2^−51, in a result of 2^−6.
        let budget = Budget::Relative(8.0 * U * 2_f64.powi(-45));
        self.fast
            .check(input, exact, budget, claims.map(|both| both[0]));
        self.middle.check(
            input,
            exact,
            Budget::Relative(0.0),
            claims.map(|both| both[1]),
        );
    }
}

/// Has the probes check a reduced angle, made with a token of each kind.
macro_rules! each_arc {
    ($probes:ident, $input:expr, $exact:ident, $s:ident => $arc:expr) => {{
        use cpumath_simd::vector::{Pair, Scalar};
        use $crate::testing::Fused;
        let claims = each_arc!(@with $probes, $exact, $s => $arc; Scalar, Fused, Pair(Scalar), Pair(Fused));
        $probes.check(&$input, $exact, claims);
    }};
    (@with $probes:ident, $exact:ident, $s:ident => $arc:expr; $($token:expr),*) => {
        [$({ let $s = $token; $probes.claims($arc, $exact) }),*]
    };
}
pub(crate) use each_arc;
