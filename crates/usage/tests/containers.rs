//! The usual containers go into both libraries as they are: borrowed, and written where they lie.

use cpumath_simd::{self as simd, AlignedArray, Matrix};
use ndarray::{array, s};
use rootmath::slice;

/// A macro, so that each container meets the libraries' signatures with its own type.
macro_rules! goes_in {
    ($make:expr) => {{
        let (x, y, mut out) = (
            $make([3.0f32, 5.0]),
            $make([4.0f32, 12.0]),
            $make([0.0f32; 2]),
        );
        assert_eq!(simd::dot(&x, &y), 72.0);
        assert_eq!(rootmath::norm(&$make([3.0f32, 4.0])), 5.0);
        assert_eq!(Matrix::new(&x, 1, 2).unwrap().row(0).as_ptr(), x.as_ptr());
        slice::hypot(&x, &y, &mut out);
        assert_eq!(out[..], [5.0, 13.0]);
        simd::sub(&y, &mut out);
        slice::pow_in_place(&mut out, &x);
        simd::add(&x, &mut out);
        assert_eq!(out[..], [4.0, 6.0]);
    }};
}

#[test]
fn vectors_arrays_and_aligned_arrays() {
    goes_in!(Vec::from);
    goes_in!(std::convert::identity);
    goes_in!(|values: [f32; 2]| AlignedArray::from_slice(&values).unwrap());
}

#[test]
fn contiguous_ndarray_data() {
    let mut a = array![[3.0f64, 5.0, 1.0], [4.0, 12.0, 0.0]];
    let mut out = array![0.0, 0.0, 0.0];
    let (x, y) = (a.row(0).to_slice().unwrap(), a.row(1).to_slice().unwrap());
    slice::hypot(x, y, out.as_slice_mut().unwrap());
    assert_eq!(out, array![5.0, 13.0, 1.0]);

    let m = Matrix::new(a.as_slice().unwrap(), a.nrows(), a.ncols()).unwrap();
    assert_eq!(m.row(1).as_ptr(), a.row(1).as_ptr());
    simd::matvec_transposed(m, &[1.0, 2.0], out.as_slice_mut().unwrap());
    assert_eq!(out, array![1.0, 2.0].dot(&a));

    let part = a.slice_mut(s![1, ..2]).into_slice().unwrap();
    simd::scale(2.0, part);
    slice::pown_in_place(part, 2);
    assert_eq!(a, array![[3.0, 5.0, 1.0], [64.0, 576.0, 0.0]]);
}
