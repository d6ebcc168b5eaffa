//! The lengths of operands, and those worth testing.

use super::model::sum_lanes;
use super::{Number, Operation, product};

/// The large length of the tests and benchmarks. It is prime, so every loop has a tail.
pub const LARGE: usize = 1_000_003;

/// How the lengths of an operation's operands follow from a [`Size`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Every slice has `len` elements.
    Dense,
    /// A sparse vector of `len` entries, and dense slices of `cols` elements.
    Sparse,
    /// A matrix, an input of `cols` elements and one output for each row.
    Rows,
    /// A matrix, an input of `rows` elements and one output for each column.
    Columns,
    /// A matrix, a sparse vector of `len` entries and one output for each row.
    SparseRows,
    /// `len` indices into the cells of a matrix that is stored in `d`.
    Cells,
    /// A matrix that is stored in `d`. Any other has its shape, and any slice has `cols` elements.
    EachRow,
    /// A sparse matrix of `len` entries, an input of `cols` elements and one output for each row.
    CsrRows,
    /// A sparse matrix of `len` entries, an input of `rows` elements and `cols` elements to update.
    CsrColumns,
    /// A product of `rows` × `cols` and `cols` × `len`: see [`Size::stored`].
    Product,
}

/// The dimensions of one call. A [`Shape`] says which of them count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Dense elements, sparse entries or cells to clear.
    pub len: usize,
    /// Rows of the matrix.
    pub rows: usize,
    /// Columns of the matrix, and the dimension of the sparse vector.
    pub cols: usize,
    /// Elements from the start of one row to the start of the next.
    pub stride: usize,
    /// Elements between a 64-byte boundary and the start of each buffer.
    pub offset: usize,
    /// Whether each factor of a product is stored as its transpose.
    pub transposed: [bool; 2],
}

impl Size {
    /// Slices of `len` elements.
    pub fn dense(len: usize) -> Self {
        Self {
            len,
            ..Self::default()
        }
    }

    /// `len` entries at positions below `dim`.
    pub fn sparse(len: usize, dim: usize) -> Self {
        Self {
            len,
            cols: dim,
            ..Self::default()
        }
    }

    /// A matrix without gaps between its rows.
    pub fn matrix(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            stride: cols,
            ..Self::default()
        }
    }

    /// The fewest elements that hold the matrix: no gap follows the last row.
    pub fn extent(self) -> usize {
        self.rows
            .checked_sub(1)
            .map_or(0, |last| last * self.stride + self.cols)
    }
}

impl<T: Number> Operation<T> {
    /// Tall, narrow matrices, if it takes one matrix. These have loops of their own.
    pub fn narrow_sizes(&self) -> impl Iterator<Item = Size> {
        narrow_matrices()
            .filter(|_| matches!(self.shape, Shape::Rows | Shape::Columns | Shape::EachRow))
    }

    /// Every short length, both sides of the edges of blocks, and last the benchmarks' large size.
    pub fn sizes(&self) -> Vec<Size> {
        let block = 64 * sum_lanes::<T::Wide>();
        let lengths = (0..=300).chain(edges(block)).chain([LARGE]);
        match self.shape {
            Shape::Dense => lengths.map(Size::dense).collect(),
            // Few positions make indices repeat within one vector register.
            Shape::Sparse => lengths
                .map(|len| Size::sparse(len, [3, len + 1, 700][len % 3].max(len / 16)))
                .collect(),
            Shape::Rows | Shape::Columns | Shape::EachRow => matrices(block),
            Shape::Product => product::sizes(self.name == "matmul"),
            // Rows of every short length, batches that overflow the buffer, and rows of several blocks.
            Shape::CsrRows | Shape::CsrColumns => (0..=140)
                .map(|each| (each * 11 % 83, each))
                .chain([
                    (700, 3),
                    (50, 300),
                    (20, block / 2),
                    (7, block),
                    (3, 3 * block),
                ])
                .map(|(rows, each)| Size {
                    len: rows * each,
                    ..Size::matrix(rows, [3, 700][each % 2])
                })
                .collect(),
            Shape::SparseRows | Shape::Cells => {
                let listed = |size: Size| {
                    let len = if size.rows * size.cols == 0 {
                        0
                    } else {
                        size.cols + size.rows % 3 - 1
                    };
                    Size { len, ..size }
                };
                matrices(block).into_iter().map(listed).collect()
            }
        }
    }
}

/// Lengths around the first few multiples of `block`, where the tree of sums changes shape.
fn edges(block: usize) -> impl Iterator<Item = usize> {
    [1, 2, 3, 4, 5, 7, 8]
        .into_iter()
        .flat_map(move |blocks| [blocks * block - 1, blocks * block, blocks * block + 1])
}

/// Many rows of few columns, packed and not. Several of their rows fit one register.
fn narrow_matrices() -> impl Iterator<Item = Size> {
    [1, 2, 3, 4, 5, 8, 16, 17].into_iter().flat_map(|cols| {
        let gapped = Size {
            stride: cols + 1,
            ..Size::matrix(300, cols)
        };
        [
            Size::matrix(37, cols),
            Size::matrix(256, cols),
            Size::matrix(587, cols),
            gapped,
        ]
    })
}

fn matrices(block: usize) -> Vec<Size> {
    let small = [0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 35]
        .into_iter()
        .flat_map(|rows| (0..=18).map(move |cols| (rows, cols)));
    let wide = (19..=300)
        .chain(edges(block))
        .map(|cols| (1 + cols % 10, cols));
    let tall = (10..=140)
        .chain(edges(64))
        .map(|rows| (rows, 1 + rows * 7 % 70));
    let long = [(4099, 3), (1031, 16), (130, 784), (131, block + 67)];
    let with_gaps = |(turn, (rows, cols)): (usize, _)| Size {
        stride: cols + [0, 0, 1, 0, 13][turn % 5],
        ..Size::matrix(rows, cols)
    };
    (small.chain(wide).chain(tall).chain(long))
        .enumerate()
        .map(with_gaps)
        .chain(narrow_matrices())
        .chain([Size::matrix(1000, 1000)])
        .collect()
}
