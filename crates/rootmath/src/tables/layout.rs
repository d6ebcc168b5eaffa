//! The shapes of the generated tables.

use cpumath_core::Float;
use cpumath_simd::vector::{Simd, Vector};

/// `N` rows of two numbers, laid out both for shuffles and for loads.
pub struct Table<T, const N: usize> {
    rows: [[T; 2]; N],
    columns: [[T; N]; 2],
}

impl<T: Float, const N: usize> Table<T, N> {
    pub const fn new(rows: [[T; 2]; N]) -> Self {
        let mut columns = [[T::ZERO; N]; 2];
        let mut j = 0;
        while j < N {
            [columns[0][j], columns[1][j]] = rows[j];
            j += 1;
        }
        Self { rows, columns }
    }

    /// For each lane, the row whose number is in the low bits of `index`.
    #[inline(always)]
    pub fn row<S: Simd<T>>(&self, index: Vector<S, T>) -> [Vector<S, T>; 2] {
        if const { S::REGISTER_TABLE < N } {
            return index.lookup_pair(&self.rows);
        }
        [index.lookup(&self.columns[0]), index.lookup(&self.columns[1])]
    }
}

/// A polynomial, lowest degree first.
pub struct Fit<T: 'static> {
    pub coefficients: &'static [T],
    /// A bound on its distance from the function, if it is evaluated exactly.
    pub error: f64,
}

/// A polynomial whose first coefficients are double words, good to 2^−106.
pub struct LongFit {
    pub leading: &'static [[f64; 2]],
    /// The other terms, divided by the power of x at which they start.
    pub rest: Fit<f64>,
}

/// What an exponential needs to take `N` steps per binade. A step is L = ln(2)/`N`.
pub struct ExpSteps<T: 'static, const N: usize> {
    /// A float T near 2^(j/`N`), and ln(2^(j/`N`)/T).
    pub table: Table<T, N>,
    /// (e^t − 1 − t)/t², for t up to a little more than L/2.
    pub tail: Fit<T>,
    /// (e^t − 1 − t − t²/2)/t³, for the same t.
    pub cubic_tail: Fit<T>,
}

/// The constants of a base b.
pub struct BaseConstants<T> {
    /// log2(b).
    pub log2_base: T,
    /// log_b(2), rounded so that subtracting its multiples is exact.
    pub log_of_two: T,
    /// ln(2) − `log_of_two`·ln(b).
    pub rest: T,
    /// ln(b) as a double word.
    pub ln: [T; 2],
    /// log_b(e) as a double word.
    pub log_e: [T; 2],
}

/// What a logarithm needs to take `N` steps per binade. A step is L = ln(2)/`N`.
pub struct LogSteps<T: 'static, const N: usize> {
    /// L as a double word. The high part is a multiple of 2^−43, or in `f32` of 2^−27.
    pub step: [T; 2],
    /// j·L − ln(1 + j/`N`) as a double word, whose high part is as short as the step's.
    pub table: Table<T, N>,
    /// (ln(1 + r) − r)/r², for r up to a little more than 1/(2·`N`).
    pub square_tail: Fit<T>,
    /// (ln(1 + r) − r + r²/2)/r³, for the same r.
    pub tail: Fit<T>,
}

/// What the inverse trigonometric functions need to take steps of 1/`N`.
pub struct ArcSteps<T: 'static, const N: usize> {
    /// π/2 as a double word, whose high part is as short as those of the other angles.
    pub right_angle: [T; 2],
    pub atan: ArcSeries<T, N>,
    pub asin: ArcSeries<T, N>,
    /// √(1 − (j/`N`)²) as a double word.
    pub cosines: Table<T, N>,
}

/// The tables of [`ArcSteps`] for f = atan or f = asin.
pub struct ArcSeries<T: 'static, const N: usize> {
    /// f(j/`N`) as a double word. The high part is a multiple of 2^−50, or in `f32` of 2^−22.
    pub angles: Table<T, N>,
    /// The largest |t| for which the tail holds.
    pub radius: f64,
    /// (f(t) − t)/t³ in powers of t².
    pub tail: Fit<T>,
}

/// A function as `N` polynomials of degree 9, each in the distance from its own centre.
pub struct Pieces<const N: usize> {
    /// The coefficients, two to a column: c₀ and c₁ as double words, c₂ to c₉, and the low parts of c₂
    /// and c₃.
    pub columns: &'static [[[f64; 2]; N]; 7],
    /// The relative error, with 20 roundings of each term from c₄ on.
    pub error: f64,
    /// That of c₀ to c₅ as one float each, with their roundings.
    pub short_error: f64,
}

/// One polynomial of tanh in `f32`, in powers of the distance from its `centre`.
pub struct TanhPiece {
    pub centre: f32,
    pub coefficients: [f32; 7],
    /// The largest distance.
    pub reach: f64,
    /// What an error at that distance is divided by, to bound the relative error in the whole piece.
    pub least: f64,
    /// As in a [`Fit`].
    pub error: f64,
}

/// The magnitudes of a series' first nonzero coefficients, each divided by 16, in fixed point.
#[derive(Debug)]
pub struct SeriesTerms {
    pub first: [u64; 3],
    pub later: [[u64; 2]; 16],
}
