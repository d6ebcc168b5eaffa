//! Rounds estimates, and marks those too near a rounding boundary to be trusted.

use super::{
    estimate::{Arithmetic, Double, Estimate, LONGEST, Single},
    pair::Pair,
    special::{self, ORDINARY},
};
use crate::{Format, Function, cpu::vectorised, format::two_to};

/// Where the rounded results go.
pub(super) struct Output<'a> {
    pub format: Format,
    pub bits: &'a mut [u64],
    /// As in [`Answers`](super::Answers), or NaN for "undecided".
    pub excess: &'a mut [f32],
}

/// A format's constants, worked out before a loop so that it vectorises.
#[derive(Clone, Copy)]
struct Grid {
    precision: i32,
    min_exponent: i32,
    max_exponent: i32,
    sign: u64,
    one: u64,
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
            one: format.one(),
            infinity: format.infinity(),
            nan: format.nan(),
        }
    }
}

/// Screens a function of fixed arity. An integer argument comes as the second column.
pub(super) fn columns(function: Function, columns: [&[f64]; 4], out: Output) {
    if out.format == Format::F64 {
        dispatch::<Double>(function, columns, out);
    } else {
        dispatch::<Single>(function, columns, out);
    }
}

/// Screens `norm` or `rnorm` of one vector.
pub(super) fn vector(format: Format, floats: &[f64], reciprocal: bool) -> (u64, f32) {
    if floats.len() > LONGEST {
        return (0, f32::NAN);
    }
    vectorised(
        #[inline(always)]
        || {
            round::<Double>(
                Grid::of(format),
                special::norm(floats, reciprocal),
                Double::norm(floats, reciprocal),
            )
        },
    )
}

const CHUNK: usize = 128;

/// Special values and estimates that wait to be rounded. Two short loops overlap their iterations
/// better than one long one.
struct Pending {
    special: [f64; CHUNK],
    hi: [f64; CHUNK],
    lo: [f64; CHUNK],
    exponent: [i32; CHUNK],
}

fn dispatch<A: Arithmetic>(function: Function, columns: [&[f64]; 4], out: Output) {
    let grid = Grid::of(out.format);
    let mut pending = Pending {
        special: [0.0; CHUNK],
        hi: [0.0; CHUNK],
        lo: [0.0; CHUNK],
        exponent: [0; CHUNK],
    };
    for (k, (bits, excess)) in out
        .bits
        .chunks_mut(CHUNK)
        .zip(out.excess.chunks_mut(CHUNK))
        .enumerate()
    {
        estimate::<A>(
            function,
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
    for i in 0..CHUNK.min(bits.len()).min(excess.len()) {
        let value = Pair {
            hi: pending.hi[i],
            lo: if A::PAIRED { pending.lo[i] } else { 0.0 },
        };
        (bits[i], excess[i]) = round::<A>(
            grid,
            pending.special[i],
            Estimate {
                value,
                exponent: pending.exponent[i],
            },
        );
    }
}

#[inline(always)]
fn estimate_all(
    [a, b, c, d]: [&[f64]; 4],
    pending: &mut Pending,
    f: impl Fn([f64; 4]) -> (f64, Estimate),
) {
    for i in 0..CHUNK.min(a.len()).min(b.len()).min(c.len()).min(d.len()) {
        let (special, Estimate { value, exponent }) = f([a[i], b[i], c[i], d[i]]);
        (pending.special[i], pending.exponent[i]) = (special, exponent);
        (pending.hi[i], pending.lo[i]) = (value.hi, value.lo);
    }
}

fn estimate<A: Arithmetic>(function: Function, columns: [&[f64]; 4], pending: &mut Pending) {
    // Each arm is a loop of its own, with the arity and the flags known to the compiler.
    macro_rules! each {
        ($args:pat => $special:expr, $estimate:expr) => {
            vectorised(
                #[inline(always)]
                || {
                    estimate_all(
                        columns,
                        pending,
                        #[inline(always)]
                        |$args| ($special, $estimate),
                    )
                },
            )
        };
    }
    use special::{fixed_root, norm, pow, powr, rootn};
    match function {
        Function::Sqrt => each!([x, ..] => fixed_root(x, 2.0), A::sqrt(x, false)),
        Function::Rsqrt => each!([x, ..] => fixed_root(x, -2.0), A::sqrt(x, true)),
        Function::Cbrt => each!([x, ..] => fixed_root(x, 3.0), A::power(x, 3.0, true)),
        Function::Rcbrt => each!([x, ..] => fixed_root(x, -3.0), A::power(x, -3.0, true)),
        Function::Hypot => each!(v => norm(&v[..2], false), A::norm(&v[..2], false)),
        Function::Rhypot => each!(v => norm(&v[..2], true), A::norm(&v[..2], true)),
        Function::Norm3d => each!(v => norm(&v[..3], false), A::norm(&v[..3], false)),
        Function::Rnorm3d => each!(v => norm(&v[..3], true), A::norm(&v[..3], true)),
        Function::Norm4d => each!(v => norm(&v, false), A::norm(&v, false)),
        Function::Rnorm4d => each!(v => norm(&v, true), A::norm(&v, true)),
        Function::Pow | Function::Pown => each!([x, y, ..] => pow(x, y), A::power(x, y, false)),
        Function::Powr => each!([x, y, ..] => powr(x, y), A::power(x, y, false)),
        Function::Rootn => each!([x, n, ..] => rootn(x, n), A::power(x, n, true)),
        Function::Norm | Function::Rnorm => unreachable!("vectors have no columns"),
    }
}

/// The bits and excess of `special` or, if that is ordinary, of `estimate` with its sign.
///
/// For a special value the estimate is rubbish, so nothing here may overflow an integer.
#[inline(always)]
fn round<A: Arithmetic>(grid: Grid, special: f64, estimate: Estimate) -> (u64, f32) {
    let Estimate { value, exponent } = estimate;
    let precision = grid.precision;
    let below = u64::from(value.lo < 0.0);
    let binade = (value.hi.to_bits().wrapping_sub(below) >> 52) as i32 - 1023 + exponent;
    let binade = binade.max(grid.min_exponent);

    // Count in ulps. Both parts are scaled exactly, and hi is at most 2^53.
    let per_ulp = two_to((precision - 1 - binade + exponent).max(-500));
    let hi = value.hi * per_ulp;
    let whole = hi.round_ties_even();
    let (whole, excess) = if A::PAIRED {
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

    let overflows = binade > grid.max_exponent;
    let decided = 0.5 - excess.abs() > (A::BOUND * hi).max(two_to(-50));
    let (size, excess) = if special.abs() != ORDINARY {
        let finite = if special == 0.0 { 0 } else { grid.one };
        let number = if special.is_infinite() {
            grid.infinity
        } else {
            finite
        };
        (if special.is_nan() { grid.nan } else { number }, 0.0)
    } else if overflows | (decided & (size == grid.infinity)) {
        (grid.infinity, 0.0)
    } else {
        (size, if decided { excess } else { f64::NAN })
    };
    let negative = special.is_sign_negative() & !special.is_nan();
    (
        if negative { size | grid.sign } else { size },
        excess as f32,
    )
}
