//! Owned inputs for one call, and its outputs.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use cpumath_core::Float;
use cpumath_simd::{AlignedArray, Backend};

use super::{Arg, Number, Operands, Operation, Outcome, Run, Shape, Size};

/// A slice that starts a chosen number of elements past a 64-byte boundary.
#[derive(Clone)]
pub struct Buffer<T: Pod> {
    storage: AlignedArray<T>,
    offset: usize,
}

impl<T: Pod> Buffer<T> {
    /// Holds `element(0)` to `element(len - 1)`.
    ///
    /// # Panics
    ///
    /// If there is not enough memory.
    pub fn new(len: usize, offset: usize, mut element: impl FnMut(usize) -> T) -> Self {
        let mut storage = AlignedArray::zeroed(offset + len).expect("the buffer fits in memory");
        for (i, slot) in storage[offset..].iter_mut().enumerate() {
            *slot = element(i);
        }
        Self { storage, offset }
    }

    fn moved(&self, offset: usize) -> Self {
        Self::new(self.len(), offset, |i| self[i])
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.offset..]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.offset..]
    }
}

/// Owns what [`Operands`] borrows.
#[allow(missing_docs, reason = "the fields are those of `Operands`")]
#[derive(Clone)]
pub struct Case<T: Number> {
    pub a: T::Wide,
    pub b: T::Wide,
    pub x: Buffer<T>,
    pub y: Buffer<T>,
    pub z: Buffer<T>,
    pub w: Buffer<T>,
    pub n: Buffer<i32>,
    /// The values of the sparse vector.
    pub values: Buffer<T::Wide>,
    /// The positions of `values`, or else the cells to clear.
    pub indices: Buffer<u32>,
    pub matrix: Buffer<T>,
    pub d: Buffer<T>,
    pub e: Buffer<T>,
    pub out: Buffer<T::Wide>,
    pub size: Size,
    pub shape: Shape,
    /// Whether `y` is packed for the call.
    pub is_packed: bool,
}

impl<T: Number> Case<T> {
    /// Draws each number that `op` takes from `value`, and each index from `index(bound)`.
    ///
    /// An `out` that is only written and the gaps between rows hold NaN, which shows in the result if they are read.
    pub fn new(
        op: &Operation<T>,
        size: Size,
        mut value: impl FnMut(Arg) -> f64,
        mut index: impl FnMut(usize) -> usize,
    ) -> Self {
        let Size {
            len,
            rows,
            cols,
            offset,
            ..
        } = size;
        let (dense, outputs, bound) = match op.shape {
            Shape::Dense => (len, 0, 0),
            Shape::Sparse => (cols, 0, cols),
            Shape::Rows | Shape::SparseRows => (cols, rows, cols),
            Shape::Columns => (rows, cols, 0),
            Shape::Cells | Shape::EachRow => (size.extent(), 0, rows * cols),
            Shape::CsrRows => (cols, rows, cols),
            Shape::CsrColumns => (rows, 0, cols),
            Shape::Product => (0, size.stored()[2].extent(), 0),
        };
        let length = |arg, len| if op.takes(arg) { len } else { 0 };

        let (mut a, mut b) = (value(Arg::A), value(Arg::B));
        if op.takes(Arg::Lo) {
            [a, b] = [a, b].map(|limit| if limit.is_nan() { 0.0 } else { limit });
            if a > b {
                (a, b) = (b, a);
            }
        }
        let d = [Arg::D, Arg::Rows].into_iter().find(|&arg| op.takes(arg));
        let [x, mut y, z, w, d, e] = [
            Arg::X,
            Arg::Y,
            Arg::Z,
            Arg::W,
            d.unwrap_or(Arg::Update),
            Arg::E,
        ]
        .map(|arg| {
            let len = match (op.shape, arg) {
                (Shape::CsrColumns, Arg::Update) | (Shape::EachRow, Arg::X | Arg::Y) => cols,
                _ => dense,
            };
            Buffer::new(length(arg, len), offset, |_| T::nearest(value(arg)))
        });
        let entries = length(Arg::Sparse, len) + length(Arg::Csr, len);
        let n = if op.takes(Arg::Csr) {
            // Each start is late by up to a row of the mean length.
            let start = |r: usize| {
                if r.is_multiple_of(rows.max(1)) {
                    len * r.min(1)
                } else {
                    (len as u64 * r as u64 / rows as u64) as usize + index(len / rows + 1)
                }
            };
            let starts = Vec::from_iter((0..=rows).map(start));
            Buffer::new(rows + 1, offset, |r| starts[r] as i32)
        } else {
            Buffer::new(length(Arg::N, len), offset, |_| value(Arg::N) as i32)
        };
        let values = Buffer::new(entries, offset, |_| Float::from_f64(value(Arg::Sparse)));
        let mut cells = |size: Size, arg| {
            let cell = |i| {
                T::nearest(if i % size.stride < size.cols {
                    value(arg)
                } else {
                    f64::NAN
                })
            };
            Buffer::new(length(arg, size.extent()), offset, cell)
        };
        let is_packed = op.takes(Arg::Packed);
        let matrix = if op.shape == Shape::Product {
            y = cells(
                size.stored()[1],
                if is_packed { Arg::Packed } else { Arg::Right },
            );
            cells(size.stored()[0], Arg::Left)
        } else {
            cells(size, Arg::Matrix)
        };
        let out = Buffer::new(outputs, offset, |i| {
            let is_read = op.takes(Arg::Total) && i % size.stored()[2].stride < len;
            Float::from_f64(if is_read { value(Arg::Total) } else { f64::NAN })
        });
        Self {
            a: Float::from_f64(a),
            b: Float::from_f64(b),
            x,
            y,
            z,
            w,
            n,
            values,
            indices: Buffer::new(entries + length(Arg::Cells, len), offset, |_| {
                index(bound) as u32
            }),
            matrix,
            d,
            e,
            out,
            size,
            shape: op.shape,
            is_packed,
        }
    }

    /// A copy whose inputs start `inputs` elements past a 64-byte boundary, and outputs `outputs`.
    pub fn moved(&self, inputs: usize, outputs: usize) -> Self {
        Self {
            x: self.x.moved(inputs),
            y: self.y.moved(inputs),
            z: self.z.moved(inputs),
            w: self.w.moved(inputs),
            n: self.n.moved(inputs),
            values: self.values.moved(inputs),
            indices: self.indices.moved(inputs),
            matrix: self.matrix.moved(inputs),
            d: self.d.moved(outputs),
            e: self.e.moved(outputs),
            out: self.out.moved(outputs),
            ..*self
        }
    }

    /// Borrows the buffers. This checks every sparse index and packs a factor, so keep it out of timed loops.
    ///
    /// # Panics
    ///
    /// If the fields were changed so that they no longer form a sparse vector or a matrix.
    pub fn operands(&mut self) -> Operands<'_, T> {
        Operands {
            a: self.a,
            b: self.b,
            x: &self.x,
            y: &self.y,
            z: &self.z,
            w: &self.w,
            n: &self.n,
            size: self.size,
            d: &mut self.d,
            e: &mut self.e,
            out: &mut self.out,
            ..Operands::default()
        }
        .with_views(self.shape, &self.values, &self.indices, &self.matrix)
        .packing(self.is_packed)
    }

    /// What `run` makes of a copy of this case.
    pub fn results(&self, run: Run<T>, backend: Backend) -> Results {
        let mut copy = self.clone();
        let mut operands = copy.operands();
        let outcome = run(backend, &mut operands);
        Results::new(outcome, &operands)
    }
}

/// All that a call produced. Equal results have equal bits, any NaN matching any other.
#[derive(Clone, Debug)]
pub struct Results {
    /// The returned number or index, if any, then `d`, `e` and `out`, each widened exactly.
    pub values: Vec<f64>,
}

impl Results {
    /// Collects the outputs after a call on `operands` returned `outcome`.
    pub fn new<T: Number>(outcome: Outcome<T::Wide>, operands: &Operands<'_, T>) -> Self {
        let returned = match outcome {
            Outcome::Nothing => None,
            Outcome::Value(value) => Some(value.to_f64()),
            Outcome::Index(index) => Some(index as f64),
        };
        let written = operands.d.iter().chain(&*operands.e).map(|v| v.as_f64());
        let products = operands.out.iter().map(|&v| v.to_f64());
        Self {
            values: returned
                .into_iter()
                .chain(written)
                .chain(products)
                .collect(),
        }
    }

    /// The bits of each value, with one pattern for all NaNs.
    pub fn bits(&self) -> impl Iterator<Item = u64> {
        self.values
            .iter()
            .map(|v| if v.is_nan() { u64::MAX } else { v.to_bits() })
    }

    /// Compares with `expected`, bit for bit.
    ///
    /// # Errors
    ///
    /// Describes the first output that differs.
    pub fn matches(&self, expected: &Self) -> Result<(), String> {
        let (count, due) = (self.values.len(), expected.values.len());
        if count != due {
            return Err(format!("{count} outputs, not {due}"));
        }
        match self.bits().zip(expected.bits()).position(|(a, b)| a != b) {
            Some(i) => Err(format!(
                "output {i} is {:e}, not {:e}",
                self.values[i], expected.values[i]
            )),
            None => Ok(()),
        }
    }
}

impl PartialEq for Results {
    fn eq(&self, other: &Self) -> bool {
        self.bits().eq(other.bits())
    }
}
