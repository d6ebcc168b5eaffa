//! Cases with known answers. Most are faults that other libraries have.

use cpumath_simd::{Backend, Matrix, Sparse};

#[test]
fn a_repeated_sparse_index_is_updated_each_time() {
    for backend in Backend::available() {
        for count in [4, 16, 67] {
            let (values, indices) = (vec![1.0f32; count], vec![1; count]);
            let s = Sparse::new(&values, &indices, 2).unwrap();
            let (mut d, mut w, n) = ([0.0; 2], [9.0; 2], count as f32);
            backend.add_sparse(s, &mut d);
            assert_eq!(d, [0.0, n]);
            backend.add_scaled_sparse(2.0, s, &mut d);
            assert_eq!(d, [0.0, 3.0 * n]);
            backend.sdca_l1_update_sparse(1.0, s, 0.5, &mut d, &mut w);
            assert_eq!((d, w), ([0.0, 4.0 * n], [9.0, 4.0 * n - 0.5]));
        }
    }
}

#[test]
fn a_nan_at_any_position_is_kept() {
    for backend in Backend::available() {
        for position in (0..200).chain(4090..4200) {
            let mut x: Vec<f32> = (0..4200).map(|i| i as f32).collect();
            x[position] = f32::NAN;
            assert!(backend.max_abs(&x).is_nan() && backend.max_abs_diff(1.0, &x).is_nan());
            assert!(backend.min(&x).unwrap().is_nan() && backend.max(&x).unwrap().is_nan());
            assert_eq!(
                (backend.argmin(&x), backend.argmax(&x)),
                (Some(position), Some(position))
            );
            let (mut v, mut w) = (vec![0.0; x.len()], vec![0.0; x.len()]);
            backend.sdca_l1_update(1.0, &x, 1e9, &mut v, &mut w);
            assert_eq!(w.iter().position(|&w| w != 0.0), Some(position));
            assert!(w[position].is_nan());
        }
    }
}

#[test]
fn sdca_moves_away_from_zero_by_the_sign_bit_for_a_negative_threshold() {
    for backend in Backend::available() {
        let (mut v, mut w) = ([0.0, -0.0, 2.0, -2.0], [9.0f64; 4]);
        backend.sdca_l1_update(1.0, &[-0.0; 4], -1.0, &mut v, &mut w);
        assert_eq!(w, [1.0, -1.0, 3.0, -3.0]);
    }
}

#[test]
fn a_squared_distance_takes_no_root() {
    for backend in Backend::available() {
        assert_eq!(backend.dist_sq(&[4.0f32, 4.0], &[0.0, 0.0]), 32.0);
    }
}

#[test]
fn matrix_products_stop_at_the_last_row() {
    let mut data = [f32::NAN; 8 * 3];
    data[..9].copy_from_slice(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
    let m = Matrix::with_stride(&data, 3, 3, 3).unwrap();
    for backend in Backend::available() {
        let mut y = [-1.0; 4];
        backend.matvec(m, &[1.0, 0.0, 2.0], &mut y[..3]);
        assert_eq!(y, [7.0, 16.0, 25.0, -1.0]);
        backend.matvec_transposed(m, &[1.0, 0.0, 2.0], &mut y[..3]);
        assert_eq!(y, [15.0, 18.0, 21.0, -1.0]);
    }
}

#[test]
fn scaling_by_zero_keeps_nan_and_infinity_visible() {
    for backend in Backend::available() {
        let x = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].repeat(13);
        let (mut scaled, mut added) = (x.clone(), vec![1.0; x.len()]);
        backend.scale(0.0, &mut scaled);
        backend.add_scaled(0.0, &x, &mut added);
        assert!(scaled.iter().chain(&added).all(|v| v.is_nan()));
    }
}

#[test]
fn column_sums_of_ones_pass_two_to_the_24() {
    let rows = (1 << 24) + 1000;
    let ones = vec![1.0f32; 2 * rows];
    for backend in Backend::available() {
        let mut sums = [0.0; 2];
        backend.matvec_transposed(
            Matrix::new(&ones, rows, 2).unwrap(),
            &ones[..rows],
            &mut sums,
        );
        assert_eq!(sums, [rows as f32; 2]);
    }
}

#[test]
fn a_hundred_million_tenths_sum_to_within_two_parts_in_a_million() {
    let tenths = vec![0.1f32; 100_000_000];
    for backend in Backend::available() {
        let sum = backend.sum(&tenths);
        assert!(
            (f64::from(sum) / 1e7 - 1.0).abs() <= 2e-6,
            "{sum} on {backend}"
        );
    }
}

#[test]
fn extremes_order_the_zeros_and_take_the_first_of_a_tie() {
    for backend in Backend::available() {
        for first in (0..100).chain([4095, 4096, 8500]) {
            let mut x = vec![0.0f32; 9000];
            (x[first], x[first + 1], x[8999]) = (-0.0, -0.0, -0.0);
            assert_eq!(backend.argmin(&x), Some(first));
            assert!(backend.min(&x).unwrap().is_sign_negative());
            backend.scale(-1.0, &mut x);
            assert_eq!(backend.argmax(&x), Some(first));
            assert!(backend.max(&x).unwrap().is_sign_positive());
        }
        assert_eq!(
            (backend.min::<f32>(&[]), backend.argmax::<f64>(&[])),
            (None, None)
        );
    }
}

#[test]
fn cosines_and_unit_vectors_hold_at_every_scale() {
    for backend in Backend::available() {
        let scales = std::iter::successors(Some(f32::from_bits(1)), |scale| Some(scale * 2.0));
        for scale in scales.take_while(|scale| (scale * 4.0).is_finite()) {
            let mut x = [3.0 * scale, -4.0 * scale];
            approx::assert_ulps_eq!(backend.cosine_similarity(&x, &[1e30, 0.0]), 0.6);
            approx::assert_ulps_eq!(backend.cosine_similarity(&x, &x), 1.0);
            backend.normalize(&mut x);
            approx::assert_ulps_eq!(x[..], [0.6, -0.8]);
        }
    }
}

#[test]
fn a_cosine_never_leaves_its_range() {
    for len in 1..300 {
        let x: Vec<f32> = (0..len).map(|i| 0.1 + i as f32 / 7.0).collect();
        for factor in [0.3, -1.7, 11.0] {
            let y: Vec<f32> = x.iter().map(|x| x * factor).collect();
            assert!(cpumath_simd::cosine_similarity(&x, &y).abs() <= 1.0);
        }
    }
}

#[test]
fn a_vector_along_an_axis_normalizes_to_exactly_one() {
    let ends = [f32::from_bits(1), 1e-40, 4.1e-29, 4.1e31, f32::MAX];
    for backend in Backend::available() {
        for (i, size) in (1..200).map(|i| i as f32).chain(ends).enumerate() {
            let (len, sign) = ([3, 9, 100][i % 3], [1.0, -1.0][i % 2]);
            let (mut d, mut due) = (vec![0.0; len], vec![0.0; len]);
            (d[1], due[1]) = (sign * size, sign);
            let mut wide: Vec<f64> = d.iter().map(|&x| f64::from(x) * 1.1e250).collect();
            backend.normalize(&mut d);
            backend.normalize(&mut wide);
            assert_eq!((d, wide[1]), (due, sign.into()), "{size} on {backend}");
        }
    }
}

#[test]
fn column_sums_hold_in_the_narrower_strips_of_a_tall_matrix() {
    let (rows, cols) = (16_385, 515);
    let cells: Vec<f64> = (0..rows * cols).map(|i| (i % cols) as f64).collect();
    let due: Vec<f64> = (0..cols).map(|col| (col * rows) as f64).collect();
    for backend in Backend::available() {
        let (m, mut sums) = (Matrix::new(&cells, rows, cols).unwrap(), vec![0.0; cols]);
        backend.matvec_transposed(m, &vec![1.0; rows], &mut sums);
        assert_eq!(sums, due);
    }
}

/// Long vectors are divided by multiplying, which must not show where a remainder would underflow.
#[test]
fn a_long_normalize_has_the_bits_of_division_at_every_scale() {
    fn check<T: cpumath_simd::Float>() {
        let tiny = |i: i32| {
            T::from_f64(f64::from(i % 89 - 44) / 7.0) * T::power_of_two(-(i / 64).min(T::BIAS - 1))
        };
        let small =
            (0..64 * (T::BIAS + 20)).map(|i| tiny(i) * T::power_of_two(-(i / 64 - T::BIAS).max(0)));
        let x = Vec::from_iter(small.chain([-T::ZERO; 64]));
        for scale in [1.0, 1e12].map(T::from_f64) {
            let mut x = x.clone();
            x[..64].iter_mut().for_each(|x| *x *= scale);
            let length = T::from_f64(cpumath_simd::sum_sq(&x).to_f64().sqrt());
            for backend in Backend::available() {
                let mut d = x.clone();
                backend.normalize(&mut d);
                assert!(
                    d.iter()
                        .zip(&x)
                        .all(|(d, &x)| d.to_word() == (x / length).to_word()),
                    "{backend}"
                );
            }
        }
    }
    check::<f32>();
    check::<f64>();
}
