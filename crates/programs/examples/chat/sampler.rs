//! The choice of the next token.

use anyhow::{Result, ensure};
use cpumath_simd as simd;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub struct Sampler {
    temperature: f32,
    rng: Xoshiro256PlusPlus,
}

impl Sampler {
    pub fn new(temperature: f32, seed: u64) -> Result<Self> {
        ensure!(
            temperature == 0.0 || (0.001..=100.0).contains(&temperature),
            "--temperature must be 0, or from 0.001 to 100"
        );
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(Self { temperature, rng })
    }

    /// The likeliest token at a temperature of 0. Otherwise one drawn from softmax(logits / temperature).
    pub fn choose(&mut self, mut logits: Vec<f32>) -> u32 {
        let likeliest = simd::argmax(&logits).expect("the vocabulary is not empty");
        if self.temperature == 0.0 {
            return likeliest as u32;
        }
        simd::scale(1.0 / self.temperature, &mut logits);
        rootmath::logits::softmax_in_place(&mut logits);
        let mut left = self.rng.random::<f64>();
        let drawn = logits.iter().position(|&probability| {
            left -= f64::from(probability);
            left < 0.0
        });
        // Rounding may leave the probabilities a little short of 1.
        drawn.unwrap_or(likeliest) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(temperature: f32, seed: u64) -> [u32; 3] {
        let (mut sampler, mut counts) = (Sampler::new(temperature, seed).unwrap(), [0; 3]);
        for _ in 0..10_000 {
            counts[sampler.choose(vec![0.0, f32::NEG_INFINITY, rootmath::log(3.0)]) as usize] += 1;
        }
        counts
    }

    #[test]
    fn tokens_are_drawn_by_their_probabilities() {
        assert_eq!(counts(0.0, 1), [0, 0, 10_000]);
        // The odds are 1 to 3, and at half the temperature 1 to 9.
        assert!(matches!(counts(1.0, 1), [2350..2650, 0, _]));
        assert!(matches!(counts(0.5, 1), [900..1100, 0, _]));
        assert_eq!(counts(1.0, 1), counts(1.0, 1));
        assert_ne!(counts(1.0, 1), counts(1.0, 2));
    }
}
