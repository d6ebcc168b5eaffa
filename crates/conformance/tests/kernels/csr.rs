//! The checks of a `Csr`, and its types of index. The table's rows use one.

use conformance::operations::{Case, Number, Operands, Outcome, Results, Size, Values, find};
use cpumath_simd::{Backend, Csr, CsrIndex, Float, Sparse};

fn refusal<I: CsrIndex>(starts: &[I], indices: &[I], entries: usize) -> String {
    Csr::new(starts, indices, &vec![1.0f32; entries], 3)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_bad_matrix_is_refused_with_the_fault_and_its_place() {
    for (message, due) in [
        (refusal(&[0, 2], &[0, 1], 3), "3 values but 2 indices"),
        (refusal::<u32>(&[], &[], 0), "row_starts is empty"),
        (
            refusal(&[0, 2, 1, 2], &[0, 1], 2),
            "row 1 starts at entry 2 but ends at 1",
        ),
        (
            refusal(&[0, -1, 2], &[0, 1], 2),
            "row 0 starts at entry 0 but ends at -1",
        ),
        (
            refusal(&[1, 3], &[1, 2], 2),
            "runs from 1 to 3, not from 0 to the 2 entries",
        ),
        (refusal(&[-1, 2], &[1, 2], 2), "runs from -1 to 2"),
        (
            refusal(&[0, 1usize], &[0, 1], 2),
            "runs from 0 to 1, not from 0 to the 2 entries",
        ),
        (
            refusal(&[0, 1, 1, 2], &[0, -1], 2),
            "index -1 of entry 1, in row 2, is out of range for 3 columns",
        ),
        (
            refusal(&[0, 1u32], &[3], 1),
            "index 3 of entry 0, in row 0,",
        ),
        (
            refusal(&[0, 1], &[usize::MAX], 1),
            &format!("index {} of entry 0", usize::MAX),
        ),
    ] {
        assert!(message.contains(due), "{message}");
    }
    // As a `u32`, this index would be in range.
    assert!(Csr::new(&[0, 1], &[i32::MIN], &[1.0f32], usize::MAX).is_err());
    assert!(Csr::new(&[0, 1], &[i64::MIN], &[1.0f32], usize::MAX).is_err());
    // And this one as a 32-bit `usize`.
    assert!(Csr::new(&[0, 1], &[1i64 << 32], &[1.0f32], 3).is_err());
}

#[test]
fn bad_rows_of_a_larger_matrix_are_refused() {
    let (indices, values) = ([0i64, 1, 7], [1.0f32; 3]);
    let within = |starts: &[i64]| {
        Csr::within(starts, &indices, &values, 3)
            .unwrap_err()
            .to_string()
    };
    let offset = |starts: &[i64]| {
        Csr::with_offset(starts, &indices, &values, 3)
            .unwrap_err()
            .to_string()
    };
    for (message, due) in [
        (
            within(&[1, 4]),
            "from 1 to 4, which does not fit the 3 entries",
        ),
        (within(&[-1, 2]), "from -1 to 2, which does not fit"),
        (within(&[2, 1]), "row 0 starts at entry 2 but ends at 1"),
        (within(&[1, 2, 3]), "index 7 of entry 2, in row 1,"),
        (within(&[]), "row_starts is empty"),
        (
            offset(&[5, 7]),
            "from 5 to 7, which does not fit the 3 entries",
        ),
        (offset(&[-1, 2]), "from -1 to 2, which does not fit"),
        (offset(&[5, 7, 8]), "index 7 of entry 2, in row 1,"),
    ] {
        assert!(message.contains(due), "{message}");
    }
}

#[test]
fn rows_of_a_larger_matrix_can_be_split() {
    let m = Csr::with_offset(&[10, 11, 13], &[1, 0, 1], &[5.0f32, 7.0, 8.0], 2).unwrap();
    let (below, mut y) = (m.split_rows(1).1, [0.0]);
    cpumath_simd::matvec_csr(below, &[1.0, 10.0], &mut y);
    assert_eq!((below.entries(), y), (2, [87.0]));
}

fn every_index_type_gives_the_bits_of_the_row_kernels<T: Number + Float>() {
    for op in ["matvec_csr", "add_scaled_rows"].map(|name| find::<T>(name).unwrap()) {
        for (rows, each) in [(70, 5), (33, 40), (19, 600), (3, 9000)] {
            let size = Size {
                len: rows * each,
                ..Size::matrix(rows, 50)
            };
            let cases = [Values::Ordinary, Values::Special]
                .map(|values| Case::random(&op, size, values, 1));
            for case in cases.into_iter().chain([Case::overflowing(&op, size, 1)]) {
                let due = case.results(row_by_row, Backend::best());
                let starts = Vec::from_iter(case.n.iter().map(|&start| start as usize));
                let wide = Vec::from_iter(case.indices.iter().map(|&index| index as usize));
                let signed = Vec::from_iter(case.indices.iter().map(|&index| i64::from(index)));
                // The same rows, after five entries that would be refused, or after 2^40 that are not there.
                let later =
                    |by: i64| Vec::from_iter(case.n.iter().map(|&start| by + i64::from(start)));
                let (near, far) = (later(5), later(1 << 40));
                let all_indices = [&[-1; 5], &signed[..], &[50]].concat();
                let all_values = [&[T::NAN; 5], &case.values[..], &[T::NAN]].concat();
                let matrices = [
                    Csr::new(&case.n, &signed, &case.values, 50),
                    Csr::with_offset(&far, &signed, &case.values, 50),
                    Csr::within(&near, &all_indices, &all_values, 50),
                    Csr::new(&starts, &wide, &case.values, 50),
                    Csr::new(&starts, &case.indices, &case.values, 50),
                    Csr::new(
                        &case.n,
                        bytemuck::cast_slice::<_, i32>(&case.indices),
                        &case.values,
                        50,
                    ),
                ];
                for (m, backend) in matrices
                    .iter()
                    .flat_map(|m| Backend::available().map(move |b| (m, b)))
                {
                    let mut copy = case.clone();
                    let mut o = copy.operands();
                    o.csr = m.unwrap();
                    assert_eq!(
                        Results::new((op.run)(backend, &mut o), &o),
                        due,
                        "{} {backend} {size:?}",
                        op.name
                    );
                }
            }
        }
    }
}

fn row_by_row<T: Number + Float>(_: Backend, o: &mut Operands<'_, T>) -> Outcome<T> {
    for r in 0..o.size.rows {
        let row = Sparse::new(
            &o.sparse.values()[o.entries(r)],
            &o.sparse.indices()[o.entries(r)],
            50,
        )
        .unwrap();
        match o.out.get_mut(r) {
            Some(y) => *y = cpumath_simd::dot_sparse(row, o.x),
            None => cpumath_simd::add_scaled_sparse(o.x[r], row, o.d),
        }
    }
    Outcome::Nothing
}

#[test]
fn every_index_type_gives_the_bits_of_dot_sparse_and_add_scaled_sparse() {
    every_index_type_gives_the_bits_of_the_row_kernels::<f32>();
    every_index_type_gives_the_bits_of_the_row_kernels::<f64>();
}
