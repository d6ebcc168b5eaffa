//! The buffers that all implementations of a row share, and the timing loop.

use std::hint::black_box;
use std::time::{Duration, Instant};

use bytemuck::cast_slice;
use conformance::operations::{Arg, Case, Number, Operation, Outcome, Results, Shape};

use crate::inputs::CALLS_BETWEEN_RESTORES;
use crate::peers::{Call, read_all};

/// A case, and what is needed to undo the calls made on it.
pub struct Arena<T: Number> {
    operation: Operation<T>,
    case: Case<T>,
    first_d: Vec<T>,
    first_e: Vec<T>,
    first_out: Vec<T::Wide>,
    /// The calls that may still be made before `d` must be restored.
    calls_left: u64,
}

impl<T: Number> Arena<T> {
    /// Holds `case`, which is one of `operation`.
    pub fn new(operation: Operation<T>, case: Case<T>) -> Self {
        Self {
            operation,
            first_d: case.d.to_vec(),
            first_e: case.e.to_vec(),
            first_out: case.out.to_vec(),
            case,
            calls_left: 0,
        }
    }

    /// The buffers as they are now.
    pub fn case(&self) -> &Case<T> {
        &self.case
    }

    /// What `call` makes of the inputs. No output keeps a value from an earlier call.
    pub fn results(&mut self, call: &Call<T>) -> Results {
        self.case.d.copy_from_slice(&self.first_d);
        self.case.e.copy_from_slice(&self.first_e);
        self.case.out.copy_from_slice(&self.first_out);
        self.calls_left = 0;
        let mut operands = self.case.operands();
        Results::new(call.once(&mut operands), &operands)
    }

    /// The time of `calls` calls, leaving out the restoring of a buffer that they update.
    pub fn time(&mut self, call: &Call<T>, mut calls: u64) -> Duration {
        // Sparse updates only add, so their values stay in range.
        let restores = self.operation.takes(Arg::Update) && self.operation.shape == Shape::Dense;
        let mut operands = self.case.operands();
        let mut time = Duration::ZERO;
        while calls > 0 {
            let batch = if restores {
                calls.min(CALLS_BETWEEN_RESTORES)
            } else {
                calls
            };
            if restores && batch > self.calls_left {
                operands.d.copy_from_slice(&self.first_d);
                self.calls_left = CALLS_BETWEEN_RESTORES;
            }
            let start = Instant::now();
            match black_box(call) {
                &Call::Function(run, backend) => {
                    (0..batch).for_each(|_| _ = run(backend, &mut operands))
                }
                Call::Closure(run) => (0..batch).for_each(|_| _ = run(&mut operands)),
            }
            time += start.elapsed();
            self.calls_left = self.calls_left.saturating_sub(batch);
            calls -= batch;
        }
        time
    }

    /// The elements that one call works on.
    pub(crate) fn elements(&self) -> usize {
        let size = self.case.size;
        match self.operation.shape {
            Shape::Rows | Shape::Columns | Shape::EachRow => size.rows * size.cols,
            Shape::SparseRows => size.rows * size.len,
            Shape::Product => size.rows * size.cols * size.len,
            _ => size.len,
        }
    }

    /// The bytes that one call reads and writes. An updated element counts twice.
    pub(crate) fn bytes(&self) -> usize {
        let (case, elements) = (&self.case, self.elements());
        let each = elements * size_of::<T>();
        let bytes = |arg: &Arg| match arg {
            Arg::X => size_of_val(&*case.x),
            Arg::Y if self.operation.shape == Shape::EachRow => size_of_val(&*case.y),
            Arg::Y | Arg::Z | Arg::W | Arg::D | Arg::E | Arg::Matrix => each,
            Arg::Update if self.operation.shape == Shape::Cells => each,
            Arg::Update | Arg::Rows => 2 * each,
            Arg::N => size_of_val(&*case.n),
            Arg::Left => size_of_val(&*case.matrix),
            Arg::Right | Arg::Packed => size_of_val(&*case.y),
            Arg::Sparse | Arg::Cells | Arg::Csr => {
                size_of_val(&*case.values) + size_of_val(&*case.indices)
            }
            Arg::Out | Arg::Product => size_of_val(&*case.out),
            Arg::Total => 2 * size_of_val(&*case.out),
            _ => 0,
        };
        self.operation.args.iter().map(bytes).sum()
    }

    /// A call that only moves memory in these buffers, and the bytes that it moves. It reads the
    /// inputs if the operation writes no slice, and otherwise copies into that slice.
    pub(crate) fn bandwidth(&self) -> (Call<T>, usize) {
        let case = &self.case;
        let written = size_of_val(&*case.d);
        if written == 0 {
            let bytes = [&case.x, &case.y, &case.matrix].map(|input| size_of_val(&**input));
            let read = Call::Closure(Box::new(|o| {
                let inputs = [o.x, o.y, o.matrix.data()];
                Outcome::Index(
                    inputs
                        .iter()
                        .fold(0, |bits, x| bits ^ read_all(cast_slice(x)))
                        as usize,
                )
            }));
            return (read, bytes.iter().sum());
        }
        let copy = Call::Closure(Box::new(|o| {
            let half = o.d.len() / 2;
            if o.x.len() == o.d.len() {
                o.d.copy_from_slice(o.x);
            } else {
                o.d.copy_within(..half, half);
            }
            Outcome::Nothing
        }));
        let read = if case.x.len() == case.d.len() {
            written
        } else {
            0
        };
        (copy, written + read)
    }
}
