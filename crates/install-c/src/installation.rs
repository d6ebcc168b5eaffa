//! The steps from cargo's output to the prefix.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The libraries' version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The end of a soname, which each library's build script sets. Before 1.0 a minor release may break the ABI.
pub const ABI_VERSION: &str = concat!(
    env!("CARGO_PKG_VERSION_MAJOR"),
    ".",
    env!("CARGO_PKG_VERSION_MINOR")
);

/// Where the files come from, and where they go. Paths in the prefix are relative to it.
pub struct Installation {
    built: PathBuf,
    prefix: PathBuf,
}

impl Installation {
    /// Makes the prefix, if it does not exist.
    pub fn new(prefix: &Path) -> Result<Self> {
        fs::create_dir_all(prefix).with_context(|| format!("cannot make {}", prefix.display()))?;
        // `cargo xtask` has built this program with the libraries' profile, and so in their folder.
        let mut built = env::current_exe()?;
        built.pop();
        Ok(Self {
            built,
            prefix: prefix.to_owned(),
        })
    }

    /// The path of a library or a program that cargo has built.
    pub fn built(&self, name: &str) -> PathBuf {
        self.built.join(name)
    }

    /// Installs a text file.
    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        self.replace(path, |new| Ok(fs::write(new, text)?))
    }

    /// Installs a template, with the values of `@VERSION@` and `@ABI_VERSION@`.
    pub fn write_template(&self, path: &str, template: &str) -> Result<()> {
        let text = template.replace("@VERSION@", VERSION);
        self.write(path, &text.replace("@ABI_VERSION@", ABI_VERSION))
    }

    /// Installs the built file as `lib/NAME.so.VERSION`, with links from its soname and from `NAME.so`.
    pub fn copy_shared_library(&self, built: &str, name: &str) -> Result<()> {
        let names = [VERSION, ABI_VERSION].map(|version| format!("{name}.so.{version}"));
        self.replace(&format!("lib/{}", names[0]), |new| {
            Ok(fs::copy(self.built(built), new).map(drop)?)
        })?;
        self.link(&format!("lib/{}", names[1]), &names[0])?;
        self.link(&format!("lib/{name}.so"), &names[1])
    }

    fn link(&self, path: &str, target: &str) -> Result<()> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_file as symlink;

        self.replace(path, |new| Ok(symlink(target, new)?))
    }

    /// Has `make` create the file under another name, and then renames it. A running program keeps
    /// the library that it has mapped, and a failure leaves the old file whole.
    pub fn replace(&self, path: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let new = self.prefix.join(format!("{path}.new"));
        let path = self.prefix.join(path);
        let attempt = || -> Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(&self.prefix))?;
            _ = fs::remove_file(&new);
            make(&new)?;
            Ok(fs::rename(&new, &path)?)
        };
        attempt()
            .inspect_err(|_| _ = fs::remove_file(&new))
            .with_context(|| format!("cannot install {}", path.display()))
    }
}

/// Runs a program, and returns its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program}: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
