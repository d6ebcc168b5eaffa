//! What the examples do with unusual streams and paths.

use crate::pictures::{orange, samples};
use crate::run::{Folder, outlives_closed_pipes};

#[test]
fn a_closed_pipe_stops_no_job() {
    let folder = Folder::new("pipe");
    let picture = folder.file("in.png", orange());
    outlives_closed_pipes("oklab", &[&picture, "--chroma", "0"]);
    assert_eq!(samples(&folder.path("in-chroma.png")), [142; 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    let folder = Folder::new("latin-1");
    let input = folder.latin_1_path(".in");
    std::fs::write(&input, orange()).unwrap();
    let output = crate::run::command("oklab").arg(input).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(folder.latin_1_path("-chroma.png").exists());
}
