//! Finds inputs whose result is near a midpoint, for any smooth function.
//!
//! Over a few floats the result, in ULP, is a + b·i + c·i². The convergents of b give the step i
//! that brings the linear part next to a midpoint, as in Lefèvre's search, and c limits how far
//! that holds. This reaches 2^(-p/3) ULP or better. Where b is nearly whole the first step is
//! Newton's, and reaches the distance of b from that integer: down to 2^-p ULP.

use crate::{
    Format,
    arith::{
        double_word::DoubleWord,
        estimate::{Estimate, split},
        number::Number,
        screen::{Estimates, Pending},
    },
    format::two_to,
    sampler::Sampler,
};

const ATTEMPTS: usize = 32;

/// The result near one input: a parabola in ULP, over the number of floats from that input.
struct Parabola {
    /// The distance from the nearest midpoint.
    offset: f64,
    /// The slope, minus the nearest integer.
    slope: f64,
    curvature: f64,
}

impl Parabola {
    /// The parabola through three results that are `stride` floats apart.
    fn through(results: [Estimate; 3], stride: f64, format: Format) -> Self {
        let binade = split(results[1].value.hi).1 + results[1].exponent;
        let ulp = binade.max(format.min_exponent()) - format.precision() + 1;
        let [before, at, after] = results.map(|result| result.value.scaled(result.exponent - ulp));
        let fraction = |x: DoubleWord| (x - DoubleWord::of(x.hi.round_ties_even())).hi;
        Self {
            offset: fraction(at - DoubleWord::of(at.hi.trunc()) - DoubleWord::of(0.5)),
            slope: fraction((after - before).times(0.5 / stride)),
            curvature: ((after - at) - (at - before)).hi.abs() / (2.0 * stride * stride),
        }
    }

    /// The number of floats to move by, of at most `reach`.
    fn step(&self, reach: f64) -> f64 {
        if self.slope.abs() < 1.0 / 1024.0 && self.curvature < self.slope.abs() {
            return (-self.offset / self.slope).round().clamp(-reach, reach);
        }
        // Moving by q floats moves the result by θ, modulo 1.
        let ((mut q, mut theta), mut last) = ((1_f64, self.slope), (0.0, 1.0));
        let (mut step, mut offset) = (0_f64, self.offset);
        while q.abs() < reach && theta != 0.0 {
            let times = (offset / theta).round_ties_even();
            let further = step - times * q;
            if further.abs() > reach || self.curvature * further * further > offset.abs() {
                break;
            }
            (step, offset) = (further, offset - times * theta);
            let quotient = (last.1 / theta).round_ties_even();
            let next = (last.0 - quotient * q, last.1 - quotient * theta);
            (last, (q, theta)) = ((q, theta), next);
        }
        step
    }
}

/// Moves the first argument of the sampler's input to the hardest one that is found near it.
pub(super) fn toward_midpoint(s: &mut Sampler, loops: [Estimates; 2]) {
    let (format, p) = (s.format, s.format.precision());
    let estimates = loops[usize::from(format == Format::F64)];
    let (stride, goal) = (1_i64 << (p / 3), two_to(-p / 3 - 4));
    let sign = s.floats[0] & format.sign();
    let second = [format.decode(s.floats[s.floats.len() - 1]); 3];
    let start = format.magnitude(s.floats[0]) as i64;
    let (mut size, mut least, mut pending) = (start, f64::INFINITY, Pending::EMPTY);
    for _ in 0..ATTEMPTS {
        size = size.clamp(stride + 1, format.infinity() as i64 - stride - 1);
        let first = [-stride, 0, stride].map(|i| format.decode((size + i) as u64 | sign));
        estimates([&first, &second, &second, &second], &mut pending);
        let mut step = 0;
        if (0..3).all(|i| pending.is_ordinary(i)) {
            let results = [0, 1, 2].map(|i| pending.estimate(i));
            let here = Parabola::through(results, stride as f64, format);
            let distance = here.offset.abs();
            if distance < least {
                (least, s.floats[0]) = (distance, size as u64 | sign);
            }
            if distance <= goal.min(here.slope.abs()) {
                return;
            }
            step = here.step(two_to(p - 3)) as i64;
        }
        size = match step {
            0 => start + (s.below(1 << (p - 3)) as i64 - (1 << (p - 4))),
            _ => size + step,
        };
    }
}
