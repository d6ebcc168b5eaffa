//! Calls by name, and the checks that all four types share.

use rootmath::{Backend, On, Real, slice};
use ulp_check::{Batch, Check, Float, Function, Profile, Subject};

pub fn one<T: Real>(backend: Backend, function: Function, a: &[T], n: i32) -> T {
    let on = On(backend);
    match function {
        Function::Sqrt => on.sqrt(a[0]),
        Function::Rsqrt => on.rsqrt(a[0]),
        Function::Cbrt => on.cbrt(a[0]),
        Function::Rcbrt => on.rcbrt(a[0]),
        Function::Hypot => on.hypot(a[0], a[1]),
        Function::Rhypot => on.rhypot(a[0], a[1]),
        Function::Norm3d => on.norm3d(a[0], a[1], a[2]),
        Function::Rnorm3d => on.rnorm3d(a[0], a[1], a[2]),
        Function::Norm4d => on.norm4d(a[0], a[1], a[2], a[3]),
        Function::Rnorm4d => on.rnorm4d(a[0], a[1], a[2], a[3]),
        Function::Norm => on.norm(a),
        Function::Rnorm => on.rnorm(a),
        Function::Pow => on.pow(a[0], a[1]),
        Function::Powr => on.powr(a[0], a[1]),
        Function::Pown => on.pown(a[0], n),
        Function::Rootn => on.rootn(a[0], n),
    }
}

/// The in-place form, on `x` and the columns `rest`.
pub fn in_place<T: Real>(
    backend: Backend,
    function: Function,
    x: &mut [T],
    rest: &[&[T]],
    n: &[i32],
) {
    let on = slice::On(backend);
    match function {
        Function::Sqrt => on.sqrt_in_place(x),
        Function::Rsqrt => on.rsqrt_in_place(x),
        Function::Cbrt => on.cbrt_in_place(x),
        Function::Rcbrt => on.rcbrt_in_place(x),
        Function::Hypot => on.hypot_in_place(x, rest[0]),
        Function::Rhypot => on.rhypot_in_place(x, rest[0]),
        Function::Norm3d => on.norm3d_in_place(x, rest[0], rest[1]),
        Function::Rnorm3d => on.rnorm3d_in_place(x, rest[0], rest[1]),
        Function::Norm4d => on.norm4d_in_place(x, rest[0], rest[1], rest[2]),
        Function::Rnorm4d => on.rnorm4d_in_place(x, rest[0], rest[1], rest[2]),
        Function::Pow => on.pow_in_place(x, rest[0]),
        Function::Powr => on.powr_in_place(x, rest[0]),
        Function::Pown => on.pown_in_place(x, n),
        Function::Rootn => on.rootn_in_place(x, n),
        Function::Norm | Function::Rnorm => unreachable!("{function} is not element-wise"),
    }
}

/// Demands the correctly rounded result of single values and of slices, on every back end.
pub fn assert_exact<T: Real + Float>(function: Function, check: Check<'_, T>) {
    let mut subjects = Vec::new();
    for backend in Backend::available() {
        let values = move |a: &[T], n| one(backend, function, a, n);
        subjects.push(Subject::from_values(
            format!("{backend}, one value"),
            values,
        ));
        if let Some(floats) = function.shape().floats() {
            let slices = move |batch: &Batch<T>, out: &mut [T]| {
                let rest: Vec<_> = (1..floats).map(|k| batch.column(k)).collect();
                out.copy_from_slice(batch.x());
                in_place(backend, function, out, &rest, batch.integers());
                Ok(())
            };
            subjects.push(Subject::new(format!("{backend}, slices"), slices));
        }
    }
    for report in check.profile(Profile::Exact).run(&subjects) {
        report.assert_passed();
    }
}
