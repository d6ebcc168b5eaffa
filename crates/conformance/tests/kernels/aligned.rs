//! `AlignedArray`.

use cpumath_simd::{AlignedArray, AllocError};

#[test]
fn every_constructor_keeps_the_values_and_the_alignment() {
    for (len, alignment) in [0, 1, 7, 1000]
        .into_iter()
        .flat_map(|len| (0..14).map(move |k| (len, 1 << k)))
    {
        let values: Vec<f64> = (0..len).map(f64::from).collect();
        // The filter hides the length, so that the array has to grow.
        let unsized_iterator = || values.iter().copied().filter(|_| true);
        let zeros = vec![0.0; values.len()];
        let arrays = [
            (AlignedArray::zeroed(values.len()), &zeros, 64),
            (AlignedArray::from_slice(&values), &values, 64),
            (AlignedArray::try_from_iter(unsized_iterator()), &values, 64),
            (
                AlignedArray::zeroed_aligned(values.len(), alignment),
                &zeros,
                alignment,
            ),
            (
                AlignedArray::from_slice_aligned(&values, alignment),
                &values,
                alignment,
            ),
            (
                AlignedArray::try_from_iter_aligned(unsized_iterator(), alignment),
                &values,
                alignment,
            ),
        ];
        for (array, due, alignment) in arrays {
            let array = array.unwrap();
            for array in [array.clone(), array] {
                assert_eq!(array[..], due[..]);
                assert_eq!(array.alignment(), alignment.max(align_of::<f64>()));
                assert_eq!(array.as_ptr().addr() % array.alignment(), 0);
            }
        }
    }
}

#[test]
fn an_impossible_alignment_is_an_error() {
    for alignment in [0, 3, 48, 1 << 30, usize::MAX / 2 + 1, usize::MAX] {
        let error = Err(AllocError::Alignment(alignment));
        assert_eq!(AlignedArray::<f32>::zeroed_aligned(1, alignment), error);
        assert_eq!(AlignedArray::from_slice_aligned(&[1.0], alignment), error);
        assert_eq!(AlignedArray::try_from_iter_aligned([], alignment), error);
    }
}

#[test]
fn an_impossible_size_is_an_error() {
    let most = isize::MAX as usize / size_of::<f32>();
    // The last two are valid layouts that no allocator can serve.
    for len in [
        usize::MAX,
        usize::MAX / 4 + 1,
        most + 1,
        most,
        most - 64,
        most / 2,
    ] {
        assert_eq!(
            AlignedArray::<f32>::zeroed(len),
            Err(AllocError::Length(len))
        );
        assert!(AlignedArray::try_from_iter(std::iter::repeat_n(0f32, len)).is_err());
    }
}

#[test]
fn it_goes_into_both_libraries_like_a_slice() {
    let x = AlignedArray::from_slice(&[3.0f32, 5.0]).unwrap();
    let mut y = AlignedArray::try_from_iter([1.0, 7.0]).unwrap();
    cpumath_simd::add(&x, &mut y);
    rootmath::slice::hypot_in_place(&mut y, &x);
    assert_eq!(*y, [5.0, 13.0]);
}
