//! The other implementations that ours are timed against.
//!
//! Each module maps the name of a kernel to that library's way of doing it, if it has one. The peers
//! of an element-wise function come from its row in [`functions`].

#![allow(
    clippy::unit_arg,
    reason = "`done(call)` keeps each entry of the tables to one expression"
)]

mod blas;
mod call;
mod models;
mod native;
mod ndarray;
#[cfg(feature = "numkong")]
mod numkong;
mod plain;
#[cfg(feature = "rten")]
mod rten;
mod vector_maths;
mod with_flags;
mod yardsticks;

use conformance::operations::{Number, Operation, Run, find};
use cpumath_simd::Backend;
use half::{bf16, f16};
use rootmath::{Formula, formula};

use crate::functions;
use crate::report::{Role, column};
use crate::workload::{Family, Suite, Variant, Workload};
use vector_maths::Signature;

pub use call::{Call, Closure, Native};
pub(crate) use yardsticks::read_all;

/// One column of a row.
pub struct Contender<T: Number> {
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) call: Call<T>,
}

fn rust<T: Number>(name: &str, run: Option<Run<T>>) -> Option<Contender<T>> {
    Some(Contender {
        name: name.to_owned(),
        role: Role::Peer,
        call: Call::Function(run?, Backend::SCALAR),
    })
}

fn foreign<T: Number>(name: &str, run: Option<Closure<T>>) -> Option<Contender<T>> {
    Some(Contender {
        name: name.to_owned(),
        role: Role::Peer,
        call: Call::Closure(run?),
    })
}

/// An element type, with the peers that take it.
pub trait Benched: Number<Wide: Native> + ulp_check::Float {
    /// Our formula `x * x`, which a power with the exponent 2 is timed beside.
    const SQUARE: Run<Self>;

    /// The kernel `name` in each Rust peer, with the peer's column.
    fn kernels(name: &str) -> Vec<(&'static str, Option<Run<Self>>)>;

    /// The peers that are loaded at run time, and the formula. None takes a half type.
    fn native(_: &Operation<Self>, _: &Workload, _: &[Backend]) -> Vec<Contender<Self>> {
        Vec::new()
    }
}

macro_rules! native_types {
    ($($type:ident)*) => {$(
        impl Benched for $type {
            const SQUARE: Run<Self> = |backend, o| {
                call::done(formula!(|x: $type| x * x).on(backend).map([o.x], [&mut *o.d]))
            };

            fn kernels(name: &str) -> Vec<(&'static str, Option<Run<Self>>)> {
                vec![
                    (column::LOOP, plain::kernel(name)),
                    ("ndarray", ndarray::kernel(name)),
                    #[cfg(feature = "numkong")]
                    ("NumKong", numkong::kernel::<Self>(name)),
                ]
            }

            fn native(op: &Operation<Self>, row: &Workload, on: &[Backend]) -> Vec<Contender<Self>> {
                native_peers(op, row, on)
            }
        }
    )*};
}
native_types!(f32 f64);

macro_rules! half_types {
    ($($type:ident)*) => {$(
        impl Benched for $type {
            const SQUARE: Run<Self> = |backend, o| {
                call::done(formula!(|x: f32| x * x).on(backend).map([o.x], [&mut *o.d]))
            };

            fn kernels(name: &str) -> Vec<(&'static str, Option<Run<Self>>)> {
                vec![
                    (column::LOOP, plain::sum(name)),
                    #[cfg(feature = "numkong")]
                    ("NumKong", numkong::sum::<_, ::numkong::$type>(name)),
                ]
            }
        }
    )*};
}
half_types!(f16 bf16);

/// The peers of `workload`. Those that have a variant for each vector width come once for each of
/// `backends`, of which the first is the one under comparison.
pub(crate) fn all<T: Benched>(
    operation: &Operation<T>,
    workload: &Workload,
    backends: &[Backend],
) -> Vec<Contender<T>> {
    if let Some(name) = operation.name.strip_prefix("exact_") {
        return inexact(name, backends[0]);
    }
    let mut peers = T::kernels(operation.name);
    if let Some(Ok(kernels)) = with_flags::kernels(backends[0]) {
        let [plain, ndarray] = kernels(operation.name).map(|loops| loops.get());
        peers.extend([
            (column::LOOP_WITH_FLAGS, plain),
            (column::NDARRAY_WITH_FLAGS, ndarray),
        ]);
    }
    let cols = if let Variant::Columns(cols) = workload.variant {
        cols
    } else {
        0
    };
    peers.extend(models::all(operation.name, cols));
    // A plain product takes too long on the large shapes to be worth waiting for.
    peers.retain(|peer| {
        !peer.0.starts_with(column::LOOP)
            || !matches!(workload.variant, Variant::Product(_))
            || workload.size < 5000
    });
    let function = functions::find(operation.name);
    peers.push(("std", function.std.get()));
    if cfg!(target_family = "wasm") {
        peers.push(("libm", function.libm.get()));
    }
    // The scalar exact functions would take most of the sweep's time to draw a flat line.
    if workload.suite != Suite::Sweep {
        peers.push(("pxfm", function.pxfm.get()));
        peers.push(("CORE-MATH", function.core_math.get()));
    }
    let mut peers: Vec<_> = peers
        .into_iter()
        .filter_map(|(name, run)| rust(name, run))
        .collect();
    if workload.variant != Variant::Single {
        peers.extend(T::native(operation, workload, backends));
        #[cfg(feature = "rten")]
        {
            let f32 = rten::function(operation.name);
            let loops = functions::Loops {
                f32,
                ..Default::default()
            };
            peers.extend(rust(column::RTEN, loops.get()));
        }
    }
    peers
}

/// What an exact sum is timed beside: the plain loop, and our kernel of that name. Their results may be far off,
/// so they are only yardsticks.
fn inexact<T: Benched>(name: &str, backend: Backend) -> Vec<Contender<T>> {
    let plain = T::kernels(name)
        .into_iter()
        .filter(|peer| peer.0 == column::LOOP);
    let ordered = ("ordered sum", find::<T>(name).map(|op| op.run));
    let yardstick = |(name, run): (&str, Option<Run<T>>)| {
        Some(Contender {
            name: name.to_owned(),
            role: Role::Reference,
            call: Call::Function(run?, backend),
        })
    };
    plain.chain([ordered]).filter_map(yardstick).collect()
}

fn native_peers<T: Native>(
    operation: &Operation<T>,
    workload: &Workload,
    backends: &[Backend],
) -> Vec<Contender<T>> {
    let (name, libraries) = (operation.name, native::libraries(backends[0]));
    let mkl = libraries.mkl.as_ref();
    let mut peers = Vec::new();
    if workload.family != Family::Function {
        let openblas = libraries.openblas.as_ref();
        peers.push(foreign(
            "OpenBLAS",
            openblas.and_then(|library| blas::openblas(library, name, libraries.held_to_avx2)),
        ));
        let kernel = |mkl| vector_maths::mkl_kernel(mkl, name).or_else(|| blas::mkl(mkl, name));
        peers.push(foreign("MKL", mkl.and_then(kernel)));
    } else if let Some(signature) =
        Signature::of(operation, matches!(workload.variant, Variant::Exponent(_)))
    {
        let function = functions::find(name);
        for (i, &backend) in backends.iter().enumerate() {
            for (peer, run) in vector_maths::at_width(libraries, &function, signature, backend) {
                peers.push(match i {
                    0 => foreign(peer, run),
                    _ => foreign(&format!("{peer} {backend}"), run).map(|peer| Contender {
                        role: Role::PeerOf(backend.name().to_owned()),
                        ..peer
                    }),
                });
            }
        }
        let run = mkl.and_then(|mkl| vector_maths::mkl(mkl, function.mkl, signature));
        peers.push(foreign("MKL", run));
    }
    peers.push(yardsticks::formula(name).map(|run| Contender {
        name: column::FORMULA.to_owned(),
        role: Role::Reference,
        call: Call::Function(run, backends[0]),
    }));
    if workload.suite == Suite::Matrix {
        let soft = rust(column::SOFT_FMA, plain::with_software_fma(name));
        peers.push(soft.map(|soft| Contender {
            role: Role::Reference,
            ..soft
        }));
    }
    peers.into_iter().flatten().collect()
}

/// The optional peers that are present, and those that are absent with the reason, in a run
/// that compares them with `backend`.
pub fn census(backend: Backend) -> (Vec<String>, Vec<String>) {
    let compiled = |name: &str, present: bool| match present {
        true => Ok(name.to_owned()),
        false => Err(format!("{name} (needs `--features all-peers`)")),
    };
    let crates = [
        compiled("CORE-MATH", cfg!(feature = "core-math")),
        compiled("faer, glam, sprs", cfg!(feature = "models")),
        compiled("NumKong", cfg!(feature = "numkong")),
        compiled(column::RTEN, cfg!(feature = "rten")),
    ];
    let name = "plain loop and ndarray with flags";
    let with_flags = with_flags::kernels(backend).map(|built| {
        built
            .map(|_| name.into())
            .map_err(|why| format!("{name} ({why})"))
    });
    itertools::Itertools::partition_result(
        native::census(backend)
            .into_iter()
            .chain(crates)
            .chain(with_flags),
    )
}
