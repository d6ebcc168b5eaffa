//! The threaded forms return the serial bits, however many threads there are, and do split the work.

use conformance::operations::{Case, Kind, LARGE, Number, Operation, Shape, Size, Values};
use cpumath_simd::threads::pieces_shared;
use cpumath_simd::{Backend, Matrix};
use rayon::{ThreadPool, ThreadPoolBuilder};

for_each_type!(give_the_serial_bits);

/// Each test has its own, since a waiting thread may run another test's job and count its pieces.
fn pools() -> [ThreadPool; 4] {
    [1, 2, 3, 8].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    })
}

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
        Shape::Rows | Shape::Columns | Shape::EachRow => matrices.into(),
        Shape::CsrRows | Shape::CsrColumns => vec![Size {
            len: LARGE,
            ..Size::matrix(30_011, 5000)
        }],
        Shape::Product => vec![
            Size::product(401, 270, 90, [true, false]),
            Size {
                stride: 302,
                ..Size::product(3, 301, 1900, [false, true])
            },
            Size::product(20, 600, 750, [false; 2]),
            Size::product(1, 300, 1900, [false; 2]),
        ],
        Shape::SparseRows | Shape::Cells => matrices
            .map(|size| Size {
                len: size.cols,
                ..size
            })
            .into(),
    }
}

/// Runs `call` in `pool`, and checks that it shares out its work if there is anyone to share with.
#[track_caller]
fn split<R: Send>(pool: &ThreadPool, what: &str, call: impl FnOnce() -> R + Send) -> R {
    let (result, pieces) = pool.install(|| {
        let before = pieces_shared();
        (call(), pieces_shared() - before)
    });
    assert_eq!(
        pieces >= 2,
        pool.current_num_threads() > 1,
        "{what}: {pieces} pieces"
    );
    result
}

fn give_the_serial_bits<T: Number>() {
    let pools = pools();
    let backends: Vec<_> = Backend::available().collect();
    for (row, op) in T::operations().into_iter().enumerate() {
        let Some(par) = op.par else { continue };
        for size in sizes(&op) {
            let is_function = matches!(op.kind, Kind::Function(_));
            let values = if is_function {
                Values::Positive
            } else {
                Values::Ordinary
            };
            let mut case = Case::random(&op, size, values, 4);
            let mut forms = vec![par];
            if let Kind::Function(more) = op.kind {
                case.d.copy_from_slice(&case.x);
                forms.push(more.in_place_par);
            }
            let serial = case.results(op.run, Backend::best());
            for (turn, pool) in pools.iter().enumerate() {
                let backend = backends[(row + turn) % backends.len()];
                for &run in &forms {
                    let threads = pool.current_num_threads();
                    let what = format!("{} on {threads} threads, {backend}, {size:?}", op.name);
                    if let Err(fault) =
                        split(pool, &what, || case.results(run, backend)).matches(&serial)
                    {
                        panic!("{what}: {fault}");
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
        for pool in pools() {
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

/// A piece that recovered by itself would scale by less than the whole does, and keep more of `tiny`.
#[test]
fn an_overflow_in_a_piece_or_a_join_gives_the_serial_bits() {
    let (big, tiny, last) = (3e38, 1.234_567e-36, LARGE - 1);
    let plans: [&[(usize, f32)]; 4] = [
        &[(0, big), (1, -big), (2, big), (3, -big), (last, tiny)],
        &[(0, big), (64, big), (1, -big), (65, -big), (5000, tiny)],
        &[(0, big), (400_000, big), (last, -big)],
        &[(0, big), (400_000, big), (last, f32::NEG_INFINITY)],
    ];
    let (ones, indices) = (vec![1.0; LARGE], vec![0; LARGE]);
    for plan in plans {
        let mut x = vec![0.0; LARGE];
        plan.iter().for_each(|&(i, value)| x[i] = value);
        let s = cpumath_simd::Sparse::new(&x, &indices, 1).unwrap();
        let column = Matrix::new(&x, LARGE, 1).unwrap();
        let (sum, mut column_sum) = (cpumath_simd::sum(&x), [0.0]);
        cpumath_simd::matvec_transposed(column, &ones, &mut column_sum);
        assert!(!sum.is_nan() && sum < f32::INFINITY && !column_sum[0].is_nan());
        for pool in pools() {
            let mut y = [0.0];
            assert_eq!(split(&pool, "sum", || cpumath_simd::par::sum(&x)), sum);
            assert_eq!(
                split(&pool, "dot", || cpumath_simd::par::dot(&x, &ones)),
                sum
            );
            assert_eq!(
                split(&pool, "sparse", || cpumath_simd::par::dot_sparse(s, &[1.0])),
                sum
            );
            split(&pool, "column", || {
                cpumath_simd::par::matvec_transposed(column, &ones, &mut y)
            });
            assert_eq!(y, column_sum, "{plan:?}");
        }
    }
}
