//! The threaded forms return the serial bits, however many threads there are.

use std::sync::LazyLock;

use conformance::operations::{Case, Kind, LARGE, Number, Operation, Shape, Size, Values};
use cpumath_simd::Backend;
use rayon::{ThreadPool, ThreadPoolBuilder};

for_each_type!(give_the_serial_bits);

static POOLS: LazyLock<[ThreadPool; 4]> = LazyLock::new(|| {
    [1, 2, 3, 8].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    })
});

/// Sizes well past the point where the work is split. Matrices are square, tall and wide.
fn sizes<T: Number>(op: &Operation<T>) -> Vec<Size> {
    let gapped = |rows, cols| Size {
        stride: cols + 1,
        ..Size::matrix(rows, cols)
    };
    let matrices = [gapped(1031, 1009), gapped(200_003, 5), gapped(3, 350_003)];
    match op.shape {
        Shape::Dense if matches!(op.kind, Kind::Function(_)) => vec![Size::dense(LARGE / 3)],
        Shape::Dense => vec![Size::dense(LARGE), Size::dense(1 << 20)],
        Shape::Sparse => vec![Size::sparse(LARGE, 5000)],
        Shape::Rows | Shape::Columns => matrices.into(),
        Shape::SparseRows | Shape::Cells => matrices
            .map(|size| Size {
                len: size.cols,
                ..size
            })
            .into(),
    }
}

fn give_the_serial_bits<T: Number>() {
    let backends: Vec<_> = Backend::available().collect();
    for (row, op) in T::operations().into_iter().enumerate() {
        let Some(par) = op.par else { continue };
        for size in sizes(&op) {
            let mut case = Case::random(&op, size, Values::Ordinary, 4);
            let mut forms = vec![par];
            if let Kind::Function(more) = op.kind {
                case = Case::random(&op, size, Values::Positive, 4);
                case.d.copy_from_slice(&case.x);
                forms.push(more.in_place_par);
            }
            let serial = case.results(op.run, Backend::best());
            for (turn, pool) in POOLS.iter().enumerate() {
                let backend = backends[(row + turn) % backends.len()];
                for &run in &forms {
                    if let Err(fault) = pool.install(|| case.results(run, backend)).matches(&serial)
                    {
                        let threads = pool.current_num_threads();
                        panic!(
                            "{} on {threads} threads, {backend}, {size:?}: {fault}",
                            op.name
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_nan_in_any_part_survives_the_joins() {
    for position in [0, LARGE / 2, LARGE - 1] {
        let mut x = vec![1.0f32; LARGE];
        x[position] = f32::NAN;
        for pool in POOLS.iter() {
            assert!(pool.install(|| cpumath_simd::par::max_abs(&x)).is_nan());
            assert!(
                pool.install(|| cpumath_simd::par::max_abs_diff(3.0, &x))
                    .is_nan()
            );
            assert!(pool.install(|| cpumath_simd::par::sum(&x)).is_nan());
            assert!(pool.install(|| rootmath::par::norm(&x)).is_nan());
        }
    }
}
