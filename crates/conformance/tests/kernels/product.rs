//! What is particular to `matmul` and `matmul_add`. Their order, layouts, strides and threads are tested through the table.

use std::ops::Range;

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_core::Float;
use cpumath_core::kernels::order::{PRODUCT_RUN, split_point};
use cpumath_simd::vector::Token;
use cpumath_simd::{Backend, Factor, Matrix, MatrixMut, Packed, dispatch, matmul, matmul_add, par};

use crate::misuse::panic_of;

for_each_type!(
    a_cell_ignores_the_other_rows_and_columns,
    long_products_follow_the_tree
);

fn a_cell_ignores_the_other_rows_and_columns<T: Number>() {
    let (op, (m, k, n)) = (find::<T>("matmul").unwrap(), (37, 300, 83));
    let case = Case::random(
        &op,
        Size::product(m, k, n, [false, true]),
        Values::Ordinary,
        3,
    );
    let whole = case.results(op.run, Backend::best()).values;
    for backend in Backend::available() {
        for (top, rows) in [(0, 1), (36, 1), (3, 2), (5, 7), (1, 9), (2, 33)] {
            for (left, cols) in [(82, 1), (7, 3), (1, 17), (9, 66)] {
                let a = Matrix::new(&case.matrix[top * k..][..rows * k], rows, k).unwrap();
                let b = Matrix::new(&case.y[left * k..][..cols * k], cols, k).unwrap();
                let mut c = vec![T::Wide::NAN; rows * cols];
                backend.matmul(a, b.t(), MatrixMut::new(&mut c, rows, cols).unwrap());
                for (r, row) in c.chunks(cols).enumerate() {
                    let due = &whole[(top + r) * n + left..][..cols];
                    assert!(
                        row.iter().map(|x| x.to_f64()).eq(due.iter().copied()),
                        "{backend} {rows} {cols}"
                    );
                }
            }
        }
    }
}

/// Each of the three blocks sums to a quarter of C's last place, and would be lost if it went there alone.
#[test]
fn a_cell_is_finished_before_it_is_added() {
    let (x, big) = ([1.0 / 1024.0f32; 768], 8_388_608.0);
    let (a, b) = (
        Matrix::new(&x, 1, 768).unwrap(),
        Matrix::new(&[1.0; 768], 768, 1).unwrap(),
    );
    for backend in Backend::available() {
        let mut cells = [[big]; 2];
        let [plain, packed] = cells.each_mut().map(|c| MatrixMut::new(c, 1, 1).unwrap());
        backend.matmul_add(a, b, plain);
        backend.matmul_packed_add(a, &Packed::new(b), packed);
        assert_eq!(cells, [[big + 1.0]; 2], "{backend}");
    }
}

#[test]
fn twenty_million_ones_do_not_stall() {
    let ones = vec![1.0f32; 20_000_000];
    let (row, mut c) = (Matrix::new(&ones, 1, ones.len()).unwrap(), [0.0]);
    matmul(row, row.t(), MatrixMut::new(&mut c, 1, 1).unwrap());
    assert_eq!(c, [2e7]);
}

#[test]
fn a_product_of_several_runs_matches_the_model() {
    let op = find::<f64>("matmul").unwrap();
    let size = Size::product(67, 8500, 35, [false; 2]);
    let case = Case::random(&op, size, Values::Ordinary, 3);
    op.expected(&case)
        .check(&case.results(op.run, Backend::best()))
        .unwrap();
}

/// The product by the documented tree, from products of one run. The table tests those against the model.
fn joined_runs<T: Number>(a: Factor<'_, T>, b: Factor<'_, T>) -> Vec<T::Wide> {
    let (m, k, n) = (a.rows(), a.cols(), b.cols());
    let Some(mid) = split_point(k, PRODUCT_RUN) else {
        let mut c = vec![T::Wide::NAN; m * n];
        Backend::best().matmul(a, b, MatrixMut::new(&mut c, m, n).unwrap());
        return c;
    };
    let part =
        |terms: Range<usize>| joined_runs(a.block(0..m, terms.clone()), b.block(terms, 0..n));
    let (left, right) = (part(0..mid), part(mid..k));
    left.iter()
        .zip(right)
        .map(|(&left, right)| left + right)
        .collect()
}

fn long_products_follow_the_tree<T: Number>() {
    // The longest product that is done as one run, and the next. Then partial sums that fit the stack,
    // that need the rows or the columns of C, and that need both; and the methods for few rows and columns.
    let shapes = [
        (3, 8448, 5),
        (3, 8449, 5),
        (2, 17 * 8192 + 1, 3),
        (7, 5 * 8192 - 9, 33),
        (330, 8500, 100),
        (50, 8500, 650),
        (170, 3 * 8192 + 1, 130),
        (12, 8500, 1100),
        (400, 8500, 17),
    ];
    let noise =
        |i: usize| T::nearest((i.wrapping_mul(2_654_435_761) >> 8 & 0xffff) as f64 / 32768.0 - 1.0);
    let data = Vec::from_iter((0..65_537).map(noise)).repeat(145);
    let factor = |start: usize, rows: usize, cols: usize, is_transposed| {
        let cells = &data[start..][..rows * cols];
        match is_transposed {
            true => Matrix::new(cells, cols, rows).unwrap().t(),
            false => Matrix::new(cells, rows, cols).unwrap().into(),
        }
    };
    let fuses = |backend: &Backend| dispatch!(*backend, s => is_fused(s));
    let is_emulated = std::env::var_os("CPUMATH_EXPECT_BACKEND").is_some();
    for (m, k, n) in shapes {
        let is_small = m * k * n < 1 << 20;
        if !is_small && (is_emulated || !fuses(&Backend::best())) {
            continue;
        }
        for layout in 0..4 {
            let (a, b) = (
                factor(0, m, k, layout & 1 > 0),
                factor(7, k, n, layout & 2 > 0),
            );
            let due = joined_runs(a, b);
            for (turn, backend) in crate::backends()
                .filter(|backend| is_small || fuses(backend))
                .enumerate()
            {
                // The cells start as NaN. The gaps between the rows must not be used as scratch.
                let stride = n + 3 * (layout % 2);
                let mut cells = vec![T::Wide::NAN; m * stride];
                let c = MatrixMut::with_stride(&mut cells, m, n, stride).unwrap();
                if (layout + turn) % 4 == 0 {
                    par::On(backend).matmul(a, b, c);
                } else {
                    backend.matmul(a, b, c);
                }
                for (row, due) in cells.chunks(stride).zip(due.chunks(n)) {
                    let is_right =
                        row[..n] == *due && row[n..].iter().all(|&gap| Float::is_nan(gap));
                    assert!(is_right, "{m}×{k}×{n}, layout {layout}, {backend}");
                }
                // The same sums once more, which doubles each cell exactly.
                let c = MatrixMut::with_stride(&mut cells, m, n, stride).unwrap();
                match (layout + turn) % 4 {
                    1 => backend.matmul_add(a, b, c),
                    2 => backend.matmul_packed_add(a, &Packed::new(b), c),
                    _ => continue,
                }
                for (row, due) in cells.chunks(stride).zip(due.chunks(n)) {
                    let is_right = row.iter().zip(due).all(|(&cell, &due)| cell == due + due);
                    assert!(is_right, "adding {m}×{k}×{n}, layout {layout}, {backend}");
                }
            }
        }
    }
}

/// It leaves 8 KiB of the promised 128 to the caller. These shapes fill the buffer for partial sums,
/// and with it the largest that one run may then use.
#[test]
fn long_products_fit_a_small_stack() {
    fn multiply<T: Number>(m: usize, n: usize, layout: [bool; 2]) {
        for name in ["matmul", "matmul_add", "matmul_packed"] {
            run::<T>(name, Size::product(m, 8449, n, layout));
        }
    }
    fn run<T: Number>(name: &str, size: Size) {
        let op = find::<T>(name).unwrap();
        let case = Case::random(&op, size, Values::Positive, 9);
        let thread = std::thread::Builder::new().stack_size(120 << 10);
        let cells = thread.spawn(move || case.results(op.run, Backend::best()).values);
        assert!(
            cells
                .unwrap()
                .join()
                .unwrap()
                .iter()
                .all(|&cell| cell > 0.0)
        );
    }
    if dispatch!(Backend::best(), s => is_fused(s)) {
        multiply::<f64>(80, 64, [false, true]);
        multiply::<f64>(192, 64, [true, false]);
        multiply::<half::bf16>(64, 64, [false; 2]);
        multiply::<half::bf16>(600, 2, [true, false]);
    }
}

fn is_fused<S: Token>(_: S) -> bool {
    S::FUSED
}

#[test]
fn wrong_shapes_panic_first_and_are_named() {
    let a = Matrix::new(&[1.0f32; 6], 2, 3).unwrap();
    for (b, (rows, cols), named) in [
        (a.into(), (2, 3), "b (2 × 3) into c (2 × 3)"),
        (a.t(), (3, 2), "b (3 × 2) into c (3 × 2)"),
        (a.t(), (2, 3), "b (3 × 2) into c (2 × 3)"),
    ] {
        for form in 0..8 {
            let mut cells = [7.0; 6];
            let c = MatrixMut::new(&mut cells, rows, cols).unwrap();
            let packed = &Packed::new(b);
            let panic = panic_of(|| match form {
                0 => matmul(a, b, c),
                1 => matmul_add(a, b, c),
                2 => cpumath_simd::matmul_packed(a, packed, c),
                3 => cpumath_simd::matmul_packed_add(a, packed, c),
                4 => par::matmul(a, b, c),
                5 => par::matmul_add(a, b, c),
                6 => par::matmul_packed(a, packed, c),
                _ => par::matmul_packed_add(a, packed, c),
            })
            .unwrap();
            assert_eq!(
                panic.message,
                format!("cannot multiply a (2 × 3) by {named}")
            );
            assert_eq!((panic.file.as_str(), cells), (file!(), [7.0; 6]));
        }
    }
}
