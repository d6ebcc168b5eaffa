//! Runs several implementations in turn and summarises their times.

use std::time::Duration;

#[cfg(not(target_family = "wasm"))]
use cpu_time::ThreadTime;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
#[cfg(target_family = "wasm")]
use std::time::Instant as ThreadTime;

/// Makes a number of calls and returns the time that they took.
pub type Timer<'a> = Box<dyn FnMut(u64) -> Duration + 'a>;

/// Keeps the time that other programs held the core out of a timer that uses only this thread.
pub fn on_this_thread<'a>(mut timer: impl FnMut(u64) -> Duration + 'a) -> Timer<'a> {
    Box::new(move |calls| {
        // This clock spans more than the timer's own, so it shows less only after an interruption.
        let start = ThreadTime::now();
        timer(calls).min(start.elapsed())
    })
}

/// How long to spend on a row.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The least length of one sample.
    sample: Duration,
    /// The number of rounds, if they fit in `budget`.
    rounds: usize,
    /// The number of rounds, even if they do not.
    least_rounds: usize,
    budget: Duration,
}

impl Effort {
    /// For published figures.
    pub const FULL: Self = Self {
        sample: Duration::from_micros(250),
        rounds: 21,
        least_rounds: 7,
        budget: Duration::from_millis(300),
    };
    /// For `--quick`.
    pub const QUICK: Self = Self {
        sample: Duration::from_micros(100),
        rounds: 9,
        least_rounds: 3,
        budget: Duration::from_millis(40),
    };
}

/// Past this length a call brings its own data into the caches and needs no warm-up.
const LONG_CALL: Duration = Duration::from_millis(2);

/// Nanoseconds per call, for each timer and round. A round takes one sample of each timer, so that
/// a drift in the machine's speed touches all of them alike, and in a new order, so that none
/// always inherits the caches from the same other.
pub fn in_turn(timers: &mut [&mut Timer<'_>], effort: Effort) -> Vec<Vec<f64>> {
    let plans: Vec<_> = timers
        .iter_mut()
        .map(|timer| calibrate(timer, effort.sample))
        .collect();
    let mut samples = vec![Vec::new(); timers.len()];
    let mut spent = Duration::ZERO;
    let mut order: Vec<_> = (0..timers.len()).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for round in 0..effort.rounds {
        if round >= effort.least_rounds && spent > effort.budget {
            break;
        }
        order.shuffle(&mut rng);
        for &i in &order {
            let (timer, (warm_up, calls)) = (&mut timers[i], plans[i]);
            // The previous timer leaves its own code in the predictors, and maybe other data in
            // the caches.
            spent += timer(warm_up);
            let time = timer(calls);
            spent += time;
            samples[i].push(time.as_secs_f64() * 1e9 / calls as f64);
        }
    }
    samples
}

/// The number of calls to warm up with, and the number that fills a sample.
fn calibrate(timer: &mut Timer<'_>, sample: Duration) -> (u64, u64) {
    let mut calls = 1;
    loop {
        // The better of two, or one interruption would leave every sample too short.
        let time = timer(calls).min(timer(calls));
        if time >= sample / 4 {
            let call = time.div_f64(calls as f64);
            let calls = (sample.div_duration_f64(time) * calls as f64).ceil() as u64;
            let warm_up = (calls / 4).max(4);
            return (if call < LONG_CALL { warm_up } else { 0 }, calls);
        }
        calls *= 4;
    }
}

/// The quartiles of some samples.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// The lower quartile.
    pub low: f64,
    /// The median.
    pub median: f64,
    /// The upper quartile.
    pub high: f64,
}

impl Spread {
    /// The quartiles of `samples`, which are NaN if there are none.
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = samples.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let quartile = |k: usize| *sorted.get(sorted.len() * k / 4).unwrap_or(&f64::NAN);
        Self {
            low: quartile(1),
            median: quartile(2),
            high: quartile(3),
        }
    }

    /// The quartiles of the ratios of samples taken in the same round.
    pub fn of_ratios(numerators: &[f64], denominators: &[f64]) -> Self {
        Self::of(numerators.iter().zip(denominators).map(|(n, d)| n / d))
    }

    /// Half the distance between the quartiles, in percent of the median.
    pub fn percent(self) -> f64 {
        50.0 * (self.high - self.low) / self.median
    }
}
