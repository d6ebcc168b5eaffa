//! European calls by Black and Scholes's formula, and one of them by Monte Carlo, in `f64`.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use cpumath_simd as simd;
use programs_base::{hash, note, race, say};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rootmath::{Formula, formula};

mod flags {
    xflags::xflags! {
        cmd options {
            /// The number of options to price, up to 10^7 (default: 1000000)
            optional --options count: usize
            /// Pairs of Monte Carlo paths, from 100 to 10^7 (default: 1000000)
            optional --pairs count: usize
            /// The seed of the options and the paths (default: 1)
            optional --seed number: u64
        }
    }
}

/// The risk-free rate, a year.
const RATE: f64 = 0.03;
const RESULTS: [&str; 6] = ["price", "delta", "gamma", "vega", "theta", "rho"];
/// The spot, strike, years to expiry and volatility of the option that is simulated.
const SIMULATED: [f64; 4] = [100.0, 105.0, 1.5, 0.25];

fn main() -> ExitCode {
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Options::from_env()?;
    let [options, pairs] = [args.options, args.pairs].map(|count| count.unwrap_or(1_000_000));
    ensure!(
        (1..=10_000_000).contains(&options),
        "--options must be from 1 to 10000000"
    );
    ensure!(
        (100..=10_000_000).contains(&pairs),
        "--pairs must be from 100 to 10000000"
    );
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(args.seed.unwrap_or(1));
    let mut draw = |count, [low, high]: [f64; 2]| {
        Vec::from_iter((0..count).map(|_| low + (high - low) * rng.random::<f64>()))
    };
    price_book(
        [[50.0, 150.0], [50.0, 150.0], [0.1, 3.0], [0.1, 0.6]].map(|range| draw(options, range)),
    )?;
    // The first are above 0, for their logarithm.
    simulate([[1.0, 0.0], [0.0, 1.0]].map(|range| draw(pairs, range)))
}

/// The price and its Greeks, from the spot, strike, years to expiry and volatility.
fn black_scholes() -> impl Formula<f64, 4, 6> {
    let cdf = formula!(|x: f64| 0.5 * (x * -FRAC_1_SQRT_2).erfc());
    formula!(|spot: f64, strike, years, volatility| {
        let root = years.sqrt();
        let spread = volatility * root;
        let d1 = ((spot / strike).ln() + RATE * years) / spread + 0.5 * spread;
        let density = (-0.5 * d1 * d1).exp() * TAU.sqrt().recip();
        let (delta, owed) = (
            cdf.at(d1),
            strike * (-RATE * years).exp() * cdf.at(d1 - spread),
        );
        let vega = spot * density * root;
        let theta = -0.5 * vega * volatility / years - RATE * owed;
        [
            spot * delta - owed,
            delta,
            density / (spot * spread),
            vega,
            theta,
            years * owed,
        ]
    })
}

/// The same on the standard library, to time against. That has no `erfc` yet, so `libm` gives it.
fn plain_black_scholes([spot, strike, years, volatility]: [f64; 4]) -> [f64; 6] {
    let cdf = |x: f64| 0.5 * libm::erfc(x * -FRAC_1_SQRT_2);
    let root = years.sqrt();
    let spread = volatility * root;
    let d1 = ((spot / strike).ln() + RATE * years) / spread + 0.5 * spread;
    let density = (-0.5 * d1 * d1).exp() * TAU.sqrt().recip();
    let (delta, owed) = (cdf(d1), strike * (-RATE * years).exp() * cdf(d1 - spread));
    let vega = spot * density * root;
    let theta = -0.5 * vega * volatility / years - RATE * owed;
    [
        spot * delta - owed,
        delta,
        density / (spot * spread),
        vega,
        theta,
        years * owed,
    ]
}

fn price_book(book: [Vec<f64>; 4]) -> Result<()> {
    let (book, count) = (book.each_ref().map(Vec::as_slice), book[0].len());
    let blank = || RESULTS.map(|_| vec![f64::NAN; count]);
    let (mut serial, mut threaded, mut plain) = (blank(), blank(), blank());
    race(
        "book",
        || black_scholes().map(book, serial.each_mut().map(Vec::as_mut_slice)),
        || {
            for i in 0..count {
                for (column, result) in plain
                    .iter_mut()
                    .zip(plain_black_scholes(book.map(|x| x[i])))
                {
                    column[i] = result;
                }
            }
        },
    );
    let start = Instant::now();
    black_scholes()
        .par()
        .map(book, threaded.each_mut().map(Vec::as_mut_slice));
    note!(
        "book on {} threads: {:.2?}",
        rayon::current_num_threads(),
        start.elapsed()
    );
    ensure!(threaded == serial, "the threads changed a result");

    say!("book: options {count}")?;
    for ((name, ours), plain) in RESULTS.iter().zip(&threaded).zip(&plain) {
        let [mean, plain] = [ours, plain].map(|column| simd::sum(column) / count as f64);
        say!("{name}: mean {mean:.12}, hash {}", hash(ours))?;
        note!("{name} in plain Rust: mean {plain:.12}");
    }
    Ok(())
}

fn simulate([u, v]: [Vec<f64>; 2]) -> Result<()> {
    let [spot, strike, years, volatility] = SIMULATED;
    let (drift, spread) = (
        (RATE - 0.5 * volatility * volatility) * years,
        volatility * years.sqrt(),
    );
    let discount = rootmath::exp(-RATE * years);

    let payoff = formula!(|z: f64| (spot * (drift + spread * z).exp() - strike).max(0.0));
    // Box and Muller's two independent normal variates from two uniform ones.
    let pair = formula!(|u: f64, v| {
        let radius = (-2.0 * u.ln()).sqrt();
        let (sin, cos) = (2.0 * PI * v).sin_cos();
        0.5 * discount * (payoff.at(radius * cos) + payoff.at(radius * sin))
    });
    let plain_pair = |(u, v): (&f64, &f64)| {
        let payoff = |z: f64| (spot * (drift + spread * z).exp() - strike).max(0.0);
        let radius = (-2.0 * u.ln()).sqrt();
        let (sin, cos) = (2.0 * PI * v).sin_cos();
        0.5 * discount * (payoff(radius * cos) + payoff(radius * sin))
    };

    let n = u.len() as f64;
    let (serial, plain) = race(
        "Monte Carlo",
        || pair.sum([&u, &v]) / n,
        || u.iter().zip(&v).map(plain_pair).sum::<f64>() / n,
    );
    let mut payoffs = vec![0.0; u.len()];
    pair.par().map([&u, &v], [&mut payoffs]);
    let price = simd::par::sum(&payoffs) / n;
    ensure!(price == serial, "the threads changed the price");
    let error = (simd::variance(&payoffs).unwrap_or_default() / (n - 1.0)).sqrt();
    let exact = black_scholes().at(SIMULATED)[0];
    say!(
        "Monte Carlo: price {price:.12}, standard error {error:.6}, closed form {exact:.12}, off by {:.2} errors, hash {}",
        (price - exact) / error,
        hash(&payoffs)
    )?;
    note!("Monte Carlo in plain Rust: price {plain:.12}");
    Ok(())
}
