//! The code under test.

use crate::{Batch, Float, cpu};
use std::panic::{AssertUnwindSafe, catch_unwind};

type Evaluate<'a, T> = dyn Fn(&Batch<T>, &mut [T]) -> Result<(), String> + Sync + 'a;

/// A named implementation for [`Check::run`](crate::Check::run) to judge.
pub struct Subject<'a, T> {
    pub(crate) name: String,
    pub(crate) flushes: bool,
    evaluate: Box<Evaluate<'a, T>>,
}

impl<'a, T: Float> Subject<'a, T> {
    /// `evaluate` writes one result for each input of the batch, and is called from many threads.
    /// An error or a panic ends this subject's check with [`Outcome::Error`](crate::Outcome::Error).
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

    pub(crate) fn call(&self, batch: &Batch<T>, out: &mut [T]) -> Result<(), String> {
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
