//! The calls that `crates/perf/neon-estimates.sh` traces. It prints a label and a length for each.

use std::hint::black_box;

use cpumath_simd::{Backend, Float, Matrix};
use rootmath::{Real, slice};

const SIDE: usize = 64;
const LEN: usize = SIDE * SIDE;

/// The script cuts the trace wherever it finds this function's name.
#[inline(never)]
fn trace_boundary() {
    black_box(());
}

fn trace<R>(label: &str, element: &str, mut call: impl FnMut() -> R) {
    println!("{label} {element} {LEN}");
    trace_boundary();
    black_box(call());
    trace_boundary();
}

fn probe<T: Float + Real + From<f32>>() {
    let element = std::any::type_name::<T>();
    // Spread evenly but with no pattern in the low bits, like the benchmarks' inputs for powers.
    let up_to = |most: f32, step: f32| -> Vec<T> {
        let value = |i| T::from(1.0 + (most - 1.0) * (i as f32 * step).fract());
        black_box((0..LEN).map(value).collect())
    };
    let (x, y, mut d) = (
        up_to(100.0, 0.618_034),
        up_to(10.0, 0.754_878),
        up_to(2.0, 0.569_84),
    );
    let matrix = Matrix::new(&x, SIDE, SIDE).expect("the shape fits");
    let (x, y) = (&x[..], &y[..]);
    trace("sum", element, || cpumath_simd::sum(x));
    trace("dot", element, || cpumath_simd::dot(x, y));
    trace("max_abs", element, || cpumath_simd::max_abs(x));
    trace("add_scaled", element, || {
        cpumath_simd::add_scaled(y[1], x, &mut d)
    });
    trace("matvec", element, || {
        cpumath_simd::matvec(matrix, &y[..SIDE], &mut d[..SIDE])
    });
    trace("cbrt", element, || slice::cbrt(x, &mut d));
    trace("hypot", element, || slice::hypot(x, y, &mut d));
    trace("pow", element, || slice::pow(x, y, &mut d));
}

fn main() {
    // Choosing the back end here keeps that out of the first trace.
    eprintln!("back end: {}", Backend::active());
    probe::<f32>();
    probe::<f64>();
}
