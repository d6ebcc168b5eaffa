//! The *screen*: rounds estimates, and marks those too near a midpoint for big integers to decide.

use super::{
    double_word::DoubleWord,
    estimate::{Arithmetic, Estimate},
};
use crate::{
    Format,
    cpu::vectorised,
    format::{scale, two_to},
};

/// What a function returns for an input with no special value. Its sign multiplies the estimate.
pub(crate) const ORDINARY: f64 = f64::MAX;

/// Where the rounded results go.
pub(crate) struct Output<'a> {
    pub format: Format,
    pub bits: &'a mut [u64],
    /// (|rounded| − |exact|) / ulp(exact), or NaN for "undecided".
    pub excess: &'a mut [f32],
}

/// A format's constants, worked out before a loop so that it vectorises.
#[derive(Clone, Copy)]
struct Grid {
    precision: i32,
    min_exponent: i32,
    max_exponent: i32,
    sign: u64,
    infinity: u64,
    nan: u64,
}

impl Grid {
    #[inline(always)]
    fn of(format: Format) -> Self {
        Self {
            precision: format.precision(),
            min_exponent: format.min_exponent(),
            max_exponent: format.max_exponent(),
            sign: format.sign(),
            infinity: format.infinity(),
            nan: format.nan(),
        }
    }
}

/// Fills [`Pending`] from the start of each column, up to [`CHUNK`] inputs.
pub(crate) type Estimates = fn([&[f64]; 4], &mut Pending);

/// Screens a function of fixed arity, given its loops in `f64` and in double words.
pub(crate) fn columns([in_f64, in_two_parts]: [Estimates; 2], columns: [&[f64]; 4], out: Output) {
    if out.format == Format::F64 {
        in_chunks::<DoubleWord>(in_two_parts, columns, out);
    } else {
        in_chunks::<f64>(in_f64, columns, out);
    }
}

/// Screens one estimate that was made in double words.
pub(crate) fn one(format: Format, special: f64, estimate: Estimate) -> (u64, f32) {
    round::<DoubleWord>(Grid::of(format), special, estimate)
}

pub(crate) const CHUNK: usize = 128;

/// Special values and estimates that wait to be rounded. Two short loops overlap their iterations
/// better than one long one.
pub(crate) struct Pending {
    special: [f64; CHUNK],
    hi: [f64; CHUNK],
    lo: [f64; CHUNK],
    exponent: [i32; CHUNK],
}

impl Pending {
    pub const EMPTY: Self = Self {
        special: [0.0; CHUNK],
        hi: [0.0; CHUNK],
        lo: [0.0; CHUNK],
        exponent: [0; CHUNK],
    };

    /// The body of an [`Estimates`]. `f` gives the special value and the estimate of one input.
    #[inline(always)]
    pub fn fill(&mut self, [a, b, c, d]: [&[f64]; 4], f: impl Fn([f64; 4]) -> (f64, Estimate)) {
        for i in 0..CHUNK.min(a.len()).min(b.len()).min(c.len()).min(d.len()) {
            let (special, Estimate { value, exponent }) = f([a[i], b[i], c[i], d[i]]);
            (self.special[i], self.exponent[i]) = (special, exponent);
            (self.hi[i], self.lo[i]) = (value.hi, value.lo);
        }
    }

    pub fn is_ordinary(&self, i: usize) -> bool {
        self.special[i].abs() == ORDINARY
    }

    #[inline(always)]
    pub fn estimate(&self, i: usize) -> Estimate {
        Estimate {
            value: DoubleWord::new(self.hi[i], self.lo[i]),
            exponent: self.exponent[i],
        }
    }
}

fn in_chunks<A: Arithmetic>(estimates: Estimates, columns: [&[f64]; 4], out: Output) {
    let (grid, mut pending) = (Grid::of(out.format), Pending::EMPTY);
    for (k, (bits, excess)) in out
        .bits
        .chunks_mut(CHUNK)
        .zip(out.excess.chunks_mut(CHUNK))
        .enumerate()
    {
        estimates(
            columns.map(|column| &column[k * CHUNK..][..bits.len()]),
            &mut pending,
        );
        vectorised(
            #[inline(always)]
            || round_all::<A>(grid, &pending, bits, excess),
        );
    }
}

#[inline(always)]
fn round_all<A: Arithmetic>(grid: Grid, pending: &Pending, bits: &mut [u64], excess: &mut [f32]) {
    let len = CHUNK.min(bits.len()).min(excess.len());
    if !A::HAS_LOW && grid.precision == Format::F32.precision() {
        for i in 0..len {
            (bits[i], excess[i]) = round_to_f32(pending.special[i], pending.estimate(i));
        }
        return;
    }
    for i in 0..len {
        (bits[i], excess[i]) = round::<A>(grid, pending.special[i], pending.estimate(i));
    }
}

/// [`round`] by the CPU's own conversion, which takes fewer steps. The sign of a low part, if the
/// estimate has one, breaks a tie.
#[inline(always)]
fn round_to_f32(special: f64, estimate: Estimate) -> (u64, f32) {
    let ordinary = special.abs() == ORDINARY;
    let DoubleWord { hi, lo } = estimate.value;
    let sided = lo != 0.0;
    let nudge = if sided {
        (hi * two_to(-50)).copysign(lo)
    } else {
        0.0
    };
    let value = scale(hi + nudge, estimate.exponent) * 1_f64.copysign(special);
    let value = if ordinary { value } else { special };
    let rounded = value as f32;

    let past_max = |x: f64| if x > two_to(128) { two_to(128) } else { x };
    let size = past_max(value.abs());
    let binade = (size.to_bits() >> 52).max(1023 - 126);
    let per_ulp = f64::from_bits((2 * 1023 + 23 - binade) << 52);
    let excess = (past_max(rounded.abs().into()) - size) * per_ulp;
    let decided = sided | (0.5 - excess.abs() > f64::BOUND * (size * per_ulp));
    if special.is_nan() {
        (Format::F32.nan(), 0.0)
    } else {
        let excess = if rounded.is_infinite() {
            0.0
        } else {
            excess as f32
        };
        (
            rounded.to_bits().into(),
            if decided { excess } else { f32::NAN },
        )
    }
}

/// The bits and excess of `special` or, if that is ordinary, of `estimate` times its sign. An
/// estimate of NaN is undecided.
///
/// For a special value the estimate is meaningless, so nothing here may overflow an integer.
#[inline(always)]
fn round<A: Arithmetic>(grid: Grid, special: f64, estimate: Estimate) -> (u64, f32) {
    let ordinary = special.abs() == ORDINARY;
    let flipped = ordinary & (estimate.value.hi < 0.0);
    let lo = if A::HAS_LOW & ordinary {
        estimate.value.lo
    } else {
        0.0
    };
    let value = DoubleWord::new(
        if ordinary { estimate.value.hi } else { special }.abs(),
        if flipped { -lo } else { lo },
    );
    let exponent = if ordinary { estimate.exponent } else { 0 };
    let precision = grid.precision;
    let below = u64::from(value.lo < 0.0);
    let binade = (value.hi.to_bits().wrapping_sub(below) >> 52) as i32 - 1023 + exponent;
    let binade = binade.max(grid.min_exponent);

    // Count in ulps. Both parts are scaled exactly, and hi is at most 2^53.
    let per_ulp = two_to((precision - 1 - binade + exponent).clamp(-500, 1000));
    let hi = value.hi * per_ulp;
    let whole = hi.round_ties_even();
    let (whole, excess) = if A::HAS_LOW {
        let lo = value.lo * per_ulp;
        let carry = ((hi - whole) + lo).round_ties_even();
        (whole + carry, ((whole - hi) + carry) - lo)
    } else {
        (whole, whole - hi)
    };

    // From 2^52 to 2^53 the bit patterns count integers.
    let integers = two_to(52);
    let count = if whole < integers {
        (whole + integers).to_bits()
    } else {
        whole.to_bits().wrapping_add(1 << 52)
    };
    let count = count.wrapping_sub(integers.to_bits());
    let size = (((binade - grid.min_exponent) as u64) << (precision - 1)).wrapping_add(count);

    let overflows = (binade > grid.max_exponent) & !value.hi.is_nan();
    let decided = 0.5 - excess.abs() > (A::BOUND * hi).max(two_to(-50));
    let (size, excess) = if special.is_nan() {
        (grid.nan, 0.0)
    } else if overflows | (decided & (size == grid.infinity)) {
        (grid.infinity, 0.0)
    } else {
        (size, if decided { excess } else { f64::NAN })
    };
    let negative = (special.is_sign_negative() ^ flipped) & !special.is_nan();
    (
        if negative { size | grid.sign } else { size },
        excess as f32,
    )
}
