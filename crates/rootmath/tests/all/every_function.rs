//! The checks that a function gets by being in the list.

use std::path::PathBuf;
use std::{env, fs};

use rootmath::Real;
use ulp_check::{Case, Check, Distribution, Float, Format, Function, Inputs, cases, oracle};

use crate::calls::functions;
use crate::checks::{assert_everywhere, assert_exact};

const SEED: u64 = 253_421;

fn check_all_kinds<T: Real + Float>() {
    for function in functions() {
        // The powers have the most ways to go wrong.
        let is_power = function == Function::Rootn || function.to_string().starts_with("pow");
        let samples = if is_power { 150_000 } else { 50_000 };
        assert_exact(
            function,
            Check::<T>::new(function).samples(samples).seed(SEED),
        );
    }
}

#[test]
fn f32_is_correctly_rounded() {
    check_all_kinds::<f32>();
}

#[test]
fn f64_is_correctly_rounded() {
    check_all_kinds::<f64>();
}

fn check_hard_inputs<T: Real + Float>() {
    use Distribution::{Difficult, Exact, Extremes, NearMidpoint};
    // Each position of two of the widest vectors and a tail, last in its slice or not. And a slice
    // long enough for a second round of heads on the widest back end.
    let short = (0..75).flat_map(|at| [(at + 1, at), (75, at)]);
    let long = [7, 301]
        .into_iter()
        .flat_map(|len| (0..len).map(move |at| (len, at)));
    for function in functions() {
        for distribution in [NearMidpoint, Exact, Extremes, Difficult] {
            let inputs = Inputs::Random {
                distribution,
                count: 12,
                seed: SEED,
            };
            for batch in inputs.batches::<T>(function) {
                for (i, expected) in oracle::rounded_batch(function, &batch)
                    .into_iter()
                    .enumerate()
                {
                    let places = short.clone().chain(long.clone().filter(|_| i < 6));
                    assert_everywhere(function, (&batch.floats(i), batch.n(i)), expected, places);
                }
            }
        }
    }
}

#[test]
fn hard_inputs_are_right_in_every_lane_and_in_the_tail() {
    check_hard_inputs::<f32>();
    check_hard_inputs::<f64>();
}

#[test]
fn reported_faults_at_every_length_and_position() {
    let places = Vec::from_iter((1..=70).flat_map(|len| (0..len).map(move |at| (len, at))));
    let count = check_cases(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/all/reported"),
        &places,
    );
    assert!(count >= 45, "{count}");
}

/// For targets that `verify-ulp` does not run on.
#[test]
#[ignore = "needs a folder of case files in CPUMATH_CASES"]
fn the_cases_of_a_folder() {
    let count = check_cases(
        &env::var("CPUMATH_CASES").unwrap(),
        &[(1, 0), (19, 2), (19, 18)],
    );
    assert!(count > 0);
    println!("{count} cases");
}

/// Checks the `.txt` files of a folder, and counts their cases.
fn check_cases(folder: &str, places: &[(usize, usize)]) -> usize {
    fn check<T: Real + Float>(case: &Case, places: &[(usize, usize)]) {
        let places = places.iter().copied();
        assert_everywhere::<T>(
            case.function,
            (&case.args(), case.n),
            case.expected(),
            places,
        );
    }
    let read = |path: PathBuf| {
        let cases = cases::parse(&fs::read_to_string(path).unwrap()).unwrap();
        assert!(!cases.is_empty());
        cases
    };
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases: Vec<_> = paths
        .filter(|path| path.extension() == Some("txt".as_ref()))
        .flat_map(read)
        .collect();
    for case in cases
        .iter()
        .filter(|case| functions().any(|f| f == case.function))
    {
        match case.format {
            Format::F32 => check::<f32>(case, places),
            Format::F64 => check::<f64>(case, places),
            #[cfg(feature = "half")]
            Format::F16 => check::<rootmath::f16>(case, places),
            #[cfg(feature = "half")]
            Format::Bf16 => check::<rootmath::bf16>(case, places),
            #[cfg(not(feature = "half"))]
            _ => {}
        }
    }
    cases.len()
}
