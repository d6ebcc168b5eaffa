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
