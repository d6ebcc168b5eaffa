//! Shares batches among threads. Each holds one batch at a time, which bounds the memory.

use crate::{
    Batch, Float, Function, Outcome, Report, Subject,
    batch::narrow,
    cpu::vectorised,
    inputs::Plan,
    judge::{Judge, Truth},
    oracle::Answers,
    tally::{Ideal, Solved, Tally},
};
use std::{
    panic::resume_unwind,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

pub(crate) struct Run<'a, T> {
    pub function: Function,
    pub plans: Vec<Plan<'a>>,
    /// With `flushes` left for each subject to set.
    pub judge: Judge<'a>,
    pub subjects: &'a [Subject<'a, T>],
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// A subject's totals, or its earliest error and the number of that batch.
type State = Result<Tally, (u64, String)>;

impl<T: Float> Run<'_, T> {
    pub fn reports(&self, threads: usize) -> Vec<Report> {
        let next = AtomicU64::new(0);
        let broken_at: Vec<AtomicU64> = self
            .subjects
            .iter()
            .map(|_| AtomicU64::new(u64::MAX))
            .collect();
        let states = thread::scope(|scope| {
            let workers: Vec<_> = (0..threads)
                .map(|_| scope.spawn(|| self.work(&next, &broken_at)))
                .collect();
            let finished = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
            finished.reduce(|a, b| a.into_iter().zip(b).map(merge).collect())
        });
        let report = |(subject, state): (&Subject<T>, State)| match state {
            Ok(tally) => tally.report(&subject.name, &self.judge),
            Err((_, cause)) => {
                Report::empty(&subject.name, Some(self.judge.limit), Outcome::Error(cause))
            }
        };
        self.subjects
            .iter()
            .zip(states.unwrap_or_default())
            .map(report)
            .collect()
    }

    /// The plan that a batch belongs to, and its number there.
    fn locate(&self, mut number: u64) -> Option<(&Plan<'_>, u64)> {
        for plan in &self.plans {
            if number < plan.batches() {
                return Some((plan, number));
            }
            number -= plan.batches();
        }
        None
    }

    fn work(&self, next: &AtomicU64, broken_at: &[AtomicU64]) -> Vec<State> {
        let mut states: Vec<State> = vec![Ok(Tally::EMPTY); self.subjects.len()];
        let mut batch = Batch::<T>::new(self.function.shape());
        let mut answers = Answers::default();
        let (mut expected, mut results) = (Vec::new(), Vec::new());
        loop {
            let number = next.fetch_add(1, Relaxed);
            // Batches before a known error still run, so that the earliest error is the one reported.
            let wanted = |k: &usize| number < broken_at[*k].load(Relaxed);
            let Some((plan, local)) = self
                .locate(number)
                .filter(|_| (0..states.len()).any(|k| wanted(&k)))
            else {
                return states;
            };
            batch.refill(|rows| plan.fill(local, rows));
            let rows = &batch.rows;
            match self.judge.truth {
                Truth::Oracle(function) => answers.compute(function, rows),
                truth => {
                    let right = (0..rows.len())
                        .map(|i| truth.nearest(T::FORMAT, &rows.values(i), rows.n(i)));
                    (answers.bits, answers.excess) = right.unzip();
                }
            }
            narrow(&answers.bits, &mut expected);
            let solved = Solved {
                number,
                rows,
                answers: &answers,
            };
            let mut ideal = None;
            for k in (0..states.len()).filter(wanted) {
                let subject = &self.subjects[k];
                poison(&expected, &mut results);
                match (subject.call(&batch, &mut results), &mut states[k]) {
                    (Err(cause), state) => {
                        broken_at[k].fetch_min(number, Relaxed);
                        *state = Err((number, cause));
                    }
                    (Ok(()), Ok(tally)) if all_same(&results, &expected) => {
                        tally.add_ideal(
                            solved,
                            ideal.get_or_insert_with(|| Ideal::new(rows, &answers)),
                        );
                    }
                    (Ok(()), Ok(tally)) => {
                        let bits: Vec<u64> = results.iter().map(|x| x.to_raw()).collect();
                        tally.add(
                            solved,
                            &Judge {
                                flushes: subject.flushes,
                                ..self.judge
                            },
                            &bits,
                        );
                    }
                    (Ok(()), Err(_)) => {}
                }
            }
            (self.progress)(rows.len() as u64);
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
