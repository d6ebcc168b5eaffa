//! The LIBSVM format, and the names of the formats that are mistaken for it.

use anyhow::{Context, Result, bail, ensure};

use crate::text::NUL;

/// A label and the features that are not zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The class, or the number to predict.
    pub label: f64,
    /// The columns of `values`, rising.
    pub indices: Vec<u32>,
    /// The features, all finite.
    pub values: Vec<f64>,
}

/// The first bytes of each kind of compressed file, and the command that unpacks it.
const COMPRESSED: [(&[u8], &str); 8] = [
    (b"\x1f\x8b", "gunzip"),
    (b"\x1f\x9d", "uncompress"),
    (b"BZh", "bunzip2"),
    (b"\xfd7zXZ\0", "unxz"),
    (b"\x28\xb5\x2f\xfd", "unzstd"),
    (b"\x04\x22\x4d\x18", "unlz4"),
    (b"PK\x03\x04", "unzip"),
    (b"7z\xbc\xaf\x27\x1c", "7z x"),
];

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The examples of a file, with its own indices.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<Example>> {
    if let Some((_, command)) = COMPRESSED.iter().find(|kind| bytes.starts_with(kind.0)) {
        bail!("it is compressed: unpack it with `{command}`");
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut examples = Vec::new();
    for (number, line) in (1..).zip(lines) {
        // Where files were joined, each one's mark starts a line, even if the last line had no end.
        for line in line.split(BYTE_ORDER_MARK) {
            examples.extend(parse_line(line).with_context(|| format!("line {number}"))?);
        }
    }
    Ok(examples)
}

/// Gives `None` for a line that is blank or all comment.
fn parse_line(line: &str) -> Result<Option<Example>> {
    let data = line.split_once('#').map_or(line, |(data, _comment)| data);
    ensure!(!data.contains('\0'), "it has {NUL}");
    // As a word of its own, a colon reads the same with and without space around it.
    let spaced = data.replace(':', " : ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    if words.is_empty() {
        return Ok(None);
    }
    // The features start at the word before the first colon.
    let colon = words.iter().position(|&word| word == ":");
    let (head, features) = words.split_at(colon.map_or(words.len(), |i| i.saturating_sub(1)));
    let separated = |word: &str| word.contains([',', ';']);
    let features = parse_features(features);
    let has_features = features.as_ref().is_ok_and(|found| !found.is_empty());
    let start = || quoted(data.trim());
    match *head {
        [label] if !separated(label) => {
            let label = finite(label).context("bad label")?;
            Ok(Some(Example::new(label, features?)))
        }
        [] if !separated(words[0]) => bail!(
            "{} has no label, or a weighted one (label:weight), which is not supported",
            start()
        ),
        _ if !has_features => bail!(
            "{} looks like a row of a CSV file or another table: \
             LIBSVM lines are `label index:value index:value ...`",
            start()
        ),
        [label, weight] if !separated(label) && !separated(weight) => bail!(
            "{} follows the label: weighted and multi-label files are not supported",
            quoted(weight)
        ),
        _ => bail!(
            "{} is several labels, or one with a decimal comma: multi-label files are not supported",
            quoted(&head.join(" "))
        ),
    }
}

/// Reads `index : value` again and again, and sorts by index.
fn parse_features(words: &[&str]) -> Result<Vec<(u32, f64)>> {
    let mut features = Vec::new();
    for feature in words.chunks(3) {
        let [index, ":", value] = *feature else {
            bail!("expected index:value at {}", quoted(feature[0]));
        };
        // Files for ranking carry a query number, which is not a feature.
        if index.eq_ignore_ascii_case("qid") {
            continue;
        }
        ensure!(
            !index.eq_ignore_ascii_case("cost"),
            "`cost` is the example's weight: weighted files are not supported"
        );
        let Ok(index) = index.parse::<u32>() else {
            bail!("{} is not an index from 0 to {}", quoted(index), u32::MAX);
        };
        let value = finite(value).with_context(|| format!("bad value of feature {index}"))?;
        features.push((index, value));
    }
    features.sort_by_key(|&(index, _)| index);
    if let Some(repeat) = features.windows(2).find(|two| two[0].0 == two[1].0) {
        bail!("feature {} is given twice", repeat[0].0);
    }
    Ok(features)
}

fn finite(word: &str) -> Result<f64> {
    let number = word.parse().ok().filter(|x: &f64| x.is_finite());
    number.with_context(|| format!("{} is not a finite number such as -1.5", quoted(word)))
}

/// The start of a text, which in a file of another format can be megabytes long.
fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.40}"))
}
