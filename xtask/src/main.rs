//! `cargo xtask TASK [ARGUMENT...]` builds one of the workspace's tools in release mode and runs
//! it. Each tool reads its own arguments, so this crate needs no dependency and builds at once.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitCode};

/// A binary in one of the unpublished crates.
struct Task {
    name: &'static str,
    package: &'static str,
    about: &'static str,
}

const TASKS: &[Task] = &[
    Task {
        name: "bench-matrix",
        package: "perf",
        about: "Time every operation beside its peers",
    },
    Task {
        name: "bench-formulas",
        package: "perf",
        about: "Time formulas beside the built-in calls and the plain loop",
    },
    Task {
        name: "bench-variates",
        package: "perf",
        about: "Time normal variates by inversion beside rand_distr",
    },
    Task {
        name: "find-slow",
        package: "perf",
        about: "Search for ordinary inputs on which a function is slow",
    },
    Task {
        name: "verify-ulp",
        package: "verify-ulp",
        about: "Measure the error of this workspace, or of another maths library",
    },
    Task {
        name: "f32-hashes",
        package: "verify-ulp",
        about: "Check all 2^32 results of each f32 function against its stored hash",
    },
    Task {
        name: "generate",
        package: "generate",
        about: "Write rootmath's tables and coefficients",
    },
    Task {
        name: "install-c",
        package: "install-c",
        about: "Build the C libraries, and install them under a prefix",
    },
];

fn usage() -> String {
    let mut text = "Usage: cargo xtask TASK [--features LIST] [ARGUMENT...]\n\nTasks:\n".to_owned();
    for task in TASKS {
        text += &format!("  {:16}{}\n", task.name, task.about);
    }
    text + "\n`cargo xtask TASK --help` lists a task's arguments."
}

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1).peekable();
    let name = arguments.next().unwrap_or_else(|| "--help".into());
    if name == "--help" || name == "-h" {
        _ = writeln!(io::stdout(), "{}", usage());
        return ExitCode::SUCCESS;
    }
    let Some(task) = TASKS.iter().find(|task| name == task.name) else {
        _ = writeln!(io::stderr(), "error: unknown task {name:?}\n\n{}", usage());
        return ExitCode::from(2);
    };

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "-p", task.package, "--bin", task.name]);
    // Cargo gives up if a pipe closes on its progress lines, and the task would never start.
    if !io::stderr().is_terminal() {
        cargo.arg("--quiet");
    }
    // A task that prints a command for its user spells it the way that it was started.
    cargo.env("CPUMATH_XTASK", "1");
    if let Some(flag) = arguments.next_if(|argument| argument == "--features") {
        cargo.arg(flag).args(arguments.next());
    }
    match cargo.arg("--").args(arguments).status() {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| code as u8)),
        Err(error) => {
            _ = writeln!(io::stderr(), "error: cannot start cargo: {error}");
            ExitCode::FAILURE
        }
    }
}
