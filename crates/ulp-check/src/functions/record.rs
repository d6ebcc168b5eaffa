//! What the crate needs to know about one function.

use crate::{
    Exact, Format, Limit, Shape,
    arith::{
        double_word::DoubleWord,
        estimate::{Arithmetic, Estimate},
        screen::{CHUNK, Estimates, ORDINARY, Pending},
    },
    cpu::vectorised,
    sampler::Sampler,
};
use std::ops::RangeInclusive;

/// The mathematics of a function. `args` are its floats, followed by its integer if it has one.
///
/// `special` and `estimate` are compiled into one loop, which vectorises if they and all that they
/// call are `#[inline(always)]` and have no loop of varying length and no early return.
pub(crate) trait Definition {
    const SHAPE: Shape;

    /// The range of the first argument and of the later ones in the OpenCL tests or, for
    /// the transcendental functions, in the benchmarks.
    const USUAL: [(f64, f64); 2] = [(-100.0, 100.0); 2];

    /// Whether scaling the arguments only scales the result, so that inputs are worth drawing from
    /// every binade, and not only next to 1.
    const HOMOGENEOUS: bool = false;

    /// Whether the second argument is an exponent.
    const HAS_EXPONENT: bool = false;

    /// For a function of one argument, the sizes that need the full estimate. Most of an exhaustive
    /// sweep is outside them, and gets the cheaper [`outlying`](Self::outlying).
    const MODERATE: RangeInclusive<f64> = ALL_SIZES;

    /// The result if a standard prescribes it, which every format must hold exactly. Otherwise
    /// ±[`ORDINARY`], whose sign multiplies `estimate` and `exact`.
    fn special(args: &[f64]) -> f64;

    /// An ordinary result to within `A::BOUND`, or NaN to leave it to `exact`. It is also given the
    /// special inputs, and must not panic on them.
    fn estimate<A: Arithmetic>(args: &[f64]) -> Estimate;

    /// A cheaper estimate in `f64` for one argument whose size is not moderate.
    fn outlying(_: f64) -> Estimate {
        Estimate::of(f64::NAN, 0)
    }

    /// The first 128 bits of an ordinary result.
    fn exact(args: &[f64]) -> Exact;

    /// Draws an input whose result is near 2^`log2` or, if results cannot reach every size, whose
    /// argument is.
    fn aim(s: &mut Sampler, log2: f64);

    /// Draws an input whose result is a float or a midpoint.
    fn exact_input(s: &mut Sampler);

    /// Draws an input whose result is very near a midpoint.
    fn hard_input(s: &mut Sampler);

    /// Negates arguments at random, mostly where that keeps them in the domain.
    fn add_signs(s: &mut Sampler, drawn: Drawn);

    /// For a function of one argument, the sizes at which its implementations tend to go wrong.
    fn landmarks(_: Format) -> Vec<f64> {
        Vec::new()
    }
}

pub(super) const ALL_SIZES: RangeInclusive<f64> = 0.0..=f64::INFINITY;

/// How an input came about, before it is given signs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Drawn {
    /// Positive floats, drawn with no regard to the function.
    Sizes,
    /// By [`Definition::aim`].
    Aimed,
    /// By [`Definition::exact_input`] or [`Definition::hard_input`].
    Constructed,
}

/// HIP's limits, in steps.
#[derive(Clone, Copy)]
pub(crate) struct Hip {
    pub f32: u64,
    pub f64: u64,
}

/// OpenCL's limits. An array holds those of the full and the embedded profile, in ULP.
#[derive(Clone, Copy)]
pub(crate) struct OpenCl {
    pub f16: [f64; 2],
    pub f32: [f64; 2],
    pub f64: Limit,
}

/// How a function's estimates are made.
#[derive(Clone, Copy)]
pub(crate) enum Estimator {
    /// Many inputs at a time, in `f64` or double words.
    Columns([Estimates; 2]),
    /// One vector at a time, in double words.
    Vector(fn(&[f64]) -> Estimate),
}

/// A function's name, its limits and its compiled [`Definition`].
pub(crate) struct Record {
    pub name: &'static str,
    /// `None` if HIP and CUDA lack the function.
    pub hip: Option<Hip>,
    /// `None` if OpenCL lacks the function.
    pub opencl: Option<OpenCl>,
    pub shape: Shape,
    pub usual: [(f64, f64); 2],
    pub homogeneous: bool,
    pub has_exponent: bool,
    pub special: fn(&[f64]) -> f64,
    pub estimator: Estimator,
    pub exact: fn(&[f64]) -> Exact,
    pub aim: fn(&mut Sampler, f64),
    pub exact_input: fn(&mut Sampler),
    pub hard_input: fn(&mut Sampler),
    pub add_signs: fn(&mut Sampler, Drawn),
    pub landmarks: fn(Format) -> Vec<f64>,
}

impl Record {
    /// A function for which no profile but `exact` sets a limit.
    pub const fn new<D: Definition>(name: &'static str) -> Self {
        Self {
            name,
            hip: None,
            opencl: None,
            shape: D::SHAPE,
            usual: D::USUAL,
            homogeneous: D::HOMOGENEOUS,
            has_exponent: D::HAS_EXPONENT,
            special: D::special,
            estimator: match D::SHAPE {
                Shape::Vector => Estimator::Vector(of_vector::<D>),
                _ => Estimator::Columns(loops::<D>()),
            },
            exact: D::exact,
            aim: D::aim,
            exact_input: D::exact_input,
            hard_input: D::hard_input,
            add_signs: D::add_signs,
            landmarks: D::landmarks,
        }
    }

    pub const fn hip(mut self, f32: u64, f64: u64) -> Self {
        self.hip = Some(Hip { f32, f64 });
        self
    }

    pub const fn opencl(mut self, f16: [f64; 2], f32: [f64; 2], f64: Limit) -> Self {
        self.opencl = Some(OpenCl { f16, f32, f64 });
        self
    }
}

pub(super) const fn loops<D: Definition>() -> [Estimates; 2] {
    [of_columns::<D, f64>, of_columns::<D, DoubleWord>]
}

fn of_columns<D: Definition, A: Arithmetic>(columns: [&[f64]; 4], pending: &mut Pending) {
    vectorised(
        #[inline(always)]
        || {
            if const { !A::HAS_LOW && matches!(D::SHAPE, Shape::Unary) } {
                let mut moderate = false;
                for &x in &columns[0][..CHUNK.min(columns[0].len())] {
                    let inside =
                        (x.abs() >= *D::MODERATE.start()) & (x.abs() <= *D::MODERATE.end());
                    moderate |= inside & (D::special(&[x]).abs() == ORDINARY);
                }
                if !moderate {
                    return pending.fill(
                        columns,
                        #[inline(always)]
                        |[x, ..]| (D::special(&[x]), D::outlying(x)),
                    );
                }
            }
            pending.fill(
                columns,
                #[inline(always)]
                |args| {
                    let args = &args[..const { D::SHAPE.arguments() }];
                    (D::special(args), D::estimate::<A>(args))
                },
            )
        },
    );
}

fn of_vector<D: Definition>(floats: &[f64]) -> Estimate {
    vectorised(
        #[inline(always)]
        || D::estimate::<DoubleWord>(floats),
    )
}
