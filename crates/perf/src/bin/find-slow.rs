//! `cargo xtask find-slow`: a search for ordinary inputs on which a function is slow.

use std::f64::consts::{E, FRAC_PI_2, LN_2, PI};
use std::time::Duration;

use clap::Parser;
use conformance::operations::{Case, Kind, Operation, Size};
use cpumath_simd::Backend;
use itertools::{Itertools, iproduct};
use perf::arena::Arena;
use perf::inputs;
use perf::peers::{Benched, Call};
use perf::workload::{Family, Suite, Type, Variant, Workload};

/// Times each function on the floats around short and well-known numbers, and lists where it keeps less
/// than a quarter of its usual speed. CPUMATH_BACKEND picks the back end.
#[derive(Parser)]
#[command(bin_name = "cargo xtask find-slow")]
struct Options {
    /// Only these functions, with commas
    #[arg(short, long, value_delimiter = ',', ignore_case = true,
        value_parser = clap::builder::PossibleValuesParser::new(functions::<f32>().map(|op| op.name)))]
    operation: Vec<String>,
}

const LEN: usize = 1024;
/// How many of a function's slowest inputs are shown.
const SHOWN: usize = 6;

fn functions<T: Benched>() -> impl Iterator<Item = Operation<T>> {
    T::operations()
        .into_iter()
        .filter(|op| matches!(op.kind, Kind::Function(_)))
}

fn centres() -> Vec<f64> {
    let short = (0..=16)
        .map(|k| f64::from(k) / 4.0)
        .chain([5.0, 8.0, 9.0, 10.0, 16.0, 27.0, 100.0, 1000.0]);
    let small = [1, 2, 3, 4, 6, 8, 12, 16, 20, 30].map(|k| 0.1_f64.powi(k));
    let halvings = [8, 12, 13, 24, 26, 27, 53].map(|k| 0.5_f64.powi(k));
    let sizes = short
        .chain(small)
        .chain(halvings)
        .chain([E, LN_2, FRAC_PI_2, PI]);
    sizes.flat_map(|x| [x, -x]).collect()
}

/// The best of a few calls.
fn time<T: Benched>(op: Operation<T>, case: Case<T>) -> Duration {
    let (mut arena, call) = (
        Arena::new(op, case),
        Call::Function(op.free, Backend::active()),
    );
    (0..5)
        .map(|_| arena.time(&call, 1))
        .min()
        .unwrap_or_default()
}

/// The seventeen floats around `x`, in turn, with `second` for every later argument.
fn around<T: Benched>(op: &Operation<T>, x: f64, second: f64) -> Case<T> {
    let mut case = Case::new(op, Size::dense(LEN), |_| second, |_| 0);
    // Around zero, as a difference of numbers near 1 would be.
    let binade = if x == 0.0 {
        0.0
    } else {
        x.abs().log2().floor()
    };
    let step = (binade + 1.0 - f64::from(T::DIGITS)).exp2();
    for i in 0..LEN {
        case.x[i] = T::nearest(T::nearest(x).as_f64() + ((i % 17) as f64 - 8.0) * step);
    }
    case
}

fn search<T: Benched>(element: Type, options: &Options) -> anyhow::Result<()> {
    let is_wanted = |name: &str| {
        options.operation.is_empty()
            || options
                .operation
                .iter()
                .any(|wanted| wanted.eq_ignore_ascii_case(name))
    };
    for op in functions::<T>().filter(|op| is_wanted(op.name)) {
        let (suite, family, variant) = (Suite::Matrix, Family::Function, Variant::Usual);
        let row = Workload {
            suite,
            operation: op.name.into(),
            family,
            element,
            size: LEN,
            variant,
        };
        let usual = inputs::case(&op, &row, inputs::seed_from_env()?, &[])?;
        let seconds: &[f64] = match (usual.y.is_empty(), usual.n.is_empty()) {
            (true, true) => &[f64::NAN],
            (_, false) => &[2.0, -2.0, 3.0, -3.0, 4.0, 10.0],
            _ if perf::functions::find(op.name).exponent.is_some() => {
                &[0.5, -0.5, 1.5, 0.25, 2.0, -1.0, 3.0, 2.4, 1.0 / 3.0]
            }
            _ => &[0.0, 1.0, 4.0, 0.1, 1e-4, 1e-8],
        };
        let share = |(x, second)| {
            time(op, usual.moved(0, 0)).div_duration_f64(time(op, around(&op, x, second)))
        };
        let tried = Vec::from_iter(iproduct!(centres(), seconds.iter().copied()));
        // A second timing weeds out interruptions.
        let slow = tried
            .iter()
            .filter(|&&at| share(at) < 0.25)
            .map(|&at| (share(at), at));
        let slow = slow
            .filter(|found| found.0 < 0.25)
            .sorted_by(|a, b| a.0.total_cmp(&b.0))
            .collect_vec();
        let mut worst = slow.iter().take(SHOWN).map(|(share, (x, second))| {
            let second = if second.is_nan() {
                String::new()
            } else {
                format!(", {}", *second as f32)
            };
            format!("({:?}{second}) {share:.2}", *x as f32)
        });
        println!(
            "{} {element}: {} of {} are slow. {}",
            op.name,
            slow.len(),
            tried.len(),
            worst.join("; ")
        );
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    search::<f32>(Type::F32, &options)?;
    search::<f64>(Type::F64, &options)
}
