//! The primitives that change a lane's type.

use std::any::type_name;

use conformance::operations::Values;
use cpumath_simd::vector::{Isa, Vector};
use half::{bf16, f16};

use crate::Due::{self, Anything, Value, Word};
use crate::{assert_lanes, inputs, label, map};

fn conversions<S: Isa>(s: S) {
    let inputs = inputs::<f32>(&Values::ALL);
    let check = |name, got: Vec<f32>, due: fn(f32, f32, f32) -> Due<f32>| {
        assert_lanes(&label::<S, f32>(name), &inputs, &got, due);
    };
    // Sums and products in `f64` give `narrow` ties, subnormals and overflows to round.
    check(
        "widen and narrow",
        map(
            s,
            &inputs,
            #[inline(always)]
            |a, b, c| Vector::narrow(s, a.widen() * b.widen() + c.widen()),
        ),
        |a, b, c| Value((f64::from(a) * f64::from(b) + f64::from(c)) as f32),
    );
    check(
        "ints_to_floats",
        map(
            s,
            &inputs,
            #[inline(always)]
            |a, _, _| a.ints_to_floats(),
        ),
        |a, _, _| Value(a.to_bits() as i32 as f32),
    );
    check(
        "floats_to_ints",
        map(
            s,
            &inputs,
            #[inline(always)]
            |a, _, _| a.floats_to_ints(),
        ),
        |a, _, _| {
            if a.abs() < 2_147_483_648.0 {
                Word(a as i32 as u64)
            } else {
                Anything
            }
        },
    );
    for x in inputs[0].chunks(Vector::<S, f32>::LANES) {
        let v = Vector::load(s, x);
        let (floats, ints) = s.enter(
            #[inline(always)]
            || (v.widen(), v.widen_ints()),
        );
        for (i, &x) in x.iter().enumerate() {
            assert!(
                floats.lane(i) == f64::from(x) || x.is_nan(),
                "{}",
                label::<S, f32>("widen")
            );
            assert_eq!(
                ints.lane(i),
                f64::from(x.to_bits() as i32),
                "{}",
                label::<S, f32>("widen_ints")
            );
        }
    }
}

fn word_products<S: Isa>(s: S) {
    let inputs = inputs::<f64>(&[Values::Bits, Values::Special]);
    let got = map(
        s,
        &inputs,
        #[inline(always)]
        |a, b, _| a.mul_low_words(b),
    );
    let low = |x: f64| u64::from(x.to_bits() as u32);
    assert_lanes(
        &label::<S, f64>("mul_low_words"),
        &inputs,
        &got,
        |a, b, _| Word(low(a) * low(b)),
    );
}

#[test]
fn conversions_between_lane_types() {
    on_every_token!(conversions, word_products);
}

fn halves<S: Isa>(s: S) {
    let n = Vector::<S, f32>::LANES;
    // An odd multiplier permutes the patterns, so that neighbouring lanes are of different classes.
    let patterns: Vec<u16> = (0..=u16::MAX).map(|i| i.wrapping_mul(40_503)).collect();
    for x in patterns
        .chunks(n)
        .chain((0..n).map(|len| &patterns[1..=len]))
    {
        let got = s.enter(
            #[inline(always)]
            || [Vector::load_f16(s, x), Vector::load_bf16(s, x)],
        );
        for i in 0..n {
            let bits = x.get(i).copied().unwrap_or(0);
            let due = [
                f16::from_bits(bits).to_f32_const(),
                bf16::from_bits(bits).to_f32_const(),
            ];
            for (got, due) in got.iter().map(|v| v.lane(i)).zip(due) {
                let is_right = got.to_bits() == due.to_bits() || (got.is_nan() && due.is_nan());
                assert!(
                    is_right,
                    "{} widens {bits:#x} to {got}, not {due}",
                    type_name::<S>()
                );
            }
        }
    }
}

#[test]
fn every_half_precision_pattern_widens() {
    on_every_token!(halves);
}

fn is_f16_tie(x: f32) -> bool {
    let [below, above] = [x.next_down(), x.next_up()].map(f16::from_f32_const);
    x.to_bits().is_multiple_of(2) && below < above
}

fn narrow_halves<S: Isa>(s: S, f16_ties: bool) {
    let n = Vector::<S, f32>::LANES;
    // Ties of both types and their neighbours, in every binade.
    let mut floats = inputs::<f32>(&Values::ALL)[0].clone();
    for exponent in 0..256 {
        for fraction in (12..23).flat_map(|bit| [1 << bit, 3 << bit, u32::MAX << bit]) {
            let tie: u32 = exponent << 23 | fraction & 0x7f_ffff | (fraction >> 13) << 31;
            floats.extend([tie - 1, tie, tie + 1].map(f32::from_bits));
        }
    }
    floats.retain(|&x| is_f16_tie(x) == f16_ties);
    for (turn, x) in floats.chunks_exact(n).enumerate() {
        let len = if turn % 4 == 0 { turn / 4 % n } else { n };
        let (mut short, mut brain) = ([7; 65], [7; 65]);
        s.enter(
            #[inline(always)]
            || {
                Vector::load(s, x).store_f16(&mut short[..len]);
                Vector::load(s, x).store_bf16(&mut brain[..len]);
            },
        );
        for (i, &x) in x[..len].iter().enumerate() {
            let is_right = if x.is_nan() {
                f16::from_bits(short[i]).is_nan() && bf16::from_bits(brain[i]).is_nan()
            } else {
                (short[i], brain[i])
                    == (
                        f16::from_f32_const(x).to_bits(),
                        bf16::from_f32_const(x).to_bits(),
                    )
            };
            assert!(
                is_right,
                "{} narrows {x:e} to {:#x} and {:#x}",
                type_name::<S>(),
                short[i],
                brain[i]
            );
        }
        assert_eq!((short[len], brain[len]), (7, 7));
    }
}

#[test]
fn floats_narrow_to_the_nearest_half_precision_value() {
    on_every_token!(|s| narrow_halves(s, false));
}

/// Apart from the test above, because Bochs emulates the instruction wrongly on exactly these.
#[test]
fn f16_ties_narrow_to_even() {
    on_every_token!(|s| narrow_halves(s, true));
}
