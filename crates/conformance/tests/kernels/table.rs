//! The table lists every kernel, and its checks can fail.

use conformance::operations::{Case, Number, Outcome, Run, Size, Values, find};
use cpumath_simd::Backend;

use crate::kernels;

for_each_type!(every_kernel_has_a_model);

fn every_kernel_has_a_model<T: Number>() {
    let mut listed: Vec<_> = (cpumath_simd::KERNELS.iter())
        .filter(|&&(_, takes_halves, _)| takes_halves || size_of::<T>() > 2)
        .map(|&(name, _, is_threaded)| (name, is_threaded))
        .collect();
    let mut modelled: Vec<_> = kernels::<T>()
        .filter(|op| !op.takes_logits())
        .map(|op| (op.name, op.par.is_some()))
        .collect();
    listed.sort();
    modelled.sort();
    assert_eq!(modelled, listed);
}

#[test]
fn planted_faults_are_caught() {
    let faults: [(&str, Run<f32>); 6] = [
        // A sum from left to right.
        ("sum", |_, o| Outcome::Value(o.x.iter().sum())),
        // The tail is dropped.
        ("dot", |backend, o| {
            Outcome::Value(backend.dot(&o.x[..992], &o.y[..992]))
        }),
        // A fused multiply-add.
        ("add_scaled", |_, o| {
            o.d.iter_mut()
                .zip(o.x)
                .for_each(|(d, x)| *d = x.mul_add(o.a, *d));
            Outcome::Nothing
        }),
        // The answer is right, but not given.
        ("argmax", |_, _| Outcome::Nothing),
        // A product with the reciprocal.
        ("normalize", |backend, o| {
            backend.scale(1.0 / backend.sum_sq(o.d).sqrt(), o.d);
            Outcome::Nothing
        }),
        // One element of many is left out.
        ("normalize", |backend, o| {
            backend.normalize(&mut o.d[1..]);
            Outcome::Nothing
        }),
    ];
    for (name, fault) in faults {
        let op = find::<f32>(name).unwrap();
        let case = Case::random(&op, Size::dense(1000), Values::Positive, 8);
        assert!(
            op.expected(&case)
                .check(&case.results(fault, Backend::SCALAR))
                .is_err(),
            "{name}"
        );
    }
}

#[test]
fn a_running_sum_breaks_the_error_bound() {
    let op = find::<f32>("sum").unwrap();
    let case = Case::new(&op, Size::dense(100_000), |_| 0.1, |_| 0);
    let running = case.results(|_, o| Outcome::Value(o.x.iter().sum()), Backend::SCALAR);
    let expected = op.expected(&case);
    assert!(expected.error(&running) > 10.0);
    assert!(expected.error(&expected.results) < 1.0);
}
