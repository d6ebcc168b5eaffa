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
        assert!((inertia / 1_242_999.33 - 1.0).abs() < 1e-8, "{inertia}");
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
fn a_large_offset_changes_no_cluster() {
    let folder = Folder::new("offset");
    // The last two are timestamps in seconds and in microseconds.
    for offset in [0u64, 1_000_000, 1_700_000_000, 1_700_000_000_000_000] {
        for (values, inertia) in [([1, 1, 11, 11], 0.0), ([1, 3, 41, 43], 10_000.0)] {
            let lines = values.map(|x| format!("0 1:{}\n", offset + x).repeat(2500));
            let file = folder.file("data", lines.concat());
            let run = once("kmeans", &[&file, "-k", "2", "--queries", "1"]);
            assert!(run.stdout.contains("[5000, 5000]"), "{}", run.stdout);
            assert_eq!(figure(&run.stdout, "k-means", "inertia"), inertia);
            let plain = figure(&run.stderr, "k-means in plain Rust", "inertia");
            assert_eq!(plain, inertia);
        }
    }
}

#[test]
fn neighbours_are_told_apart_beside_a_large_feature() {
    // All the cosines are within 10^−10 of 1.
    let lines = [(1, 1), (2, 11), (1, 2), (2, 12)];
    let lines = lines.map(|(label, x)| format!("{label} 1:1000000 2:{x}\n"));
    let folder = Folder::new("directions");
    let run = once("kmeans", &[&folder.file("data", lines.concat()), "-k", "1"]);
    assert_eq!(figure(&run.stdout, "neighbours", "same label"), 4.0);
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
        &[&folder.file("huge", "1 1:1e200\n1 1:1\n"), "-k", "1"],
        "too large",
    );
    refuses(
        "kmeans",
        &[&folder.file("tiny", "1 1:1e-200\n1 2:1e-200\n"), "-k", "1"],
        "too small",
    );
}
