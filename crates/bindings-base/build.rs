//! Copies the doc comment of each function and each kernel, for the docstrings and the C header.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

const FOLDERS: [&str; 3] = [
    "../rootmath/src/functions",
    "../rootmath/src/logits",
    "../cpumath-simd/src/ops",
];

/// Adds a `(name, text)` for each public function under `path`. The text ends before its first example.
fn collect(path: &Path, table: &mut String) -> io::Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::path);
        return entries
            .iter()
            .try_for_each(|entry| collect(&entry.path(), table));
    }
    let source = fs::read_to_string(path)?;
    let mut comment = Vec::new();
    for line in source.lines() {
        if let Some(text) = line.strip_prefix("///") {
            comment.push(text.trim());
        } else if let Some((name, _)) = line
            .strip_prefix("pub fn ")
            .and_then(|rest| rest.split_once('<'))
        {
            let prose = comment
                .drain(..)
                .take_while(|line| !line.starts_with(['#']) && !line.starts_with("```"));
            let text = prose.collect::<Vec<_>>().join("\n");
            writeln!(table, "({name:?}, {:?}),", without_rust(&text)).map_err(io::Error::other)?;
        } else if line.is_empty() {
            comment.clear();
        }
    }
    Ok(())
}

/// The text without its links and the remark on panics.
fn without_rust(text: &str) -> String {
    let text = text.replace("[module](self)", "documentation of rootmath::logits");
    let mut pieces = text.split("](");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some(bracket) = plain.rfind('[') {
            plain.remove(bracket);
        }
        plain += piece.split_once(')').map_or(piece, |(_target, rest)| rest);
    }
    let changes = [
        ("[`", "`"),
        ("`]", "`"),
        ("\\[", "["),
        ("\\]", "]"),
        ("Never panics.", ""),
        ("Never\npanics.", ""),
    ];
    let plain = changes
        .iter()
        .fold(plain, |text, (from, to)| text.replace(from, to));
    plain.trim().to_owned()
}

fn main() -> io::Result<()> {
    let mut table = String::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut table)?;
    }
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(
        Path::new(&folder).join("descriptions.rs"),
        format!("&[\n{table}]"),
    )
}
