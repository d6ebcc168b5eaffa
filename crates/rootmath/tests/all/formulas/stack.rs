//! Formulas fit a small stack. This matters at `opt-level = 0`, where no two temporaries share a slot.

use rootmath::{Backend, Formula, formula};

use super::arguments;

/// Three quarters of the promised 128 KiB.
const STACK: usize = 96 << 10;

#[test]
fn every_form_of_a_long_formula_fits_with_a_margin() {
    let [x, y, ..] = arguments::<f64>("pow".parse().unwrap());
    let (narrow, keep) = (
        Vec::from_iter(x.iter().map(|&x| x as f32)),
        vec![true; x.len()],
    );
    let t = 0.3_f64;
    let curve = formula!(|x: f64, y| if x > 0.0 {
        1.055 * x.powf(y) - 0.055
    } else {
        12.92 * x
    });
    let long = formula!(|x: f64, y| {
        let (mut z, mut n) = (x, 0.0);
        while z.abs() < 4.0 && n < 3.0 {
            z = z * z + y.hypot(t.cbrt());
            n += 1.0;
        }
        let middle = (x - y).clamp(-1.0, 1.0).round();
        (
            if n == 0.0 { curve.at([x, y]) } else { z.cbrt() },
            middle * n - x / y,
        )
    });
    let short = formula!(|x: f64, y| x * y + t);
    let run = || {
        let (mut first, mut second) = (x.clone(), y.clone());
        for backend in Backend::available() {
            long.on(backend).map([&x, &y], [&mut first, &mut second]);
            long.on(backend).sums([&x, &y]);
            long.on(backend).mixed().sums((&narrow, &keep));
            short.on(backend).update([&x], [&mut first]);
            short.on(backend).sum([&x, &y]);
        }
        (0..x.len()).for_each(|i| _ = long.at([x[i], y[i]]));
    };
    // An overflow ends the process.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK);
        thread.spawn_scoped(scope, run).unwrap().join().unwrap();
    });
}
