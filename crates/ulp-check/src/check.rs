//! The builder of a check.

use crate::{
    Batch, Exact, Float, Function, Inputs, Limit, Profile, Report, Shape, Subject,
    settings::{IN_FLIGHT, Settings},
    subject::TypedPanel,
};
use std::{fmt, marker::PhantomData, ops::RangeBounds};

/// Judges implementations of one function in the type `T`.
///
/// By default it demands correct rounding on [`Inputs::standard`] with 100,000 samples and the
/// seed 0, and at the function's [`edges`](Self::edges), on all cores. Under any [`Limit`], special
/// values and the sign of a zero must be exact.
///
/// ```
/// use ulp_check::{Check, Function, Profile};
/// let check = Check::<f32>::new(Function::Hypot).profile(Profile::Hip);
/// check.values(|a, _| a[0].hypot(a[1])).assert_passed();
/// ```
#[must_use = "a check does nothing until it is run"]
pub struct Check<'a, T> {
    settings: Settings<'a>,
    float: PhantomData<T>,
}

impl<T> fmt::Debug for Check<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Check")
            .field(&self.settings.name())
            .finish_non_exhaustive()
    }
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
            settings: Settings::new(function, T::FORMAT),
            float: PhantomData,
        }
    }

    /// A check of any function against your own reference, which returns a float of any width, a
    /// double word `(hi, lo)` or an [`Exact`]. Its zeros, infinities and NaNs are the special
    /// values.
    ///
    /// The inputs are those of a stand-in of the same shape (`cbrt`, `pown` or a norm), arguments
    /// of moderate size, and your reference's own [`edges`](Self::edges). Set the limit with
    /// [`limit`](Self::limit); a [`profile`](Self::profile) would give the stand-in's limit.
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
        let on_f64 = move |floats: &[f64], n| {
            let floats: Vec<T> = floats
                .iter()
                .map(|x| T::from_raw(T::FORMAT.encode(*x)))
                .collect();
            reference(&floats, n).into()
        };
        let mut check = Self::new(stand_in);
        check.settings.reference = Some(Box::new(on_f64));
        check
    }

    /// Takes the limit from a profile. If that sets none, the check is skipped.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Outcome, Profile};
    /// let report = Check::<f32>::new(Function::Powr).profile(Profile::Hip).values(|a, _| a[0]);
    /// assert_eq!(report.outcome, Outcome::Skipped("hip sets no limit for f32 powr".into()));
    /// ```
    pub fn profile(mut self, profile: Profile) -> Self {
        self.settings.limit = profile
            .limit(self.settings.function, T::FORMAT)
            .ok_or(profile);
        self
    }

    /// Sets the limit directly.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Limit};
    /// let check = Check::<f32>::new(Function::Rsqrt).limit(Limit::Steps(1));
    /// check.values(|a, _| 1.0 / a[0].sqrt()).assert_passed();
    /// ```
    pub fn limit(mut self, limit: Limit) -> Self {
        self.settings.limit = Ok(limit);
        self
    }

    /// Also accepts a finite result that is within `error` of the exact one, whatever its sign and
    /// even where that is a special value. Infinities and NaNs must still match.
    ///
    /// # Panics
    /// If `error` is negative or NaN.
    ///
    /// ```
    /// use ulp_check::{Check, Shape};
    /// let check = Check::<f32>::against(Shape::Unary, |a, _| f64::from(a[0]).sin());
    /// let cubic = |a: &[f32], _| a[0] - a[0].powi(3) / 6.0;
    /// check.domain(0, -0.5..=0.5).absolute(3e-4).values(cubic).assert_passed();
    /// ```
    #[track_caller]
    pub fn absolute(mut self, error: f64) -> Self {
        assert!(error >= 0.0, "the absolute limit is {error}");
        self.settings.tolerance.absolute = Some(error);
        self
    }

    /// Also accepts a finite result that is within `error` times the size of the exact one. Zeros,
    /// infinities and NaNs must still match. For subnormal results, add
    /// [`absolute`](Self::absolute).
    ///
    /// # Panics
    /// If `error` is negative or NaN.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let check = Check::<f32>::new(Function::Sqrt).relative(2e-4);
    /// check.values(|a, _| a[0].sqrt() * 1.0001).assert_passed();
    /// ```
    #[track_caller]
    pub fn relative(mut self, error: f64) -> Self {
        assert!(error >= 0.0, "the relative limit is {error}");
        self.settings.tolerance.relative = Some(error);
        self
    }

    /// Keeps an argument, counted from 0, within `range`, which excludes NaN. The integer of
    /// [`Shape::WithInteger`] is argument 1, and every element of a vector is argument 0.
    ///
    /// A random argument outside the range is drawn again inside it, and other inputs are left out.
    /// The ends of the range count as [`edges`](Self::edges).
    ///
    /// # Panics
    /// If there is no such argument, or the range holds no value of its type.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Limit};
    /// let check = Check::<f32>::new(Function::Hypot).limit(Limit::Ulp(2.0));
    /// let check = check.domain(0, 1e-9..1e9).domain(1, -1e9..1e9);
    /// check.values(|a, _| (a[0] * a[0] + a[1] * a[1]).sqrt()).assert_passed();
    /// ```
    #[track_caller]
    pub fn domain(mut self, argument: usize, range: impl RangeBounds<f64>) -> Self {
        let ends = (range.start_bound().cloned(), range.end_bound().cloned());
        self.settings.domain.set(argument, ends);
        self
    }

    /// Also tries these inputs of your own, each given as its floats, in or out of the domain. To
    /// try nothing else, add `.inputs([])`.
    ///
    /// # Panics
    /// If the function takes an integer, or another number of floats.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let check = Check::<f32>::new(Function::Hypot).inputs([]).points([[3.0, 4.0], [5.0, 12.0]]);
    /// assert_eq!(check.values(|a, _| a[0].hypot(a[1])).inputs, 2);
    /// ```
    #[track_caller]
    pub fn points(mut self, points: impl IntoIterator<Item = impl AsRef<[T]>>) -> Self {
        for floats in points {
            let bits = floats.as_ref().iter().map(|x| x.to_raw());
            self.settings.add_point(bits.collect(), None);
        }
        self
    }

    /// [`points`](Self::points) for a function of a float and an integer.
    ///
    /// # Panics
    /// If the function has another shape.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let check = Check::<f64>::new(Function::Pown).inputs([]).points_with_integer([(2.0, 10)]);
    /// check.values(|a, n| a[0].powi(n)).assert_passed();
    /// ```
    #[track_caller]
    pub fn points_with_integer(mut self, points: impl IntoIterator<Item = (T, i32)>) -> Self {
        for (x, n) in points {
            self.settings.add_point(vec![x.to_raw()], Some(n));
        }
        self
    }

    /// Whether to find where the right result overflows, turns subnormal, reaches zero or ±1,
    /// changes sign or becomes NaN, and to try inputs densely on both sides: about an eighth of
    /// [`samples`](Self::samples), and at least 24 for each edge. By default this is done unless
    /// [`inputs`](Self::inputs) are given.
    ///
    /// ```
    /// use ulp_check::{Check, Limit, Shape};
    /// let check = Check::<f64>::against(Shape::Unary, |a, _| a[0].exp()).limit(Limit::Ulp(1.0));
    /// let early = |a: &[f64], _| if a[0] > 709.78 { f64::INFINITY } else { a[0].exp() };
    /// assert!(!check.inputs([]).edges(true).values(early).passed());
    /// ```
    pub fn edges(mut self, edges: bool) -> Self {
        self.settings.edges = Some(edges);
        self
    }

    /// Sets the number of random inputs in [`Inputs::standard`].
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// assert!(Check::<f32>::new(Function::Pow).samples(1 << 30).total() > 1 << 30);
    /// ```
    pub fn samples(mut self, samples: u64) -> Self {
        self.settings.samples = samples;
        self
    }

    /// Sets the seed of [`Inputs::standard`].
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// Check::<f32>::new(Function::Sqrt).seed(7).values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// Tries these inputs in place of the standard ones and the edges. Later calls add more.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Inputs};
    /// assert_eq!(Check::<f32>::new(Function::Cbrt).inputs([Inputs::Exhaustive]).total(), 1 << 32);
    /// ```
    pub fn inputs(mut self, inputs: impl IntoIterator<Item = Inputs>) -> Self {
        self.settings.inputs.get_or_insert_default().extend(inputs);
        self
    }

    /// Sets the number of threads; 0 means one for each core. The report does not depend on it.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let run = |n| Check::<f32>::new(Function::Cbrt).threads(n).values(|a, _| a[0].cbrt());
    /// assert_eq!(run(1), run(3));
    /// ```
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Sets the typical length of a batch, kept within 128 to 2^20; the default is 2,048. Raise it
    /// for a subject that is costly to call, such as a GPU. Random inputs depend on it.
    /// To bound the memory, threads are limited so that their batches total at most 2^20 inputs.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let check = Check::<f32>::new(Function::Sqrt).batch_len(1 << 16);
    /// check.values(|a, _| a[0].sqrt()).assert_passed();
    /// ```
    pub fn batch_len(mut self, batch_len: usize) -> Self {
        self.settings.batch_len = batch_len.clamp(128, IN_FLIGHT);
        self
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
    pub fn progress(mut self, advance: impl Fn(u64) + Sync + 'a) -> Self {
        self.settings.progress = Box::new(advance);
        self
    }

    /// The number of inputs that a run will try, counting those that a domain then leaves out.
    ///
    /// ```
    /// use ulp_check::{Check, Function, Inputs};
    /// assert_eq!(Check::<f32>::new(Function::Rootn).inputs([Inputs::OpenClPoints]).total(), 15);
    /// ```
    pub fn total(&self) -> u64 {
        self.settings.total()
    }

    /// Judges a closure that takes the floats and the integer of one input.
    ///
    /// ```
    /// use ulp_check::{Check, Function};
    /// let report = Check::<f64>::new(Function::Pown).values(|a, n| a[0].powi(n));
    /// assert!(report.max_ulp > 16.0);
    /// ```
    pub fn values(&self, f: impl Fn(&[T], i32) -> T + Sync) -> Report {
        self.run(&[Subject::from_values(self.settings.name(), f)])
            .remove(0)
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
        let subject = Subject::new(self.settings.name(), |batch, out| {
            f(batch, out);
            Ok(())
        });
        self.run(&[subject]).remove(0)
    }

    /// Judges several subjects, consulting the oracle once for each input. Gives their reports in
    /// order.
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
        let shape = self.settings.function.shape();
        let named = subjects
            .iter()
            .map(|subject| (&*subject.name, subject.flushes));
        self.settings.run(named.collect(), &|| {
            Box::new(TypedPanel::new(shape, subjects))
        })
    }
}
