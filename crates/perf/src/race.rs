//! Lines up every implementation of a workload on the same buffers, checks it and times it.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use conformance::operations::{Arg, Kind, Number, Operation, Run, find};
use cpumath_simd::Backend;
use half::{bf16, f16};

use crate::arena::Arena;
use crate::checker::Checker;
use crate::inputs;
use crate::peers::{self, Benched, Call, Contender};
use crate::report::{Error, Role, Row, Timing, column};
use crate::shapes::Product;
use crate::timing::{self, Effort, Spread, Timer};
use crate::workload::{Family, Suite, Type, Variant, Workload};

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
    let (operation, arena) = prepare::<T>(workload, settings)?;
    let arena = Rc::new(RefCell::new(arena));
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
    if let Some((name, others)) = yardstick(workload) {
        let timers = others.iter().map(|other| match other.element {
            Type::F32 => alone::<f32>(other, settings),
            _ => alone::<T>(other, settings),
        });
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
    contenders.extend(match workload.variant {
        // The peers are not judged on odd inputs, but the exact one has hardest inputs too.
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
) -> Result<(Operation<T>, Arena<T>)> {
    let operation = find::<T>(&workload.operation).context("no such operation")?;
    let case = inputs::case(&operation, workload, settings.seed, &settings.cases)?;
    Ok((operation, Arena::new(operation, case)))
}

/// Goes through the free function where that runs on `backend`, as most callers would.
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

/// The functions whose slice form is compared with others of ours, and the column for those.
const COMPARED_WITH: [(&str, &str, &[&str]); 8] = [
    ("pown", column::POW, &["pow"]),
    ("rootn", column::POW, &["pow"]),
    ("sincos", column::SIN, &["sin"]),
    ("sigmoid", column::EXP, &["exp"]),
    ("softmax", column::EXP, &["exp"]),
    ("log_sum_exp", column::EXP, &["exp"]),
    ("softplus", column::EXP_AND_LOG1P, &["exp", "log1p"]),
    ("gelu", column::ERFC, &["erfc"]),
];

/// The name of a column, and the workloads of ours whose total time this one is compared with.
fn yardstick(workload: &Workload) -> Option<(&'static str, Vec<Workload>)> {
    let usual = |operation: &str, element| Workload {
        operation: operation.to_owned(),
        element,
        variant: Variant::Usual,
        ..workload.clone()
    };
    let (name, element) = (workload.operation.as_str(), workload.element);
    if workload.suite == Suite::Inputs || workload.variant == Variant::Misaligned {
        Some((column::USUAL, vec![usual(name, element)]))
    } else if element.is_half() && workload.family.is_kernel() {
        Some((column::F32, vec![usual(name, Type::F32)]))
    } else if workload.variant == Variant::Single {
        None
    } else if let Variant::Product(Product {
        m: 1,
        k,
        n,
        transposed,
    }) = workload.variant
    {
        let (operation, cols) = if transposed[1] {
            ("matvec", k)
        } else {
            ("matvec_transposed", n)
        };
        Some((
            column::MATVEC,
            vec![Workload {
                variant: Variant::Columns(cols),
                ..usual(operation, element)
            }],
        ))
    } else {
        let (_, column, others) = COMPARED_WITH.iter().find(|row| row.0 == name)?;
        let others = others.iter().map(|other| Workload {
            family: Family::Function,
            ..usual(other, element)
        });
        Some((column, others.collect()))
    }
}

/// A timer for our usual call, on buffers of its own.
fn alone<T: Benched>(workload: &Workload, settings: &Settings) -> Result<Timer<'static>> {
    let (operation, mut arena) = prepare::<T>(workload, settings)?;
    let call = call(settings.backend, operation.run, operation.free);
    Ok(timing::on_this_thread(move |calls| {
        arena.time(&call, calls)
    }))
}
