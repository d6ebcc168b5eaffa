//! Confines inputs to ranges of their arguments.

use super::source::Source;
use crate::{Format, Shape, batch::Rows, sampler::Sampler};
use std::ops::{Bound, RangeBounds, RangeInclusive};

/// Numbers the values of one argument in rising order: floats by [`Format::rank`], integers as is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    Float(Format),
    Integer,
}

impl Axis {
    pub fn whole(self) -> RangeInclusive<i64> {
        match self {
            Self::Float(format) => !(format.infinity() as i64)..=format.infinity() as i64,
            Self::Integer => i32::MIN.into()..=i32::MAX.into(),
        }
    }

    pub fn value(self, rank: i64) -> f64 {
        match self {
            Self::Float(format) => format.decode(format.with_rank(rank)),
            Self::Integer => rank as f64,
        }
    }

    pub fn nearest(self, value: f64) -> i64 {
        match self {
            Self::Float(format) => format.rank(format.encode(value)),
            Self::Integer => (value.round() as i32).into(),
        }
    }

    /// The first rank whose value passes `test`, by bisection. All greater values must pass too.
    fn first(self, test: impl Fn(f64) -> bool) -> i64 {
        let (mut low, mut high) = (self.whole().start() - 1, self.whole().end() + 1);
        while high.abs_diff(low) > 1 {
            let middle = low.midpoint(high);
            *(if test(self.value(middle)) {
                &mut high
            } else {
                &mut low
            }) = middle;
        }
        high
    }
}

/// The values that each argument may take. The elements of a vector are all argument 0.
#[derive(Clone)]
pub(crate) struct Domain {
    pub shape: Shape,
    pub format: Format,
    /// `None` allows everything, NaN too.
    ranges: [Option<RangeInclusive<i64>>; 4],
}

impl Domain {
    pub fn whole(shape: Shape, format: Format) -> Self {
        Self {
            shape,
            format,
            ranges: Default::default(),
        }
    }

    pub fn axis(&self, argument: usize) -> Axis {
        match (self.shape, argument) {
            (Shape::WithInteger, 1) => Axis::Integer,
            _ => Axis::Float(self.format),
        }
    }

    /// The argument that float `k` of an input belongs to.
    pub fn argument_of(&self, k: usize) -> usize {
        if self.shape == Shape::Vector { 0 } else { k }
    }

    pub fn ranks(&self, argument: usize) -> RangeInclusive<i64> {
        let range = self.ranges[argument].clone();
        range.unwrap_or_else(|| self.axis(argument).whole())
    }

    #[track_caller]
    pub fn set(&mut self, argument: usize, (start, end): (Bound<f64>, Bound<f64>)) {
        let count = self.shape.arguments();
        assert!(
            argument < count,
            "there is no argument {argument}: they are counted from 0, and the last is {}",
            count - 1
        );
        let axis = self.axis(argument);
        let first = axis.first(|x| (start, Bound::Unbounded).contains(&x));
        let last = axis.first(|x| !(Bound::Unbounded, end).contains(&x)) - 1;
        assert!(
            first <= last,
            "the domain of argument {argument} holds no value of its type"
        );
        self.ranges[argument] = Some(first..=last);
    }

    fn allows(&self, argument: usize, rank: i64) -> bool {
        let range = self.ranges[argument].as_ref();
        range.is_none_or(|range| range.contains(&rank))
    }

    /// Whether every input of a batch is inside.
    fn holds(&self, rows: &Rows) -> bool {
        let mut confined = (0..4).filter(|k| self.ranges[*k].is_some());
        confined.all(|k| match self.axis(k) {
            Axis::Integer => rows.integers.iter().all(|n| self.allows(k, (*n).into())),
            Axis::Float(format) => rows.columns[k]
                .iter()
                .all(|bits| self.allows(k, format.rank(*bits))),
        })
    }

    /// `rank` if it is in the domain, and else a random rank that is. Half of those are uniform
    /// among the floats, and half on the real line.
    pub fn keep_or_draw(&self, argument: usize, rank: i64, s: &mut Sampler) -> i64 {
        if self.allows(argument, rank) {
            return rank;
        }
        let (axis, (first, last)) = (self.axis(argument), self.ranks(argument).into_inner());
        let (low, high) = (axis.value(first), axis.value(last));
        if s.one_in(2) && (high - low).is_finite() {
            axis.nearest(s.uniform(low, high)).clamp(first, last)
        } else {
            first.wrapping_add_unsigned(s.below(last.abs_diff(first) + 1))
        }
    }
}

/// A source within a domain. Its count includes the inputs that are dropped.
pub(crate) struct Confined<'a, S> {
    pub source: S,
    pub domain: &'a Domain,
    /// The seed with which a random source draws an argument again. Other sources drop the input.
    pub redraw: Option<u64>,
}

impl<S: Source> Source for Confined<'_, S> {
    fn count(&self) -> u64 {
        self.source.count()
    }

    fn batches(&self) -> u64 {
        self.source.batches()
    }

    fn fill(&self, number: u64, rows: &mut Rows) {
        self.source.fill(number, rows);
        let Self { domain, redraw, .. } = *self;
        if domain.holds(rows) {
            return;
        }
        let (shape, format) = (domain.shape, domain.format);
        let all = std::mem::replace(rows, Rows::new(format, shape));
        rows.second_is_fixed = all.second_is_fixed;
        // The batch's own contents keep sources with one seed from drawing the same values.
        let salt = all.columns[0].first().copied().unwrap_or(0);
        let mut s = Sampler::new(shape, format, &[redraw.unwrap_or(0), number, salt]);
        let mut confine = |argument: usize, rank: i64| {
            if redraw.is_some() && !(argument == 1 && all.second_is_fixed) {
                Some(domain.keep_or_draw(argument, rank, &mut s))
            } else {
                domain.allows(argument, rank).then_some(rank)
            }
        };
        for i in 0..all.len() {
            let floats: Option<Vec<u64>> = (all.floats(i).into_iter().enumerate())
                .map(|(k, bits)| {
                    Some(format.with_rank(confine(domain.argument_of(k), format.rank(bits))?))
                })
                .collect();
            let n = match shape {
                Shape::WithInteger => confine(1, all.n(i).into()),
                _ => Some(0),
            };
            if let (Some(floats), Some(n)) = (floats, n) {
                rows.push(&floats, n as i32);
            }
        }
        rows.dropped = all.len() - rows.len();
    }
}
