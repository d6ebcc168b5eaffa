//! Rounds estimates, and marks those too near a rounding boundary to be trusted.

use super::{
    estimate::{Arithmetic, Double, Estimate, LONGEST, Single},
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
                format,
                special::norm(floats, reciprocal),
                Double::norm(floats, reciprocal),
            )
        },
    )
}

fn dispatch<A: Arithmetic>(function: Function, columns: [&[f64]; 4], out: Output) {
    // Each arm is a loop of its own, with the arity and the flags known to the compiler.
    macro_rules! each {
        ($args:pat => $special:expr, $estimate:expr) => {
            vectorised(
                #[inline(always)]
                || {
                    let len = out.bits.len();
                    let (bits, excess, format) =
                        (&mut out.bits[..len], &mut out.excess[..len], out.format);
                    let [a, b, c, d] = columns;
                    let (a, b, c, d) = (&a[..len], &b[..len], &c[..len], &d[..len]);
                    for i in 0..len {
                        let $args = [a[i], b[i], c[i], d[i]];
                        (bits[i], excess[i]) = round::<A>(format, $special, $estimate);
                    }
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
fn round<A: Arithmetic>(format: Format, special: f64, estimate: Estimate) -> (u64, f32) {
    let Estimate { value, exponent } = estimate;
    let precision = format.precision();
    let below = u64::from(value.lo < 0.0);
    let binade = (value.hi.to_bits().wrapping_sub(below) >> 52) as i32 - 1023 + exponent;
    let binade = binade.max(format.min_exponent());

    // Count in ulps. Both parts are scaled exactly, and hi is at most 2^53.
    let per_ulp = two_to((precision - 1 - binade + exponent).max(-500));
    let (hi, lo) = (value.hi * per_ulp, value.lo * per_ulp);
    let whole = hi.round_ties_even();
    let carry = ((hi - whole) + lo).round_ties_even();
    let excess = ((whole - hi) + carry) - lo;
    let whole = whole + carry;

    // From 2^52 to 2^53 the bit patterns count integers.
    let integers = two_to(52);
    let count = if whole < integers {
        (whole + integers).to_bits()
    } else {
        whole.to_bits().wrapping_add(1 << 52)
    };
    let count = count.wrapping_sub(integers.to_bits());
    let size = (((binade - format.min_exponent()) as u64) << (precision - 1)).wrapping_add(count);

    let overflows = binade > format.max_exponent();
    let decided = 0.5 - excess.abs() > (A::BOUND * hi).max(two_to(-50));
    let (size, excess) = if special.abs() != ORDINARY {
        let finite = if special == 0.0 { 0 } else { format.one() };
        let number = if special.is_infinite() {
            format.infinity()
        } else {
            finite
        };
        (
            if special.is_nan() {
                format.nan()
            } else {
                number
            },
            0.0,
        )
    } else if overflows | (decided & (size == format.infinity())) {
        (format.infinity(), 0.0)
    } else {
        (size, if decided { excess } else { f64::NAN })
    };
    let negative = special.is_sign_negative() & !special.is_nan();
    (
        if negative { size | format.sign() } else { size },
        excess as f32,
    )
}
