//! The functions over rows, spread over the caller's rayon pool.
//!
//! They return the serial bits for any number of threads. A matrix too small to repay the hand-over stays on
//! the calling thread, and no row is divided.
//!
//! ```
//! let mut x = vec![7.0_f32; 400_000];
//! rootmath::logits::par::softmax_rows_in_place(cpumath_simd::MatrixMut::new(&mut x, 100_000, 4).unwrap());
//! assert!(x.iter().all(|&p| p == 0.25));
//! ```

use cpumath_simd::{Backend, Matrix, MatrixMut, threads};

use super::rows::check_shapes;
use crate::forms::Float;

/// The number of cells that is worth giving to another thread.
const GRAIN: usize = 1 << 16;

/// The threaded forms on a chosen back end.
///
/// ```
/// use rootmath::{Backend, logits::par};
///
/// let mut x = [7.0_f32; 2];
/// par::On(Backend::SCALAR).softmax_rows_in_place(cpumath_simd::MatrixMut::new(&mut x, 1, 2).unwrap());
/// assert_eq!(x, [0.5, 0.5]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct On(pub Backend);

/// The rows in a piece, or `None` to stay on this thread.
fn piece_rows<T>(m: &MatrixMut<'_, T>) -> Option<usize> {
    threads::piece_len(m.rows() * m.cols(), GRAIN).map(|cells| cells.div_ceil(m.cols()))
}

macro_rules! threaded {
    ($name:ident, $in_place:ident) => {
        #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") on several threads, with its bits. Its example applies.")]
        ///
        /// # Panics
        /// If the matrices differ in shape. Nothing is written then.
        #[inline]
        #[track_caller]
        pub fn $name<T: Float>(x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
            On(Backend::active()).$name(x, out);
        }

        #[doc = concat!("[`", stringify!($in_place), "`](super::", stringify!($in_place), ") on several threads, with its bits. Its example applies.")]
        #[inline]
        pub fn $in_place<T: Float>(m: MatrixMut<'_, T>) {
            On(Backend::active()).$in_place(m);
        }

        impl On {
            #[doc = concat!("[`", stringify!($name), "`] on this back end.")]
            ///
            /// # Panics
            /// If the matrices differ in shape. Nothing is written then.
            #[track_caller]
            pub fn $name<T: Float>(self, x: Matrix<'_, T>, out: MatrixMut<'_, T>) {
                check_shapes(&x, &out);
                let serial = super::On(self.0);
                match piece_rows(&out) {
                    Some(rows) => threads::for_each((x, out), rows, |_, (x, out)| serial.$name(x, out)),
                    None => serial.$name(x, out),
                }
            }

            #[doc = concat!("[`", stringify!($in_place), "`] on this back end.")]
            pub fn $in_place<T: Float>(self, m: MatrixMut<'_, T>) {
                let serial = super::On(self.0);
                match piece_rows(&m) {
                    Some(rows) => threads::for_each(m, rows, |_, m| serial.$in_place(m)),
                    None => serial.$in_place(m),
                }
            }
        }
    };
}

threaded!(softmax_rows, softmax_rows_in_place);
threaded!(log_softmax_rows, log_softmax_rows_in_place);
