//! The shapes on which the matrix product and the sparse matrix are timed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The sides of A (m × k) and B (k × n), and whether each is stored as its transpose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the type's documentation names them")]
pub struct Product {
    pub m: usize,
    pub k: usize,
    pub n: usize,
    pub transposed: [bool; 2],
}

/// The mean entries in a row of a sparse matrix.
pub const ROW_LENGTHS: [usize; 6] = [8, 13, 25, 50, 100, 200];

impl Product {
    /// Small, square, odd, tall, broad and deep shapes, a transformer's, batches of 1 to 8 rows, and one column.
    pub fn all() -> impl Iterator<Item = Self> {
        let squares = [4, 8, 16, 32, 33, 47, 64, 100, 128, 255, 256, 512, 1000]
            .map(|side| (side, side, side));
        let oblong = [
            (2048, 64, 32),
            (32, 64, 2048),
            (32, 1024, 1024),
            (1000, 300, 40),
            (32, 20_000, 32),
            (120, 384, 1536),
        ];
        // Gradients over many examples. Past 8,192 terms, the partial sums need room of their own.
        let deep = [
            (64, 8192, 64),
            (64, 8193, 64),
            (64, 60_000, 64),
            (64, 1_000_000, 64),
            (784, 8192, 128),
            (784, 20_000, 128),
            (784, 60_000, 128),
            (512, 8192, 512),
            (512, 60_000, 512),
        ];
        let batches = [1, 2, 3, 4, 8].map(|rows| (rows, 384, 1536));
        let thin = [(1, 100_000, 1), (1000, 1000, 1)];
        let layouts = [[false, false], [false, true], [true, false], [true, true]];
        let shapes = squares
            .into_iter()
            .chain(oblong)
            .chain(deep)
            .chain(batches)
            .chain(thin);
        shapes.flat_map(move |(m, k, n)| {
            layouts.map(|transposed| Self {
                m,
                k,
                n,
                transposed,
            })
        })
    }

    /// A language model's layer, whose weights have a row for each output, on batches of several sizes.
    pub fn of_layers() -> impl Iterator<Item = Self> {
        [1, 2, 4, 8, 16, 64, 256].into_iter().map(|m| Self {
            m,
            k: 576,
            n: 1536,
            transposed: [false, true],
        })
    }

    /// The shortest side.
    pub fn least(self) -> usize {
        self.m.min(self.k).min(self.n)
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self
            .transposed
            .map(|is_transposed| if is_transposed { "ᵀ" } else { "" });
        write!(f, "{}×{}×{} A{a}B{b}", self.m, self.k, self.n)
    }
}
