//! Times a job beside its plain Rust version.

use std::hint::black_box;
use std::time::{Duration, Instant};

use cpumath_simd::Backend;

use crate::note;

/// Short jobs are repeated for this long, as one run of them is mostly noise.
const MIN_TOTAL: Duration = Duration::from_millis(100);

/// Runs both versions in turn, reports the best time of each on stderr and returns their results.
pub fn race<T>(job: &str, mut ours: impl FnMut() -> T, mut plain: impl FnMut() -> T) -> (T, T) {
    let start = Instant::now();
    let (mut our_best, mut plain_best) = (Duration::MAX, Duration::MAX);
    loop {
        let results = (
            timed(&mut ours, &mut our_best),
            timed(&mut plain, &mut plain_best),
        );
        if start.elapsed() >= MIN_TOTAL {
            note!(
                "{job}: {our_best:.2?} on {}, {plain_best:.2?} in plain Rust ({:.2}x its speed)",
                Backend::active(),
                plain_best.div_duration_f64(our_best)
            );
            return results;
        }
    }
}

fn timed<T>(job: impl FnOnce() -> T, best: &mut Duration) -> T {
    let start = Instant::now();
    let result = black_box(job());
    *best = start.elapsed().min(*best);
    result
}
