//! Random data, in any order, split and layout.

use rootmath::Backend;
use rootmath::exact::{self, Accumulator, Matrix, Moments, On};
use ulp_check::sums;

use super::data::{Random, scaled};
use super::{Number, assert_rounds, check, in_every_type};

#[test]
fn every_function_is_correctly_rounded() {
    fn run<T: Number>() {
        let mut random = Random(1);
        for len in (0..140).chain([255, 256, 257, 1000, 4095, 4096, 4097, 9000]) {
            for _ in 0..3 {
                check::<T>(&random.data(len), &random.data(len), "random values");
            }
        }
    }
    in_every_type!(run);
}

#[test]
fn order_and_splits_change_no_byte() {
    fn run<T: Number>() {
        let mut random = Random(2);
        for _ in 0..40 {
            let len = random.below(6000);
            let mut x = random.data::<T>(len);
            let (mut total, mut moments) = (Accumulator::new(), Moments::new());
            total.add(&x);
            moments.add(&x);

            random.shuffle(&mut x);
            let mut parts = vec![(Accumulator::new(), Moments::new()); 3];
            let mut rest = &x[..];
            while let Some(piece) = rest
                .split_off(..random.below(rest.len() + 1))
                .filter(|piece| piece.len() + rest.len() > 0)
            {
                let part = &mut parts[random.below(3)];
                part.0.add(piece);
                part.1.add(piece);
            }
            let mut merged = parts.swap_remove(0);
            for part in parts {
                merged
                    .0
                    .merge(&Accumulator::from_bytes(&part.0.to_bytes()).unwrap());
                merged
                    .1
                    .merge(&Moments::from_bytes(&part.1.to_bytes()).unwrap());
            }
            assert_eq!(merged, (total, moments));

            let (total, moments) = merged;
            assert_eq!(moments.count(), len as u64);
            assert_rounds(Some(total.round::<f64>()), Some(sums::sum(&x)), "round");
            assert_rounds(Some(moments.sum::<f32>()), Some(sums::sum(&x)), "sum");
            assert_rounds(moments.mean::<T>(), sums::mean(&x), "mean");
            assert_rounds(
                moments.variance::<f32>(1),
                sums::variance(&x, 1),
                "variance",
            );
            assert_rounds(moments.std_dev::<f64>(0), sums::std_dev(&x, 0), "std_dev");
        }
    }
    in_every_type!(run);
}

/// Columns of unrelated ranges, and their matrix, with NaNs wherever no cell is.
fn columns<T: Number>(
    random: &mut Random,
    rows: usize,
    cols: usize,
    stride: usize,
) -> (Vec<Vec<T>>, Vec<T>) {
    let columns: Vec<Vec<T>> = (0..cols).map(|_| random.data(rows)).collect();
    let cell = |i: usize| {
        columns
            .get(i % stride)
            .and_then(|column| column.get(i / stride).copied())
    };
    let data = (0..rows * stride + 40)
        .map(|i| cell(i).unwrap_or(scaled(f64::NAN, 0)))
        .collect();
    (columns, data)
}

/// Compares the column forms of `$on` with the serial functions on each column.
macro_rules! check_columns {
    ($on:expr, $a:expr, $b:expr, $x:expr, $y:expr) => {{
        let (on, a, b) = ($on, $a, $b);
        let mut out = [(); 5].map(|()| vec![scaled::<T>(7.0, 0); a.cols()]);
        on.column_sums(a, &mut out[0]);
        on.column_dots(a, b, &mut out[1]);
        assert_eq!(on.column_means(a, &mut out[2]).is_some(), a.rows() > 0);
        assert_eq!(
            on.column_variances(a, 1, &mut out[3]).is_some(),
            a.rows() > 1
        );
        assert_eq!(
            on.column_std_devs(a, 2, &mut out[4]).is_some(),
            a.rows() > 2
        );
        let (mut totals, mut moments) = (
            vec![Accumulator::new(); a.cols()],
            vec![Moments::new(); a.cols()],
        );
        on.add_columns(&mut totals, a);
        on.add_column_products(&mut totals, a, b);
        on.add_column_moments(&mut moments, a);
        for (col, (x, y)) in $x.iter().zip($y).enumerate() {
            let what = format!(
                "column {col} of {} × {}, stride {}, {on:?}",
                a.rows(),
                a.cols(),
                a.stride()
            );
            let due = [
                Some(exact::sum(x)),
                Some(exact::dot(x, y)),
                exact::mean(x),
                exact::variance(x, 1),
                exact::std_dev(x, 2),
            ];
            for (out, due) in out.iter().zip(due) {
                assert_rounds(
                    Some(out[col]),
                    Some(due.unwrap_or(scaled(7.0, 0)).into()),
                    &what,
                );
            }
            let mut due = (Accumulator::new(), Moments::new());
            due.0.add(x);
            due.0.add_products(x, y);
            due.1.add(x);
            assert_eq!((&totals[col], &moments[col]), (&due.0, &due.1), "{what}");
        }
    }};
}

#[test]
fn each_column_has_the_result_of_its_slice() {
    fn run<T: Number>() {
        let mut random = Random(3);
        for cols in [0, 1, 2, 3, 5, 8, 15, 16, 17, 20, 24, 25, 33, 50] {
            for rows in [0, 1, 2, 4, 61, 300, if cols < 21 { 1100 } else { 7 }] {
                let stride = (cols + [0, 0, 1, 19][random.below(4)]).max(1);
                let other = stride + random.below(4) / 3;
                let (x, a) = columns::<T>(&mut random, rows, cols, stride);
                let (y, b) = columns::<T>(&mut random, rows, cols, other);
                let a = Matrix::with_stride(&a, rows, cols, stride).unwrap();
                let b = Matrix::with_stride(&b, rows, cols, other).unwrap();
                for backend in Backend::available() {
                    check_columns!(On(backend), a, b, x, &y);
                }
            }
        }
    }
    in_every_type!(run);
}

#[test]
fn one_row_may_have_any_stride() {
    let m = Matrix::with_stride(&[1.0; 40], 1, 40, usize::MAX).unwrap();
    let mut out = [0.0; 40];
    exact::column_sums(m, &mut out);
    assert_eq!(out, [1.0; 40]);
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing() {
    type T = f64;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    let mut random = Random(4);
    pool.install(|| {
        for (rows, cols) in [(300_001, 1), (20_000, 20), (1000, 301)] {
            let (x, a) = columns::<T>(&mut random, rows, cols, cols);
            let (y, b) = columns::<T>(&mut random, rows, cols, cols + 1);
            let a = Matrix::with_stride(&a, rows, cols, cols).unwrap();
            let b = Matrix::with_stride(&b, rows, cols, cols + 1).unwrap();
            let shared = cpumath_simd::threads::pieces_shared();
            check_columns!(exact::par::On(Backend::active()), a, b, x, &y);
            assert!(cpumath_simd::threads::pieces_shared() > shared);
        }
        let x: Vec<T> = (0..400_003).map(|_| random.number(0, 30)).collect();
        assert_eq!(exact::par::sum(&x), exact::sum(&x));
        assert_eq!(
            exact::par::dot(&x[1..], &x[..400_002]),
            exact::dot(&x[1..], &x[..400_002])
        );
        assert_eq!(exact::par::mean(&x), exact::mean(&x));
        assert_eq!(exact::par::variance(&x, 1), exact::variance(&x, 1));
        assert_eq!(exact::par::std_dev(&x, 0), exact::std_dev(&x, 0));
    });
}
