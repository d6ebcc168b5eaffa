//! Every call fits a small stack. This matters most at `opt-level = 0`, where each temporary of each
//! inlined function has a slot of its own. An overflow kills the program, and names the thread.

use conformance::operations::{Case, Kind, Number, Operation, Run, Shape, Size, Values, find};
use cpumath_simd::Backend;
use rayon::ThreadPoolBuilder;

use crate::{serial_forms, size_of_length};

for_each_type!(kernels_fit, functions_fit);

const STACK: usize = 128 << 10;

/// Long enough to be split among threads, and for matrices to recurse along either side.
fn large_sizes<T: Number>(op: &Operation<T>) -> Vec<Size> {
    match op.shape {
        Shape::Rows | Shape::Columns => {
            // 16,384 rows of 65 columns take the most partial sums.
            [(2, 300_000), (16_384, 65), (300_000, 2)]
                .map(|(rows, cols)| Size::matrix(rows, cols))
                .into()
        }
        // Each method with its largest buffers, and products of several runs.
        Shape::Product => [[true, false], [false, true]]
            .map(|layout| Size::product(25, 8449, 2, layout))
            .into_iter()
            .chain([
                Size::product(96, 256, 65, [true, true]),
                Size::product(16, 257, 512, [false; 2]),
                Size::product(192, 257, 2, [true, false]),
            ])
            .collect(),
        _ => vec![size_of_length(op, (1 << 20) / size_of::<T>().max(4) + 4096)],
    }
}

fn kernels_fit<T: Number>() {
    assert_fit(crate::kernels::<T>());
}

fn functions_fit<T: Number>() {
    assert_fit(T::operations().into_iter().filter(|op| !op.is_kernel()));
}

fn assert_fit<T: Number>(operations: impl Iterator<Item = Operation<T>>) {
    for op in operations {
        let mut threaded: Vec<Run<T>> = op.par.into_iter().collect();
        let mut free: Vec<Run<T>> = op.par_free.into_iter().chain([op.free]).collect();
        if let Kind::Function(forms) = op.kind {
            threaded.push(forms.in_place_par);
            free.extend([forms.in_place_free, forms.single_free]);
        }
        let every_form = [serial_forms(&op), threaded.clone(), free].concat();
        // Between them the distributions reach the cold paths.
        let mut calls = Vec::new();
        for size in [3, 70, 300].map(|len| size_of_length(&op, len)) {
            let cases = Values::ALL.map(|values| Case::random(&op, size, values, 9));
            calls.extend(cases.map(|case| (case, &every_form[..])));
            if op.is_kernel() {
                calls.push((Case::overflowing(&op, size, 9), &every_form));
            }
        }
        let serial = [op.run];
        let large = large_sizes(&op).into_iter();
        let large = Vec::from_iter(large.map(|size| Case::random(&op, size, Values::Positive, 9)));
        for (turn, backend) in Backend::available().enumerate() {
            let name = format!("{} {} on {backend}", op.name, T::NAME);
            let pool = ThreadPoolBuilder::new().num_threads(2).stack_size(STACK);
            let pool = pool.thread_name(move |_| name.clone()).build().unwrap();
            pool.install(|| {
                for (case, forms) in &calls {
                    forms
                        .iter()
                        .for_each(|&run| drop(case.results(run, backend)));
                }
                // Only the kernels recurse. A function's pieces run as its short slices do.
                let is_widest = turn + 1 == Backend::available().count();
                // An emulated multiply-add is slow, and its frame is the same under every product.
                let is_other_product = op.shape == Shape::Product && op.name != "matmul";
                let forms = match op.kind {
                    Kind::Kernel(_) if is_widest || !is_other_product => {
                        [&serial[..], &threaded].concat()
                    }
                    _ if is_widest => Vec::from_iter(op.par),
                    _ => Vec::new(),
                };
                for (case, &run) in large
                    .iter()
                    .flat_map(|case| forms.iter().map(move |run| (case, run)))
                {
                    case.results(run, backend);
                }
            });
        }
    }
}

/// The largest buffers inside the most partial sums. It would take an emulated multiply-add too long.
#[test]
fn the_deepest_product_fits() {
    let op = find::<half::bf16>("matmul").unwrap();
    let size = Size::product(16, 8449, 256, [false; 2]);
    let case = Case::random(&op, size, Values::Positive, 9);
    let pool = ThreadPoolBuilder::new().num_threads(1).stack_size(STACK);
    let results = (pool.build().unwrap()).install(|| case.results(op.run, Backend::best()));
    assert!(results.values.iter().all(|&cell| cell > 0.0));
}
