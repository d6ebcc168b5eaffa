//! Sets of inputs, cut into numbered batches that any thread can make on its own.

mod difficult;
pub(crate) mod domain;
pub(crate) mod edges;
mod random;
pub(crate) mod source;

use crate::{
    Batch, Case, Float, Format, Function, Shape,
    batch::Rows,
    sampler::{MEAN_LEN, Sampler},
};
pub use random::Distribution;
use source::Source;
use std::{borrow::Cow, ops::Range};

pub(crate) const BATCH_LEN: usize = 2048;

/// A set of inputs. One that does not apply to a function or type is empty for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Inputs {
    /// Seeded random inputs, the same on every machine.
    Random {
        /// How they are drawn.
        distribution: Distribution,
        /// The number of inputs.
        count: u64,
        /// The seed.
        seed: u64,
    },
    /// Every tuple of about 100 difficult values: zeros, subnormals, the ends of the range,
    /// infinities, NaNs, small integers and halves, 2^31, 2^32, 2^63, 2^64, and their neighbours.
    /// Vectors get every tuple of up to two. A transcendental function of one argument also gets
    /// landmarks: quarters up to 16, small powers of two, the integers for an exponential, the
    /// powers of its base for a logarithm, and each binade's float closest to a multiple of π/2.
    Difficult,
    /// For `pown` and `rootn`, OpenCL's x in {−1, ±0} with n in {±1, ±2, 3}.
    OpenClPoints,
    /// For `norm` and `rnorm`, vectors of ones of every length from 1. HIP goes up to 9,999.
    AllOnes {
        /// The last length.
        longest: usize,
    },
    /// Every bit pattern, where the floats make up at most 32 bits and there is no integer: one
    /// `f32`, or one or two of a half type.
    Exhaustive,
    /// Every bit pattern of a first argument of up to 32 bits, with a fixed second argument.
    AllBases(Second),
    /// Seeded random first arguments of every kind, with a fixed second argument.
    RandomBases {
        /// The second argument.
        second: Second,
        /// The number of inputs.
        count: u64,
        /// The seed.
        seed: u64,
    },
    /// The inputs of those cases that are of the function and type being checked. Results are
    /// judged by the oracle; [`Case::agrees_with_oracle`] checks the stated ones.
    List(Vec<Case>),
}

/// The fixed argument of [`Inputs::AllBases`] and [`Inputs::RandomBases`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Second {
    /// For a function of two floats; rounded to their type.
    Float(f64),
    /// For `pown` and `rootn`.
    Integer(i32),
}

impl Second {
    fn shape(self) -> Shape {
        match self {
            Self::Float(_) => Shape::Binary,
            Self::Integer(_) => Shape::WithInteger,
        }
    }

    /// Completes a batch that has only its first arguments.
    fn fill(self, rows: &mut Rows) {
        let len = rows.len();
        rows.second_is_fixed = true;
        match self {
            Self::Float(y) => rows.columns[1].resize(len, rows.format.encode(y)),
            Self::Integer(n) => rows.integers.resize(len, n),
        }
    }
}

impl Inputs {
    /// Some of everything: at least `samples` random inputs, or about twice that many elements of
    /// vectors, and the fixed sets. A set of tuples or of ones that would dwarf `samples` is
    /// sampled or cut short: all 4-tuples need 10^8 samples, all 3-tuples and all 9,999 lengths
    /// 10^6.
    ///
    /// ```
    /// use ulp_check::{Function, Inputs};
    /// assert!(Inputs::standard(Function::Pow, 1000, 0).contains(&Inputs::Difficult));
    /// ```
    pub fn standard(function: Function, samples: u64, seed: u64) -> Vec<Self> {
        let shape = function.shape();
        let mut all = Vec::new();
        if samples >= 100_u64.pow(shape.floats().unwrap_or(0) as u32)
            || !matches!(shape, Shape::Ternary | Shape::Quaternary)
        {
            all.push(Self::Difficult);
        }
        match shape {
            Shape::WithInteger => all.push(Self::OpenClPoints),
            Shape::Vector => all.push(Self::AllOnes {
                longest: (samples / 100).min(9_999) as usize,
            }),
            _ => {}
        }
        let inputs = if shape == Shape::Vector {
            samples.div_ceil(MEAN_LEN / 2)
        } else {
            samples
        };
        all.extend(Distribution::ALL.iter().map(|&distribution| {
            let count = match distribution {
                // These often need big numbers, and repeat themselves in a long run.
                Distribution::Difficult | Distribution::Exact | Distribution::NearMidpoint => {
                    inputs.div_ceil(32).min(200_000)
                }
                _ => inputs.div_ceil(6),
            };
            Self::Random {
                distribution,
                count,
                seed,
            }
        }));
        all
    }

    /// The number of inputs for this function and format.
    ///
    /// ```
    /// use ulp_check::{Format, Function, Inputs};
    /// assert_eq!(Inputs::Exhaustive.count(Function::Pow, Format::F16), 1 << 32);
    /// assert_eq!(Inputs::Exhaustive.count(Function::Pow, Format::F32), 0);
    /// ```
    pub fn count(&self, function: Function, format: Format) -> u64 {
        Plan::new(Cow::Borrowed(self), function, format, BATCH_LEN).count
    }

    /// The inputs, in the batches that a [`Check`](crate::Check) uses by default.
    ///
    /// ```
    /// use ulp_check::{Distribution, Function, Inputs};
    /// let inputs = Inputs::Random { distribution: Distribution::OpenCl, count: 10_000, seed: 1 };
    /// for batch in inputs.batches::<f32>(Function::Sqrt) {
    ///     assert!(batch.x().iter().all(|x| (1.0..=100.0).contains(x)));
    /// }
    /// ```
    pub fn batches<T: Float>(&self, function: Function) -> impl Iterator<Item = Batch<T>> + use<T> {
        let plan = Plan::new(Cow::Owned(self.clone()), function, T::FORMAT, BATCH_LEN);
        (0..plan.batches()).map(move |number| {
            let mut batch = Batch::new(function.shape());
            batch.refill(|rows| plan.fill(number, rows));
            batch
        })
    }
}

/// A set of inputs made ready for one function and format.
pub(crate) struct Plan<'a> {
    inputs: Cow<'a, Inputs>,
    function: Function,
    format: Format,
    count: u64,
    batch_len: u64,
    difficult: Vec<u64>,
    /// Which cases of a list apply.
    selected: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(
        inputs: Cow<'a, Inputs>,
        function: Function,
        format: Format,
        batch_len: usize,
    ) -> Self {
        let (shape, width) = (function.shape(), format.width());
        let landmarks = match &*inputs {
            Inputs::Difficult
            | Inputs::Random {
                distribution: Distribution::Difficult,
                ..
            } => (function.record().landmarks)(format),
            _ => Vec::new(),
        };
        let difficult = difficult::floats(format, &landmarks);
        let mut selected = Vec::new();
        let count = match (&*inputs, shape) {
            (Inputs::Random { count, .. }, _) => *count,
            (Inputs::Difficult, _) => difficult::tuples(shape, difficult.len() as u64),
            (Inputs::OpenClPoints, Shape::WithInteger) => 15,
            (Inputs::AllOnes { longest }, Shape::Vector) => *longest as u64,
            (Inputs::Exhaustive, Shape::Binary) if width == 16 => 1 << 32,
            (Inputs::Exhaustive, Shape::Unary) if width <= 32 => 1 << width,
            (Inputs::AllBases(second), _) if second.shape() == shape && width <= 32 => 1 << width,
            (Inputs::RandomBases { second, count, .. }, _) if second.shape() == shape => *count,
            (Inputs::List(cases), _) => {
                selected.extend(
                    (0..cases.len())
                        .filter(|i| (cases[*i].function, cases[*i].format) == (function, format)),
                );
                selected.len() as u64
            }
            _ => 0,
        };
        let batch_len = batch_len as u64;
        // Vectors are long, so fewer make a batch of the same size.
        let batch_len = match (&*inputs, shape) {
            (Inputs::AllOnes { .. }, _) => (batch_len / 8192).max(4),
            (_, Shape::Vector) => batch_len / 32,
            _ => batch_len,
        };
        Self {
            inputs,
            function,
            format,
            count,
            batch_len,
            difficult,
            selected,
        }
    }

    /// The inputs of a batch. Its ends are shifted by varying amounts, so that its length
    /// takes every remainder modulo 64.
    fn range(&self, number: u64) -> Range<u64> {
        let start = |k: u64| {
            let triangular = (k % 128) * (k % 128 + 1) / 2;
            if k == self.batches() {
                self.count
            } else {
                k * self.batch_len - triangular % self.batch_len.min(64)
            }
        };
        start(number)..start(number + 1)
    }

    /// The seed, if the inputs are random.
    pub fn seed(&self) -> Option<u64> {
        match *self.inputs {
            Inputs::Random { seed, .. } | Inputs::RandomBases { seed, .. } => Some(seed),
            _ => None,
        }
    }
}

impl Source for Plan<'_> {
    fn count(&self) -> u64 {
        self.count
    }

    fn batches(&self) -> u64 {
        self.count.div_ceil(self.batch_len)
    }

    fn fill(&self, number: u64, rows: &mut Rows) {
        let (format, range) = (self.format, self.range(number));
        let len = (range.end - range.start) as usize;
        let (first, patterns) = (range.start, u64::MAX >> (64 - format.width()));
        let indices = (0..len).map(|i| first + i as u64);
        let sampler = |seed, stream| {
            let keys = [self.function as u64, seed, stream, number];
            Sampler::new(self.function.shape(), format, &keys)
        };
        match &*self.inputs {
            Inputs::Random {
                distribution, seed, ..
            } => {
                let mut sampler = sampler(*seed, *distribution as u64);
                for _ in range {
                    random::draw(
                        &mut sampler,
                        *distribution,
                        self.function.record(),
                        &self.difficult,
                    );
                    rows.push(&sampler.floats, sampler.n);
                }
            }
            Inputs::Difficult => {
                range.for_each(|i| difficult::push_tuple(&self.difficult, i, rows))
            }
            Inputs::OpenClPoints => {
                for i in range.map(|i| i as usize) {
                    rows.push(
                        &[format.encode([-1.0, 0.0, -0.0][i / 5])],
                        [1, -1, 2, -2, 3][i % 5],
                    );
                }
            }
            Inputs::AllOnes { .. } => {
                range.for_each(|i| rows.push(&vec![format.one(); i as usize + 1], 0))
            }
            Inputs::Exhaustive if rows.shape == Shape::Binary => {
                rows.columns[0].extend(indices.clone().map(|i| i >> 16));
                rows.columns[1].extend(indices.map(|i| i & patterns));
            }
            Inputs::Exhaustive => rows.columns[0].extend(indices),
            Inputs::AllBases(second) => {
                rows.columns[0].extend(indices);
                second.fill(rows);
            }
            Inputs::RandomBases { second, seed, .. } => {
                let mut sampler = sampler(*seed, u64::MAX);
                rows.columns[0]
                    .extend(range.map(|_| random::any_base(&mut sampler, &self.difficult)));
                second.fill(rows);
            }
            Inputs::List(cases) => {
                for case in range.map(|i| &cases[self.selected[i as usize]]) {
                    let counted = rows
                        .shape
                        .floats()
                        .is_none_or(|count| count == case.floats.len());
                    assert!(
                        counted && case.floats.iter().all(|bits| *bits <= patterns),
                        "malformed case `{case}`"
                    );
                    rows.push(&case.floats, case.n);
                }
            }
        }
    }
}
