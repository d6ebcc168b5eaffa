//! No run and no file is lost to a closed pipe, an odd path or a late error.

use std::{fs, io};

use serde_json::{Value, json};

use crate::runner::{command, quoted, run, scratch};

/// A quick run with a failing row, which writes to both streams.
const FAILING: &str = "--subject std --function pown --type f32 --samples 100";

#[test]
fn closed_pipes_lose_no_report() {
    let file = scratch("pipes").join("r.json");
    let closed = || io::pipe().unwrap().1;
    let status = |line: &str| {
        command(line)
            .stdout(closed())
            .stderr(closed())
            .status()
            .unwrap()
            .code()
    };
    assert_eq!(
        status(&format!("{FAILING} --json {}", quoted(&file))),
        Some(1)
    );
    let report: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(report["summary"]["failed"], 1);
    assert_eq!(status("--cases no-such-file"), Some(2));
    assert_eq!(status("--help"), Some(0));
}

#[test]
fn a_run_that_fails_leaves_no_empty_file_and_one_that_ends_replaces_the_old() {
    let directory = scratch("late");
    let file = directory.join("r.json");
    let json = format!("--json {}", quoted(&file));
    assert_eq!(
        run(&format!("--subject c:no-such-library {json}")).status,
        2
    );
    assert!(!file.exists());
    fs::write(&file, "old ".repeat(10_000)).unwrap();
    assert_eq!(run(&format!("{FAILING} {json}")).status, 1);
    serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap();
    assert_eq!(fs::read_dir(directory).unwrap().count(), 1);
}

#[test]
fn every_case_is_accounted_for_and_a_report_cannot_replace_one() {
    let directory = scratch("counts");
    let file = directory.join("cases.txt");
    let text =
        "sqrt f32 4.0\nsqrt f32 0x1.2p3 = 3\nsqrt f64 inf\ncbrt f32 8\npow f32 2 3\nrsqrt f32 4";
    fs::write(&file, text).unwrap();
    let line = format!(
        "--subject std --function sqrt,rsqrt --type f32 --samples 0 --cases {}",
        quoted(&directory)
    );
    let report: Value = serde_json::from_str(&run(&format!("{line} --json")).out).unwrap();
    assert_eq!(
        report["cases"],
        json!({"tried": 2, "left_out": 3, "not_run": 1})
    );
    assert!(run(&line).out.contains("Cases: 2 tried, 3 left out"));
    assert_eq!(run(&format!("{line} --json {}", quoted(&file))).status, 2);
    assert_eq!(fs::read_to_string(file).unwrap(), text);
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn paths_need_not_be_utf8_and_the_printed_command_finds_them() {
    use crate::runner::{finish, library};
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path, process::Command};

    let directory = scratch("bytes");
    let [subject, cases, json] =
        [&b"c:./\xe9'a.so"[..], b"\xe9.txt", b"\xe9.json"].map(OsStr::from_bytes);
    library("planted.rs", &directory, OsStr::from_bytes(b"\xe9'a.so"));
    fs::write(directory.join(cases), "rcbrt f32 8").unwrap();
    let ran = finish(
        command("--function rcbrt,hypot --type f32 --samples 0")
            .current_dir(&directory)
            .args([
                "--subject".as_ref(),
                subject,
                "--cases".as_ref(),
                cases,
                "--json".as_ref(),
                json,
            ]),
    );
    assert_eq!(ran.status, 1, "{}", ran.err);
    let report: Value = serde_json::from_slice(&fs::read(directory.join(json)).unwrap()).unwrap();
    let [rcbrt, hypot] = [0, 1].map(|i| &report["rows"][i]);
    assert_eq!(hypot["status"], "skipped");
    let programs = Path::new(env!("CARGO_BIN_EXE_verify-ulp"))
        .parent()
        .unwrap();
    let line = format!(
        "PATH={} {} --json",
        quoted(programs),
        rcbrt["repeat"].as_str().unwrap()
    );
    let again = finish(
        Command::new("bash")
            .args(["-c", &line])
            .current_dir(&directory),
    );
    assert_eq!(&again.row("rcbrt"), rcbrt);
}
