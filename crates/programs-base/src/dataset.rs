//! Labelled examples, from a LIBSVM file or built in.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::libsvm::{self, Example};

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
    /// On the first malformed line, with its number; on a compressed file; or if there is nothing to
    /// learn from.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut examples = libsvm::parse(bytes)?;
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
    pub(crate) fn new(label: f64, features: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let (indices, values) = features.into_iter().filter(|&(_, x)| x != 0.0).unzip();
        Self {
            label,
            indices,
            values,
        }
    }
}
