//! Labelled examples, from a LIBSVM file or built in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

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

/// At least one example, with at least one feature between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// In the order of the file.
    pub examples: Vec<Example>,
    /// The number of columns.
    pub features: usize,
}

impl Dataset {
    /// The most cells that [`dense`](Self::dense) lays out.
    pub const MAX_DENSE_CELLS: usize = 1 << 27;

    /// The LIBSVM file at `path`, or else 1,797 handwritten digits of 8 × 8 pixels (Alpaydin and
    /// Kaynak's, from the UCI Machine Learning Repository; see `data/README.md`).
    ///
    /// # Errors
    /// If the file cannot be read, or as [`parse`](Self::parse).
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self::digits());
        };
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Reads lines of `label index:value index:value ... # comment`.
    ///
    /// Only the features that are non-zero somewhere get a column. So it makes no difference
    /// whether indices count from 0 or 1, and a huge index costs no memory.
    ///
    /// # Errors
    /// On the first malformed line, with its number, or if there is nothing to learn from.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut examples = Vec::new();
        for (number, line) in (1..).zip(crate::lines(&text)) {
            examples.extend(parse_line(line).with_context(|| format!("line {number}"))?);
        }
        ensure!(!examples.is_empty(), "there are no examples");

        let indices = examples.iter().flat_map(|example| &example.indices);
        let used = Vec::from_iter(indices.copied().collect::<BTreeSet<u32>>());
        ensure!(!used.is_empty(), "no example has a non-zero feature");
        for index in examples.iter_mut().flat_map(|example| &mut example.indices) {
            *index = used.partition_point(|other| other < index) as u32;
        }
        Ok(Self {
            examples,
            features: used.len(),
        })
    }

    /// Brings each feature into [−1, 1], so that its unit does not matter. Zeros stay zeros.
    pub fn scale_features(&mut self) {
        let mut largest = vec![0.0f64; self.features];
        for example in &self.examples {
            for (&k, x) in example.indices.iter().zip(&example.values) {
                largest[k as usize] = largest[k as usize].max(x.abs());
            }
        }
        for example in &mut self.examples {
            for (&k, x) in example.indices.iter().zip(&mut example.values) {
                *x /= largest[k as usize];
            }
        }
    }

    /// The features as a row-major matrix.
    ///
    /// # Errors
    /// If it would have more than [`MAX_DENSE_CELLS`](Self::MAX_DENSE_CELLS).
    pub fn dense(&self) -> Result<Vec<f64>> {
        let (rows, cols, limit) = (self.examples.len(), self.features, Self::MAX_DENSE_CELLS);
        ensure!(
            rows.saturating_mul(cols) <= limit,
            "{rows} examples of {cols} features are more than the {limit} cells of a dense matrix"
        );
        let mut cells = vec![0.0; rows * cols];
        for (row, example) in cells.chunks_mut(cols).zip(&self.examples) {
            for (&index, &value) in example.indices.iter().zip(&example.values) {
                row[index as usize] = value;
            }
        }
        Ok(cells)
    }

    fn digits() -> Self {
        let examples = include_str!("../data/digits.csv").lines().map(|line| {
            let mut numbers = line.split(',').map(|n| n.parse().expect("a number"));
            let label = numbers.next_back().expect("a label");
            Example::new(label, (0..).zip(numbers))
        });
        Self {
            examples: examples.collect(),
            features: 64,
        }
    }
}

impl Example {
    fn new(label: f64, features: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let (indices, values) = features.into_iter().filter(|&(_, x)| x != 0.0).unzip();
        Self {
            label,
            indices,
            values,
        }
    }
}

/// Gives `None` for a line that is blank or all comment.
fn parse_line(line: &str) -> Result<Option<Example>> {
    let data = line.split_once('#').map_or(line, |(data, _comment)| data);
    // As a word of its own, a colon reads the same with and without space around it.
    let data = data.replace(':', " : ");
    let words: Vec<&str> = data.split_whitespace().collect();
    let (label, pairs) = match words[..] {
        [] => return Ok(None),
        [_, ":", ..] => bail!("the label is missing"),
        [label, ref pairs @ ..] => (finite(label).context("bad label")?, pairs),
    };
    let mut features = Vec::new();
    for pair in pairs.chunks(3) {
        let [index, ":", value] = *pair else {
            bail!("expected index:value at {}", quoted(pair[0]));
        };
        // Files for ranking carry a query number, which is not a feature.
        if index.eq_ignore_ascii_case("qid") {
            continue;
        }
        let Ok(index) = index.parse::<u32>() else {
            bail!("{} is not an index from 0 to {}", quoted(index), u32::MAX);
        };
        let value = finite(value).with_context(|| format!("bad value of feature {index}"))?;
        features.push((index, value));
    }
    features.sort_by_key(|&(index, _)| index);
    if let Some(twins) = features.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        bail!("feature {} is given twice", twins[0].0);
    }
    Ok(Some(Example::new(label, features)))
}

fn finite(word: &str) -> Result<f64> {
    let number = word.parse().ok().filter(|x: &f64| x.is_finite());
    number.with_context(|| format!("{} is not a finite number such as -1.5", quoted(word)))
}

/// The start of a word, which in a file of another format can be megabytes long.
fn quoted(word: &str) -> String {
    format!("{:?}", format!("{word:.40}"))
}
