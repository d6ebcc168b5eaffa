//! Formulas: the functions in them, their threads and their panics. `conformance` tests their arithmetic.

/// Makes a formula of a closure that returns an array, and checks it against the same text as plain Rust.
macro_rules! like_loop {
    (|$first:ident: $type:ty $(, $other:ident)*| $body:block, $inputs:expr) => {{
        let formula = rootmath::formula!(|$first: $type $(, $other)*| $body);
        crate::formulas::assert_as_loop(formula, |[$first $(, $other)*]: [$type; _]| $body, $inputs);
        formula
    }};
}

mod control;
mod messages;
mod mixed;
#[cfg(all(feature = "exp-log", feature = "trig", feature = "special"))]
mod newcomers;
#[cfg(all(feature = "exp-log", feature = "trig", feature = "special"))]
mod scalars;

use std::panic::{AssertUnwindSafe, catch_unwind};

use rootmath::{Backend, Float, Formula, formula};
use ulp_check::{Distribution, Function, Inputs};

use crate::checks::assert_same;

/// Ordinary, special and hard arguments of `function`, as four columns.
fn arguments<T: ulp_check::Float>(function: Function) -> [Vec<T>; 4] {
    let random = |distribution| Inputs::Random {
        distribution,
        count: 150,
        seed: 1,
    };
    let mut columns = [const { Vec::new() }; 4];
    for batch in Distribution::ALL
        .iter()
        .copied()
        .flat_map(|kind| random(kind).batches::<T>(function))
    {
        for (k, column) in columns.iter_mut().enumerate() {
            column.extend(if batch.column(k).is_empty() {
                batch.x()
            } else {
                batch.column(k)
            });
        }
    }
    columns
}

/// Numbers between the bounds, in no order. Their count leaves a tail on every back end.
fn spread<T: Float>(from: f64, to: f64) -> Vec<T> {
    Vec::from_iter(
        (0..331).map(|i| T::from_f64(from + (to - from) * f64::from(i * 47 % 331) / 330.0)),
    )
}

/// Demands the bits of `plain` for each element, on every back end.
#[track_caller]
fn assert_as_loop<T: Float + ulp_check::Float, const N: usize, const O: usize>(
    formula: impl Formula<T, N, O>,
    plain: impl Fn([T; N]) -> [T; O],
    inputs: [&[T]; N],
) {
    let due = Vec::from_iter((0..inputs[0].len()).map(|i| plain(inputs.map(|input| input[i]))));
    for backend in Backend::available() {
        let mut outputs = [(); O].map(|()| inputs[0].to_vec());
        formula
            .on(backend)
            .map(inputs, outputs.each_mut().map(|output| &mut output[..]));
        for (o, got) in outputs.iter().enumerate() {
            let due = Vec::from_iter(due.iter().map(|due| due[o]));
            assert_same(got, &due, format_args!("result {o} on {backend}"));
        }
    }
}

/// Fills the second argument from the columns, on a back end.
type Run<'a, T> = &'a dyn Fn(Backend, [&[T]; 4], &mut [T]);

fn assert_as_slices<T: Float + ulp_check::Float>(name: &str, formula: Run<T>, slices: Run<T>) {
    let columns = arguments::<T>(name.parse().unwrap());
    let columns = columns.each_ref().map(|column| &column[..]);
    for backend in Backend::available() {
        let [mut got, mut due] = [0, 1].map(|_| columns[0].to_vec());
        formula(backend, columns, &mut got);
        slices(backend, columns, &mut due);
        assert_same(&got, &due, format_args!("{name} on {backend}"));
    }
}

macro_rules! check {
    (
        Elementwise [$($feature:literal)?] $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*) -> (out = $result:tt) $($other:tt)*
    ) => {
        $(#[cfg(feature = $feature)])?
        check!(@ $name($($arg: $type = $value),*));
    };
    ($kind:ident $($row:tt)*) => {};
    (@ $name:ident (n: i32 = $n:expr)) => {
        assert_as_slices::<T>(
            stringify!($name),
            &|on, [x, ..], out| formula!(|x: T| x.$name($n)).on(on).map([x], [out]),
            &|on, [x, ..], out| rootmath::slice::On(on).$name(x, $n, out),
        )
    };
    (@ $name:ident ($($arg:ident: T = $value:expr),*)) => {
        assert_as_slices::<T>(
            stringify!($name),
            &|on, [first, $($arg,)* ..], out| {
                formula!(|first: T $(, $arg)*| first.$name($($arg),*)).on(on).map([first, $($arg),*], [out])
            },
            &|on, [first, $($arg,)* ..], out| rootmath::slice::On(on).$name(first, $($arg,)* out),
        )
    };
}

fn every_function<T: Float + ulp_check::Float>() {
    rootmath::for_each_function!(check);
    #[cfg(feature = "trig")]
    assert_as_slices::<T>(
        "sin",
        &|on, [x, ..], out| {
            formula!(|x: T| {
                let (sin, cos) = x.sincos();
                sin / cos
            })
            .on(on)
            .map([x], [out])
        },
        &|_, [x, ..], out| {
            out.iter_mut()
                .zip(x)
                .for_each(|(out, &x)| *out = rootmath::sin(x) / rootmath::cos(x))
        },
    );
}

#[test]
fn every_function_has_the_bits_of_its_slice_form() {
    every_function::<f32>();
    every_function::<f64>();
}

#[test]
fn unequal_lengths_panic_before_the_first_write() {
    let f = formula!(|x: f32, y| [x.sqrt(), y]);
    for (lengths, named) in [
        ([3, 2, 3, 3], "input 1 differ: 3 and 2"),
        ([4, 3, 3, 3], "input 0 differ: 3 and 4"),
        ([3, 3, 3, 5], "output 1 differ: 3 and 5"),
    ] {
        let [x, y, mut a, mut b] = lengths.map(|len| vec![4.0; len]);
        let panic =
            catch_unwind(AssertUnwindSafe(|| f.map([&x, &y], [&mut a, &mut b]))).unwrap_err();
        assert_eq!(
            panic.downcast_ref::<String>().unwrap(),
            &format!("lengths of output 0 and {named}")
        );
        assert_eq!(a, [4.0; 3]);
    }
    assert!(catch_unwind(|| formula!(|x: f32, y| x.hypot(y)).sum([&[1.0], &[1.0, 2.0]])).is_err());
}

#[cfg(feature = "rayon")]
#[test]
fn threads_share_the_work_and_give_the_serial_bits() {
    fn check(f: impl Formula<f32, 1, 1>) {
        let ordinary = Vec::from_iter((0..1_100_003).map(|i| (i % 1009) as f32 / 7.0 - 70.0));
        let mut overflowing = ordinary.clone();
        [overflowing[0], overflowing[600_000], overflowing[1_100_000]] = [3e38, 3e38, -3e38];
        for (x, threads) in [(&ordinary, 2), (&ordinary, 3), (&overflowing, 8)] {
            let [mut serial, mut threaded] = [x.clone(), x.clone()];
            f.in_place([&mut serial]);
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| {
                    f.par().map([x], [&mut threaded]);
                    let after_map = cpumath_simd::threads::pieces_shared();
                    assert_eq!(f.par().sum([x]), cpumath_simd::sum(&serial));
                    assert!(after_map > 1 && cpumath_simd::threads::pieces_shared() > after_map);
                });
            assert!(serial == threaded && f.sum([x]).is_finite());
        }
    }
    check(formula!(|x: f32| x * 0.9));
    check(formula!(|x: f32| x.clamp(-3e38, 3e38) * 0.9));
}
