use crate::run::{Folder, everywhere, figure, once, refuses};

#[test]
fn finds_scikit_learns_clusters_on_every_back_end() {
    let run = everywhere("kmeans", &[]);
    assert!(
        run.stdout
            .contains("[110, 93, 442, 122, 72, 197, 95, 168, 178, 320]"),
        "{}",
        run.stdout
    );
    for (text, version) in [(&run.stdout, ""), (&run.stderr, " in plain Rust")] {
        let inertia = figure(text, &format!("k-means{version}"), "inertia");
        assert!((inertia / 1_242_999.33 - 1.0).abs() < 1e-6, "{inertia}");
        assert_eq!(
            figure(text, &format!("neighbours{version}"), "same label"),
            992.0
        );
    }
}

#[test]
fn copes_with_an_empty_cluster_and_a_zero_vector() {
    // Both starting centres are (2, 0), so the second has no points in the first iteration.
    let folder = Folder::new("empty-cluster");
    let file = folder.file("data", "1 1:2\n2 2:8\n1 1:2\n3\n");
    let run = once("kmeans", &[&file, "-k", "2"]);
    assert!(run.stdout.contains("[1, 3]"), "{}", run.stdout);
    assert!((figure(&run.stdout, "k-means", "inertia") - 8.0 / 3.0).abs() < 1e-6);
    assert_eq!(figure(&run.stdout, "neighbours", "same label"), 2.0);
    assert_eq!(figure(&run.stdout, "neighbours", "mean similarity"), 0.5);
}

#[test]
fn says_why_it_has_no_answer() {
    let folder = Folder::new("kmeans-errors");
    refuses("kmeans", &["-k", "1798"], "cannot make 1798 clusters");
    refuses("kmeans", &["-k", "0"], "zero");
    refuses(
        "kmeans",
        &[&folder.file("one", "1 1:1\n"), "-k", "1"],
        "no neighbour",
    );
    refuses(
        "kmeans",
        &[&folder.file("huge", "1 1:1e30\n1 1:1\n"), "-k", "1"],
        "too large",
    );
    refuses(
        "kmeans",
        &[&folder.file("tiny", "1 1:1e-30\n1 2:1e-30\n"), "-k", "1"],
        "too small",
    );
}
