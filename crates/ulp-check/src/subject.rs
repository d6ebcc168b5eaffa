//! The code under test.

use crate::{
    Batch, Float, Shape,
    batch::{Rows, narrow},
    cpu::{self, vectorised},
};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

type Evaluate<'a, T> = dyn Fn(&Batch<T>, &mut [T]) -> Result<(), String> + Sync + 'a;

/// A named implementation for [`Check::run`](crate::Check::run) to judge.
pub struct Subject<'a, T> {
    pub(crate) name: String,
    pub(crate) flushes: bool,
    evaluate: Box<Evaluate<'a, T>>,
}

impl<T> fmt::Debug for Subject<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subject")
            .field(&self.name)
            .finish_non_exhaustive()
    }
}

impl<'a, T: Float> Subject<'a, T> {
    /// `evaluate` writes one result for each input of the batch, and is called from many threads.
    /// An error or a panic ends this subject's check with
    /// [`Outcome::Error`](crate::Outcome::Error).
    ///
    /// ```
    /// use ulp_check::{Check, Function, Outcome, Subject};
    /// let subject = Subject::<f32>::new("gpu", |_, _| Err("device lost".into()));
    /// let reports = Check::new(Function::Sqrt).run(&[subject]);
    /// assert_eq!(reports[0].outcome, Outcome::Error("device lost".into()));
    /// ```
    pub fn new(
        name: impl Into<String>,
        evaluate: impl Fn(&Batch<T>, &mut [T]) -> Result<(), String> + Sync + 'a,
    ) -> Self {
        Self {
            name: name.into(),
            flushes: false,
            evaluate: Box::new(evaluate),
        }
    }

    /// A subject that computes one result at a time, from the floats and the integer of an input.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Subject};
    /// let subject = Subject::<f64>::from_values("std", |a, _| a[0].sqrt());
    /// Check::new(Function::Sqrt).samples(100).run(&[subject])[0].assert_passed();
    /// ```
    pub fn from_values(name: impl Into<String>, f: impl Fn(&[T], i32) -> T + Sync + 'a) -> Self {
        Self::new(name, move |batch, out| {
            out.iter_mut()
                .enumerate()
                .for_each(|(i, out)| *out = batch.apply(i, &f));
            Ok(())
        })
    }

    /// Declares that the subject may read subnormal arguments, and return subnormal results, as
    /// zero. [`Report::flushed`](crate::Report::flushed) counts the results that needed this.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Subject};
    /// let sqrt = |a: &[f32], _| if a[0].is_subnormal() { 0.0 } else { a[0].sqrt() };
    /// let subject = Subject::from_values("device", sqrt).flushes_subnormals(true);
    /// let report = &Check::new(Function::Sqrt).samples(100).run(&[subject])[0];
    /// assert!(report.passed() && report.flushed > 0);
    /// ```
    #[must_use]
    pub fn flushes_subnormals(self, flushes: bool) -> Self {
        Self { flushes, ..self }
    }

    fn call(&self, batch: &Batch<T>, out: &mut [T]) -> Result<(), String> {
        catch_unwind(AssertUnwindSafe(|| (self.evaluate)(batch, out))).unwrap_or_else(|panic| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(format!("panicked: {}", text.unwrap_or("no message")))
        })?;
        if cpu::flushes_subnormals() {
            return Err(
                "the thread is in flush-to-zero mode, in which the oracle cannot be trusted".into(),
            );
        }
        Ok(())
    }
}

/// One thread's batch and the subjects that it is given to. It hides their type, so that the rest
/// of a run is compiled once.
pub(crate) trait Panel {
    /// Replaces the batch with what `write` pushes.
    fn load(&mut self, write: &dyn Fn(&mut Rows)) -> &Rows;

    fn rows(&self) -> &Rows;

    /// Takes the right results.
    fn expect(&mut self, bits: &[u64]);

    /// The results of subject `k`, or `None` if they are all right.
    fn call(&mut self, k: usize) -> Result<Option<Vec<u64>>, String>;
}

pub(crate) struct TypedPanel<'a, T> {
    subjects: &'a [Subject<'a, T>],
    batch: Batch<T>,
    expected: Vec<T>,
    results: Vec<T>,
}

impl<'a, T: Float> TypedPanel<'a, T> {
    pub fn new(shape: Shape, subjects: &'a [Subject<'a, T>]) -> Self {
        Self {
            subjects,
            batch: Batch::new(shape),
            expected: Vec::new(),
            results: Vec::new(),
        }
    }
}

impl<T: Float> Panel for TypedPanel<'_, T> {
    fn load(&mut self, write: &dyn Fn(&mut Rows)) -> &Rows {
        self.batch.refill(write);
        self.rows()
    }

    fn rows(&self) -> &Rows {
        &self.batch.rows
    }

    fn expect(&mut self, bits: &[u64]) {
        narrow(bits, &mut self.expected);
    }

    fn call(&mut self, k: usize) -> Result<Option<Vec<u64>>, String> {
        poison(&self.expected, &mut self.results);
        self.subjects[k].call(&self.batch, &mut self.results)?;
        let differs = !all_same(&self.results, &self.expected);
        Ok(differs.then(|| self.results.iter().map(|x| x.to_raw()).collect()))
    }
}

/// Fills `results` with values that no limit accepts, so that one left unwritten is caught:
/// −`MAX` for a positive result or NaN, and `MAX` for a negative one.
fn poison<T: Float>(expected: &[T], results: &mut Vec<T>) {
    results.resize(expected.len(), T::zeroed());
    vectorised(
        #[inline(always)]
        || {
            for (result, expected) in results.iter_mut().zip(expected) {
                *result = T::from_raw(
                    (!expected.to_raw() & T::FORMAT.sign()) | (T::FORMAT.infinity() - 1),
                );
            }
        },
    );
}

fn all_same<T: Float>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
        || vectorised(
            #[inline(always)]
            || {
                let mut same = true;
                for (a, b) in a.iter().zip(b) {
                    same &= T::FORMAT.same(a.to_raw(), b.to_raw());
                }
                same
            },
        )
}
