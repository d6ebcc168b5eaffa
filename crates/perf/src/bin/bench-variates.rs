//! Times the guide's recipe for normal variates, generator included, beside `rand_distr`'s ziggurat.

use std::hint::black_box;
use std::time::Instant;

use perf::timing::{self, Effort, Spread};
use rand::{Rng, RngCore, SeedableRng};
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

const LEN: usize = 65_536;

fn main() {
    println!("{} back end", cpumath_simd::Backend::active().name());
    race(|rng| (rng.next_u32() >> 8 | 1) as f32 / (1 << 24) as f32);
    race(|rng| (rng.next_u64() >> 11 | 1) as f64 / (1_u64 << 53) as f64);
}

fn race<T: rootmath::Float>(uniform: impl Fn(&mut Generator) -> T + Copy)
where
    StandardNormal: Distribution<T>,
{
    let mut timers = [
        timer(|rng, out| {
            out.fill_with(|| uniform(rng));
            rootmath::slice::normcdfinv_in_place(out);
        }),
        timer(|rng, out| out.fill_with(|| uniform(rng))),
        timer(|rng, out| out.fill_with(|| rng.sample(StandardNormal))),
    ];
    let times = timing::in_turn(&mut timers.each_mut(), Effort::FULL);
    let each = |i: usize| Spread::of(times[i].iter().copied()).median / LEN as f64;
    println!(
        "f{}: {:.2} ns a variate, of which {:.2} for the uniform; rand_distr {:.2} ns, {:.2}× ours",
        T::BITS,
        each(0),
        each(1),
        each(2),
        Spread::of_ratios(&times[2], &times[0]).median
    );
}

/// Times `fill` on a buffer and a generator of its own.
fn timer<'a, T: rootmath::Float>(
    fill: impl Fn(&mut Generator, &mut [T]) + 'a,
) -> timing::Timer<'a> {
    let (mut rng, mut out) = (Generator::seed_from_u64(1), vec![T::from_f64(0.0); LEN]);
    timing::on_this_thread(move |calls| {
        let start = Instant::now();
        (0..calls).for_each(|_| fill(&mut rng, black_box(&mut out)));
        start.elapsed()
    })
}
