//! Estimates of sines, cosines and arctangents. An angle is counted in half turns, so that its
//! reduction is exact.
//!
//! A bound is given first for `f64` and then for double words.

use super::{
    double_word::DoubleWord,
    elementary::odd_reciprocals,
    estimate::{ROUNDER, split},
    number::{Number, over_factorials, select, series},
};
use crate::format::two_to;

pub(crate) const PI: DoubleWord =
    DoubleWord::new(std::f64::consts::PI, 1.224_646_799_147_353_2e-16);

/// 1 / π in fixed point, in limbs of 64 bits, of which the first is the whole part.
#[rustfmt::skip]
const ONE_OVER_PI: [u64; 20] = [
    0, 0x517cc1b727220a94, 0xfe13abe8fa9a6ee0, 0x6db14acc9e21c820, 0xff28b1d5ef5de2b0,
    0xdb92371d2126e970, 0x0324977504e8c90e, 0x7f0ef58e5894d39f, 0x74411afa975da242,
    0x74ce38135a2fbf20, 0x9cc8eb1cc1a99cfa, 0x4e422fc5defc941d, 0x8ffc4bffef02cc07,
    0xf79788c5ad05368f, 0xb69b3f6793e584db, 0xa7a31fb34f2ff516, 0xba93dd63f5f2f8bd,
    0x9e839cfbc5294975, 0x35fdafd88fc6ae84, 0x2b0198237e3db5d5,
];

/// Entry e + 53 is 2^e / π modulo 2, cut off after 52 fraction bits.
static WINDOWS: [f64; 1185] = {
    let (mut windows, mut i) = ([0.0; 1185], 0);
    while i < windows.len() {
        let (limb, bit) = ((i + 10) / 64, (i + 10) % 64);
        let both = (ONE_OVER_PI[limb] as u128) << 64 | ONE_OVER_PI[limb + 1] as u128;
        windows[i] = (both << bit >> 75) as f64 * f64::EPSILON;
        i += 1;
    }
    windows
};

/// x minus the nearest even integer, exactly.
#[inline(always)]
fn modulo_two(x: f64) -> f64 {
    x - 2.0 * (0.5 * x).round_ties_even()
}

/// The angle (`quarters` / 2 + `rest`)·π, with |`rest`| at most a little over ¼.
pub(crate) struct Angle<N> {
    quarters: f64,
    rest: N,
}

impl<N: Number> Angle<N> {
    /// |x|·π, exactly.
    #[inline(always)]
    pub fn of_half_turns(x: f64) -> Self {
        let turned = modulo_two(x.abs());
        let quarters = (2.0 * turned).round_ties_even();
        Self {
            quarters,
            rest: N::of(turned - 0.5 * quarters),
        }
    }

    /// |x| radians, by Payne and Hanek's reduction. If `N` is `f64`, x must fit in 24 bits.
    ///
    /// With |x| = m·2^e and m whole, only 2^e / π modulo 2 matters. Its first window times m is a
    /// multiple of 2^-52, so those parts add exactly. The rest is off by 2^-80 or 2^-150, and no
    /// `f32` or `f64` comes nearer to a multiple of π/2 than 2^-31 or 2^-62.6 half turns. So it is
    /// good to 2^-48 or 2^-87. Below ½, m is not whole but the first window is zero.
    #[inline(always)]
    pub fn of_radians(x: f64) -> Self {
        let p = if N::HAS_LOW { 53 } else { 24 };
        let e = (split(x).1 + 1 - p).clamp(-p, 972);
        let m = x.abs() * two_to(-e);
        let window = |k: i32| WINDOWS[(e + 53 + 53 * k) as usize] * two_to(-53 * k);
        let first = DoubleWord::product(m, window(0));
        if !N::HAS_LOW {
            let quarters = (2.0 * first.hi).round_ties_even();
            let rest = ((first.hi - 0.5 * quarters) + first.lo) + m * window(1);
            return Self {
                quarters,
                rest: N::of(rest),
            };
        }
        let second = DoubleWord::product(m, window(1));
        let (a, b) = (
            modulo_two(modulo_two(first.hi) + first.lo),
            modulo_two(second.hi),
        );
        let quarters = (2.0 * (a + b)).round_ties_even();
        let small = DoubleWord::of(second.lo)
            + (DoubleWord::product(m, window(2)) + DoubleWord::of(m * window(3)));
        Self {
            quarters,
            rest: N::from_parts(DoubleWord::sum(a - 0.5 * quarters, b) + small),
        }
    }

    /// For r² < 0.62 the series drop terms below 2^-49.8 or 2^-87, and in a double word sum those
    /// below 2^-33 in `f64`. With the reduction, each result is good to 2^-47 or 2^-83.
    #[inline(always)]
    pub fn sin_cos(self) -> [N; 2] {
        let r = self.rest * N::from_parts(PI);
        let z = -(r * r);
        let sin = r * series::<N, 6>(z, &const { over_factorials::<12>(1, 2) }, 8);
        let cos = series::<N, 6>(z, &const { over_factorials::<12>(0, 2) }, 8);
        let quadrant = (self.quarters + ROUNDER).to_bits();
        let (sin, cos) = if quadrant & 1 == 0 {
            (sin, cos)
        } else {
            (cos, -sin)
        };
        let sign = if quadrant & 2 == 0 { 1.0 } else { -1.0 };
        [sin.times(sign), cos.times(sign)]
    }
}

const TAN_EIGHTH_PI: DoubleWord =
    DoubleWord::new(0.414_213_562_373_095_03, 1.434_936_932_798_652_3e-17);

/// The angle of the point (x, y), for y ≥ 0 and sizes within 2^±400 or zero.
///
/// The point is mirrored into the first octant and turned back by the nearest multiple of π/8,
/// which leaves a tangent below 0.2. Unless that multiple is zero the angle exceeds 0.19, so the
/// turn's cancellation is harmless. It is good to 2^-49 or 2^-86.
#[inline(always)]
pub(crate) fn angle_of<N: Number>(y: N, x: N) -> N {
    let behind = x.hi() < 0.0;
    let x = x.times(1_f64.copysign(x.hi()));
    let steep = y.hi() > x.hi();
    let (a, b) = (select(steep, x, y), select(steep, y, x));
    let [first, second] = [a.hi() > 0.199 * b.hi(), a.hi() > 0.668 * b.hi()];
    let eighths = f64::from(u8::from(first) + u8::from(second));
    let tangent = select(
        first ^ second,
        N::from_parts(TAN_EIGHTH_PI),
        N::of(0.5 * eighths),
    );
    let s = (a - tangent * b) / (b + tangent * a);
    let eighths = if steep { 4.0 - eighths } else { eighths };
    let eighths = if behind { 8.0 - eighths } else { eighths };
    let rest = s * odd_reciprocals(-(s * s));
    N::of(eighths / 8.0) * N::from_parts(PI) + select(steep == behind, rest, -rest)
}
