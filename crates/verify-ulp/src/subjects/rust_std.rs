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
    (Function::Exp, "exp", |x, _, _| x.exp(), |x, _, _| x.exp()),
    (Function::Exp2, "exp2", |x, _, _| x.exp2(), |x, _, _| x.exp2()),
    (Function::Expm1, "exp_m1", |x, _, _| x.exp_m1(), |x, _, _| x.exp_m1()),
    (Function::Log, "ln", |x, _, _| x.ln(), |x, _, _| x.ln()),
    (Function::Log2, "log2", |x, _, _| x.log2(), |x, _, _| x.log2()),
    (Function::Log10, "log10", |x, _, _| x.log10(), |x, _, _| x.log10()),
    (Function::Log1p, "ln_1p", |x, _, _| x.ln_1p(), |x, _, _| x.ln_1p()),
    (Function::Sin, "sin", |x, _, _| x.sin(), |x, _, _| x.sin()),
    (Function::Cos, "cos", |x, _, _| x.cos(), |x, _, _| x.cos()),
    (Function::Tan, "tan", |x, _, _| x.tan(), |x, _, _| x.tan()),
    (Function::Asin, "asin", |x, _, _| x.asin(), |x, _, _| x.asin()),
    (Function::Acos, "acos", |x, _, _| x.acos(), |x, _, _| x.acos()),
    (Function::Atan, "atan", |x, _, _| x.atan(), |x, _, _| x.atan()),
    (Function::Sinh, "sinh", |x, _, _| x.sinh(), |x, _, _| x.sinh()),
    (Function::Cosh, "cosh", |x, _, _| x.cosh(), |x, _, _| x.cosh()),
    (Function::Tanh, "tanh", |x, _, _| x.tanh(), |x, _, _| x.tanh()),
    (Function::Asinh, "asinh", |x, _, _| x.asinh(), |x, _, _| x.asinh()),
    (Function::Acosh, "acosh", |x, _, _| x.acosh(), |x, _, _| x.acosh()),
    (Function::Atanh, "atanh", |x, _, _| x.atanh(), |x, _, _| x.atanh()),
    (Function::Atan2, "atan2", |y, x, _| y.atan2(x), |y, x, _| y.atan2(x)),
    (Function::Sin, "sin_cos", |x, _, _| x.sin_cos().0, |x, _, _| x.sin_cos().0),
    (Function::Cos, "sin_cos", |x, _, _| x.sin_cos().1, |x, _, _| x.sin_cos().1),
];

pub(super) fn about() -> About {
    About::exact(format!("Rust's std on {ARCH} {OS}"))
}

pub(super) fn offer<T: Judged>(function: Function) -> Offer<'static, T> {
    let forms = METHODS.iter().filter(|(own, ..)| *own == function);
    Offer::Ready(match T::FORMAT {
        _ if forms.clone().count() == 0 => return Offer::Lacking(format!("std has no {function}")),
        Format::F32 => forms.map(|form| calling(form.1, form.2)).collect(),
        Format::F64 => forms.map(|form| calling(form.1, form.3)).collect(),
        format => return Offer::Lacking(format!("stable std has no {format}")),
    })
}

/// `F` is `T` under its own name.
fn calling<T: Judged, F: Pod>(name: &str, method: Method<F>) -> Subject<'static, T> {
    let call = move |a: &[T], n| cast(method(cast(a[0]), cast(a[a.len() - 1]), n));
    Subject::from_values(name, call)
}
