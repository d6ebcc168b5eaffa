//! The layouts and the model of the matrix product.

use cpumath_core::Float;
use cpumath_simd::{Factor, Matrix, MatrixMut};

use super::exact::{ExactSum, Reference};
use super::model::{least_subnormal, unit_roundoff};
use super::{Approximation, Model, Number, Operands, Outcome, Size};

impl Size {
    /// The product of `m` × `k` and `k` × `n`, with no gaps.
    pub fn product(m: usize, k: usize, n: usize, transposed: [bool; 2]) -> Self {
        Self {
            len: n,
            transposed,
            ..Self::matrix(m, k)
        }
    }

    /// How a product's A, B and C are stored. All have the same gap between their rows.
    #[inline]
    pub fn stored(self) -> [Self; 3] {
        let (m, k, n, [a, b]) = (self.rows, self.cols, self.len, self.transposed);
        [(m, k, a), (k, n, b), (m, n, false)].map(|(rows, cols, is_transposed)| {
            let (rows, cols) = if is_transposed {
                (cols, rows)
            } else {
                (rows, cols)
            };
            Self {
                stride: cols + self.stride - self.cols,
                ..Self::matrix(rows, cols)
            }
        })
    }

    /// `data` as a matrix of this size.
    ///
    /// # Panics
    /// If it is too short.
    #[inline]
    pub fn view<T>(self, data: &[T]) -> Matrix<'_, T> {
        Matrix::with_stride(data, self.rows, self.cols, self.stride).expect("a valid case")
    }

    /// The same, to write.
    ///
    /// # Panics
    /// If it is too short.
    #[inline]
    pub fn view_mut<T>(self, data: &mut [T]) -> MatrixMut<'_, T> {
        MatrixMut::with_stride(data, self.rows, self.cols, self.stride).expect("a valid case")
    }
}

/// A product's two factors.
pub(super) fn factors<'a, T: Copy>(size: Size, data: [&'a [T]; 2]) -> [Factor<'a, T>; 2] {
    [0, 1].map(|i| {
        let m = size.stored()[i].view(data[i]);
        if size.transposed[i] { m.t() } else { m.into() }
    })
}

/// Each cell's place in C, and the factors of its terms.
fn each_cell<T: Number>(o: &Operands<'_, T>, mut cell: impl FnMut(usize, &[[T::Wide; 2]])) {
    let (size, [a, b, c]) = (o.size, o.size.stored());
    let at = |data: &[T], stored: Size, is_transposed, r: usize, c: usize| {
        data[if is_transposed {
            c * stored.stride + r
        } else {
            r * stored.stride + c
        }]
        .widen()
    };
    let mut terms = Vec::new();
    for (i, j) in (0..size.rows).flat_map(|i| (0..size.len).map(move |j| (i, j))) {
        terms.clear();
        terms.extend((0..size.cols).map(|p| {
            [
                at(o.matrix.data(), a, size.transposed[0], i, p),
                at(o.y, b, size.transposed[1], p, j),
            ]
        }));
        cell(i * c.stride + j, &terms);
    }
}

/// The documented order.
fn ordered<W: Float>(terms: &[[W; 2]]) -> W {
    if terms.len() > 8192 {
        let (left, right) = terms.split_at(terms.len().next_power_of_two() / 2);
        return ordered(left) + ordered(right);
    }
    let fused = |sum: W, [a, b]: &[W; 2]| {
        let [a, b, sum] = [*a, *b, sum].map(W::to_f64);
        W::from_f64(match W::BITS {
            32 => (a as f32).mul_add(b as f32, sum as f32).into(),
            _ => a.mul_add(b, sum),
        })
    };
    let blocks = terms
        .chunks(256)
        .map(|block| block.iter().fold(W::ZERO, fused));
    blocks.reduce(|sum, block| sum + block).unwrap_or(W::ZERO)
}

/// The model of a product. With `ADDS`, each finished cell is added to C.
pub(super) fn model<T: Number, const ADDS: bool>() -> Model<T> {
    Model::Close(Approximation {
        references: references::<T, ADDS>,
        bits: Some(|_, o| bits::<T, ADDS>(o)),
    })
}

fn bits<T: Number, const ADDS: bool>(o: &mut Operands<'_, T>) -> Outcome<T::Wide> {
    let out = std::mem::take(&mut o.out);
    each_cell(o, |place, terms| {
        out[place] = if ADDS {
            out[place] + ordered(terms)
        } else {
            ordered(terms)
        }
    });
    o.out = out;
    Outcome::Nothing
}

/// Exact sums are slow, so a large product has them in a sample of its cells.
fn references<T: Number, const ADDS: bool>(o: &Operands<'_, T>) -> Vec<Reference> {
    let mut references = vec![Reference::Unbounded; o.out.len()];
    let (k, every) = (o.size.cols as f64, (o.out.len() * o.size.cols / 50_000) | 1);
    each_cell(o, |place, terms| {
        let terms = terms.iter().map(|term| term.map(Float::to_f64));
        let terms = terms.chain(ADDS.then(|| [o.out[place].to_f64(), 1.0]));
        let sizes = || terms.clone().map(|[a, b]| (a * b).abs()).sum::<f64>();
        if place % every == 0 && sizes() < f64::power_of_two(T::Wide::BIAS) {
            let mut sum = ExactSum::default();
            terms.clone().for_each(|[a, b]| sum.add_product(a, b));
            let relative = (300.0 + k.max(1.0).log2()) * unit_roundoff::<T::Wide>();
            references[place] = sum.within(relative * sizes() + k * least_subnormal::<T::Wide>());
        }
    });
    references
}

/// Shapes that reach each method of the product, and both sides of the edges of its tiles and blocks.
/// They come in every layout, or else each in one.
pub(super) fn sizes(in_every_layout: bool) -> Vec<Size> {
    let small = (0..=19).flat_map(|m| [0, 1, 3, 8, 17, 36, 63].map(|n| (m, (m + n) % 21, n)));
    let widths = (1..=135).map(|n| (1 + n * 5 % 23, 16 + n % 19, n));
    let deep = [255, 256, 257, 513, 8191, 8192, 8193, 16_385, 24_577].map(|k| (1 + k % 3, k, 3));
    let large = [
        (2, 530, 200),
        (15, 260, 300),
        (18, 8200, 2),
        (100, 257, 70),
        (17, 40, 600),
        (450, 270, 9),
        (300, 20, 17),
    ];
    // A cell's blocks side by side, several strips of a transposed B, and slabs of a wide one.
    let few = [
        (1, 700, 1),
        (1, 1300, 1),
        (1, 4500, 1),
        (3, 1600, 2),
        (1, 1100, 7),
        (1, 1100, 29),
        (1, 530, 55),
        (1, 270, 333),
        (2, 100, 77),
        (3, 70, 300),
        (5, 300, 50),
        (70, 300, 1),
    ];
    let layouts = [[false, false], [false, true], [true, false], [true, true]];
    let shapes = small
        .chain(widths)
        .chain(deep)
        .chain(large)
        .chain(few)
        .enumerate();
    let laid_out = |(turn, (m, k, n)): (usize, (usize, usize, usize))| {
        let sizes = layouts.map(|transposed| Size {
            stride: k + [0, 1, 13][turn % 3],
            ..Size::product(m, k, n, transposed)
        });
        let (first, count) = if in_every_layout {
            (0, 4)
        } else {
            (turn % 4, 1)
        };
        sizes.into_iter().skip(first).take(count)
    };
    shapes.flat_map(laid_out).collect()
}
