//! Sums whose terms are finite, but whose lanes or blocks overflow.

use conformance::operations::{Case, Kind, Model, Number};
use cpumath_simd::{Backend, Matrix, Sparse};

use crate::{assert_promises, kernels, sizes};

for_each_type!(follows_the_model);

fn follows_the_model<T: Number>() {
    for op in kernels::<T>().filter(|op| matches!(op.kind, Kind::Kernel(Model::Sum(_)))) {
        let lengths = (0..=70).chain([129, 256, 1025, 4200, 9000]);
        for (seed, size) in (0..).zip(sizes(&op, lengths)) {
            assert_promises(&op, &Case::overflowing(&op, size, seed), "overflowing");
        }
    }
}

/// Every kernel that can add up `terms` must give `due`, and leave its other outputs alone.
#[track_caller]
fn assert_sums<T: cpumath_simd::Float>(terms: &[T], due: T) {
    let (n, two) = (terms.len(), T::ONE + T::ONE);
    let halves: Vec<T> = terms.iter().map(|&term| term / two).collect();
    let (twos, indices) = (vec![two; n], Vec::from_iter(0..n as u32));
    // The second row and column are of the least subnormal number, which scaling would lose.
    let least = T::from_word(1);
    let rows = [halves.clone(), vec![least; n]].concat();
    let columns: Vec<T> = halves.iter().flat_map(|&half| [half, least]).collect();
    let (rows, columns) = (Matrix::new(&rows, 2, n), Matrix::new(&columns, n, 2));
    let s = Sparse::new(&twos, &indices, n).unwrap();
    let same = |got: T| got == due || got.is_nan() && due.is_nan();
    for backend in Backend::available() {
        let sums = [
            backend.sum(terms),
            backend.dot(&halves, &twos),
            backend.dot_sparse(s, &halves),
        ];
        assert!(sums.into_iter().all(same), "{backend}: {sums:?}");
        let mut y = [[T::ZERO; 2]; 3];
        backend.matvec(rows.unwrap(), &twos, &mut y[0]);
        backend.matvec_sparse(rows.unwrap(), s, &mut y[1]);
        backend.matvec_transposed(columns.unwrap(), &twos, &mut y[2]);
        for [sum, other] in y {
            assert!(
                same(sum) && other == T::from_word(2 * n as u64),
                "{backend}: {y:?}"
            );
        }
    }
}

#[test]
fn a_finite_sum_is_found() {
    assert_sums(&[1e308, -1e308, 1e308, -1e308], 0.0);
    assert_sums(&[3e38f32, -3e38, 3e38], 3e38);
    assert_sums(&[3e38f32, 3e38, -3e38], 3e38);
    let top = 2f32.powi(127);
    assert_sums(&[vec![top; 10_000], vec![-top; 9_999]].concat(), top);
}

#[test]
fn a_true_overflow_is_infinite() {
    assert_sums(&[1e308, 1e308], f64::INFINITY);
    assert_sums(
        &[-3e38f32, 3e38, -3e38, 3e38, -3e38, -3e38],
        f32::NEG_INFINITY,
    );
}

#[test]
fn terms_that_are_not_finite_decide() {
    assert_sums(&[-3e38, -3e38, -3e38, f32::INFINITY], f32::INFINITY);
    assert_sums(&[f64::INFINITY, 1.0, f64::NEG_INFINITY], f64::NAN);
    assert_sums(&[3e38, -3e38, 3e38, f32::NAN], f32::NAN);
    for backend in Backend::available() {
        assert!(backend.dot(&[1e30f32, 1e30], &[1e30, -1e30]).is_nan());
    }
}
