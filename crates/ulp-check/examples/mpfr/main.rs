//! Compares the oracle with MPFR, which must be installed (Debian's `libmpfr6`).
//!
//! With a number, it tries that many inputs for each function and type, and every input of a
//! function of one `f16` or `bf16`; names after the number choose the functions. With the path of a case
//! file or directory, it checks each line's result against both.

mod ffi;

use ffi::Mpfr;
use std::{error::Error, process::ExitCode};
use ulp_check::{
    Case, Check, Float, Format, Function, Inputs, Shape, cases, oracle, same_value, ulp_error,
};

/// The big-number path is slow, so it is compared alone on one input in this many.
const UNROUNDED_STRIDE: usize = 7;

fn main() -> ExitCode {
    match run() {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(count) => eprintln!("{count} disagreements"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

fn run() -> Result<usize, Box<dyn Error>> {
    let argument = std::env::args()
        .nth(1)
        .ok_or("give a number of samples, or the path of some cases")?;
    let mpfr =
        Mpfr::load().map_err(|error| format!("cannot load MPFR 4.2 (libmpfr.so.6): {error}"))?;
    let Ok(samples) = argument.parse() else {
        return Ok(compare_cases(&mpfr, &cases::read(&argument)?));
    };
    let types = [
        compare::<half::f16>,
        compare::<half::bf16>,
        compare::<f32>,
        compare::<f64>,
    ];
    let named = std::env::args().skip(2).map(|name| name.parse());
    let named: Vec<Function> = named.collect::<Result<_, _>>()?;
    Ok(Function::ALL
        .iter()
        .filter(|function| named.is_empty() || named.contains(function))
        .flat_map(|function| types.map(|compare| compare(&mpfr, *function, samples)))
        .sum())
}

fn compare_cases(mpfr: &Mpfr, cases: &[Case]) -> usize {
    let mut disagreements = 0;
    for case in cases {
        let format = case.format;
        let floats: Vec<f64> = case
            .floats
            .iter()
            .map(|bits| format.decode(*bits))
            .collect();
        let theirs = format.encode(mpfr.rounded(case.function, format, &floats, case.n).0);
        let oracle_agrees = case.agrees_with_oracle();
        if theirs != format.encode(format.decode(case.result)) || !oracle_agrees {
            println!(
                "{case} # MPFR gives {theirs:#x}; the oracle agrees with the file: {oracle_agrees}"
            );
            disagreements += 1;
        }
    }
    println!("{} cases, {disagreements} disagreements", cases.len());
    disagreements
}

fn compare<T: Float>(mpfr: &Mpfr, function: Function, samples: u64) -> usize {
    let format: Format = T::FORMAT;
    let mut sources = Inputs::standard(function, samples, 0);
    if function.shape() == Shape::Vector {
        // The standard mix counts elements; count whole vectors instead.
        let distributions = ulp_check::Distribution::ALL;
        let count = samples.div_ceil(distributions.len() as u64);
        sources = distributions
            .iter()
            .map(|&distribution| Inputs::Random {
                distribution,
                count,
                seed: 0,
            })
            .collect();
        sources.extend([Inputs::Difficult, Inputs::AllOnes { longest: 1000 }]);
    }
    if Inputs::Exhaustive.count(function, format) == 1 << 16 {
        sources = vec![Inputs::Exhaustive];
    }
    let (mut inputs, mut disagreements) = (0, 0);
    for batch in sources
        .iter()
        .flat_map(|inputs| inputs.batches::<T>(function))
    {
        for (i, ours) in oracle::rounded_batch(function, &batch)
            .into_iter()
            .enumerate()
        {
            let (floats, n) = (batch.floats(i), batch.n(i));
            let widened: Vec<f64> = floats.iter().map(|x| format.decode(x.to_raw())).collect();
            let (theirs, side) = mpfr.rounded(function, format, &widened, n);
            let result = format.encode(theirs);
            let mut agree = same_value(ours, T::from_raw(result));
            if inputs % UNROUNDED_STRIDE == 0 && theirs.is_finite() && theirs != 0.0 {
                let exact = oracle::exact(function, &floats, n);
                let (parts, exponent) = mpfr.unrounded(function, &widened, n);
                agree &= same_value(ours, exact.round())
                    && ulp_error(ours, exact).partial_cmp(&0.0) == Some(side.cmp(&0))
                    && exact.scaled(-exponent).relative_error(&parts) < 2_f64.powi(-127);
            }
            if !agree {
                let floats = floats.iter().map(|x| x.to_raw()).collect();
                println!(
                    "{} # the oracle gives {:#x}",
                    Case {
                        function,
                        format,
                        floats,
                        n,
                        result
                    },
                    ours.to_raw()
                );
                disagreements += 1;
            }
            inputs += 1;
        }
    }
    let edges = Check::<T>::new(function)
        .inputs([])
        .edges(true)
        .samples(samples)
        .threads(1);
    let report = edges.values(|floats, n| {
        let widened: Vec<f64> = floats.iter().map(|x| format.decode(x.to_raw())).collect();
        T::from_raw(format.encode(mpfr.rounded(function, format, &widened, n).0))
    });
    if !report.passed() {
        println!("# MPFR at the edges of {report}");
        disagreements += report.failures.max(1) as usize;
    }
    inputs += report.inputs as usize;
    println!("# {function} {format}: {inputs} inputs, {disagreements} disagreements");
    disagreements
}
