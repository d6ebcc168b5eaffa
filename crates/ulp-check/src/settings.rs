//! All of a check that does not depend on the Rust type, and so is compiled once.

use crate::{
    Format, Function, Inputs, Limit, Outcome, Profile, Report, Shape,
    inputs::{
        BATCH_LEN, Plan,
        domain::{Confined, Domain},
        edges::Edges,
        source::{Moderate, Point, Source},
    },
    judge::{Judge, Reference, Tolerance, Truth},
    run::Run,
    sampler::MEAN_LEN,
    subject::Panel,
};
use std::{borrow::Cow, num::NonZero, thread};

/// The most inputs that all threads hold together. Each takes up to 140 bytes.
pub(crate) const IN_FLIGHT: usize = 1 << 20;

pub(crate) struct Settings<'a> {
    /// With a `reference`, this only chooses the inputs.
    pub function: Function,
    pub format: Format,
    pub reference: Option<Box<Reference<'a>>>,
    /// The limit, or as an error the chosen profile, if that sets none.
    pub limit: Result<Limit, Profile>,
    pub tolerance: Tolerance,
    pub samples: u64,
    pub seed: u64,
    /// `None` for the standard inputs.
    pub inputs: Option<Vec<Inputs>>,
    /// `None` to try the edges only if the inputs are the standard ones.
    pub edges: Option<bool>,
    pub points: Vec<Point>,
    pub domain: Domain,
    pub threads: usize,
    pub batch_len: usize,
    pub progress: Box<dyn Fn(u64) + Sync + 'a>,
}

impl Settings<'_> {
    pub fn new(function: Function, format: Format) -> Self {
        Self {
            function,
            format,
            reference: None,
            limit: Ok(Limit::Exact),
            tolerance: Tolerance::default(),
            samples: 100_000,
            seed: 0,
            inputs: None,
            edges: None,
            points: Vec::new(),
            domain: Domain::whole(function.shape(), format),
            threads: 0,
            batch_len: BATCH_LEN,
            progress: Box::new(|_| {}),
        }
    }

    #[track_caller]
    pub fn add_point(&mut self, floats: Vec<u64>, n: Option<i32>) {
        let shape = self.function.shape();
        assert!(
            n.is_some() == (shape == Shape::WithInteger),
            "a function with an integer takes `points_with_integer`, and any other `points`"
        );
        let (given, wanted) = (floats.len(), shape.floats().unwrap_or(floats.len()));
        assert!(given == wanted, "an input has {wanted} floats, not {given}");
        self.points.push(Point {
            floats,
            n: n.unwrap_or(0),
        });
    }

    /// The name of a subject that has none.
    pub fn name(&self) -> String {
        let own = self.reference.as_ref().map(|_| "function");
        format!("{} {}", self.format, own.unwrap_or(self.function.name()))
    }

    pub fn total(&self) -> u64 {
        if self.limit.is_err() {
            return 0;
        }
        let counts = self.sources().into_iter().map(|source| source.count());
        counts.fold(0, u64::saturating_add)
    }

    /// `subjects` and `panel` are as in [`Run`].
    pub fn run<'r>(
        &'r self,
        subjects: Vec<(&'r str, bool)>,
        panel: &'r (dyn Fn() -> Box<dyn Panel + 'r> + Sync),
    ) -> Vec<Report> {
        let Self {
            function, format, ..
        } = *self;
        let limit = match self.limit {
            Ok(limit) => limit,
            Err(profile) => {
                let outcome =
                    Outcome::Skipped(format!("{profile} sets no limit for {format} {function}"));
                let skipped = |(name, _)| Report::empty(name, None, outcome.clone());
                return subjects.into_iter().map(skipped).collect();
            }
        };
        let run = Run {
            sources: self.sources(),
            judge: Judge {
                truth: self.truth(),
                format,
                limit,
                tolerance: self.tolerance,
                flushes: false,
            },
            subjects,
            panel,
            progress: &*self.progress,
        };
        let threads = NonZero::new(self.threads).or_else(|| thread::available_parallelism().ok());
        run.reports(
            threads
                .map_or(1, NonZero::get)
                .min(IN_FLIGHT / self.batch_len),
        )
    }

    fn truth(&self) -> Truth<'_> {
        let reference = self.reference.as_deref();
        reference.map_or(Truth::Oracle(self.function), Truth::Reference)
    }

    fn sources(&self) -> Vec<Box<dyn Source + '_>> {
        let Self {
            function,
            format,
            samples,
            seed,
            ..
        } = *self;
        let (shape, domain) = (function.shape(), &self.domain);
        let sets: Vec<Cow<Inputs>> = match &self.inputs {
            Some(given) => given.iter().map(Cow::Borrowed).collect(),
            None => Inputs::standard(function, samples, seed)
                .into_iter()
                .map(Cow::Owned)
                .collect(),
        };
        let mut sources: Vec<Box<dyn Source>> = vec![Box::new(&self.points[..])];
        for inputs in sets {
            let source = Plan::new(inputs, function, format, self.batch_len);
            let redraw = source.seed();
            sources.push(Box::new(Confined {
                source,
                domain,
                redraw,
            }));
        }
        let count = samples
            / if shape == Shape::Vector {
                8 * MEAN_LEN
            } else {
                8
            };
        if self.reference.is_some() && self.inputs.is_none() {
            let source = Moderate {
                shape,
                format,
                count,
                seed,
            };
            sources.push(Box::new(Confined {
                source,
                domain,
                redraw: Some(seed),
            }));
        }
        if self.edges.unwrap_or(self.inputs.is_none()) {
            let right = |floats: &[f64], n| self.truth().nearest(format, floats, n).0;
            sources.push(Box::new(Edges::find(domain, &right, count, seed)));
        }
        sources
    }
}
