//! Random inputs. They are made with the oracle's own arithmetic and never the platform's maths
//! library, so a seed means the same on every machine.

use super::{Distribution, difficult::INTEGERS};
use crate::{
    Format, Function,
    format::{scale, two_to},
    function::Family,
    oracle::estimate::{exp, ln, sum_of_squares},
};
use rand_xoshiro::{
    SplitMix64, Xoshiro256PlusPlus,
    rand_core::{RngCore, SeedableRng},
};
use std::f64::consts::LN_2;

/// About the mean length of a random vector.
pub(super) const MEAN_LEN: u64 = 64;

pub(super) struct Sampler<'a> {
    rng: Xoshiro256PlusPlus,
    difficult: &'a [u64],
    pub function: Function,
    pub format: Format,
    /// The input last drawn.
    pub floats: Vec<u64>,
    pub n: i32,
}

impl<'a> Sampler<'a> {
    pub fn new(function: Function, format: Format, difficult: &'a [u64], keys: [u64; 3]) -> Self {
        let mix = |seed: u64, key: u64| SplitMix64::seed_from_u64(seed ^ key).next_u64();
        let seed = keys.into_iter().fold(mix(0, function as u64), mix);
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            difficult,
            function,
            format,
            floats: Vec::new(),
            n: 0,
        }
    }

    /// Uniform in `0..bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.rng.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// Uniform in `low..=high`.
    pub fn integer(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as u64) as i32
    }

    pub fn one_in(&mut self, n: u64) -> bool {
        self.below(n) == 0
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.below(1 << 53) as f64 * two_to(-53))
    }

    pub fn sign(&mut self) -> f64 {
        1.0 - 2.0 * self.below(2) as f64
    }

    /// An integer of 1 to `bits` bits, each length being equally likely.
    pub fn of_any_length(&mut self, bits: i32) -> u64 {
        let top = 1 << self.integer(0, bits - 1);
        top + self.below(top)
    }

    /// The exponent of any binade.
    pub fn exponent(&mut self) -> i32 {
        self.integer(self.format.least_exponent(), self.format.max_exponent())
    }

    /// The bits of a positive float in [2^exponent, 2^(exponent + 1)), or in the nearest binade.
    pub fn in_binade(&mut self, exponent: i32) -> u64 {
        let format = self.format;
        let binade =
            exponent.clamp(format.least_exponent(), format.max_exponent()) - format.min_exponent();
        let significand = format.least_normal() + self.below(format.least_normal());
        (significand >> (-binade).max(0)) + binade.max(0) as u64 * format.least_normal()
    }

    /// The number of floats in the next input. Vectors are mostly short, and now and then very long.
    pub fn arity(&mut self) -> usize {
        self.function.shape().floats().unwrap_or_else(|| {
            let longest = match self.below(1024) {
                0 => 20_000,
                1..=48 => 1_100,
                49..=700 => 80,
                _ => 8,
            };
            1 + self.below(longest) as usize
        })
    }

    pub fn push(&mut self, value: f64) {
        self.floats.push(self.format.encode(value));
    }

    /// Makes the next input from as many calls of `float` as it takes floats.
    fn fill(&mut self, mut float: impl FnMut(&mut Self) -> u64) {
        for _ in 0..self.arity() {
            let bits = float(self);
            self.floats.push(bits);
        }
    }

    pub fn draw(&mut self, distribution: Distribution) {
        let format = self.format;
        self.floats.clear();
        match distribution {
            Distribution::Bits => {
                self.fill(|s| s.rng.next_u64() >> (64 - format.width()));
                self.n = self.rng.next_u64() as i32;
                return;
            }
            Distribution::Difficult => {
                self.fill(|s| s.difficult[s.below(s.difficult.len() as u64) as usize]);
                self.n = INTEGERS[self.below(INTEGERS.len() as u64) as usize];
                return;
            }
            Distribution::OpenCl => return self.opencl(),
            Distribution::Exponents => {
                self.fill(|s| {
                    let exponent = s.exponent();
                    s.in_binade(exponent)
                });
                self.n = self.any_integer();
            }
            Distribution::Similar => self.similar(),
            Distribution::Spread => {
                let log2 = self.uniform(
                    format.least_exponent().into(),
                    (format.max_exponent() + 1).into(),
                );
                self.aim(log2);
            }
            Distribution::Extremes => {
                let edges = [
                    format.max_exponent() + 1,
                    format.min_exponent(),
                    format.least_exponent(),
                    format.least_exponent() - 1,
                ];
                let edge = edges[self.below(4) as usize];
                let reach = two_to(self.integer(-format.precision(), 4));
                let log2 = f64::from(edge) + self.uniform(-reach, reach);
                self.aim(log2);
            }
            Distribution::Exact => self.exact(),
            Distribution::NearMidpoint => self.near_midpoint(),
        }
        self.add_signs(distribution);
    }

    /// Negates arguments at random, mostly where that keeps them in the domain.
    fn add_signs(&mut self, distribution: Distribution) {
        let format = self.format;
        let in_domain = match self.function.family() {
            Family::Norm { .. } => {
                self.floats
                    .iter_mut()
                    .for_each(|bits| *bits ^= self.rng.next_u64() & format.sign());
                return;
            }
            Family::Root(degree) => degree % 2 != 0,
            Family::Rootn => self.n % 2 != 0,
            Family::Pown => true,
            Family::Pow => {
                if matches!(
                    distribution,
                    Distribution::Exponents | Distribution::Similar
                ) {
                    self.floats[1] ^= self.rng.next_u64() & format.sign();
                }
                self.function == Function::Pow && format.decode(self.floats[1]).fract() == 0.0
            }
        };
        let constructed = matches!(
            distribution,
            Distribution::Exact | Distribution::NearMidpoint
        );
        if (in_domain || (!constructed && self.one_in(32))) && self.one_in(2) {
            self.floats[0] ^= format.sign();
        }
    }

    fn any_integer(&mut self) -> i32 {
        self.of_any_length(31) as i32 * self.sign() as i32
    }

    fn opencl(&mut self) {
        let (low, high) = match self.function {
            Function::Cbrt | Function::Rcbrt => (-1000.0, -9.0),
            Function::Sqrt | Function::Rsqrt | Function::Pow | Function::Powr | Function::Pown => {
                (1.0, 100.0)
            }
            _ => (-100.0, 100.0),
        };
        self.fill(|s| {
            let is_exponent = s.function.family() == Family::Pow && !s.floats.is_empty();
            s.format.encode(if is_exponent {
                s.uniform(1.0, 10.0)
            } else {
                s.uniform(low, high)
            })
        });
        self.n = self.integer(
            if self.function == Function::Rootn {
                -10
            } else {
                1
            },
            10,
        );
    }

    fn similar(&mut self) {
        let anywhere = matches!(
            self.function.family(),
            Family::Root(_) | Family::Norm { .. }
        );
        let top = if anywhere { self.exponent() } else { 3 };
        // Past half the precision, a square no longer matters to a sum.
        let spread = if self.one_in(4) {
            self.format.precision() / 2 + 3
        } else if anywhere {
            2
        } else {
            6
        };
        self.fill(|s| {
            let exponent = top - s.integer(0, spread);
            s.in_binade(exponent)
        });
        self.n = self.integer(-32, 32);
    }

    /// Arguments whose result is near 2^`log2`. Roots cannot reach every size, so their argument is.
    fn aim(&mut self, log2: f64) {
        let format = self.format;
        let target = log2 * LN_2;
        match self.function.family() {
            Family::Root(_) | Family::Rootn => {
                self.floats.push(
                    format
                        .encode(exponential(target))
                        .clamp(1, format.infinity() - 1),
                );
                self.n = if self.one_in(2) {
                    self.integer(-8, 8)
                } else {
                    self.any_integer()
                };
            }
            Family::Norm { reciprocal } => {
                let direction: Vec<f64> = (0..self.arity())
                    .map(|_| self.uniform(0.001, 1.0))
                    .collect();
                let (squares, e) = sum_of_squares(&direction);
                let length = exp(if reciprocal { -target } else { target });
                let factor = length.value.hi / squares.hi.sqrt();
                for x in direction {
                    self.floats.push(
                        format
                            .encode(scale(x * factor, length.exponent - e))
                            .min(format.infinity() - 1),
                    );
                }
            }
            Family::Pown => {
                self.n = self.of_any_length(format.precision().min(31)) as i32 * self.sign() as i32;
                self.push(exponential(target / f64::from(self.n)));
            }
            Family::Pow => {
                let base = self.base();
                let y = target / ln(format.decode(base));
                self.floats.push(base);
                let whole = self.one_in(4);
                self.push(if whole { y.round() } else { y });
            }
        }
    }

    /// A base for an exponent that is not known: mostly positive, and often of modest size.
    pub fn any_base(&mut self) -> u64 {
        let format = self.format;
        let bits = match self.below(16) {
            0 => self.difficult[self.below(self.difficult.len() as u64) as usize],
            1 => format.encode(self.of_any_length(format.precision() / 2 + 1) as f64),
            2..=7 => {
                let exponent = self.integer(-8, 7);
                self.in_binade(exponent)
            }
            _ => self.base(),
        };
        if self.one_in(4) {
            bits ^ format.sign()
        } else {
            bits
        }
    }

    /// A positive base other than 1, half the time near 1.
    pub fn base(&mut self) -> u64 {
        let format = self.format;
        let bits = if self.one_in(2) {
            let steps = self.of_any_length(format.precision());
            if self.one_in(2) {
                format.one() + steps
            } else {
                format.one() - steps
            }
        } else {
            let exponent = self.exponent();
            self.in_binade(exponent)
        };
        bits + u64::from(bits == format.one())
    }
}

pub(super) fn exponential(t: f64) -> f64 {
    let estimate = exp(t);
    scale(estimate.value.hi, estimate.exponent)
}
