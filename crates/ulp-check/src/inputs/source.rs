//! Anything that a check can take inputs from.

use crate::{Format, Shape, batch::Rows, format::two_to, sampler::Sampler};
use std::ops::Range;

/// Inputs in numbered batches, which any thread can make on its own.
pub(crate) trait Source: Sync {
    fn count(&self) -> u64;

    fn batches(&self) -> u64;

    /// Pushes the inputs of a batch.
    fn fill(&self, number: u64, rows: &mut Rows);
}

/// One input, with its floats as bit patterns.
#[derive(Clone)]
pub(crate) struct Point {
    pub floats: Vec<u64>,
    pub n: i32,
}

/// The length of a batch of the sources here: odd, so that vector loops have a tail.
const BATCH_LEN: u64 = 1021;

fn range(number: u64, count: u64) -> Range<u64> {
    number * BATCH_LEN..count.min((number + 1) * BATCH_LEN)
}

impl Source for &[Point] {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn batches(&self) -> u64 {
        self.count().div_ceil(BATCH_LEN)
    }

    fn fill(&self, number: u64, rows: &mut Rows) {
        for point in range(number, self.count()).map(|i| &self[i as usize]) {
            rows.push(&point.floats, point.n);
        }
    }
}

/// Random arguments of up to 2^10. Most functions do all their work there, and few uniform bit
/// patterns fall there.
pub(crate) struct Moderate {
    pub shape: Shape,
    pub format: Format,
    pub count: u64,
    pub seed: u64,
}

impl Source for Moderate {
    fn count(&self) -> u64 {
        self.count
    }

    fn batches(&self) -> u64 {
        self.count.div_ceil(BATCH_LEN)
    }

    fn fill(&self, number: u64, rows: &mut Rows) {
        let mut s = Sampler::new(self.shape, self.format, &[self.seed, number]);
        for _ in range(number, self.count) {
            s.floats.clear();
            s.fill(|s| {
                let reach = two_to(s.integer(-2, 10));
                s.format.encode(s.uniform(-reach, reach))
            });
            let n = s.integer(-32, 32);
            rows.push(&s.floats, n);
        }
    }
}
