//! `cargo xtask bench-formulas`: formulas, compiled as any user's are, beside other ways to do their jobs.

mod newcomers;
mod race;

use std::hint::black_box;

use clap::Parser;
use cpumath_simd::{self as simd, Backend};
use rootmath::{Formula, formula, slice};

use race::{race, race_on, scattered};

/// Times formulas on the back end that CPUMATH_BACKEND names, or else the best. Above 1× the formula is faster.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench-formulas")]
struct Options;

fn built_ins<T: rootmath::Float>() {
    let a = black_box(T::from_f64(1e-6));
    race::<T>(
        ("add_scaled", &|[x, d, ..]| {
            formula!(|x: T, d| d + x * a).update([x], [d])
        }),
        &[("the kernel", &|[x, d, ..]| simd::add_scaled(a, x, d))],
    );
    race::<T>(
        ("dot", &|[x, y, ..]| {
            _ = black_box(formula!(|x: T, y| x * y).sum([x, y]))
        }),
        &[("the kernel", &|[x, y, ..]| _ = black_box(simd::dot(x, y)))],
    );
    race::<T>(
        ("exp", &|[x, d, ..]| formula!(|x: T| x.exp()).map([x], [d])),
        &[("the slice form", &|[x, d, ..]| slice::exp(x, d))],
    );
}

/// Thirty operations.
macro_rules! thirty {
    ($x:expr) => {{
        let (x, mut sum) = ($x, $x);
        for _ in 0..15 {
            sum = sum * x + 0.125;
        }
        sum
    }};
}

fn helpers() {
    let helper = formula!(|x: f32| thirty!(x));
    race::<f32>(
        ("helper", &|[x, d, ..]| {
            formula!(|x: f32| helper.at(x) + helper.at(-x)).map([x], [d])
        }),
        &[("written out", &|[x, d, ..]| {
            formula!(|x: f32| thirty!(x) + thirty!(-x)).map([x], [d])
        })],
    );
}

fn adam() {
    let [rate, b1, b2, epsilon] = black_box([1e-3, 0.9, 0.999, 1e-8f32]);
    let step = formula!(|g: f32, w, m, v| {
        let (m, v) = (b1 * m + (1.0 - b1) * g, b2 * v + (1.0 - b2) * (g * g));
        (w - rate * (m / (v.sqrt() + epsilon)), m, v)
    });
    let chain = |[g, w, m, v, spare]: [&mut [f32]; 5]| {
        simd::scale(b1, m);
        simd::add_scaled(1.0 - b1, g, m);
        simd::scale(b2, v);
        simd::mul_into(g, g, spare);
        simd::add_scaled(1.0 - b2, spare, v);
        slice::rsqrt(v, spare);
        simd::mul(m, spare);
        simd::add_scaled(-rate, spare, w);
    };
    let plain = |[g, w, m, v, _]: [&mut [f32]; 5]| {
        for (&mut g, w, m, v) in itertools::izip!(g, w, m, v) {
            (*m, *v) = (b1 * *m + (1.0 - b1) * g, b2 * *v + (1.0 - b2) * (g * g));
            *w -= rate * (*m / (v.sqrt() + epsilon));
        }
    };
    race(
        ("Adam", &|[g, w, m, v, _]| step.update([g], [w, m, v])),
        &[
            ("a chain of calls that leaves out ε", &chain),
            ("the plain loop", &plain),
        ],
    );
}

/// The zeros of the second buffer do not take the side with the logarithm, and so must not slow it.
fn skipped_sides() {
    let entropy = formula!(|x: f32| if x > 0.0 { x * x.ln() } else { 0.0 });
    let by_select = formula!(|x: f32| x.gt(0.0).select(x * x.ln(), 0.0));
    race_on::<f32>(
        &[4096],
        |k, i| {
            if k == 1 && scattered(2 * i) < 0.5 {
                0.0
            } else {
                scattered(2 * i + 1)
            }
        },
        ("half zeros", &|[_, x, out, ..]| entropy.map([x], [out])),
        &[
            ("no zeros", &|[x, _, out, ..]| entropy.map([x], [out])),
            ("`select`", &|[_, x, out, ..]| by_select.map([x], [out])),
        ],
    );
}

fn sums() {
    macro_rules! both_ways {
        ($name:literal, |$x:ident: $type:ty, $y:ident| $term:expr) => {
            race_on::<$type>(
                &[16, 4096],
                |k, i| 2.0 * scattered(5 * i + k),
                ($name, &|[x, y, ..]| {
                    _ = black_box(formula!(|$x: $type, $y| $term).sum([x, y]))
                }),
                &[("the plain loop", &|[x, y, ..]| {
                    black_box(x.iter().zip(y).map(|(&$x, &mut $y)| $term).sum::<$type>());
                })],
            )
        };
    }
    both_ways!("short sum", |x: f32, y| (x - y).abs());
    both_ways!("long sum", |x: f32, y| (x - y).clamp(-1.0, 1.0)
        * (x + y)
        * 0.5
        + y);
    both_ways!("long sum", |x: f64, y| (x - y).clamp(-1.0, 1.0)
        * (x + y)
        * 0.5
        + y);
}

fn main() {
    Options::parse();
    println!("On {}", Backend::active());
    built_ins::<f32>();
    built_ins::<f64>();
    helpers();
    adam();
    skipped_sides();
    sums();
    newcomers::all();
}
