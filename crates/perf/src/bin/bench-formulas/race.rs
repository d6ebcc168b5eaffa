//! Times a formula in turn with other ways to do its job.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Instant;

use cpumath_simd::AlignedArray;
use perf::timing::{self, Effort, Spread};
use perf::workload::{LARGE, SMALL};

/// Something to time, on five buffers.
pub type Job<'a, T> = (&'a str, &'a dyn Fn([&mut [T]; 5]));

/// A number between 0 and 1 for each position, in an order that no branch predictor learns.
pub fn scattered(position: usize) -> f64 {
    let mut bits = position as u64 + 1;
    for _ in 0..2 {
        bits = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits ^= bits >> 32;
    }
    ((bits >> 44) + 1) as f64 / f64::from((1 << 20) + 1)
}

/// Times `formula` and the `others` at three lengths, on rising numbers between 0 and 1.
pub fn race<T: rootmath::Float>(formula: Job<T>, others: &[Job<T>]) {
    let rising = |_, i| ((i + 1) % 997) as f64 / 1000.0 + 0.001;
    race_on(&[SMALL, 4096, LARGE], rising, formula, others);
}

/// [`race`] at these lengths, on the `data` for each buffer and position.
pub fn race_on<T: rootmath::Float>(
    lengths: &[usize],
    data: impl Fn(usize, usize) -> f64,
    formula: Job<T>,
    others: &[Job<T>],
) {
    for &len in lengths {
        let buffers = RefCell::new(std::array::from_fn::<_, 5, _>(|k| {
            let mut buffer = AlignedArray::<T>::zeroed(len).expect("it fits in memory");
            (buffer.iter_mut().zip(0..)).for_each(|(x, i)| *x = T::from_f64(data(k, i)));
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
            "{:16} f{} {len:8}: {each:.3} ns an element",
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
