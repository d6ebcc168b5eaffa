//! Finds where a function's result changes kind, and makes inputs on both sides.
//!
//! An implementation tests for overflow, underflow and its domain with thresholds of its own. One
//! that is a little off spoils a narrow band, which random and special inputs miss. So the right
//! results are scanned along lines through the inputs, and each change is bisected down to two
//! neighbours.

use super::{
    difficult,
    domain::{Axis, Domain},
    source::{Point, Source},
};
use crate::{Format, Shape, batch::Rows, format::two_to, sampler::Sampler};
use std::{collections::BTreeMap, ops::RangeInclusive};

/// How many points are scanned over all lines together, besides the difficult values.
const SCANNED: usize = 8192;

/// A line keeps at most this many changes between the same two kinds, as a sine has no end of them.
const ALIKE: usize = 6;

/// The most edges that are sought between two neighbouring points of the scan.
const BETWEEN: usize = 8;

/// The most inputs on one side of an edge in one batch.
const WIDEST: u64 = 1024;

/// The size of a rounded result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Zero,
    Subnormal,
    Normal,
    /// Where exponentials start, and where `tanh` and its like saturate.
    One,
    Infinite,
    Nan,
}

/// A size, and whether the result is negative.
type Kind = (Size, bool);

fn kind(format: Format, bits: u64) -> Kind {
    let size = match format.magnitude(bits) {
        0 => Size::Zero,
        size if size < format.least_normal() => Size::Subnormal,
        size if size == format.one() => Size::One,
        size if size < format.infinity() => Size::Normal,
        size if size == format.infinity() => Size::Infinite,
        _ => return (Size::Nan, false),
    };
    (size, format.is_negative(bits))
}

/// The argument that varies along a line.
#[derive(Clone, Copy, PartialEq)]
enum Moving {
    Float(usize),
    /// All floats together, as sums overflow soonest there.
    Floats,
    Integer,
}

/// The inputs that differ from `through` only in the `moving` argument.
struct Line {
    through: Point,
    moving: Moving,
    axis: Axis,
    ranks: RangeInclusive<i64>,
}

impl Line {
    fn new(domain: &Domain, through: Point, moving: Moving) -> Self {
        let (axis, ranks) = match moving {
            Moving::Float(k) => (domain.axis(0), domain.ranks(domain.argument_of(k))),
            Moving::Integer => (Axis::Integer, domain.ranks(1)),
            Moving::Floats => {
                let each = (0..domain.shape.arguments()).map(|k| domain.ranks(k));
                let shared = each.reduce(|a, b| *a.start().max(b.start())..=*a.end().min(b.end()));
                (domain.axis(0), shared.expect("every shape has an argument"))
            }
        };
        Self {
            through,
            moving,
            axis,
            ranks,
        }
    }

    /// Moves `point`, a copy of `through`, to `rank`.
    fn place(&self, format: Format, point: &mut Point, rank: i64) {
        match self.moving {
            Moving::Float(k) => point.floats[k] = format.with_rank(rank),
            Moving::Floats => point.floats.fill(format.with_rank(rank)),
            Moving::Integer => point.n = rank as i32,
        }
    }

    /// The ranks to scan, in order: half of `count` spread over the whole line, half over sizes
    /// from 2^-12 to 2^12, and those of the difficult values.
    fn scan(&self, count: usize, difficult: &[u64]) -> Vec<i64> {
        let (first, last) = self.ranks.clone().into_inner();
        let evenly = |low: i64, high: i64, steps: usize| {
            let (low, high, steps) = (i128::from(low), i128::from(high), steps as i128);
            (0..=steps).map(move |i| (low + (high - low) * i / steps) as i64)
        };
        let mut ranks: Vec<i64> = evenly(first, last, count / 2).collect();
        let [near, far] = [-12, 12].map(|exponent| self.axis.nearest(two_to(exponent)));
        ranks.extend(evenly(near, far, count / 4).flat_map(|rank| [rank, !rank]));
        match self.axis {
            Axis::Float(format) => ranks.extend(difficult.iter().map(|bits| format.rank(*bits))),
            Axis::Integer => ranks.extend(difficult::INTEGERS.map(i64::from)),
        }
        ranks.retain(|rank| self.ranks.contains(rank));
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// The rank just below each edge. An end that the domain sets counts as one.
    fn edges(&self, scan: &[i64], mut kind_at: impl FnMut(i64) -> Kind) -> Vec<i64> {
        let scanned: Vec<(i64, Kind)> = scan.iter().map(|rank| (*rank, kind_at(*rank))).collect();
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for ends in scanned.windows(2).filter(|ends| ends[0].1 != ends[1].1) {
            let kinds = (ends[0].1, ends[1].1);
            changes.entry(kinds).or_default().push((ends[0], ends[1]));
        }
        let mut edges = Vec::new();
        for mut alike in changes.into_values() {
            // Those nearest to zero, and the farthest.
            alike.sort_by_key(|((rank, _), _)| rank.unsigned_abs());
            if alike.len() > ALIKE {
                alike.drain(ALIKE - 1..alike.len() - 1);
            }
            for (mut below, end) in alike {
                for _ in 0..BETWEEN {
                    if below.1 == end.1 {
                        break;
                    }
                    let mut above = end;
                    while above.0.abs_diff(below.0) > 1 {
                        let rank = below.0.midpoint(above.0);
                        let middle = (rank, kind_at(rank));
                        *(if middle.1 == below.1 {
                            &mut below
                        } else {
                            &mut above
                        }) = middle;
                    }
                    edges.push(below.0);
                    below = above;
                }
            }
        }
        let (whole, (first, last)) = (self.axis.whole(), self.ranks.clone().into_inner());
        edges.extend((first > *whole.start()).then_some(first - 1));
        edges.extend((last < *whole.end()).then_some(last));
        edges
    }
}

/// The lines to scan. Each argument varies in turn, while the others are fixed at common values,
/// at the ends of the range and at random values.
fn lines(domain: &Domain, seed: u64) -> Vec<Line> {
    let (shape, format) = (domain.shape, domain.format);
    let mut s = Sampler::new(shape, format, &[seed]);
    let common = [
        0.0,
        0.5,
        1.0 + two_to(-6),
        2.0,
        2.4,
        3.0,
        10.0,
        -0.7,
        -1.0,
        -2.0,
        -3.0,
    ];
    let mut floats = common.map(|x| format.encode(x)).to_vec();
    floats.extend([
        format.infinity() - format.least_normal() * 3 / 4,
        format.least_normal() * 5 / 8,
    ]);
    floats.extend([s.base(), s.base()]);
    let integers = [
        1,
        -1,
        2,
        -2,
        3,
        -3,
        4,
        5,
        7,
        16,
        -16,
        100,
        -1001,
        s.any_integer(),
    ];

    let mut lines = Vec::new();
    let mut add = |len: usize, float: u64, n: i32, moving: Moving| {
        let floats = (0..len)
            .map(|k| {
                format.with_rank(domain.keep_or_draw(
                    domain.argument_of(k),
                    format.rank(float),
                    &mut s,
                ))
            })
            .collect();
        let n = match shape {
            Shape::WithInteger => domain.keep_or_draw(1, n.into(), &mut s) as i32,
            _ => 0,
        };
        lines.push(Line::new(domain, Point { floats, n }, moving));
    };
    match shape.floats() {
        _ if shape == Shape::WithInteger => {
            integers
                .iter()
                .for_each(|n| add(1, 0, *n, Moving::Float(0)));
            floats.iter().for_each(|x| add(1, *x, 0, Moving::Integer));
        }
        Some(1) => add(1, 0, 0, Moving::Float(0)),
        fixed => {
            let len = fixed.unwrap_or(3);
            for k in 0..len {
                floats
                    .iter()
                    .for_each(|x| add(len, *x, 0, Moving::Float(k)));
            }
            for len in fixed.map_or(vec![1, 2, 3, 8, 33], |len| vec![len]) {
                add(len, 0, 0, Moving::Floats);
            }
        }
    }
    lines.retain(|line| !line.ranks.is_empty());
    lines
}

/// Inputs on both sides of each edge: its nearest neighbours, and others at distances that rise
/// geometrically to two binades. A batch holds one edge.
pub(crate) struct Edges {
    lines: Vec<Line>,
    /// A line, and the rank just below the edge.
    edges: Vec<(usize, i64)>,
    /// The batches for each edge.
    rounds: u64,
    per_side: u64,
    seed: u64,
}

impl Edges {
    /// Searches the correctly rounded results that `right` gives, for about `count` inputs.
    pub fn find(
        domain: &Domain,
        right: &dyn Fn(&[f64], i32) -> u64,
        count: u64,
        seed: u64,
    ) -> Self {
        let (format, lines) = (domain.format, lines(domain, seed));
        let difficult = difficult::floats(format, &[]);
        let (mut edges, mut values) = (Vec::new(), Vec::new());
        for (number, line) in lines.iter().enumerate() {
            let mut point = line.through.clone();
            let found = line.edges(&line.scan(SCANNED / lines.len(), &difficult), |rank| {
                line.place(format, &mut point, rank);
                values.clear();
                values.extend(point.floats.iter().map(|bits| format.decode(*bits)));
                kind(format, right(&values, point.n))
            });
            edges.extend(found.into_iter().map(|rank| (number, rank)));
        }
        let share = count / (2 * edges.len().max(1)) as u64;
        let per_side = (share / 2).clamp(6, WIDEST);
        Self {
            lines,
            edges,
            rounds: (share / per_side).max(2),
            per_side,
            seed,
        }
    }
}

impl Source for Edges {
    fn count(&self) -> u64 {
        self.batches() * 2 * self.per_side
    }

    fn batches(&self) -> u64 {
        self.edges.len() as u64 * self.rounds
    }

    fn fill(&self, number: u64, rows: &mut Rows) {
        let ((line, below), round) = (
            self.edges[(number / self.rounds) as usize],
            number % self.rounds,
        );
        let (line, format) = (&self.lines[line], rows.format);
        // A library may have other code for a slice with one exponent, so both forms get each edge.
        rows.second_is_fixed =
            round % 2 == 1 && rows.shape.arguments() == 2 && line.moving == Moving::Float(0);
        let mut s = Sampler::new(rows.shape, format, &[self.seed, number]);
        let nearest = self.per_side / 3;
        let octaves = match line.axis {
            Axis::Float(_) => format.precision() as u64,
            Axis::Integer => 8,
        };
        let mut point = line.through.clone();
        for step in 0..self.per_side {
            let distance = match step.checked_sub(nearest) {
                None => round / 2 * nearest + step,
                Some(rung) => {
                    let least =
                        1 << ((rung * octaves + s.below(octaves)) / (self.per_side - nearest));
                    least + s.below(least)
                }
            };
            for rank in [
                below.saturating_sub_unsigned(distance),
                below.saturating_add_unsigned(distance + 1),
            ] {
                line.place(
                    format,
                    &mut point,
                    rank.clamp(*line.ranks.start(), *line.ranks.end()),
                );
                rows.push(&point.floats, point.n);
            }
        }
    }
}
