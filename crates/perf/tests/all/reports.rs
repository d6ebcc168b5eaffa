//! Summaries, comparisons and publishing, on made-up timings.

use std::fs;

use perf::report::text::{self, Format};
use perf::report::{Report, Role, Row, Timing, baseline, files, summary};
use perf::timing::Spread;
use perf::workload::FULL_PLAN;

/// The rows that `wanted` accepts by label, in which we take `ours` ns and SLEEF takes `sleef`.
fn report(wanted: impl Fn(&str) -> bool, ours: f64, sleef: Option<f64>) -> Report {
    let timing = |name: &str, role, ns: f64| Timing {
        name: name.to_owned(),
        role,
        ns: Spread::of([ns]),
        ratio: Spread::of([ns / ours]),
        error: None,
    };
    let row = |workload| Row {
        workload,
        elements: 1,
        bytes: 1,
        timings: [timing("avx2", Role::Backend, ours)]
            .into_iter()
            .chain(sleef.map(|ns| timing("SLEEF", Role::Peer, ns)))
            .collect(),
        rejected: Vec::new(),
    };
    let plan = FULL_PLAN.iter().cloned();
    Report {
        cpu: "a CPU".to_owned(),
        cpu_model: Some("model 1".to_owned()),
        threads: 1,
        compiler: "a compiler".to_owned(),
        seed: 1,
        backend: "avx2".to_owned(),
        quick: false,
        case_files: false,
        present: Vec::new(),
        absent: Vec::new(),
        rows: plan.filter(|w| wanted(&w.to_string())).map(row).collect(),
    }
}

#[test]
fn a_faster_peer_is_counted_and_its_clear_wins_named() {
    let wins = |ratios: [f64; 5]| {
        let rows = ["sqrt f32", "cbrt f32", "hypot f32", "pow f32", "pow f64"]
            .map(|row| format!("{row} 256"));
        let mut run = report(
            |row| rows.iter().any(|wanted| wanted == row),
            1.0,
            Some(1.0),
        );
        run.rows.truncate(5);
        for (row, ratio) in run.rows.iter_mut().zip(ratios) {
            row.timings[1].ratio = Spread::of([ratio]);
        }
        summary::peer_wins(&run, Format::Terminal)
    };
    assert!(wins([1.0; 5]).ends_with("None.\n"));
    assert!(wins([1.0, 0.99, 0.92, 2.0, 2.0]).ends_with("roots and powers: 2 of 5 rows\n"));
    let lines = [
        "5 of 5 rows",
        "`pow` f64 256: SLEEF takes 0.50× our time",
        "`hypot` f32 256: SLEEF takes 0.70× our time",
        "`cbrt` f32 256: SLEEF takes 0.80× our time",
        "By less, but over a tenth: `sqrt`\n",
    ];
    let text = wins([0.9, 0.8, 0.7, 0.6, 0.5]);
    assert!(text.ends_with(&lines.join("\n  - ")), "{text}");
}

#[test]
fn a_regression_is_a_slow_down_that_the_peers_do_not_share() {
    let run = |ours, sleef| report(|row| row == "powr f64 256", ours, Some(sleef));
    let count = |after| {
        baseline::compare(&run(10.0, 20.0), &after)
            .regressions
            .len()
    };
    assert_eq!(count(run(13.0, 20.0)), 1);
    assert_eq!(count(run(10.5, 20.0)), 0);
    assert_eq!(count(run(13.0, 26.0)), 0);
    assert_eq!(count(run(10.0, 10.0)), 0);
}

#[test]
fn a_baseline_from_another_cpu_is_named() {
    let now = report(|_| false, 1.0, None);
    let said = |cpu: &str, model: Option<&str>| {
        let mut then = now.clone();
        (then.cpu, then.cpu_model) = (cpu.to_owned(), model.map(str::to_owned));
        text::regressions(&baseline::compare(&then, &now), Format::Markdown)
    };
    assert!(!said("a CPU", Some("model 1")).contains("CPU"));
    assert!(said("a Zen", None).contains("came from another CPU. It ran on a Zen;"));
    assert!(said("a CPU", Some("model 2")).contains("came from another CPU"));
    assert!(said("a CPU", None).contains("may have come from another CPU"));
}

#[test]
fn headlines_give_the_mean_and_the_worst_cell() {
    let mut run = report(
        |row| row == "pow f32 256" || row == "pow f64 256",
        1.0,
        Some(8.0),
    );
    run.rows.truncate(2);
    run.rows[1].timings[1].ratio = Spread::of([0.5]);
    let table = summary::headlines(&run);
    assert!(
        table.contains("|SLEEF|2|2.00×|0.50×|`pow` f64 256|"),
        "{table}"
    );
}

#[test]
fn publishing_is_checked_with_no_run() {
    let docs = tempfile::tempdir().unwrap();
    let page = docs.path().join("benchmarks.md");
    let refusal = || {
        format!(
            "{:#}",
            files::prepare_to_publish(docs.path(), "avx512").unwrap_err()
        )
    };
    assert!(refusal().contains("cannot read"));
    fs::write(&page, "# Benchmarks\n").unwrap();
    assert!(refusal().contains("lacks the lines"));
    fs::copy(files::documentation().join("benchmarks.md"), &page).unwrap();
    fs::create_dir_all(docs.path().join("benchmarks/sweep.svg")).unwrap();
    assert!(refusal().contains("sweep.svg"));
}

#[test]
fn publishing_replaces_only_the_figures_and_needs_a_whole_run() {
    let docs = tempfile::tempdir().unwrap();
    let page = docs.path().join("benchmarks.md");
    fs::copy(files::documentation().join("benchmarks.md"), &page).unwrap();
    let before = fs::read_to_string(&page).unwrap();

    for filter in ["dot", " f32 ", " 256"] {
        let filtered = report(|row| row.contains(filter), 1.0, None);
        files::publish(&filtered, docs.path()).unwrap_err();
    }
    assert_eq!(fs::read_to_string(&page).unwrap(), before);

    // A stored run lacks the rows that were added since.
    let is_new = |row: &str| row.contains("cubes") || row.starts_with("exact_");
    let whole = report(|row| !is_new(row), 1.0, Some(2.0));
    files::publish(&whole, docs.path()).unwrap();
    let after = fs::read_to_string(&page).unwrap();
    assert!(after.contains("a CPU") && after.lines().next() == before.lines().next());
    assert_eq!(after.lines().last(), before.lines().last());
    files::publish(&whole, docs.path()).unwrap();
    assert_eq!(fs::read_to_string(&page).unwrap(), after);

    // The two back ends leave each other's figures alone.
    for (backend, cpu) in [("avx512", "the newer CPU"), ("avx2", "the older CPU")] {
        let (backend, cpu) = (backend.into(), cpu.into());
        files::publish(
            &Report {
                backend,
                cpu,
                ..whole.clone()
            },
            docs.path(),
        )
        .unwrap();
    }
    let read = |file| fs::read_to_string(docs.path().join(file)).unwrap();
    assert!(
        ["newer CPU", "older CPU"]
            .iter()
            .all(|cpu| read("benchmarks.md").contains(cpu))
    );
    assert!(
        read("benchmarks/peer-wins.md").contains("newer CPU")
            && read("benchmarks/avx2/peer-wins.md").contains("older CPU")
    );
    let published = fs::read_dir(docs.path().join("benchmarks/avx2")).unwrap();
    assert_eq!(published.count(), 4, "three charts and one page");
}
