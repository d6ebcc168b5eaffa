//! What `f32-hashes` refuses before any work. Its sweeps are too long for a test.

use std::fs;
use std::process::Command;

use crate::runner::{finish, scratch};

#[test]
fn bad_options_and_files_are_refused_and_the_file_is_kept() {
    let file = scratch("hashes").join("hashes.txt");
    for (text, options, message) in [
        ("sin 1\n", "--function SINCOS", "has no hash of cos"),
        ("sin 1\ncos\n", "--record", "line 2: expected"),
        ("", "--function pow", "invalid value 'pow'"),
        ("", "--form vector", "in-place"),
        ("", "--backend z80", "z80"),
    ] {
        fs::write(&file, text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_f32-hashes"));
        command.env_remove("CPUMATH_BACKEND");
        let ran = finish(command.args(options.split(' ')).arg("--file").arg(&file));
        assert_eq!((ran.status, &*ran.out), (2, ""), "{options}");
        assert!(ran.err.contains(message), "{}", ran.err);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}
