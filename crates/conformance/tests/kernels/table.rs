//! The table lists every kernel, and its checks can fail.

use conformance::operations::{Arg, Case, Number, Outcome, Run, Size, Values, find};
use cpumath_simd::Backend;
use cpumath_simd::list::KERNELS;

use crate::kernels;

for_each_type!(every_kernel_has_a_model);

fn every_kernel_has_a_model<T: Number>() {
    // An operand of the table stands for one parameter. The packed products are not in the list.
    let mut listed: Vec<_> = (KERNELS.iter())
        .filter(|row| row.takes_half_types || size_of::<T>() > 2)
        .map(|row| (row.name, row.parameters.len(), row.is_threaded))
        .collect();
    let mut modelled: Vec<_> = kernels::<T>()
        .filter(|op| !op.takes_logits() && !op.takes(Arg::Packed))
        .map(|op| (op.name, op.args.len(), op.par.is_some()))
        .collect();
    listed.sort();
    modelled.sort();
    assert_eq!(modelled, listed);
}

/// What a binding does with the list: it makes a function of its own for each row.
mod binding {
    #![allow(dead_code, reason = "that they compile is most of the test")]

    use cpumath_simd::{Csr, Element, Factor, Float, Matrix, MatrixMut, Sparse};

    macro_rules! bind {
        ($($bound:ident for $types:tt {$(
            $name:ident($($(#[$convert:ident])? $argument:ident: $type:ty $([$($size:ident)*])?),* $(; $watch:ident: $watch_type:ty)?)
                $(-> $result:ty)? { $($check:tt)* } $(panics $error:ident)? $(par $how:ident $cut:tt)?;
        )*})*) => {$($(
            pub fn $name<T: $bound>($($argument: $type),*) $(-> $result)? {
                cpumath_simd::$name($($argument),*)
            }
        )*)*};
    }

    cpumath_simd::__with_kernels!(bind);
}

#[test]
fn another_crate_can_read_the_list() {
    assert_eq!(binding::dot(&[1.0f32, 2.0], &[3.0, 4.0]), 11.0);
    let row = KERNELS.iter().find(|row| row.name == "matvec").unwrap();
    let sizes = Vec::from_iter(row.parameters.iter().map(|(_, _, sizes)| sizes.join(",")));
    assert_eq!(sizes, ["rows,cols", "cols", "rows"]);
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
