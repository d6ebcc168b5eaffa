//! Starts the command, and builds what it is to judge.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn rows(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.out).expect(&self.err);
        report["rows"].as_array().unwrap().clone()
    }

    pub fn row(&self, function: &str) -> Value {
        self.rows()
            .into_iter()
            .find(|row| row["function"] == function)
            .unwrap()
    }
}

pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_verify-ulp"));
    command
        .args(shlex::split(line).unwrap())
        .env_remove("CPUMATH_BACKEND")
        .env_remove("CPUMATH_XTASK");
    command
}

pub fn run_with(line: &str, environment: &[(&str, &str)]) -> Ran {
    finish(command(line).envs(environment.iter().copied()))
}

pub fn finish(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Ran {
        status: output.status.code().unwrap(),
        out,
        err,
    }
}

pub fn run(line: &str) -> Ran {
    run_with(line, &[])
}

pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap())
        .unwrap()
        .into_owned()
}

/// An empty directory for one test.
pub fn scratch(name: &str) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("verify-ulp")
        .join(name);
    _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    directory
}

/// Builds a source file of this directory as the shared library `name`.
pub fn library(source: &str, directory: &Path, name: impl AsRef<Path>) -> PathBuf {
    let built = directory.join(format!("built{DLL_SUFFIX}"));
    let status = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args([
            "--edition=2024",
            "--crate-type=cdylib",
            "-Cstrip=symbols",
            "-o",
        ])
        .arg(&built)
        .arg(
            Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("tests/command")
                .join(source),
        )
        .status();
    assert!(status.unwrap().success());
    let library = directory.join(name);
    fs::rename(built, &library).unwrap();
    library
}
