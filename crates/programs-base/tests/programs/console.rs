//! What the examples do with unusual streams and paths.

use crate::run::{Folder, once, outlives_closed_pipes};

const DATA: &str = "1 1:1\n2 2:1\n";

#[test]
fn a_closed_pipe_stops_no_job() {
    let folder = Folder::new("pipe");
    let data = folder.file("data", DATA);
    outlives_closed_pipes("sdca", &[&data]);
    outlives_closed_pipes("kmeans", &[&data, "-k", "1"]);
}

#[test]
fn help_goes_to_stdout() {
    assert!(once("sdca", &["--help"]).stdout.contains("--epochs"));
}

#[test]
#[cfg(target_os = "linux")]
fn results_that_cannot_be_written_are_an_error() {
    let full = std::fs::File::options()
        .write(true)
        .open("/dev/full")
        .unwrap();
    let output = crate::run::command("sdca").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot write to stdout"));
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    let folder = Folder::new("latin-1");
    let input = folder.latin_1_path(".in");
    std::fs::write(&input, DATA).unwrap();
    for (example, args) in [("sdca", &[][..]), ("kmeans", &["-k", "1"])] {
        let output = crate::run::command(example)
            .arg(&input)
            .args(args)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}
