//! `cargo xtask install-c --prefix DIR` builds the C libraries and installs them.

mod cpumath;
mod installation;
mod libm;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use lexopt::Arg::{Long, Short};

use crate::installation::{Installation, run};

const USAGE: &str = "\
Builds the C libraries, and installs them in DIR/include and DIR/lib. It needs Linux and GNU binutils.

Usage: cargo xtask install-c --prefix DIR [--cargo-arg ARGUMENT]...

Options:
  --prefix DIR          Where to install. The folder is made if need be, and can be moved afterwards
  --cargo-arg ARGUMENT  One more argument for `cargo build`, such as --offline
  -h, --help            Print this";

/// A C library.
struct Library {
    /// The package that builds it. Its programs are built too.
    package: &'static str,
    /// Puts its files into the prefix.
    install: fn(&Installation) -> Result<()>,
}

const LIBRARIES: &[Library] = &[
    Library {
        package: "cpumath-c",
        install: cpumath::install,
    },
    Library {
        package: "cpumath-libm",
        install: libm::install,
    },
];

struct Options {
    prefix: PathBuf,
    cargo_arguments: Vec<OsString>,
}

/// The options, or `None` if the user asks for help.
fn parse_options() -> Result<Option<Options>> {
    let (mut prefix, mut cargo_arguments) = (None, Vec::new());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("prefix") => prefix = Some(parser.value()?),
            Long("cargo-arg") => cargo_arguments.push(parser.value()?),
            Long("help") | Short('h') => return Ok(None),
            _ => return Err(argument.unexpected().into()),
        }
    }
    // The libraries would be built in another folder, and older ones might be installed in their place.
    let moves_output = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"--target");
    ensure!(
        !cargo_arguments.iter().any(moves_output),
        "the libraries are for this machine only, and CARGO_TARGET_DIR chooses where they are built"
    );
    let prefix = prefix.filter(|prefix| !prefix.is_empty());
    Ok(Some(Options {
        prefix: prefix.context("--prefix must name a folder")?.into(),
        cargo_arguments,
    }))
}

fn install(options: &Options) -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "the C libraries can be installed only on Linux"
    );
    // Before the build, which takes minutes.
    let installation = Installation::new(&options.prefix)?;

    // One build for all, so that they share one compiled rootmath.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release"]);
    for library in LIBRARIES {
        cargo.args(["--package", library.package]);
    }
    run(cargo.args(&options.cargo_arguments))?;

    for library in LIBRARIES {
        (library.install)(&installation)?;
    }
    _ = writeln!(io::stderr(), "Installed in {}", options.prefix.display());
    Ok(())
}

fn main() -> ExitCode {
    let (message, status) = match parse_options() {
        Ok(None) => {
            _ = writeln!(io::stdout(), "{USAGE}");
            return ExitCode::SUCCESS;
        }
        Ok(Some(options)) => match install(&options) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => (format!("{error:#}"), 1),
        },
        Err(error) => (format!("{error}\n\n{USAGE}"), 2),
    };
    _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(status)
}
