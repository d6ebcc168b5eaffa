//! The Rust crates that are peers of the matrix product, of sparse matrices and of short rows.

#![allow(unsafe_code)]

use conformance::operations::{Operands, Outcome, Run};

use crate::functions::Loops;

/// The steps from row to row and from column to column, in A, B and C.
fn steps<T: conformance::operations::Number>(o: &Operands<'_, T>) -> [[isize; 2]; 3] {
    let (stored, [a, b]) = (o.size.stored(), o.size.transposed);
    [(0, a), (1, b), (2, false)].map(|(i, is_transposed)| {
        let stride = stored[i].stride as isize;
        if is_transposed {
            [1, stride]
        } else {
            [stride, 1]
        }
    })
}

/// One expression for `f32` and `f64`, with an item for each.
macro_rules! both {
    ($item:ident = $for_f32:path, $for_f64:path; |$o:ident| $body:expr) => {
        Loops {
            f32: both!(@ $item = $for_f32, |$o| $body),
            f64: both!(@ $item = $for_f64, |$o| $body),
            ..Loops::default()
        }
    };
    (@ $item:ident = $path:path, |$o:ident| $body:expr) => {
        Some(|_, $o| {
            use $path as $item;
            $body;
            Outcome::Nothing
        })
    };
}

/// Each crate's name, and its way to do the operation `name` on `cols` columns.
pub(super) fn all<T: conformance::operations::Number>(
    name: &str,
    _cols: usize,
) -> Vec<(&'static str, Option<Run<T>>)> {
    let peers = match name {
        "matmul" => vec![
            (
                "matrixmultiply",
                both!(gemm = matrixmultiply::sgemm, matrixmultiply::dgemm; |o| {
                    let ([a, b, c], size) = (steps(o), o.size);
                    let (left, right, out) = (o.matrix.data().as_ptr(), o.y.as_ptr(), o.out.as_mut_ptr());
                    // SAFETY: `Case` gives the slices these shapes and steps.
                    unsafe { gemm(size.rows, size.cols, size.len, 1.0, left, a[0], a[1], right, b[0], b[1], 0.0, out, c[0], c[1]) }
                }),
            ),
            #[cfg(feature = "models")]
            (
                "faer",
                both!(Real = f32, f64; |o| {
                    let ([a, b, c], size) = (steps(o), o.size);
                    // SAFETY: as above.
                    let (a, b, c) = unsafe {(
                        faer::MatRef::<Real>::from_raw_parts(o.matrix.data().as_ptr(), size.rows, size.cols, a[0], a[1]),
                        faer::MatRef::from_raw_parts(o.y.as_ptr(), size.cols, size.len, b[0], b[1]),
                        faer::MatMut::from_raw_parts_mut(o.out.as_mut_ptr(), size.rows, size.len, c[0], c[1]),
                    )};
                    faer::linalg::matmul::matmul(c, faer::Accum::Replace, a, b, 1.0, faer::Par::Seq)
                }),
            ),
        ],
        #[cfg(feature = "models")]
        "matvec_csr" => vec![(
            "sprs",
            both!(Real = f32, f64; |o| {
                let (shape, s) = ((o.size.rows, o.size.cols), o.sparse);
                // SAFETY: `Csr::new` has checked these, but for the order within a row, on which a product does not rely.
                let m = unsafe { sprs::CsMatViewI::<Real, u32, i32>::new_unchecked(sprs::CSR, shape, o.n, s.indices(), s.values()) };
                o.out.fill(0.0);
                sprs::prod::mul_acc_mat_vec_csr(m, o.x, &mut *o.out)
            }),
        )],
        #[cfg(feature = "models")]
        "normalize_rows" if _cols == 3 => vec![(
            "glam",
            both!(Vector = glam::Vec3, glam::DVec3; |o| {
                for row in o.d.as_chunks_mut().0 {
                    *row = Vector::from_array(*row).normalize().to_array();
                }
            }),
        )],
        _ => Vec::new(),
    };
    peers
        .into_iter()
        .map(|(name, loops)| (name, loops.get()))
        .collect()
}
