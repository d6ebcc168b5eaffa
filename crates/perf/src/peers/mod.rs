//! The other implementations that ours are timed against.
//!
//! Each module maps the name of an operation to that library's way of doing it, if it has one.

#![allow(
    clippy::unit_arg,
    reason = "`done(call)` keeps each entry of the tables to one expression"
)]

mod blas;
mod native;
mod ndarray;
#[cfg(feature = "numkong")]
mod numkong;
mod plain;
mod scalar;
mod vector_maths;
mod widest;

use conformance::operations::{Number, Operands, Outcome, Run};
use cpumath_core::Element;
use cpumath_simd::Backend;
use half::{bf16, f16};

use crate::report::{Role, column};
use crate::workload::{Suite, Variant, Workload};

pub(crate) use widest::read_all;

/// A call through function pointers that were looked up at run time.
type Closure<T> = Box<dyn Fn(&mut Operands<'_, T>) -> Outcome<<T as Element>::Wide>>;

/// One way to run an operation. Either kind costs the timing loop one indirect call.
pub(crate) enum Call<T: Number> {
    Function(Run<T>, Backend),
    Closure(Closure<T>),
}

impl<T: Number> Call<T> {
    pub(crate) fn once(&self, operands: &mut Operands<'_, T>) -> Outcome<T::Wide> {
        match self {
            Self::Function(run, backend) => run(*backend, operands),
            Self::Closure(run) => run(operands),
        }
    }
}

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

/// `f32` or `f64`, with the arithmetic that the peers are written in.
pub trait Wide: Number + cpumath_simd::Float + num_traits::Float {}

impl Wide for f32 {}
impl Wide for f64 {}

/// An element type, with the peers that take it.
pub trait Benched: Number<Wide: Wide> + ulp_check::Float {
    /// The peers of `workload`. SLEEF and libmvec come once for each of `backends`, of which the
    /// first is the one under comparison.
    fn peers(workload: &Workload, backends: &[Backend]) -> Vec<Contender<Self>>;
}

impl Benched for f32 {
    fn peers(workload: &Workload, backends: &[Backend]) -> Vec<Contender<Self>> {
        let name = workload.operation.as_str();
        let own = [
            rust("pxfm", scalar::pxfm_f32(name)),
            #[cfg(feature = "core-math")]
            rust("CORE-MATH", scalar::core_math_f32(name)),
            #[cfg(feature = "numkong")]
            rust("NumKong", numkong::kernel::<f32>(name)),
        ];
        full_width(workload, backends, own)
    }
}

impl Benched for f64 {
    fn peers(workload: &Workload, backends: &[Backend]) -> Vec<Contender<Self>> {
        let name = workload.operation.as_str();
        let own = [
            rust("pxfm", scalar::pxfm_f64(name)),
            #[cfg(feature = "core-math")]
            rust("CORE-MATH", scalar::core_math_f64(name)),
            #[cfg(feature = "numkong")]
            rust("NumKong", numkong::kernel::<f64>(name)),
        ];
        full_width(workload, backends, own)
    }
}

impl Benched for f16 {
    fn peers(workload: &Workload, _: &[Backend]) -> Vec<Contender<Self>> {
        let name = workload.operation.as_str();
        let peers = [
            rust(column::LOOP, plain::sum(name)),
            foreign("std", scalar::std_through_f32(name, f16::from_f32)),
            #[cfg(feature = "numkong")]
            rust("NumKong", numkong::sum::<_, ::numkong::f16>(name)),
        ];
        peers.into_iter().flatten().collect()
    }
}

impl Benched for bf16 {
    fn peers(workload: &Workload, _: &[Backend]) -> Vec<Contender<Self>> {
        let name = workload.operation.as_str();
        let peers = [
            rust(column::LOOP, plain::sum(name)),
            foreign("std", scalar::std_through_f32(name, bf16::from_f32)),
            #[cfg(feature = "numkong")]
            rust("NumKong", numkong::sum::<_, ::numkong::bf16>(name)),
        ];
        peers.into_iter().flatten().collect()
    }
}

/// The peers of `f32` and `f64`, given those that are written for one type alone.
fn full_width<T: Wide>(
    workload: &Workload,
    backends: &[Backend],
    own: impl IntoIterator<Item = Option<Contender<T>>>,
) -> Vec<Contender<T>> {
    let name = workload.operation.as_str();
    let libraries = &*native::LIBRARIES;
    let mut peers = vec![
        rust(column::LOOP, plain::kernel(name)),
        rust("ndarray", ndarray::kernel(name)),
        rust("std", scalar::std(name)),
    ];
    // The scalar exact functions would take most of the sweep's time to draw a flat line.
    if workload.family.is_kernel() || workload.suite != Suite::Sweep {
        peers.extend(own);
    }
    if workload.variant != Variant::Single {
        let one_exponent = matches!(workload.variant, Variant::Exponent(_));
        for (i, &backend) in backends.iter().enumerate() {
            for (peer, run) in [
                ("SLEEF", vector_maths::sleef(name, backend, one_exponent)),
                (
                    "libmvec",
                    vector_maths::libmvec(name, backend, one_exponent),
                ),
            ] {
                peers.push(match i {
                    0 => foreign(peer, run),
                    _ => foreign(&format!("{peer} {backend}"), run).map(|peer| Contender {
                        role: Role::PeerOf(backend.name().to_owned()),
                        ..peer
                    }),
                });
            }
        }
        if let Some(openblas) = &libraries.openblas {
            peers.push(foreign("OpenBLAS", blas::openblas(openblas, name)));
        }
        if let Some(mkl) = &libraries.mkl {
            let run = vector_maths::mkl(mkl, name, one_exponent).or_else(|| blas::mkl(mkl, name));
            peers.push(foreign("MKL", run));
        }
        let formula = rust(column::FORMULA, widest::formula(name));
        peers.push(formula.map(|formula| Contender {
            role: Role::Reference,
            ..formula
        }));
    }
    peers.into_iter().flatten().collect()
}

/// The optional peers that are present, and those that are absent with the reason.
pub fn census() -> (Vec<String>, Vec<String>) {
    let compiled = |name: &str, present: bool| match present {
        true => Ok(name.to_owned()),
        false => Err(format!("{name} (needs `--features all-peers`)")),
    };
    let crates = [
        compiled("CORE-MATH", cfg!(feature = "core-math")),
        compiled("NumKong", cfg!(feature = "numkong")),
    ];
    itertools::Itertools::partition_result(native::census().into_iter().chain(crates))
}

/// Sets each `d[i]` to `f(x[i])`.
#[inline(always)]
fn map<T: Number>(o: &mut Operands<'_, T>, f: impl Fn(T) -> T) -> Outcome<T::Wide> {
    for (d, &x) in o.d.iter_mut().zip(o.x) {
        *d = f(x);
    }
    Outcome::Nothing
}

/// Sets each `d[i]` to `f(x[i], y[i])`.
#[inline(always)]
fn map2<T: Number, Y: Copy>(
    o: &mut Operands<'_, T>,
    y: &[Y],
    f: impl Fn(T, Y) -> T,
) -> Outcome<T::Wide> {
    for ((d, &x), &y) in o.d.iter_mut().zip(o.x).zip(y) {
        *d = f(x, y);
    }
    Outcome::Nothing
}

/// The outcome of a call that returns nothing.
fn done<W>((): ()) -> Outcome<W> {
    Outcome::Nothing
}
