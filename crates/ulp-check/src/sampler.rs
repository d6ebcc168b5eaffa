//! Seeded draws of floats. They use the oracle's own arithmetic and never the platform's maths
//! library, so a seed means the same on every machine.

use crate::{Format, Shape, format::two_to};
use rand_xoshiro::{
    SplitMix64, Xoshiro256PlusPlus,
    rand_core::{RngCore, SeedableRng},
};

/// About the mean length of a random vector.
pub(crate) const MEAN_LEN: u64 = 64;

pub(crate) struct Sampler {
    rng: Xoshiro256PlusPlus,
    pub shape: Shape,
    pub format: Format,
    /// The input being drawn.
    pub floats: Vec<u64>,
    pub n: i32,
}

impl Sampler {
    pub fn new(shape: Shape, format: Format, keys: &[u64]) -> Self {
        let mix = |seed: u64, key: &u64| SplitMix64::seed_from_u64(seed ^ key).next_u64();
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(keys.iter().fold(0, mix)),
            shape,
            format,
            floats: Vec::new(),
            n: 0,
        }
    }

    pub fn bits(&mut self) -> u64 {
        self.rng.next_u64()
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

    /// The number of floats in the next input. Vectors are mostly short, and now and then very
    /// long.
    pub fn arity(&mut self) -> usize {
        self.shape.floats().unwrap_or_else(|| {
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
    pub fn fill(&mut self, mut float: impl FnMut(&mut Self) -> u64) {
        for _ in 0..self.arity() {
            let bits = float(self);
            self.floats.push(bits);
        }
    }

    pub fn any_integer(&mut self) -> i32 {
        self.of_any_length(31) as i32 * self.sign() as i32
    }

    /// Negates argument `k` half the time.
    pub fn either_sign(&mut self, k: usize) {
        self.floats[k] ^= self.bits() & self.format.sign();
    }

    /// [`either_sign`](Self::either_sign) for every float.
    pub fn any_signs(&mut self) {
        (0..self.floats.len()).for_each(|k| self.either_sign(k));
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
