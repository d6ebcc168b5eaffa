//! Hands the rows of `bench-matrix` to criterion, with the same inputs, peers and checks.

use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use criterion::Criterion;
use perf::options::Options;
use perf::race::Race;
use perf::workload::Workload;

/// Registers each implementation of the `wanted` default rows, as `dot f32 256/avx2`.
pub fn run(wanted: fn(&Workload) -> bool) -> Result<()> {
    let defaults = Options::parse_from(["bench-matrix"]);
    let settings = defaults.settings()?;
    eprintln!("CPUMATH_SEED={}", settings.seed);
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .sample_size(20)
        .configure_from_args();
    for workload in defaults.workloads()?.into_iter().filter(wanted) {
        // The large inputs are drawn and checked only if criterion's filter lets a column through.
        let mut race = None;
        let mut group = criterion.benchmark_group(workload.to_string());
        for name in Race::columns(&workload, &settings) {
            group.bench_function(&name, |bencher| {
                let race = race.get_or_insert_with(|| {
                    Race::new(&workload, &settings).expect("our results are right")
                });
                let entry = race.entries.iter_mut().find(|entry| entry.name == name);
                bencher.iter_custom(&mut entry.expect("the peer's results are right").timer);
            });
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
