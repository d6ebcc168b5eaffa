//! Starts the examples and reads what they print. The other packages of examples use this file too.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, io};

use cpumath_simd::Backend;

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

pub fn command(example: &str) -> Command {
    let test = env::current_exe().unwrap();
    let examples = test.ancestors().nth(2).unwrap().join("examples");
    assert!(examples.is_dir(), "run `cargo build --examples`");
    Command::new(examples.join(example))
}

fn start(backend: Backend, example: &str, args: &[&str]) -> (bool, Printed) {
    let Output {
        status,
        stdout,
        stderr,
    } = command(example)
        .args(args)
        .env("CPUMATH_BACKEND", backend.name())
        .output()
        .unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    (status.success(), Printed { stdout, stderr })
}

pub fn on(backend: Backend, example: &str, args: &[&str]) -> Printed {
    let (succeeded, printed) = start(backend, example, args);
    assert!(succeeded, "{example} {args:?}: {}", printed.stderr);
    printed
}

pub fn once(example: &str, args: &[&str]) -> Printed {
    on(Backend::best(), example, args)
}

/// Checks that every back end is really used, and that all print the same.
pub fn everywhere(example: &str, args: &[&str]) -> Printed {
    let runs = Backend::available().map(|backend| {
        let printed = on(backend, example, args);
        assert!(
            printed.stderr.contains(&format!(" on {backend}, ")),
            "{}",
            printed.stderr
        );
        printed
    });
    let same = |first: Printed, next: Printed| {
        assert_eq!(first.stdout, next.stdout, "{}", next.stderr);
        next
    };
    runs.reduce(same).unwrap()
}

#[track_caller]
pub fn refuses(example: &str, args: &[&str], reason: &str) {
    let (succeeded, printed) = start(Backend::best(), example, args);
    assert!(!succeeded, "{example} accepts {args:?}");
    assert!(printed.stderr.contains(reason), "{}", printed.stderr);
}

/// Checks the exit status of a job, of `--help` and of a wrong option, when nobody reads the output.
pub fn outlives_closed_pipes(example: &str, args: &[&str]) {
    let closed = || io::pipe().unwrap().1;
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

/// The number after `name` in the line that starts with `title` and a colon.
#[track_caller]
pub fn figure(text: &str, title: &str, name: &str) -> f64 {
    let found = text
        .lines()
        .filter_map(|line| line.strip_prefix(title)?.strip_prefix(": "))
        .flat_map(|line| line.split(", "))
        .find_map(|item| {
            item.strip_prefix(name)?
                .split_whitespace()
                .next()?
                .parse()
                .ok()
        });
    found.unwrap_or_else(|| panic!("no {title}: {name} in\n{text}"))
}

/// An empty folder for one test.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(test: &str) -> Self {
        let name = format!("programs-{test}-{}", std::process::id());
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    pub fn path(&self, name: &str) -> String {
        self.0.join(name).to_str().unwrap().to_owned()
    }

    /// A path that is not UTF-8.
    #[cfg(target_os = "linux")]
    pub fn latin_1_path(&self, ending: &str) -> PathBuf {
        use std::os::unix::ffi::OsStrExt;
        let name = [b"caf\xe9", ending.as_bytes()].concat();
        self.0.join(std::ffi::OsStr::from_bytes(&name))
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
