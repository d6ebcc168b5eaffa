//! The table lists every public function, and its checks can fail.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use conformance::operations::{Case, Number, Operation, Outcome, Run, Size, Values, find};
use cpumath_simd::Backend;

/// The names that follow `prefix` at the start of a line, in a source file or a folder of them.
fn declared(path: &Path, prefix: &str) -> BTreeSet<String> {
    if path.is_dir() {
        let files = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        return files.flat_map(|file| declared(&file, prefix)).collect();
    }
    let name = |line: &str| {
        Some(
            line.trim()
                .strip_prefix(prefix)?
                .split(['<', '('])
                .next()?
                .into(),
        )
    };
    let source = fs::read_to_string(path).unwrap();
    let names = source.lines().filter_map(name);
    // A macro's parameter is no name.
    names
        .filter(|name: &String| !name.starts_with('$'))
        .collect()
}

#[track_caller]
fn assert_listed(path: &str, prefix: &str, belongs: fn(&Operation<f32>) -> bool) {
    let public = declared(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path), prefix);
    let rows: BTreeSet<_> = f32::operations()
        .into_iter()
        .filter(belongs)
        .map(|op| op.name.into())
        .collect();
    let unmatched: Vec<_> = public.symmetric_difference(&rows).collect();
    assert!(
        unmatched.is_empty(),
        "in only one of {path} and the table: {unmatched:?}"
    );
}

#[test]
fn every_public_function_has_a_row() {
    assert_listed("../cpumath-simd/src/ops", "pub fn ", Operation::is_kernel);
    assert_listed("../cpumath-simd/src/par", "pub fn ", |op| {
        op.is_kernel() && op.par.is_some()
    });
    assert_listed("../rootmath/src/api/single.rs", "fn ", |op| !op.is_kernel());
}

#[test]
fn planted_faults_are_caught() {
    let faults: [(&str, Run<f32>); 5] = [
        // A sum from left to right.
        ("sum", |_, o| Outcome::Value(o.x.iter().sum())),
        // The tail is dropped.
        ("dot", |backend, o| {
            Outcome::Value(backend.dot(&o.x[..992], &o.y[..992]))
        }),
        // A fused multiply-add.
        ("add_scaled", |_, o| {
            o.d.iter_mut()
                .zip(o.x)
                .for_each(|(d, x)| *d = x.mul_add(o.a, *d));
            Outcome::Nothing
        }),
        // The answer is right, but not given.
        ("argmax", |_, _| Outcome::Nothing),
        // One element of many is left out.
        ("normalize", |backend, o| {
            backend.normalize(&mut o.d[1..]);
            Outcome::Nothing
        }),
    ];
    for (name, fault) in faults {
        let op = find::<f32>(name).unwrap();
        let case = Case::random(&op, Size::dense(1000), Values::Positive, 8);
        assert!(
            op.expected(&case)
                .check(&case.results(fault, Backend::SCALAR))
                .is_err(),
            "{name}"
        );
    }
}

#[test]
fn a_running_sum_breaks_the_error_bound() {
    let op = find::<f32>("sum").unwrap();
    let case = Case::new(&op, Size::dense(100_000), |_| 0.1, |_| 0);
    let running = case.results(|_, o| Outcome::Value(o.x.iter().sum()), Backend::SCALAR);
    let expected = op.expected(&case);
    assert!(expected.error(&running) > 10.0);
    assert!(expected.error(&expected.results) < 1.0);
}
