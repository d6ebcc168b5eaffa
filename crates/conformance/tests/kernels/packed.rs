//! What is particular to `Packed`. Its products' order, layouts, strides and threads are tested through the table.

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_core::Float;
use cpumath_simd::{Backend, Element, Matrix, MatrixMut, Packed, matmul_packed, par};
use half::{bf16, f16};
use rayon::ThreadPoolBuilder;

use crate::backends;
use crate::misuse::panic_of;

for_each_type!(columns_read_back_with_their_bits);

/// The cells of an m × k matrix and of a k × n one.
fn factors<T: Number>(m: usize, k: usize, n: usize, values: Values) -> [Vec<T>; 2] {
    let op = find::<T>("matmul").unwrap();
    let case = Case::random(&op, Size::product(m, k, n, [false; 2]), values, 3);
    [case.matrix.to_vec(), case.y.to_vec()]
}

fn words<W: Float>(cells: &[W]) -> Vec<u64> {
    let word = |&cell: &W| if cell.is_nan() { W::NAN } else { cell }.to_word();
    cells.iter().map(word).collect()
}

fn widened<T: Element>(cells: &[T]) -> Vec<T::Wide> {
    cells.iter().map(|cell| cell.widen()).collect()
}

fn columns_read_back_with_their_bits<T: Number>() {
    for (k, n) in [(0, 3), (1, 1), (7, 16), (64, 65), (131, 150)] {
        let [_, cells] = factors::<T>(1, k, n, Values::Bits);
        let table = Matrix::new(&cells, n, k).unwrap();
        let (packed, mut column) = (Packed::new(table.t()).clone(), vec![T::Wide::NAN; k]);
        assert_eq!((packed.rows(), packed.cols()), (k, n));
        for col in 0..n {
            packed.column_into(col, &mut column);
            assert_eq!(words(&column), words(&widened(table.row(col))), "{k} × {n}");
        }
    }
}

/// Any batch of the rows, on any back end and threads, has the bits of the whole `f32` product.
fn mixed_types_match_the_widened_product<A: Number<Wide = f32>, T: Number<Wide = f32>>() {
    let (m, k, n) = (29, 301, 1100);
    let [a, _] = factors::<A>(m, k, 1, Values::Ordinary);
    let [_, b] = factors::<T>(1, k, n, Values::Ordinary);
    let (wide_a, wide_b, mut whole) = (widened(&a), widened(&b), vec![f32::NAN; m * n]);
    Backend::best().matmul(
        Matrix::new(&wide_a, m, k).unwrap(),
        Matrix::new(&wide_b, k, n).unwrap(),
        MatrixMut::new(&mut whole, m, n).unwrap(),
    );
    let packed = Packed::new(Matrix::new(&b, k, n).unwrap());
    let pools = [1, 3].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    for backend in backends() {
        for (top, rows) in [(0, 1), (28, 1), (1, 2), (3, 3), (9, 5), (2, 26)] {
            let a = Matrix::new(&a[top * k..][..rows * k], rows, k).unwrap();
            let mut cells = vec![f32::NAN; rows * n];
            let c = MatrixMut::new(&mut cells, rows, n).unwrap();
            pools[top % 2].install(|| par::On(backend).matmul_packed(a, &packed, c));
            assert!(
                words(&cells) == words(&whole[top * n..][..rows * n]),
                "{rows} rows on {backend}"
            );
        }
    }
}

#[test]
fn f32_rows_are_not_rounded_to_the_weights_type() {
    mixed_types_match_the_widened_product::<f32, bf16>();
    mixed_types_match_the_widened_product::<f32, f16>();
}

#[test]
fn half_rows_take_weights_of_another_type() {
    mixed_types_match_the_widened_product::<f16, bf16>();
    mixed_types_match_the_widened_product::<bf16, f32>();
}

/// An odd number of rows is padded with zeros, which would turn this −0 into +0.
#[test]
fn the_padding_is_no_term() {
    let tiny = bf16::from_f32(1e-30);
    let packed = Packed::new(Matrix::new(&[tiny], 1, 1).unwrap());
    for backend in Backend::available() {
        let (a, mut c) = (Matrix::new(&[-1e-30f32], 1, 1).unwrap(), [1.0]);
        backend.matmul_packed(a, &packed, MatrixMut::new(&mut c, 1, 1).unwrap());
        assert_eq!(words(&c), words(&[-0.0f32]), "{backend}");
    }
}

#[test]
fn a_matrix_without_cells_packs_at_once() {
    let tall = Matrix::<f32>::new(&[], usize::MAX, 0).unwrap();
    assert_eq!(Packed::new(tall.t()).cols(), usize::MAX);
    let nothing = MatrixMut::new(&mut [], 0, 0).unwrap();
    matmul_packed(tall.t(), &Packed::new(tall), nothing);
}

#[test]
fn misuse_is_refused_at_the_caller() {
    let packed = Packed::new(Matrix::new(&[1.0f32; 6], 2, 3).unwrap());
    let huge = Matrix::with_overlap(&[1.0f32], usize::MAX / 4, 1, 0).unwrap();
    assert!(Packed::try_new(huge).is_err() && Packed::try_new(huge.t()).is_err());
    for (panic, due) in [
        (
            panic_of(|| packed.column_into(3, &mut [0.0; 2])),
            "column 3 is out of range for 3 columns",
        ),
        (
            panic_of(|| packed.column_into(0, &mut [0.0; 3])),
            "a column and out differ: 2 and 3",
        ),
        (panic_of(|| Packed::new(huge)), "cannot allocate"),
    ] {
        let panic = panic.unwrap();
        assert!(
            panic.message.contains(due) && panic.file == file!(),
            "{panic:?}"
        );
    }
}
