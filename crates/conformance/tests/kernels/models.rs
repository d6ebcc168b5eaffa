//! The results: plain loops, the order of sums and the error bound.

use conformance::operations::{Arg, Buffer, Case, Kind, Number, Shape, Size, Values};
use cpumath_core::Float;

use crate::{assert_promises, backends, kernels, size_of_length, sizes, slice_forms};

for_each_type!(
    at_every_size,
    on_every_distribution,
    at_every_misalignment,
    misaligned_and_large,
    with_special_values_in_every_lane,
    with_special_scalars,
    through_every_form
);

fn at_every_size<T: Number>() {
    for op in kernels::<T>() {
        for (seed, size) in op.sizes().into_iter().enumerate() {
            let values = [Values::Ordinary, Values::Positive][seed % 2];
            assert_promises(&op, &Case::random(&op, size, values, seed as u64), values);
        }
    }
}

fn on_every_distribution<T: Number>() {
    for op in kernels::<T>() {
        for values in Values::ALL {
            let lengths = (0..=70).chain([129, 256, 1025, 4200, 9000]);
            for (seed, size) in (0..).zip(sizes(&op, lengths)) {
                let case = Case::random(&op, size, values, seed);
                assert_promises(&op, &case, values);
            }
        }
    }
}

fn at_every_misalignment<T: Number>() {
    let offsets = 64 / size_of::<T>();
    for op in T::operations() {
        let long = [200, 389, 777, 4096, 4200, 12_301]
            .into_iter()
            .filter(|_| op.is_kernel());
        for (seed, size) in (0..).zip(sizes(&op, long.chain([3, 17, 100, 150]))) {
            let case = Case::random(&op, size, Values::Ordinary, seed);
            let expected = op.expected(&case);
            for inputs in 0..offsets {
                for outputs in [inputs, (3 * inputs + 1) % offsets] {
                    let mut moved = case.moved(inputs, outputs);
                    moved.y = Buffer::new(case.y.len(), outputs, |i| case.y[i]);
                    for backend in backends() {
                        if let Err(fault) = expected.check(&moved.results(op.run, backend)) {
                            panic!(
                                "{} on {backend}, {:?}, at {inputs} and {outputs}: {fault}",
                                op.name, case.size
                            );
                        }
                    }
                }
            }
        }
    }
}

fn misaligned_and_large<T: Number>() {
    for op in kernels::<T>() {
        let sizes = match op.shape {
            Shape::Dense => vec![Size::dense(270_001)],
            Shape::Rows | Shape::Columns => [(90_001, 3), (7001, 39), (267, 1029)]
                .map(|(rows, cols)| Size::matrix(rows, cols))
                .into(),
            _ => continue,
        };
        for size in sizes {
            let case = Case::random(&op, size, Values::Ordinary, 5).moved(3, 1);
            assert_promises(&op, &case, "misaligned");
        }
    }
}

/// One special value among ordinary ones, so that it cannot hide behind another.
fn with_special_values_in_every_lane<T: Number>() {
    // A whole set of virtual lanes, one more of the widest registers, and a tail.
    let len = 64 + 16 + 7;
    for op in kernels::<T>() {
        let size = match op.shape {
            Shape::Rows | Shape::Columns => Size::matrix(2, len),
            Shape::EachRow => Size::matrix(len / 3, 3),
            Shape::Product => Size::product(5, 18, 5, [false; 2]),
            _ => size_of_length(&op, len),
        };
        let base = Case::random(&op, size, Values::Ordinary, 1);
        for &arg in op.args {
            for (i, special) in (0..len).flat_map(|i| Values::specials::<T>().map(|v| (i, v))) {
                let mut case = base.clone();
                match arg {
                    Arg::X if i < case.x.len() => case.x[i] = special,
                    Arg::Y | Arg::Right | Arg::Packed if i < case.y.len() => case.y[i] = special,
                    Arg::Update | Arg::Rows => case.d[i] = special,
                    Arg::Matrix | Arg::Left => case.matrix[i] = special,
                    Arg::Sparse | Arg::Csr => case.values[i] = Float::from_f64(special.as_f64()),
                    Arg::Total if i < case.out.len() => case.out[i] = special.widen(),
                    _ => break,
                }
                assert_promises(&op, &case, (arg, i, special));
            }
        }
    }
}

fn with_special_scalars<T: Number>() {
    let scalars = Values::specials::<T>().map(|v| <T::Wide as Float>::from_f64(v.as_f64()));
    for op in kernels::<T>().filter(|op| op.takes(Arg::A) || op.takes(Arg::Lo)) {
        for values in [Values::Special, Values::Integers] {
            let mut case = Case::random(&op, size_of_length(&op, 87), values, 2);
            for (a, b) in scalars.into_iter().flat_map(|a| scalars.map(|b| (a, b))) {
                (case.a, case.b) = (a, b);
                if a <= b || !op.takes(Arg::Lo) {
                    assert_promises(&op, &case, (values, a, b));
                }
            }
        }
    }
}

/// Free functions, methods, single values, in place and one value for a slice: all the same bits.
fn through_every_form<T: Number>() {
    for op in T::operations() {
        for (len, values) in [0, 1, 37, 131]
            .into_iter()
            .flat_map(|len| Values::ALL.map(|v| (len, v)))
        {
            let mut case = Case::random(&op, size_of_length(&op, len), values, 3);
            let mut forms = slice_forms(&op);
            let mut broadcast = None;
            if let Kind::Function(more) = op.kind {
                case.d.copy_from_slice(&case.x);
                forms.extend([
                    more.in_place,
                    more.in_place_free,
                    more.in_place_par,
                    more.single,
                    more.single_free,
                ]);
                broadcast = more.broadcast;
            }
            let agree = |case: &Case<T>, forms: &[_]| {
                let expected = op.expected(case);
                for (form, &run) in forms.iter().enumerate() {
                    for backend in backends() {
                        if let Err(fault) = expected.check(&case.results(run, backend)) {
                            panic!(
                                "{}, form {form} on {backend}, {len} {values:?}: {fault}",
                                op.name
                            );
                        }
                    }
                }
            };
            agree(&case, &forms);
            if let Some(broadcast) = broadcast {
                for later in [&mut case.y, &mut case.z, &mut case.w] {
                    repeat_first(later);
                }
                repeat_first(&mut case.n);
                agree(&case, &[broadcast]);
            }
        }
    }
}

fn repeat_first<T: Copy>(slice: &mut [T]) {
    if let Some(&first) = slice.first() {
        slice.fill(first);
    }
}
