//! The settings of a check.

use crate::{
    Batch, Exact, Float, Function, Inputs, Limit, Outcome, Profile, Report, Shape, Subject,
    inputs::{BATCH_LEN, Plan},
    judge::{Judge, Reference, Truth},
    run::Run,
};
use std::{borrow::Cow, marker::PhantomData, num::NonZero, thread};

/// The most inputs that all threads hold together. Each takes up to 140 bytes.
const IN_FLIGHT: usize = 1 << 20;

/// Judges implementations of one function in the type `T`.
///
/// By default it demands correct rounding on [`Inputs::standard`] with 100,000 samples and the
/// seed 0, on all cores. Under any limit, special values and the sign of a zero must be exact.
///
/// ```
/// use ulp_check::{Check, Function, Profile};
/// let check = Check::<f32>::new(Function::Hypot).profile(Profile::Hip);
/// check.values(|a, _| a[0].hypot(a[1])).assert_passed();
/// ```
#[must_use = "a check does nothing until it is run"]
pub struct Check<'a, T> {
    /// With a `reference`, this only chooses the inputs.
    function: Function,
    reference: Option<Box<Reference<'a>>>,
    /// The limit, or the profile that sets none.
    limit: Result<Limit, Profile>,
    samples: u64,
    seed: u64,
    inputs: Option<Vec<Inputs>>,
    threads: usize,
    batch_len: usize,
    progress: Box<dyn Fn(u64) + Sync + 'a>,
    float: PhantomData<T>,
}

impl<'a, T: Float> Check<'a, T> {
    /// A check against the oracle.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// Check::<f64>::new(Function::Sqrt).values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    pub fn new(function: Function) -> Self {
        Self {
            function,
            reference: None,
            limit: Ok(Limit::Exact),
            samples: 100_000,
            seed: 0,
            inputs: None,
            threads: 0,
            batch_len: BATCH_LEN,
            progress: Box::new(|_| {}),
            float: PhantomData,
        }
    }

    /// A check of any function against your own reference, which returns a float of any width, a
    /// pair `(hi, lo)` or an [`Exact`]. Its zeros, infinities and NaNs are the special values.
    ///
    /// The inputs are those of `cbrt`, `pown` or the norm of that shape. Set the limit with
    /// [`limit`](Self::limit); a [`profile`](Self::profile) would take that function's.
    ///
    /// ```
    /// use ulp_check::{Check, Limit, Shape};
    /// let check = Check::<f32>::against(Shape::Unary, |a, _| f64::from(a[0]).atan());
    /// check.limit(Limit::Ulp(2.0)).values(|a, _| a[0].atan()).assert_passed();
    /// ```
    pub fn against<R: Into<Exact>>(
        shape: Shape,
        reference: impl Fn(&[T], i32) -> R + Sync + 'a,
    ) -> Self {
        let stand_in = match shape {
            Shape::Unary => Function::Cbrt,
            Shape::Binary => Function::Hypot,
            Shape::Ternary => Function::Norm3d,
            Shape::Quaternary => Function::Norm4d,
            Shape::WithInteger => Function::Pown,
            Shape::Vector => Function::Norm,
        };
        let on_wide = move |floats: &[f64], n| {
            let floats: Vec<T> = floats
                .iter()
                .map(|x| T::from_raw(T::FORMAT.encode(*x)))
                .collect();
            reference(&floats, n).into()
        };
        Self {
            reference: Some(Box::new(on_wide)),
            ..Self::new(stand_in)
        }
    }

    /// Takes the limit from a profile. If that sets none, the check is skipped.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Outcome, Profile};
    /// let report = Check::<f32>::new(Function::Powr).profile(Profile::Hip).values(|a, _| a[0]);
    /// assert_eq!(report.outcome, Outcome::Skipped("hip sets no limit for f32 powr".into()));
    /// ```
    pub fn profile(self, profile: Profile) -> Self {
        Self {
            limit: profile.limit(self.function, T::FORMAT).ok_or(profile),
            ..self
        }
    }

    /// Sets the limit directly.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Limit};
    /// let check = Check::<f32>::new(Function::Rsqrt).limit(Limit::Steps(1));
    /// check.values(|a, _| 1.0 / a[0].sqrt()).assert_passed();
    /// ```
    pub fn limit(self, limit: Limit) -> Self {
        Self {
            limit: Ok(limit),
            ..self
        }
    }

    /// Sets the number of random inputs in [`Inputs::standard`].
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// assert!(Check::<f32>::new(Function::Pow).samples(1 << 30).total() > 1 << 30);
    /// ```
    pub fn samples(self, samples: u64) -> Self {
        Self { samples, ..self }
    }

    /// Sets the seed of [`Inputs::standard`].
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// Check::<f32>::new(Function::Sqrt).seed(7).values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tries these inputs in place of the standard ones. Later calls add more.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Inputs};
    /// assert_eq!(Check::<f32>::new(Function::Cbrt).inputs([Inputs::Exhaustive]).total(), 1 << 32);
    /// ```
    pub fn inputs(mut self, inputs: impl IntoIterator<Item = Inputs>) -> Self {
        self.inputs.get_or_insert_default().extend(inputs);
        self
    }

    /// Sets the number of threads; 0 means one for each core. The report does not depend on it.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let run = |n| Check::<f32>::new(Function::Cbrt).threads(n).values(|a, _| a[0].cbrt());
    /// assert_eq!(run(1), run(3));
    /// ```
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the typical length of a batch, kept within 128 to 2^20; the default is 2,048. Raise it
    /// for a subject that is costly to call, such as a GPU. Random inputs depend on it.
    /// To bound the memory, no more threads run than hold 2^20 inputs together.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let check = Check::<f32>::new(Function::Sqrt).batch_len(1 << 16);
    /// check.values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    pub fn batch_len(self, batch_len: usize) -> Self {
        Self {
            batch_len: batch_len.clamp(128, IN_FLIGHT),
            ..self
        }
    }

    /// Calls `advance`, from any thread, with the number of inputs in each finished batch.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    /// let done = AtomicU64::new(0);
    /// let check = ulp_check::Check::<f32>::new(ulp_check::Function::Sqrt)
    ///     .progress(|inputs| _ = done.fetch_add(inputs, Relaxed));
    /// check.values(|a, _| a[0].sqrt()).assert_passed();
    /// assert_eq!(done.load(Relaxed), check.total());
    /// ```
    pub fn progress(self, advance: impl Fn(u64) + Sync + 'a) -> Self {
        Self {
            progress: Box::new(advance),
            ..self
        }
    }

    /// The number of inputs that a run will try.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Inputs};
    /// assert_eq!(Check::<f32>::new(Function::Rootn).inputs([Inputs::OpenClPoints]).total(), 15);
    /// ```
    pub fn total(&self) -> u64 {
        let counts = self
            .sources()
            .iter()
            .map(|inputs| inputs.count(self.function, T::FORMAT))
            .fold(0, u64::saturating_add);
        if self.limit.is_ok() { counts } else { 0 }
    }

    /// Judges a closure that takes the floats and the integer of one input.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let report = Check::<f64>::new(Function::Pown).values(|a, n| a[0].powi(n));
    /// assert!(report.max_ulp > 16.0);
    /// ```
    pub fn values(&self, f: impl Fn(&[T], i32) -> T + Sync) -> Report {
        self.run(&[Subject::from_values(self.name(), f)]).remove(0)
    }

    /// Judges a closure that writes one result for each input of a batch. Batch lengths vary, so
    /// that every lane and tail of a vector loop is tried.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let sqrt = |x: &[f32], out: &mut [f32]| out.iter_mut().zip(x).for_each(|(y, x)| *y = x.sqrt());
    /// Check::new(Function::Sqrt).slices(|batch, out| sqrt(batch.x(), out)).assert_passed();
    /// ```
    pub fn slices(&self, f: impl Fn(&Batch<T>, &mut [T]) + Sync) -> Report {
        let subject = Subject::new(self.name(), |batch, out| {
            f(batch, out);
            Ok(())
        });
        self.run(&[subject]).remove(0)
    }

    /// Judges several subjects, consulting the oracle once for each input. Gives their reports in order.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Subject};
    /// let reports = Check::<f32>::new(Function::Sqrt).run(&[
    ///     Subject::from_values("sqrt", |a: &[f32], _| a[0].sqrt()),
    ///     Subject::from_values("by division", |a: &[f32], _| a[0] / a[0].sqrt()),
    /// ]);
    /// assert!(reports[0].passed() && !reports[1].passed());
    /// ```
    pub fn run(&self, subjects: &[Subject<'_, T>]) -> Vec<Report> {
        let (function, format) = (self.function, T::FORMAT);
        let limit = match self.limit {
            Ok(limit) => limit,
            Err(profile) => {
                let outcome =
                    Outcome::Skipped(format!("{profile} sets no limit for {format} {function}"));
                return subjects
                    .iter()
                    .map(|subject| Report::empty(&subject.name, None, outcome.clone()))
                    .collect();
            }
        };
        let sources = self.sources();
        let truth = self
            .reference
            .as_deref()
            .map_or(Truth::Oracle(function), Truth::Reference);
        let run = Run {
            function,
            plans: sources
                .iter()
                .map(|inputs| Plan::new(Cow::Borrowed(inputs), function, format, self.batch_len))
                .collect(),
            judge: Judge {
                truth,
                format,
                limit,
                flushes: false,
            },
            subjects,
            progress: &*self.progress,
        };
        let threads = NonZero::new(self.threads).or_else(|| thread::available_parallelism().ok());
        run.reports(
            threads
                .map_or(1, NonZero::get)
                .min(IN_FLIGHT / self.batch_len),
        )
    }

    fn sources(&self) -> Cow<'_, [Inputs]> {
        self.inputs.as_deref().map_or_else(
            || Inputs::standard(self.function, self.samples, self.seed).into(),
            Cow::from,
        )
    }

    fn name(&self) -> String {
        format!(
            "{} {}",
            T::FORMAT,
            if self.reference.is_some() {
                "function"
            } else {
                self.function.name()
            }
        )
    }
}
