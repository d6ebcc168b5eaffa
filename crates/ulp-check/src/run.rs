//! Shares batches among threads. Each holds one batch at a time, which bounds the memory.

use crate::{
    Outcome, Report,
    inputs::source::Source,
    judge::{Judge, Truth},
    oracle::Answers,
    subject::Panel,
    tally::{Ideal, Solved, Tally},
};
use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

pub(crate) struct Run<'a> {
    pub sources: Vec<Box<dyn Source + 'a>>,
    /// Its `flushes` is overridden for each subject.
    pub judge: Judge<'a>,
    /// The name of each subject, and whether it flushes subnormals.
    pub subjects: Vec<(&'a str, bool)>,
    /// Makes the [`Panel`] through which one thread calls the subjects.
    pub panel: &'a (dyn Fn() -> Box<dyn Panel + 'a> + Sync),
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// A subject's totals, or its earliest error and the number of that batch.
type State = Result<Tally, (u64, String)>;

impl Run<'_> {
    pub fn reports(&self, threads: usize) -> Vec<Report> {
        let next = AtomicU64::new(0);
        let broken_at: Vec<AtomicU64> = self
            .subjects
            .iter()
            .map(|_| AtomicU64::new(u64::MAX))
            .collect();
        let states = thread::scope(|scope| {
            // WebAssembly has no threads.
            if cfg!(target_family = "wasm") {
                return Some(self.work(&next, &broken_at));
            }
            let workers: Vec<_> = (0..threads)
                .map(|_| scope.spawn(|| self.work(&next, &broken_at)))
                .collect();
            let finished = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
            finished.reduce(|a, b| a.into_iter().zip(b).map(merge).collect())
        });
        let report = |((name, _), state): (&(&str, bool), State)| match state {
            Ok(tally) => tally.report(name, &self.judge),
            Err((_, cause)) => {
                Report::empty(name, self.judge.reported_limit(), Outcome::Error(cause))
            }
        };
        self.subjects
            .iter()
            .zip(states.unwrap_or_default())
            .map(report)
            .collect()
    }

    /// The source that a batch belongs to, and its number there.
    fn locate(&self, mut number: u64) -> Option<(&dyn Source, u64)> {
        for source in &self.sources {
            if number < source.batches() {
                return Some((&**source, number));
            }
            number -= source.batches();
        }
        None
    }

    fn work(&self, next: &AtomicU64, broken_at: &[AtomicU64]) -> Vec<State> {
        let mut states: Vec<State> = vec![Ok(Tally::EMPTY); self.subjects.len()];
        let (mut panel, mut answers) = ((self.panel)(), Answers::default());
        loop {
            let number = next.fetch_add(1, Relaxed);
            // Batches before a known error still run, so that the earliest error is the one
            // reported.
            let wanted = |k: &usize| number < broken_at[*k].load(Relaxed);
            let Some((source, local)) = self
                .locate(number)
                .filter(|_| (0..states.len()).any(|k| wanted(&k)))
            else {
                return states;
            };
            let rows = panel.load(&|rows| source.fill(local, rows));
            let drawn = (rows.len() + rows.dropped) as u64;
            if rows.len() == 0 {
                (self.progress)(drawn);
                continue;
            }
            match self.judge.truth {
                Truth::Oracle(function) => answers.compute(function, rows),
                truth => {
                    let right = (0..rows.len())
                        .map(|i| truth.nearest(rows.format, &rows.values(i), rows.n(i)));
                    (answers.bits, answers.excess) = right.unzip();
                }
            }
            panel.expect(&answers.bits);
            let mut ideal = None;
            for k in (0..states.len()).filter(wanted) {
                let results = panel.call(k);
                let solved = Solved {
                    number,
                    rows: panel.rows(),
                    answers: &answers,
                };
                match (results, &mut states[k]) {
                    (Err(cause), state) => {
                        broken_at[k].fetch_min(number, Relaxed);
                        *state = Err((number, cause));
                    }
                    (Ok(None), Ok(tally)) => {
                        tally.add_ideal(
                            solved,
                            ideal.get_or_insert_with(|| Ideal::new(solved.rows, &answers)),
                        );
                    }
                    (Ok(Some(bits)), Ok(tally)) => {
                        let flushes = self.subjects[k].1;
                        tally.add(
                            solved,
                            &Judge {
                                flushes,
                                ..self.judge
                            },
                            &bits,
                        );
                    }
                    (Ok(_), Err(_)) => {}
                }
            }
            (self.progress)(drawn);
        }
    }
}

fn merge(states: (State, State)) -> State {
    match states {
        (Ok(a), Ok(b)) => Ok(a.merge(b)),
        (Err(a), Err(b)) => Err(a.min(b)),
        (Err(error), _) | (_, Err(error)) => Err(error),
    }
}
