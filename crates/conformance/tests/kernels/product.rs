//! What is particular to `matmul`. Its order, layouts, strides and threads are tested through the table.

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_core::Float;
use cpumath_simd::{Backend, Matrix, MatrixMut, matmul, par};

use crate::misuse::panic_of;

for_each_type!(a_cell_ignores_the_other_rows_and_columns);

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

#[test]
fn twenty_million_ones_do_not_stall() {
    let ones = vec![1.0f32; 20_000_000];
    let (row, mut c) = (Matrix::new(&ones, 1, ones.len()).unwrap(), [0.0]);
    matmul(row, row.t(), MatrixMut::new(&mut c, 1, 1).unwrap());
    assert_eq!(c, [2e7]);
}

#[test]
fn a_product_of_several_runs_is_cut_into_tiles() {
    let op = find::<f64>("matmul").unwrap();
    let case = Case::random(
        &op,
        Size::product(67, 8200, 35, [false; 2]),
        Values::Ordinary,
        3,
    );
    op.expected(&case)
        .check(&case.results(op.run, Backend::best()))
        .unwrap();
}

#[test]
fn wrong_shapes_panic_first_and_are_named() {
    let a = Matrix::new(&[1.0f32; 6], 2, 3).unwrap();
    for (b, (rows, cols), named) in [
        (a.into(), (2, 3), "b (2 × 3) into c (2 × 3)"),
        (a.t(), (3, 2), "b (3 × 2) into c (3 × 2)"),
        (a.t(), (2, 3), "b (3 × 2) into c (2 × 3)"),
    ] {
        for threads in [false, true] {
            let mut cells = [7.0; 6];
            let c = MatrixMut::new(&mut cells, rows, cols).unwrap();
            let panic = panic_of(|| {
                if threads {
                    par::matmul(a, b, c)
                } else {
                    matmul(a, b, c)
                }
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
