//! The methods of Rust's own floats.

use std::env::consts::{ARCH, OS};

use bytemuck::{Pod, cast};
use ulp_check::{Format, Function, Subject};

use super::offer::{About, Judged, Offer};

type Method<F> = fn(F, F, i32) -> F;

#[rustfmt::skip]
const METHODS: &[(Function, &str, Method<f32>, Method<f64>)] = &[
    (Function::Sqrt, "sqrt", |x, _, _| x.sqrt(), |x, _, _| x.sqrt()),
    (Function::Cbrt, "cbrt", |x, _, _| x.cbrt(), |x, _, _| x.cbrt()),
    (Function::Hypot, "hypot", |x, y, _| x.hypot(y), |x, y, _| x.hypot(y)),
    (Function::Pow, "powf", |x, y, _| x.powf(y), |x, y, _| x.powf(y)),
    (Function::Pown, "powi", |x, _, n| x.powi(n), |x, _, n| x.powi(n)),
];

pub(super) fn about() -> About {
    let names: Vec<&str> = METHODS.iter().map(|(_, name, ..)| *name).collect();
    About::exact(format!("Rust's {} on {ARCH} {OS}", names.join(", ")))
}

pub(super) fn offer<T: Judged>(function: Function) -> Offer<'static, T> {
    let Some(&(_, name, single, double)) = METHODS.iter().find(|(own, ..)| *own == function) else {
        return Offer::Lacking(format!("std has no {function}"));
    };
    match T::FORMAT {
        Format::F32 => calling(name, single),
        Format::F64 => calling(name, double),
        format => Offer::Lacking(format!("stable std has no {format}")),
    }
}

/// `F` is `T` under its own name.
fn calling<T: Judged, F: Pod>(name: &str, method: Method<F>) -> Offer<'static, T> {
    let call = move |a: &[T], n| cast(method(cast(a[0]), cast(a[a.len() - 1]), n));
    Offer::Ready(vec![Subject::from_values(name, call)])
}
