//! The command as a user runs it.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Output};

use perf::report::{Report, Role};

/// pxfm 0.2.5's `f_hypot3f` adds its arguments if the least is far below the largest. OpenBLAS
/// 0.3.34's `ssum` for AVX-512 counts some lanes three times and others not at all.
const FAULTY_PEERS: [(&str, &str); 2] = [("pxfm", "norm3d"), ("OpenBLAS", "sum")];

/// A run of one short row.
const ONE_ROW: &str = "--quick -o sum -t f64 -s 256 --suite matrix";
/// Some rows of a run of the first release, which between them have every kind of value.
const VERSION_1: &str = "tests/results-version-1.json";

fn command(out: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bench-matrix"));
    command
        .env_remove("CPUMATH_SEED")
        .env_remove("CPUMATH_BACKEND");
    command.args(arguments.split(' ')).arg("--out").arg(out);
    command
}

fn bench_matrix(out: &Path, arguments: &str, environment: &[(&str, &str)]) -> Output {
    let mut command = command(out, arguments);
    command.envs(environment.iter().copied()).output().unwrap()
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
        let listed = perf::functions::find(operation.name);
        assert_eq!(row.get("std").is_some(), listed.std.f32.is_some());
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
fn cliffs_have_rows_beside_their_yardsticks() {
    let report = report("--quick -o pown,mean -t bf16 -s 256,65536 -b scalar", &[]);
    for (label, yardsticks) in [
        ("pown bf16 256 exponent 2", &["our f32", "our x * x"][..]),
        (
            "pown bf16 65536 squares",
            &["our f32", "our x * x", "usual"],
        ),
        ("pown bf16 65536 cubes", &["our f32", "usual"]),
        ("pown bf16 65536 subnormal", &["our f32", "usual"]),
        ("mean bf16 65536 one infinity", &["our f32", "usual"]),
    ] {
        let row = report
            .rows
            .iter()
            .find(|row| row.workload.to_string() == label);
        for name in yardsticks {
            assert!(row.expect(label).get(name).is_some(), "{label}: {name}");
        }
    }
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
        ("-s 257", "CPUMATH_SEED", "", "256, 10000, 65536, 1000003"),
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
        ("--cases Cargo.toml", "CPUMATH_SEED", "", "Cargo.toml"),
    ] {
        let out = tempfile::tempdir().unwrap();
        let output = bench_matrix(out.path(), arguments, &[(variable, value)]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(hint),
            "{arguments}: {message}"
        );
        assert!(!message.contains("Timing"), "{arguments}: {message}");
    }
}

#[test]
fn outputs_are_checked_before_the_timing_and_left_alone() {
    for blocked in ["results.json", "results.md", "error.svg"] {
        let out = tempfile::tempdir().unwrap();
        fs::create_dir(out.path().join(blocked)).unwrap();
        fs::write(out.path().join("speed.svg"), "earlier").unwrap();
        let output = bench_matrix(out.path(), ONE_ROW, &[]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(blocked),
            "{message}"
        );
        assert!(!message.contains("Timing"), "{message}");
        assert_eq!(fs::read(out.path().join("speed.svg")).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(out.path()).unwrap().count(), 2);
    }
}

#[test]
fn closed_pipes_lose_nothing() {
    let out = tempfile::tempdir().unwrap();
    let closed = || io::pipe().unwrap().1;
    let status = command(out.path(), ONE_ROW)
        .stdout(closed())
        .stderr(closed())
        .status();
    assert!(status.unwrap().success());
    assert_eq!(
        Report::read(&out.path().join("results.json"))
            .unwrap()
            .rows
            .len(),
        1
    );
}

#[test]
#[cfg(unix)]
fn a_run_outlives_the_loss_of_its_directory() {
    use std::io::Write;
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    // The run comes through a pipe that is fed only after the outputs were checked.
    let mut child = (command(&out, "--from /dev/stdin").env("TMPDIR", folder.path()))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // More than a pipe holds, so this returns only once the command is reading.
    stdin.write_all(&vec![b' '; 1 << 21]).unwrap();
    fs::remove_dir(&out).unwrap();
    stdin.write_all(&fs::read(VERSION_1).unwrap()).unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();

    let kept = fs::read_dir(&folder)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let rows = |path: &Path| Report::read(path).unwrap().rows.len();
    assert_eq!(rows(&kept), rows(VERSION_1.as_ref()));
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains(kept.to_str().unwrap()));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Where a peer wins"));
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let folder = tempfile::tempdir().unwrap();
    let odd = folder.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&odd).unwrap();
    let (baseline, out) = (odd.join("baseline.json"), odd.join("out"));
    fs::copy(VERSION_1, &baseline).unwrap();
    fs::write(odd.join("cases.txt"), "sqrt f32 0x40800000 = 0x40000000\n").unwrap();
    let mut command = command(&out, ONE_ROW);
    let output = command
        .arg("--baseline")
        .arg(baseline)
        .arg("--cases")
        .arg(odd)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(Report::read(&out.join("results.json")).unwrap().case_files);
}

#[test]
fn a_version_1_run_opens_whole() {
    let out = tempfile::tempdir().unwrap();
    let output = bench_matrix(
        out.path(),
        &format!("--from {VERSION_1} --baseline {VERSION_1}"),
        &[],
    );
    assert!(output.status.success(), "{output:?}");
    let json = |path: &Path| serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap());
    let stored = json(VERSION_1.as_ref()).unwrap();
    assert!(json(&out.path().join("results.json")).unwrap() == stored);
}

#[test]
fn the_run_that_is_replaced_is_kept() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("results.json"), "a finished run").unwrap();
    for _ in 0..2 {
        bench_matrix(out.path(), &format!("--from {VERSION_1}"), &[]);
        let previous = fs::read(out.path().join("previous.json")).unwrap();
        assert_eq!(previous, b"a finished run");
    }
}
