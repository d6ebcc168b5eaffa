//! The command as a user runs it. Nothing here asserts a speed.

use std::path::Path;
use std::process::{Command, Output};

use perf::report::{Report, Role};

/// pxfm 0.2.5's `f_hypot3f` adds its arguments if the least is far below the largest. OpenBLAS
/// 0.3.34's `ssum` for AVX-512 counts some lanes three times and others not at all.
const FAULTY_PEERS: [(&str, &str); 2] = [("pxfm", "norm3d"), ("OpenBLAS", "sum")];

fn bench_matrix(out: &Path, arguments: &str, environment: &[(&str, &str)]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_bench-matrix"))
        .env_remove("CPUMATH_SEED")
        .env_remove("CPUMATH_BACKEND")
        .envs(environment.iter().copied())
        .args(arguments.split(' '))
        .arg("--out")
        .arg(out)
        .output()
        .unwrap()
}

fn report(arguments: &str, environment: &[(&str, &str)]) -> Report {
    let out = tempfile::tempdir().unwrap();
    let output = bench_matrix(out.path(), arguments, environment);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    for file in ["results.md", "speed.svg", "error.svg", "sweep.svg"] {
        assert!(out.path().join(file).is_file(), "{file}");
    }
    Report::read(&out.path().join("results.json")).unwrap()
}

#[test]
fn every_operation_runs_and_every_peer_agrees() {
    use conformance::operations::Number;
    let report = report("--quick --size small --suite matrix", &[]);
    for operation in f32::operations() {
        let row = report
            .rows
            .iter()
            .find(|row| row.workload.operation == operation.name);
        let row = row.expect(operation.name);
        assert!(
            row.timings.len() > 1,
            "{} has nothing beside it",
            operation.name
        );
        assert!(
            !operation.is_kernel() || row.get("plain loop").is_some(),
            "{}",
            operation.name
        );
    }
    for row in &report.rows {
        for (peer, why) in &row.rejected {
            let cell = (peer.as_str(), row.workload.operation.as_str());
            assert!(
                FAULTY_PEERS.contains(&cell),
                "{}: {peer}: {why}",
                row.workload
            );
        }
        let measured = |role: &Role| *role != Role::Reference;
        assert!(
            row.timings
                .iter()
                .all(|t| t.error.is_some() || !measured(&t.role))
        );
    }
}

#[test]
fn every_suite_runs() {
    let report = report(
        "--quick --all -o pown,matvec,scale -t f32 -s 8,256,12544",
        &[],
    );
    let mut suites: Vec<_> = report.rows.iter().map(|row| row.workload.suite).collect();
    suites.dedup();
    assert_eq!(suites.len(), 6);
}

#[test]
fn filters_are_read_as_people_type_them() {
    let report = report(
        "--quick -o SUM -t F64 -s 1,000,003 -b scalar",
        &[("CPUMATH_SEED", " 7 ")],
    );
    let [row] = &report.rows[..] else {
        panic!("{} rows", report.rows.len())
    };
    assert_eq!(row.workload.to_string(), "sum f64 1000003");
    assert_eq!((report.seed, report.backend.as_str()), (7, "scalar"));
    assert_eq!(
        (row.bytes, row.get("bandwidth").is_some()),
        (8_000_024, true)
    );
}

#[test]
fn a_random_seed_is_reported_and_repeats_the_inputs() {
    let errors = |seed: &str| {
        let report = report(
            "--quick -o cbrt -t f64 -s 256 --suite matrix",
            &[("CPUMATH_SEED", seed)],
        );
        (report.seed, report.rows[0].ours().error)
    };
    let first = errors("random");
    assert_eq!(errors(&first.0.to_string()), first);
    assert_ne!(errors("random").1, first.1);
}

#[test]
fn mistakes_are_refused_with_what_is_valid() {
    for (arguments, variable, value, hint) in [
        ("-o dott", "CPUMATH_SEED", "", "'dot'"),
        ("-o zzz", "CPUMATH_SEED", "", "add_scaled"),
        ("-t f33", "CPUMATH_SEED", "", "bf16"),
        ("-s 257", "CPUMATH_SEED", "", "256, 1000003"),
        ("-b avx", "CPUMATH_SEED", "", "scalar"),
        ("--suite swept", "CPUMATH_SEED", "", "sweep"),
        ("-o scale -t f16", "CPUMATH_SEED", "", "no row"),
        ("-o dot", "CPUMATH_SEED", "-1", "`random`"),
        ("-o dot", "CPUMATH_BACKEND", "avx", "scalar"),
        (
            "--baseline missing.json",
            "CPUMATH_SEED",
            "",
            "missing.json",
        ),
        ("--baseline Cargo.toml", "CPUMATH_SEED", "", "line 1"),
        ("--cases missing", "CPUMATH_SEED", "", "missing"),
    ] {
        let out = tempfile::tempdir().unwrap();
        let output = bench_matrix(out.path(), arguments, &[(variable, value)]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(hint),
            "{arguments}: {message}"
        );
    }
}
