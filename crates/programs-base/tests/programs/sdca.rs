use crate::run::{Folder, everywhere, figure, once, refuses};

#[test]
fn reaches_the_optimum_of_the_digits_on_every_back_end() {
    // From scikit-learn's ElasticNet, as in docs/examples.md.
    const OPTIMUM: f64 = 2.264225492552;
    let run = everywhere("sdca", &[]);
    for layout in ["dense", "sparse"] {
        let objective = figure(&run.stdout, layout, "objective");
        let gap = figure(&run.stdout, layout, "gap");
        assert!(
            (0.0..=gap).contains(&(objective - OPTIMUM)),
            "{}",
            run.stdout
        );
        assert!(gap <= 1e-9 * objective);
        assert_eq!(figure(&run.stdout, layout, "non-zero weights"), 33.0);
        let plain = figure(&run.stderr, &format!("{layout} in plain Rust"), "objective");
        assert!((plain - objective).abs() <= gap);
    }
}

#[test]
fn solves_a_file_whose_answer_is_known() {
    // Scaled, X is the identity, so w = (y/2 shrunk by l1) / (1/2 + l2) = (1, 0).
    let folder = Folder::new("known");
    let file = folder.file("data", "3 1:8\n0.5 2:0.1\n");
    let run = once("sdca", &[&file, "--l1", "0.5", "--l2", "0.5"]);
    for layout in ["dense", "sparse"] {
        assert_eq!(
            figure(&run.stdout, layout, "objective"),
            4.25 / 4.0 + 0.5 + 0.25
        );
    }
    assert!(
        run.stdout.contains(&programs_base::hash(&[1.0f64, 0.0])),
        "{}",
        run.stdout
    );
}

#[test]
fn timestamps_keep_their_seconds() {
    // With one feature x, scaled, the least objective is (Σy² − (Σxy)² / (Σx² + n·l2)) / 2n.
    let (early, late) = (1_700_000_001.0, 1_700_000_041.0);
    let x: f64 = early / late;
    let least = (5.0 - (x + 2.0).powi(2) / (x * x + 1.0 + 2.0)) / 4.0;
    let folder = Folder::new("timestamps");
    let file = folder.file("data", format!("1 1:{early}\n2 1:{late}\n"));
    let run = once(
        "sdca",
        &[&file, "--l1", "0", "--l2", "1", "--tolerance", "1e-13"],
    );
    // Equal timestamps would move it by 2·10^−9.
    for layout in ["dense", "sparse"] {
        assert!((figure(&run.stdout, layout, "objective") - least).abs() < 1e-11);
    }
}

#[test]
fn too_many_features_for_dense_rows_train_on_sparse_ones() {
    let folder = Folder::new("many-features");
    let lines: String = (0..12_000).map(|i| format!("1 {i}:1\n")).collect();
    let file = folder.file("data", lines);
    let run = once("sdca", &[&file, "--l1", "0"]);
    assert!(run.stdout.contains("dense: skipped"));
    assert_eq!(figure(&run.stdout, "sparse", "non-zero weights"), 12_000.0);
    refuses("kmeans", &[&file], "cells of a dense matrix");
}

#[test]
fn says_why_it_has_no_answer() {
    let folder = Folder::new("sdca-errors");
    refuses("sdca", &[&folder.file("bad", "1 1:1\n1 x\n")], "line 2");
    refuses("sdca", &[&folder.path("absent")], "absent");
    refuses("sdca", &[&folder.file("huge", "1e200 1:1\n")], "overflows");
    refuses("sdca", &["--epochs", "2"], "after 2 epochs");
    for (option, value) in [("--l1", "-1"), ("--l2", "0"), ("--tolerance", "nan")] {
        refuses("sdca", &[option, value], &format!("{option} must"));
    }
}
