//! Every tier of every function fits a small stack, in every form and with a margin.
//!
//! No known input reaches the deepest step of the last tier. So CI builds this with `ROOTMATH_EVERY_TIER`
//! set, under which every input goes through every tier. An overflow kills the program, and names the thread.

use std::thread;

use conformance::operations::{Arg, Case, Kind, Number, Operation, Run, Size, Values};
use cpumath_simd::Backend;
use half::{bf16, f16};
use rootmath::{Float, Formula, formula};

/// Three quarters of the promised 128 KiB.
const STACK: usize = 96 << 10;

/// Each function has some of these in its domain. They take the series of the last tier and its general
/// routine, the reduction of huge angles, and in the half types the rules for ties.
const INPUTS: [&[f64]; 3] = [
    &[0.7, 1.7, 0.002, -0.3, 7.0],
    &[3e9, 0.7, 1.7, 13.0],
    &[0.7],
];
const LATER_INPUTS: f64 = 3.0;

fn on_small_stack(name: String, work: impl FnOnce() + Send) {
    let small = thread::Builder::new().name(name).stack_size(STACK);
    thread::scope(|scope| small.spawn_scoped(scope, work).unwrap().join().unwrap());
}

fn case<T: Number>(op: &Operation<T>, x: &[f64]) -> Case<T> {
    let mut x_again = x.iter().cycle();
    let value = |arg| match arg {
        Arg::X | Arg::D => *x_again.next().unwrap(),
        _ => LATER_INPUTS,
    };
    Case::new(op, Size::dense(x.len()), value, |_| 0)
}

fn check_forms<T: Number>() {
    for op in T::operations() {
        let Kind::Function(forms) = op.kind else {
            continue;
        };
        let cases = INPUTS.map(|x| case(&op, x));
        let serial = [op.run, forms.in_place, forms.single];
        let runs: Vec<Run<T>> = serial
            .into_iter()
            .chain(forms.broadcast)
            .chain(op.par)
            .collect();
        for backend in Backend::available() {
            on_small_stack(format!("{} {} on {backend}", op.name, T::NAME), || {
                for (case, &run) in cases
                    .iter()
                    .flat_map(|case| runs.iter().map(move |run| (case, run)))
                {
                    case.results(run, backend);
                }
            });
        }
    }
}

#[test]
fn single_values_and_slices_fit() {
    check_forms::<f32>();
    check_forms::<f64>();
    check_forms::<f16>();
    check_forms::<bf16>();
}

/// The sums have no tiers, but their column forms keep many accumulators on the stack.
fn check_exact_sums<T: Number>() {
    for op in T::operations()
        .into_iter()
        .filter(|op| matches!(op.kind, Kind::Exact(_)))
    {
        let size = Size {
            len: 5000,
            ..Size::matrix(70, 50)
        };
        let cases = Values::ALL.map(|values| Case::random(&op, size, values, 1));
        for backend in Backend::available() {
            on_small_stack(format!("{} {} on {backend}", op.name, T::NAME), || {
                for case in &cases {
                    for run in op.par.into_iter().chain([op.run]) {
                        case.results(run, backend);
                    }
                }
            });
        }
    }
}

#[test]
fn exact_sums_fit() {
    check_exact_sums::<f32>();
    check_exact_sums::<f64>();
    check_exact_sums::<f16>();
    check_exact_sums::<bf16>();
}

fn check_formula<T: Float, const O: usize>(name: &str, f: impl Formula<T, 2, O>) {
    for backend in Backend::available() {
        on_small_stack(format!("{name} in a formula on {backend}"), || {
            for x in INPUTS {
                let x = Vec::from_iter(x.iter().map(|&x| T::from_f64(x)));
                let y = vec![T::from_f64(LATER_INPUTS); x.len()];
                let mut outputs = [(); O].map(|()| x.clone());
                f.on(backend)
                    .map([&x, &y], outputs.each_mut().map(|output| &mut output[..]));
                _ = f.on(backend).sums([&x, &y]);
            }
        });
    }
}

fn check_formulas<T: Float>() {
    macro_rules! check {
        (
            Elementwise $feature:tt $name:ident, $in_place:ident
            ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) $($other:tt)*
        ) => {
            let f = check!(@ $name $($type)*);
            check_formula(stringify!($name), f);
            on_small_stack(format!("{} at one point", stringify!($name)), || {
                _ = f.at([INPUTS[0][0], LATER_INPUTS].map(T::from_f64));
            });
        };
        (@ $name:ident) => { formula!(|x: T, _y| x.$name()) };
        (@ $name:ident i32) => { formula!(|x: T, _y| x.$name(3)) };
        (@ $name:ident T) => { formula!(|x: T, y| x.$name(y)) };
        (@ $name:ident T T) => { formula!(|x: T, y| x.$name(y, y)) };
        (@ $name:ident T T T) => { formula!(|x: T, y| x.$name(y, y, y)) };
        ($($other:tt)*) => {};
    }
    rootmath::for_each_function!(check);
}

#[test]
fn formulas_fit() {
    check_formulas::<f32>();
    check_formulas::<f64>();
}

#[test]
fn a_sum_of_powers_that_leave_the_fast_tier_fits() {
    on_small_stack("a sum of powers".into(), || {
        let (x, y) = (0.081_975_12_f32, 34.969_757);
        assert_eq!(
            formula!(|x: f32, y| x.pow(y)).sum([&[x], &[y]]),
            rootmath::pow(x, y)
        );
    });
}

/// A formula's own frames come on top of a function's.
#[test]
fn every_form_of_a_long_formula_fits() {
    let (x, y) = (INPUTS[0], [2.4, 0.3, LATER_INPUTS, 1.5, 0.7]);
    let (narrow, keep) = (Vec::from_iter(x.iter().map(|&x| x as f32)), [true; 5]);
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
    for backend in Backend::available() {
        on_small_stack(format!("a long formula on {backend}"), || {
            let (mut first, mut second) = (y, y);
            long.on(backend).map([x, &y], [&mut first, &mut second]);
            long.on(backend).sums([x, &y]);
            long.on(backend).mixed().sums((&narrow, &keep));
            short.on(backend).update([x], [&mut first]);
            short.on(backend).sum([x, &y]);
            _ = long.at([x[0], y[0]]);
        });
    }
}
