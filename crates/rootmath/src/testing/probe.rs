//! The one test of every rounding test against its bound.
//!
//! A [`Probe`] reads the two ends that a fast path is about to round, so it sees each error constant
//! as it is used. It demands three things:
//!
//! 1. The exact result lies between the ends.
//! 2. The ends are as far apart as the derivation says. Samples cannot show that for a term which
//!    only the worst alignment of roundings reaches, so the test states that [`Budget`] again.
//! 3. Some input comes within a stated share of an end, which shows that the inputs probe the bound.

use core::fmt::Debug;
use std::string::String;
use std::vec::Vec;

use cpumath_simd::vector::Simd;
use ulp_check::Exact;

use crate::arith::{Enclosure, Wide};
use crate::width::Width;

/// The first lane of an [`Enclosure`].
#[derive(Clone, Copy)]
pub struct Claim {
    base: f64,
    /// Each end less the base, in two words.
    ends: [[f64; 2]; 2],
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
        let [a, b] = offsets.map(T::to_f64);
        Some(Claim {
            base,
            ends,
            of_step: ((b - a) / (b + a)).abs(),
            u: T::U,
        })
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
    /// As a share of a [`NewtonStep`](crate::arith::NewtonStep)'s correction.
    OfStep(f64),
}

/// Collects the checks of one fast path. Dropping it checks the third demand, and prints the largest
/// share of the radius that each kind of token has used.
pub struct Probe {
    name: String,
    reach: f64,
    worst: Vec<f64>,
}

impl Probe {
    /// Each kind of token must use at least the share `reach` of the radius, on some input.
    pub fn new(name: impl Into<String>, reach: f64) -> Self {
        Self {
            name: name.into(),
            reach,
            worst: Vec::new(),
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
                ends: [a, b],
                of_step,
                u,
            }) = claim
            else {
                continue;
            };
            let centre = base + (a[0] + b[0]) / 2.0;
            let mut radius = (((b[0] - a[0]) + (b[1] - a[1])) / centre).abs() / 2.0;
            let is_wide_enough = match budget {
                Budget::Relative(least) => radius >= least,
                Budget::OfStep(least) => {
                    radius = radius.max(of_step * u / 4.0);
                    of_step >= least
                }
            };
            let name = &self.name;
            assert!(
                is_wide_enough,
                "{name}, kind {kind}: too narrow at {input:?}"
            );

            let scale = (centre.abs().log2() - exact.round::<f64>().abs().log2()).round();
            let twice = [base, base, a[0], a[1], b[0], b[1]];
            let share = exact.scaled(scale as i32 + 1).relative_error(&twice) / radius;
            assert!(
                share <= 1.0,
                "{name}, kind {kind}: {share} of the bound at {input:?}"
            );
            self.worst[kind] = share.max(self.worst[kind]);
        }
    }

    /// [`check`](Self::check) for values whose bound is read as it stands, as by
    /// [`Wide::round_one`], and not only through their enclosures.
    pub fn check_wide<S: Simd<f64>>(
        &mut self,
        input: &dyn Debug,
        exact: Exact,
        budget: f64,
        values: impl IntoIterator<Item = Wide<S>>,
    ) {
        let claims = values.into_iter().map(|Wide { value, error }| {
            let (base, scale, offsets) = (value, value, [-error, error]);
            Enclosure {
                base,
                scale,
                offsets,
            }
            .claim()
        });
        self.check(input, exact, Budget::Relative(budget), claims);
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let Self { name, reach, worst } = self;
        std::println!("{name}: {worst:.3?}");
        let is_probed = !worst.is_empty() && worst.iter().all(|share| share >= reach);
        assert!(
            is_probed || std::thread::panicking(),
            "{name} used only {worst:?} of its bound"
        );
    }
}
