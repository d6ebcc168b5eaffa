//! Output files that are either whole or absent, and never replace another.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Checks that [`write_new`] could create `path`, so that a long job is not run in vain.
///
/// # Errors
/// If the file exists or cannot be created.
pub fn check_creatable(path: &Path) -> Result<()> {
    let attempt = File::create_new(path).and_then(|_| fs::remove_file(path));
    attempt.with_context(|| format!("cannot create {}", path.display()))
}

/// Creates the file `path` with what `fill` writes.
///
/// The file gets its name only once it is complete. So even a program that is killed leaves nothing
/// that passes for a result or blocks the next try.
///
/// # Errors
/// If the file exists or cannot be written. Nothing is left behind then.
pub fn write_new(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let draft = path.with_file_name(format!("{:016x}.part", RandomState::new().hash_one(())));
    let attempt = || {
        let mut file = BufWriter::new(File::create_new(&draft)?);
        fill(&mut file)?;
        // Some file systems report a full disk no earlier than this.
        file.into_inner()?.sync_all()?;
        // `rename` replaces any file, so claim the name first.
        File::create_new(path)?;
        fs::rename(&draft, path).inspect_err(|_| _ = fs::remove_file(path))
    };
    attempt()
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .with_context(|| format!("cannot write {}", path.display()))
}
