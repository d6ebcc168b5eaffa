//! The file of hashes: a function's name and its hash in hexadecimal on each line.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::num::Wrapping;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ulp_check::Function;

use crate::hash::Hash;

pub(crate) type Hashes = BTreeMap<Function, Hash>;

/// The repository's file.
pub(crate) const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/f32-hashes.txt");

const HEADER: &str = "\
# The hash of all 2^32 f32 results of each function, from a run in which the oracle judged every one.
# Written by `cargo xtask f32-hashes --record`. A correctly rounded function's hash never changes.
";

pub(crate) fn read(path: &Path) -> Result<Hashes> {
    let read = || parse(&fs::read_to_string(path)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn parse(text: &str) -> Result<Hashes> {
    let mut hashes = Hashes::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let content = line.split_once('#').map_or(line, |(content, _)| content);
        let mut add = || match Vec::from_iter(content.split_whitespace())[..] {
            [] => Ok(()),
            [name, digits] => {
                let digits = digits.to_ascii_lowercase();
                let hash = u64::from_str_radix(digits.trim_start_matches("0x"), 16)
                    .with_context(|| format!("`{digits}` is not a hexadecimal hash of 64 bits"))?;
                let earlier = hashes.insert(name.parse()?, Wrapping(hash));
                ensure!(earlier.is_none(), "{name} has a hash already");
                Ok(())
            }
            _ => bail!("expected a function's name and its hash"),
        };
        add().with_context(|| format!("line {number}"))?;
    }
    Ok(hashes)
}

/// Adds one line. The file is read again first, as another run may have added to it, and is only
/// replaced by a whole new one.
pub(crate) fn add(path: &Path, function: Function, hash: Hash) -> Result<()> {
    let mut hashes = read(path)?;
    hashes.insert(function, hash);
    let mut text = HEADER.to_owned();
    for (function, hash) in hashes {
        writeln!(text, "{function:12}{hash:016x}")?;
    }
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, text)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::{operations, outputs};

    #[test]
    fn every_function_of_one_argument_has_a_hash() {
        let stored = read(PATH.as_ref()).unwrap();
        let mut functions = Vec::from_iter(operations().iter().flat_map(outputs));
        functions.sort();
        functions.dedup();
        assert_eq!(
            Vec::from_iter(stored.into_keys()),
            functions,
            "run `cargo xtask f32-hashes --record --function NAME`"
        );
    }

    #[test]
    fn spelling_does_not_matter() {
        let clean = parse("exp 00000000000000ab\nlog 1").unwrap();
        let saved = "\u{feff}# Hashes\r\n\r\n\tLOG  1 # one\r\n Exp\t0XAB \r\n";
        assert_eq!(parse(saved).unwrap(), clean);
        assert_eq!(clean[&Function::Exp].0, 0xab);
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (line, cause) in [
            ("exp 2", "has a hash already"),
            ("log", "expected a function's name and its hash"),
            ("log 1 2", "expected a function's name and its hash"),
            ("log 12345678901234567", "not a hexadecimal hash"),
            ("ln 1", "unknown function `ln`"),
        ] {
            let message = format!("{:#}", parse(&format!("exp 1\n\n{line}")).unwrap_err());
            assert!(
                message.starts_with("line 3: ") && message.contains(cause),
                "{message}"
            );
        }
    }
}
