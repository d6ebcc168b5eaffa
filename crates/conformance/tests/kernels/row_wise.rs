//! What the table's cases leave out of the norms and the logits over rows.

use conformance::operations::{Case, Size, Values, find};
use cpumath_simd::{Matrix, MatrixMut};
use rootmath::logits;

use crate::misuse::panic_of;
use crate::{assert_promises, backends};

const NORMS: [&str; 2] = ["layer_norm_rows", "rms_norm_rows"];

fn view(cells: &mut [f32], cols: usize) -> MatrixMut<'_, f32> {
    let rows = cells.len() / cols;
    MatrixMut::new(cells, rows, cols).unwrap()
}

#[test]
fn a_norm_keeps_its_bound_however_large_the_mean() {
    for (name, cols) in NORMS
        .into_iter()
        .flat_map(|name| [3, 50, 5000].map(|cols| (name, cols)))
    {
        let op = find::<f32>(name).unwrap();
        let mut case = Case::random(&op, Size::matrix(5, cols), Values::Positive, 1);
        case.a = 0.0;
        case.y.fill(0.0);
        case.d.iter_mut().for_each(|x| *x += 8e6);
        assert_promises(&op, &case, "offset");
    }
}

#[test]
fn a_long_layer_norm_has_the_bits_of_one_written_by_hand() {
    for (backend, cols) in backends().flat_map(|b| [(b, 65), (b, 384)]) {
        let mut x = Vec::from_iter((0..40 * cols).map(|i| rootmath::sin(i as f32).abs()));
        // A row's only negative element is in any place, the last one too.
        (0..40).for_each(|r| x[r * cols + (cols - 1) * r / 39] = -0.3);
        let (weights, mut due) = (x[..cols].to_vec(), x.clone());
        for row in due.chunks_mut(cols) {
            let mean = cpumath_simd::mean(row).unwrap();
            let factor = rootmath::rsqrt(cpumath_simd::variance(row).unwrap() + 1e-5);
            for (x, w) in row.iter_mut().zip(&weights) {
                *x = (*x - mean) * factor * w + w;
            }
        }
        backend.layer_norm_rows(1e-5, &weights, Some(&weights), view(&mut x, cols));
        assert!(x == due, "{cols} columns on {backend}");
    }
}

#[test]
fn logits_with_many_ties_have_the_bits_of_one_row() {
    // Sums of 1, 2, 3 and more largest terms, and every number of columns that a strip takes.
    for cols in 1..=66 {
        for name in ["softmax_rows", "log_softmax_rows"] {
            let size = Size::matrix(21, cols);
            let (op, wide) = (find::<f32>(name).unwrap(), find::<f64>(name).unwrap());
            assert_promises(&op, &Case::random(&op, size, Values::Integers, 1), "ties");
            assert_promises(
                &wide,
                &Case::random(&wide, size, Values::Positive, 1),
                "close",
            );
        }
    }
}

#[test]
fn no_bias_keeps_the_signs_of_zeros_and_a_bad_epsilon_gives_nan() {
    for backend in backends() {
        for cols in [2, 32, 200] {
            let (weights, mut x) = (vec![-1.0; cols], vec![0.0; 3 * cols]);
            backend.rms_norm_rows(0.0, &weights, None, view(&mut x, cols));
            assert!(x.iter().all(|x| x.to_bits() == (-0.0f32).to_bits()));
            for epsilon in [-1e-5, f32::INFINITY, f32::NAN] {
                let mut x = Vec::from_iter((0..3 * cols).map(|i| i as f32));
                backend.layer_norm_rows(epsilon, &weights, None, view(&mut x, cols));
                assert!(x.iter().all(|x| x.is_nan()));
            }
        }
    }
}

#[test]
fn logits_in_place_have_the_same_bits() {
    for (rows, cols) in [(1, 5), (37, 2), (37, 19), (5, 70), (30_000, 7)] {
        let x = Vec::from_iter((0..rows * cols).map(|i| (i * 37 % 101) as f32 / 9.0));
        let input = Matrix::new(&x, rows, cols).unwrap();
        let [mut due, mut serial, mut threaded] = [(); 3].map(|()| [x.clone(), x.clone()]);
        logits::softmax_rows(input, view(&mut due[0], cols));
        logits::log_softmax_rows(input, view(&mut due[1], cols));
        logits::softmax_rows_in_place(view(&mut serial[0], cols));
        logits::log_softmax_rows_in_place(view(&mut serial[1], cols));
        logits::par::softmax_rows_in_place(view(&mut threaded[0], cols));
        logits::par::log_softmax_rows_in_place(view(&mut threaded[1], cols));
        assert!(serial == due && threaded == due, "{rows} rows of {cols}");
    }
}

#[test]
fn logits_of_another_shape_panic_first() {
    let (x, mut out) = (Matrix::new(&[1.0; 6], 2, 3).unwrap(), [7.0; 6]);
    let panics = [
        panic_of(|| logits::softmax_rows(x, view(&mut out, 2))),
        panic_of(|| logits::par::log_softmax_rows(x, view(&mut out[..4], 2))),
    ];
    let due = [
        "a column of x and a column of out differ: 2 and 3",
        "a row of x and a row of out differ: 3 and 2",
    ];
    for (panic, due) in panics.into_iter().zip(due) {
        let panic = panic.unwrap();
        assert_eq!(
            (&*panic.file, panic.message),
            (file!(), format!("lengths of {due}"))
        );
    }
    assert_eq!(out, [7.0; 6]);
}
