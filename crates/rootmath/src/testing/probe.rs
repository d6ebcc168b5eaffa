//! Tests a tier's error bound against the exact result.
//!
//! A [`Probe`] reads the two ends that a fast tier is about to round, so it sees each error constant
//! as it is used. It demands three things:
//!
//! 1. The exact result lies between the ends.
//! 2. The ends are as far apart as the derivation says. Samples cannot show that for a term which
//!    only the worst alignment of roundings reaches, so the test states that [`Budget`] again.
//!    A budget that is far below the radius on every input would test nothing, and is refused.
//! 3. Some input comes within a stated share of an end, which shows that the inputs probe the bound.

use core::fmt::Debug;
use std::string::String;
use std::vec::Vec;

use cpumath_simd::vector::Simd;
use ulp_check::Exact;

use crate::arith::{Enclosure, TripleWord, Wide};
use crate::width::Width;

/// What the first lane of a tier says about the exact result.
#[derive(Clone, Copy)]
pub struct Claim {
    base: f64,
    /// The centre minus the base, as a sum.
    offset: [f64; 4],
    radius: f64,
    /// The radius over the centre's distance from the base.
    of_step: f64,
    u: f64,
}

/// An enclosure, if there is one.
pub trait Claims {
    fn claim(self) -> Option<Claim>;
}

impl<S: Simd<T>, T: Width> Claims for Enclosure<S, T> {
    fn claim(self) -> Option<Claim> {
        let (base, scale) = (self.base.lane(0).to_f64(), self.scale.lane(0));
        let offsets = self.offsets.map(|offset| offset.lane(0));
        let ends = offsets.map(|offset| {
            let rounded = (scale * offset).to_f64();
            let lost = scale.to_f64().mul_add(offset.to_f64(), -rounded);
            [rounded, if S::FUSED && base != 0.0 { lost } else { 0.0 }]
        });
        let [[a, a_low], [b, b_low]] = ends.map(|end| end.map(|word| word / 2.0));
        let (offset, radius) = ([a, a_low, b, b_low], ((b - a) + (b_low - a_low)).abs());
        let [a, b] = offsets.map(T::to_f64);
        Some(Claim {
            base,
            offset,
            radius,
            of_step: ((b - a) / (b + a)).abs(),
            u: T::U,
        })
    }
}

/// The bound as it stands, which is how [`Wide::round_single`] reads it.
impl<S: Simd<f64>> Claims for Wide<S> {
    fn claim(self) -> Option<Claim> {
        let (base, scale, offsets) = (self.value, self.value, [-self.error, self.error]);
        Enclosure {
            base,
            scale,
            offsets,
        }
        .claim()
    }
}

impl<S: Simd<T>, T: Width> Claims for TripleWord<S, T> {
    fn claim(self) -> Option<Claim> {
        let base = self.top.high.lane(0).to_f64();
        Some(Claim {
            base,
            offset: [
                self.top.low.lane(0).to_f64(),
                self.rest.lane(0).to_f64(),
                0.0,
                0.0,
            ],
            radius: self.error.lane(0).to_f64(),
            of_step: 0.0,
            u: T::U,
        })
    }
}

impl Claims for Claim {
    fn claim(self) -> Option<Claim> {
        Some(self)
    }
}

impl<C: Claims> Claims for Option<C> {
    fn claim(self) -> Option<Claim> {
        self?.claim()
    }
}

/// The least radius that a derivation allows for one input.
#[derive(Clone, Copy)]
pub enum Budget {
    /// As a share of the result.
    Relative(f64),
    /// The same with one lane, and with several.
    ByLanes([f64; 2]),
    /// As a share of a [`NewtonStep`](crate::arith::NewtonStep)'s correction.
    OfStep(f64),
}

impl From<f64> for Budget {
    fn from(share: f64) -> Self {
        Self::Relative(share)
    }
}

/// Collects the checks of one fast tier. Dropping it checks what some input must do, and prints the
/// largest share of the radius that each kind of token has used.
pub struct Probe {
    name: String,
    reach: f64,
    worst: Vec<f64>,
    /// The largest share of a radius that its budget has accounted for.
    explained: f64,
}

/// The share of the radius that a budget must account for, on some input.
const LEAST_EXPLAINED: f64 = 1.0 / 16.0;

/// A relative error that the oracle's 128 bits cannot measure.
const RESOLUTION: f64 = 1.0 / (1_u128 << 124) as f64;

impl Probe {
    /// Each kind of token must use at least the share `reach` of the radius, on some input.
    pub fn new(name: impl Into<String>, reach: f64) -> Self {
        Self {
            name: name.into(),
            reach,
            worst: Vec::new(),
            explained: 0.0,
        }
    }

    /// Checks the claims that the kinds of token make about `exact`, up to a power of two.
    pub fn check(
        &mut self,
        input: &dyn Debug,
        exact: Exact,
        budget: Budget,
        claims: impl IntoIterator<Item = Option<Claim>>,
    ) {
        for (kind, claim) in claims.into_iter().enumerate() {
            self.worst.resize(self.worst.len().max(kind + 1), 0.0);
            let Some(Claim {
                base,
                offset,
                radius,
                of_step,
                u,
            }) = claim
            else {
                continue;
            };
            let centre = base + (offset[0] + offset[2]);
            let mut radius = radius / centre.abs();
            let (width, least) = match budget {
                Budget::Relative(least) => (radius, least),
                Budget::ByLanes(least) => (radius, least[kind / 2]),
                Budget::OfStep(least) => {
                    radius = radius.max(of_step * u / 4.0);
                    (of_step, least)
                }
            };
            let name = &self.name;
            assert!(
                width >= least,
                "{name}, kind {kind}: too narrow at {input:?}, {width:e} against {least:e}"
            );
            // The maximum passes over the NaN of 0/0.
            self.explained = self.explained.max(least / width);

            let scale = (centre.abs().log2() - exact.round::<f64>().abs().log2()).round();
            let parts = [base, offset[0], offset[1], offset[2], offset[3]];
            let share = exact.scaled(scale as i32).relative_error(&parts) / radius.max(RESOLUTION);
            assert!(
                share <= 1.0,
                "{name}, kind {kind}: {share} of the bound at {input:?}"
            );
            self.worst[kind] = share.max(self.worst[kind]);
        }
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let Self {
            name,
            reach,
            worst,
            explained,
        } = self;
        std::println!("{name}: {worst:.3?}, budget {explained:.3}");
        let is_probed = !worst.is_empty() && worst.iter().all(|share| share >= reach);
        assert!(
            is_probed || std::thread::panicking(),
            "{name} used only {worst:?} of its bound"
        );
        assert!(
            *explained >= LEAST_EXPLAINED || std::thread::panicking(),
            "{name}: the budget is empty, at most {explained:e} of the radius"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Probes the claim 1 ± 10^−6 about a number that is `error` above 1.
    fn probe(error: f64, budget: f64) {
        let claim = Claim {
            base: 1.0,
            offset: [0.0; 4],
            radius: 1e-6,
            of_step: 0.0,
            u: f64::U,
        };
        let (exact, budget) = (Exact::from(1.0 + error), Budget::Relative(budget));
        Probe::new("one", 0.1).check(&1.0, exact, budget, [Some(claim)]);
    }

    #[test]
    #[should_panic = "of the bound"]
    fn a_result_outside_the_ends_is_refused() {
        probe(2e-6, 9e-7);
    }

    #[test]
    #[should_panic = "too narrow"]
    fn a_radius_below_its_budget_is_refused() {
        probe(5e-7, 2e-6);
    }

    #[test]
    #[should_panic = "the budget is empty"]
    fn an_empty_budget_is_refused() {
        probe(5e-7, 0.0);
    }
}
