//! `cargo xtask bench-formulas`: formulas, compiled as any user's are, beside other ways to do their jobs.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Instant;

use clap::Parser;
use cpumath_simd::{self as simd, AlignedArray, Backend};
use perf::timing::{self, Effort, Spread};
use perf::workload::{LARGE, SMALL};
use rootmath::{Formula, formula, slice};

/// Times formulas on the back end that CPUMATH_BACKEND names, or else the best. Above 1× the formula is faster.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench-formulas")]
struct Options;

/// Something to time, on five buffers.
type Job<'a, T> = (&'a str, &'a dyn Fn([&mut [T]; 5]));

/// Times `formula` in turn with the `others`. The first buffer is never written.
fn race<T: rootmath::Float>(formula: Job<T>, others: &[Job<T>]) {
    for len in [SMALL, 4096, LARGE] {
        let buffers = RefCell::new([(); 5].map(|()| {
            let mut buffer = AlignedArray::<T>::zeroed(len).expect("it fits in memory");
            (buffer.iter_mut().zip(1..))
                .for_each(|(x, i)| *x = T::from_f64(f64::from(i % 997) / 1000.0 + 0.001));
            buffer
        }));
        let timers = [&[formula], others].concat().into_iter().map(|(_, job)| {
            let buffers = &buffers;
            timing::on_this_thread(move |calls| {
                let (mut buffers, start) = (buffers.borrow_mut(), Instant::now());
                let [a, b, c, d, e] = buffers.each_mut().map(|buffer| &mut buffer[..]);
                (0..calls).for_each(|_| black_box(job)([a, b, c, d, e]));
                start.elapsed()
            })
        });
        let mut timers = Vec::from_iter(timers);
        let times = timing::in_turn(&mut Vec::from_iter(&mut timers), Effort::FULL);
        let each = Spread::of(times[0].iter().copied()).median / len as f64;
        print!(
            "{:11} f{} {len:8}: {each:.3} ns an element",
            formula.0,
            T::BITS
        );
        for ((name, _), theirs) in others.iter().zip(&times[1..]) {
            print!(
                ", {:.2}× {name}",
                Spread::of_ratios(theirs, &times[0]).median
            );
        }
        println!();
    }
}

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
        [w - rate * (m / (v.sqrt() + epsilon)), m, v]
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

fn main() {
    Options::parse();
    println!("On {}", Backend::active());
    built_ins::<f32>();
    built_ins::<f64>();
    helpers();
    adam();
}
