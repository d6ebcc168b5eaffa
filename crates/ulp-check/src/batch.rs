//! Batches of inputs, stored with one column for each argument.

use crate::{Float, Format, Shape, cpu::vectorised};
use std::ops::Range;

/// A batch as bit patterns, with one column for each argument.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub format: Format,
    pub shape: Shape,
    /// Vectors lie end to end in the first column.
    pub columns: [Vec<u64>; 4],
    pub integers: Vec<i32>,
    /// Where each vector ends.
    ends: Vec<usize>,
    pub second_is_fixed: bool,
    /// How many inputs were left out for lying outside a domain.
    pub dropped: usize,
}

impl Rows {
    pub fn new(format: Format, shape: Shape) -> Self {
        Self {
            format,
            shape,
            columns: Default::default(),
            integers: Vec::new(),
            ends: Vec::new(),
            second_is_fixed: false,
            dropped: 0,
        }
    }

    pub fn clear(&mut self) {
        self.columns.iter_mut().for_each(Vec::clear);
        self.integers.clear();
        self.ends.clear();
        self.second_is_fixed = false;
        self.dropped = 0;
    }

    pub fn len(&self) -> usize {
        if self.shape == Shape::Vector {
            self.ends.len()
        } else {
            self.columns[0].len()
        }
    }

    pub fn push(&mut self, floats: &[u64], n: i32) {
        if self.shape == Shape::Vector {
            self.columns[0].extend(floats);
            self.ends.push(self.columns[0].len());
            return;
        }
        for (column, bits) in self.columns.iter_mut().zip(floats) {
            column.push(*bits);
        }
        if self.shape == Shape::WithInteger {
            self.integers.push(n);
        }
    }

    /// Where vector `i` lies in the first column.
    pub fn span(&self, i: usize) -> Range<usize> {
        i.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[i]
    }

    pub fn floats(&self, i: usize) -> Vec<u64> {
        match self.shape.floats() {
            Some(count) => self.columns[..count]
                .iter()
                .map(|column| column[i])
                .collect(),
            None => self.columns[0][self.span(i)].to_vec(),
        }
    }

    pub fn values(&self, i: usize) -> Vec<f64> {
        self.floats(i)
            .into_iter()
            .map(|bits| self.format.decode(bits))
            .collect()
    }

    pub fn n(&self, i: usize) -> i32 {
        if self.shape == Shape::WithInteger {
            self.integers[i]
        } else {
            0
        }
    }
}

/// Some inputs for one function, with a slice for each argument.
///
/// A [`Subject`](crate::Subject) is given batches, and [`Inputs::batches`](crate::Inputs::batches)
/// makes them.
#[derive(Clone, Debug)]
pub struct Batch<T> {
    pub(crate) rows: Rows,
    columns: [Vec<T>; 4],
}

impl<T: Float> Batch<T> {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            rows: Rows::new(T::FORMAT, shape),
            columns: Default::default(),
        }
    }

    /// Replaces the inputs with those that `write` pushes.
    pub(crate) fn refill(&mut self, write: impl FnOnce(&mut Rows)) {
        self.rows.clear();
        write(&mut self.rows);
        for (column, bits) in self.columns.iter_mut().zip(&self.rows.columns) {
            narrow(bits, column);
        }
    }

    /// Calls `f` on input `i` without allocating.
    #[inline]
    pub(crate) fn apply<R>(&self, i: usize, f: impl Fn(&[T], i32) -> R) -> R {
        let Some(count) = self.rows.shape.floats() else {
            return f(self.vector(i), 0);
        };
        let floats: [T; 4] = std::array::from_fn(|k| self.columns[k.min(count - 1)][i]);
        f(&floats[..count], self.n(i))
    }

    /// The number of inputs, and so of results.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::OpenClPoints.batches::<f32>(Function::Pown).next().unwrap();
    /// assert_eq!(batch.len(), 15);
    /// ```
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no inputs.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::OpenClPoints.batches::<f32>(Function::Pown).next().unwrap();
    /// assert!(!batch.is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The first argument of each input; for vectors, all their elements end to end.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::OpenClPoints.batches::<f32>(Function::Pown).next().unwrap();
    /// assert_eq!(batch.x()[0], -1.0);
    /// ```
    pub fn x(&self) -> &[T] {
        self.column(0)
    }

    /// The second floating-point argument of each input.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::Difficult.batches::<f32>(Function::Hypot).next().unwrap();
    /// assert_eq!(batch.y().len(), batch.len());
    /// ```
    pub fn y(&self) -> &[T] {
        self.column(1)
    }

    /// Floating-point argument `k` of each input; empty if there is no such argument.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::Difficult.batches::<f32>(Function::Hypot).next().unwrap();
    /// assert_eq!((batch.column(1), batch.column(2)), (batch.y(), &[][..]));
    /// ```
    pub fn column(&self, k: usize) -> &[T] {
        self.columns.get(k).map_or(&[], Vec::as_slice)
    }

    /// The integer argument of each input; empty if there is none.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::OpenClPoints.batches::<f32>(Function::Pown).next().unwrap();
    /// assert_eq!(batch.integers()[..2], [1, -1]);
    /// ```
    pub fn integers(&self) -> &[i32] {
        &self.rows.integers
    }

    /// Input `i` of a function that takes a vector.
    ///
    /// # Panics
    /// If there is no such vector.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::AllOnes { longest: 3 }.batches::<f32>(Function::Norm).next().unwrap();
    /// assert_eq!(batch.vector(1), [1.0, 1.0]);
    /// ```
    pub fn vector(&self, i: usize) -> &[T] {
        &self.columns[0][self.rows.span(i)]
    }

    /// The floating-point arguments of input `i`, for a function of any shape.
    ///
    /// # Panics
    /// If there is no such input.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::Difficult.batches::<f32>(Function::Hypot).next().unwrap();
    /// assert_eq!(batch.floats(0), [0.0, 0.0]);
    /// ```
    pub fn floats(&self, i: usize) -> Vec<T> {
        self.apply(i, |floats, _| floats.to_vec())
    }

    /// The integer argument of input `i`; 0 if the function takes none.
    ///
    /// # Panics
    /// If it takes one and there is no such input.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::OpenClPoints.batches::<f32>(Function::Pown).next().unwrap();
    /// assert_eq!(batch.n(1), -1);
    /// ```
    pub fn n(&self, i: usize) -> i32 {
        self.rows.n(i)
    }

    /// Whether all inputs are known to share their second argument, as those of
    /// [`Inputs::AllBases`](crate::Inputs::AllBases) do.
    ///
    /// ```
    /// # use ulp_check::{Function, Inputs};
    /// let batch = Inputs::Difficult.batches::<f32>(Function::Hypot).next().unwrap();
    /// assert!(!batch.second_is_fixed());
    /// ```
    pub fn second_is_fixed(&self) -> bool {
        self.rows.second_is_fixed
    }
}

/// Makes `values` hold the floats with these bit patterns.
pub(crate) fn narrow<T: Float>(bits: &[u64], values: &mut Vec<T>) {
    values.resize(bits.len(), T::zeroed());
    vectorised(
        #[inline(always)]
        || {
            for (value, bits) in values.iter_mut().zip(bits) {
                *value = T::from_raw(*bits);
            }
        },
    );
}
