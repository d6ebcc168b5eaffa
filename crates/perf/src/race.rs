//! Lines up every implementation of a workload on the same buffers, checks it and times it.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use conformance::operations::{Arg, Case, Kind, Number, Operation, Run, find};
use cpumath_simd::Backend;
use half::{bf16, f16};

use crate::arena::Arena;
use crate::checker::Checker;
use crate::inputs;
use crate::peers::{self, Benched, Call, Contender};
use crate::report::{Error, Role, Row, Timing, column};
use crate::timing::{self, Effort, Spread, Timer};
use crate::workload::{Family, Suite, Type, Variant, Workload};
use crate::yardstick;

/// From this size on, a kernel is compared with the bandwidth.
const BANDWIDTH_FROM: usize = 1_000_000;

/// What all rows of a run have in common.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The seed of the inputs.
    pub seed: u64,
    /// The back end under comparison.
    pub backend: Backend,
    /// Further back ends, for the rows of the matrix suite.
    pub others: Vec<Backend>,
    /// Cases to take the hardest inputs from.
    pub cases: Vec<ulp_check::cases::Case>,
}

/// One implementation, checked and ready to be timed.
pub struct Entry {
    /// The column's name.
    pub name: String,
    /// What it is to us.
    pub role: Role,
    /// Its error on these inputs.
    pub error: Option<Error>,
    /// Runs it.
    pub timer: Timer<'static>,
}

/// The implementations of one workload.
pub struct Race {
    /// Ours on the back end under comparison, then the rest.
    pub entries: Vec<Entry>,
    /// The row, still without timings.
    pub row: Row,
}

impl Race {
    /// Draws the inputs and checks every implementation on them.
    ///
    /// # Errors
    /// If there is no such operation, it has too few hard inputs, or one of our own results is wrong.
    pub fn new(workload: &Workload, settings: &Settings) -> Result<Self> {
        match workload.element {
            Type::F32 => line_up::<f32>(workload, settings),
            Type::F64 => line_up::<f64>(workload, settings),
            Type::F16 => line_up::<f16>(workload, settings),
            Type::Bf16 => line_up::<bf16>(workload, settings),
        }
        .with_context(|| workload.to_string())
    }

    /// The names of our calls and the peers of `workload`, found without drawing any input.
    pub fn columns(workload: &Workload, settings: &Settings) -> Vec<String> {
        fn names<T: Benched>(workload: &Workload, settings: &Settings) -> Vec<String> {
            let operation = find::<T>(&workload.operation).into_iter();
            let all = operation.flat_map(|operation| contenders(&operation, workload, settings));
            all.map(|contender| contender.name).collect()
        }
        match workload.element {
            Type::F32 => names::<f32>(workload, settings),
            Type::F64 => names::<f64>(workload, settings),
            Type::F16 => names::<f16>(workload, settings),
            Type::Bf16 => names::<bf16>(workload, settings),
        }
    }

    /// Times the implementations in turn.
    pub fn run(mut self, effort: Effort) -> Row {
        let mut timers: Vec<_> = self.entries.iter_mut().map(|e| &mut e.timer).collect();
        let samples = timing::in_turn(&mut timers, effort);
        for (entry, own) in self.entries.iter().zip(&samples) {
            let rival = match &entry.role {
                Role::PeerOf(backend) => self.entries.iter().position(|e| e.name == *backend),
                _ => None,
            };
            self.row.timings.push(Timing {
                name: entry.name.clone(),
                role: entry.role.clone(),
                ns: Spread::of(own.iter().copied()),
                ratio: Spread::of_ratios(own, &samples[rival.unwrap_or(0)]),
                error: entry.error,
            });
        }
        self.row
    }
}

fn line_up<T: Benched>(workload: &Workload, settings: &Settings) -> Result<Race> {
    let (operation, case) = prepare::<T>(workload, settings)?;
    let arena = Rc::new(RefCell::new(Arena::new(operation, case)));
    let contenders = contenders(&operation, workload, settings);
    let mut race = Race {
        entries: Vec::new(),
        row: Row {
            workload: workload.clone(),
            elements: arena.borrow().elements(),
            bytes: arena.borrow().bytes(),
            timings: Vec::new(),
            rejected: Vec::new(),
        },
    };
    let checker = Checker::new(
        &operation,
        workload,
        &mut arena.borrow_mut(),
        &contenders[0].call,
    )?;
    for Contender { name, role, call } in contenders {
        let results = arena.borrow_mut().results(&call);
        let error = match role {
            Role::Backend | Role::Par => checker
                .ours(&results)
                .map_err(|fault| anyhow!("our result in the column {name} is wrong: {fault}"))?,
            // These only show what exactness costs. Their results may be far off.
            Role::Reference if workload.family == Family::Exact => None,
            _ => match checker.peer(&name, &results) {
                Ok(error) => error,
                Err(fault) => {
                    race.row.rejected.push((name, fault));
                    continue;
                }
            },
        };
        let arena = Rc::clone(&arena);
        let timer = move |calls| arena.borrow_mut().time(&call, calls);
        let timer = match role {
            Role::Par => Box::new(timer),
            _ => timing::on_this_thread(timer),
        };
        race.entries.push(Entry {
            name,
            role,
            error,
            timer,
        });
    }

    let mut add_reference = |name: &str, timer| {
        let (name, role) = (name.to_owned(), Role::Reference);
        race.entries.push(Entry {
            name,
            role,
            error: None,
            timer,
        });
    };
    if workload.element.is_half() {
        let timer = in_f32(arena.borrow().case(), workload, settings)?;
        add_reference(column::F32, timer);
    }
    if let Some((name, others)) = yardstick::of(workload) {
        let timers = others.iter().map(|other| alone::<T>(other, settings));
        let mut timers = timers.collect::<Result<Vec<_>>>()?;
        let all = move |calls| timers.iter_mut().map(|timer| timer(calls)).sum();
        add_reference(name, Box::new(all) as Timer<'static>);
    }
    if !matches!(workload.family, Family::Function | Family::Product)
        && !operation.takes(Arg::Csr)
        && workload.size >= BANDWIDTH_FROM
    {
        let (call, moved) = arena.borrow().bandwidth();
        let scale = race.row.bytes as f64 / moved as f64;
        let mut timer = timing::on_this_thread(move |calls| arena.borrow_mut().time(&call, calls));
        add_reference(
            column::BANDWIDTH,
            Box::new(move |calls| timer(calls).mul_f64(scale)),
        );
    }
    Ok(race)
}

/// Our calls, then the peers'.
fn contenders<T: Benched>(
    operation: &Operation<T>,
    workload: &Workload,
    settings: &Settings,
) -> Vec<Contender<T>> {
    let mut backends = vec![settings.backend];
    if workload.suite == Suite::Matrix {
        backends.extend(&settings.others);
    }
    let mut contenders = ours(operation, workload, &backends);
    if matches!(workload.variant, Variant::Squares | Variant::Exponent(2.0)) {
        contenders.push(Contender {
            name: column::SQUARE.to_owned(),
            role: Role::Reference,
            call: Call::Function(T::SQUARE, settings.backend),
        });
    }
    contenders.extend(match workload.variant {
        // Unusual inputs are timed against our own usual speed. Only the hardest also meet a peer,
        // as one that rounds correctly has slow paths for them too.
        Variant::Hardest => {
            let peers = peers::all(operation, workload, &backends).into_iter();
            peers.filter(|peer| peer.name == "CORE-MATH").collect()
        }
        _ if workload.suite == Suite::Inputs => Vec::new(),
        _ => peers::all(operation, workload, &backends),
    });
    contenders
}

fn prepare<T: Benched>(
    workload: &Workload,
    settings: &Settings,
) -> Result<(Operation<T>, Case<T>)> {
    let operation = find::<T>(&workload.operation).context("no such operation")?;
    let case = inputs::case(&operation, workload, settings.seed, &settings.cases)?;
    Ok((operation, case))
}

/// Calls the free function if `backend` is the active one, as most callers would.
fn call<T: Number>(backend: Backend, on_backend: Run<T>, free: Run<T>) -> Call<T> {
    let run = if backend == Backend::active() {
        free
    } else {
        on_backend
    };
    Call::Function(run, backend)
}

fn ours<T: Number>(
    operation: &Operation<T>,
    workload: &Workload,
    backends: &[Backend],
) -> Vec<Contender<T>> {
    let general = (operation.run, operation.free);
    let (run, free) = match (operation.kind, workload.variant) {
        (Kind::Function(forms), Variant::Single) => (forms.single, forms.single_free),
        (Kind::Function(forms), Variant::Exponent(_)) => {
            forms.broadcast.map_or(general, |f| (f, f))
        }
        _ => general,
    };
    let mut contenders = Vec::new();
    let mut add = |name: &str, role, call| {
        let name = name.to_owned();
        contenders.push(Contender { name, role, call });
    };
    for &backend in backends {
        add(backend.name(), Role::Backend, call(backend, run, free));
    }
    if let Variant::Exponent(_) = workload.variant {
        add(
            column::GENERAL,
            Role::Reference,
            call(backends[0], general.0, general.1),
        );
    }
    if let (Suite::Matrix | Suite::Sweep | Suite::Products, Some(par), Some(free)) =
        (workload.suite, operation.par, operation.par_free)
    {
        add(column::PAR, Role::Par, call(backends[0], par, free));
    }
    contenders
}

/// A timer for our call of `workload`, on buffers of its own.
fn alone<T: Benched>(workload: &Workload, settings: &Settings) -> Result<Timer<'static>> {
    let (operation, case) = prepare::<T>(workload, settings)?;
    Ok(timer(operation, case, workload, settings))
}

/// A timer for our `f32` call on the values of `case`, which is in a half type.
fn in_f32<T: Benched>(
    case: &Case<T>,
    workload: &Workload,
    settings: &Settings,
) -> Result<Timer<'static>> {
    let (operation, mut widened) = prepare::<f32>(workload, settings)?;
    inputs::widen(case, &mut widened);
    Ok(timer(operation, widened, workload, settings))
}

fn timer<T: Benched>(
    operation: Operation<T>,
    case: Case<T>,
    workload: &Workload,
    settings: &Settings,
) -> Timer<'static> {
    let call = ours(&operation, workload, &[settings.backend])
        .remove(0)
        .call;
    let mut arena = Arena::new(operation, case);
    timing::on_this_thread(move |calls| arena.time(&call, calls))
}
