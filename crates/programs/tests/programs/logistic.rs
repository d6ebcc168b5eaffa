use crate::run::{Folder, everywhere, figure, once, refuses};

#[test]
fn reaches_the_optimum_of_the_digits() {
    // From scikit-learn's LogisticRegression, as in docs/examples.md.
    const OPTIMUM: f64 = 0.259719798211;
    let run = once("logistic", &[]);
    for layout in ["dense", "sparse"] {
        assert!(
            (figure(&run.stdout, layout, "objective") - OPTIMUM).abs() < 1e-9,
            "{}",
            run.stdout
        );
        let plain = figure(&run.stderr, &format!("{layout} in plain Rust"), "objective");
        assert!((plain - OPTIMUM).abs() < 1e-9);
    }
}

#[test]
fn every_back_end_finds_the_same_weights() {
    everywhere("logistic", &["--l2", "0.1", "--tolerance", "1e-2"]);
}

#[test]
fn with_features_that_tell_nothing_it_finds_the_entropy_of_the_labels() {
    let folder = Folder::new("entropy");
    let run = once(
        "logistic",
        &[&folder.file("data", "-0 1:3\n0 1:3\n2.5 1:3\n-7 1:3\n")],
    );
    assert!(run.stdout.contains("3 classes"));
    assert!((figure(&run.stdout, "sparse", "objective") - 1.5 * 2f64.ln()).abs() < 1e-9);
}

#[test]
fn a_large_offset_merges_no_labels_or_features() {
    let folder = Folder::new("offset");
    let lines = "1700000001 1:1700000001\n1700000041 1:1700000041\n".repeat(50);
    let file = folder.file("data", lines);
    // The scaled features differ by d, so at the start the largest part of the gradient is d / 4.
    let gradient = 40.0 / 1_700_000_041.0 / 4.0;
    let args = [&file, "--tolerance", "1e-12", "--iterations", "0"];
    refuses("logistic", &args, &format!("gradient still {gradient:.2e}"));
    assert!(once("logistic", &[&file]).stdout.contains("2 classes"));
}

#[test]
fn says_why_it_has_no_answer() {
    let folder = Folder::new("logistic-errors");
    refuses(
        "logistic",
        &[&folder.file("one", "1 1:1\n1 2:1\n")],
        "the same label",
    );
    let many: String = (0..5000).map(|i| format!("{i} 1:1\n")).collect();
    refuses("logistic", &[&folder.file("many", many)], "5000 classes");
    refuses("logistic", &["--iterations", "2"], "after 2 steps");
    refuses("logistic", &["--l2", "0"], "--l2 must");
}
