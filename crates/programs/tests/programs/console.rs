//! What every example does with unusual streams and paths.

use std::io;

use crate::pictures::{orange, samples};
use crate::run::{Folder, command, once};

#[test]
fn a_closed_pipe_stops_no_job() {
    let folder = Folder::new("pipe");
    let data = folder.file("data", "1 1:1\n2 2:1\n");
    let picture = folder.file("in.png", orange());
    let closed = || io::pipe().unwrap().1;
    for (example, args) in [
        ("sdca", &[&data[..]][..]),
        ("kmeans", &[&data, "-k", "1"]),
        ("nbody", &["--solar-steps", "1", "--cluster-steps", "1"]),
        ("oklab", &[&picture, "--chroma", "0"]),
    ] {
        for (args, code) in [(args, 0), (&["--help"], 0), (&["--unknown"], 2)] {
            let mut command = command(example);
            let status = command
                .args(args)
                .stdout(closed())
                .stderr(closed())
                .status();
            assert_eq!(status.unwrap().code(), Some(code), "{example} {args:?}");
        }
    }
    assert_eq!(samples(&folder.path("in-chroma.png")), [142; 3]);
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
    let output = command("sdca").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"error: cannot write to stdout"));
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new("latin-1");
    let path = |name: &[u8]| [folder.path("").as_bytes(), b"caf\xe9", name].concat();
    for (example, contents, args) in [
        ("sdca", &b"1 1:1\n2 2:1\n"[..], &[][..]),
        ("kmeans", b"1 1:1\n2 2:1\n", &["-k", "1"]),
        ("oklab", &orange(), &[]),
    ] {
        let input = path(b".in");
        let input = OsStr::from_bytes(&input);
        fs::write(input, contents).unwrap();
        let output = command(example).arg(input).args(args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert!(fs::exists(OsStr::from_bytes(&path(b"-chroma.png"))).unwrap());
}
