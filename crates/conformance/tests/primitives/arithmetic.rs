//! Lane-wise arithmetic, bit operations and comparisons.

use conformance::operations::{Number, Values};
use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Simd, Vector};

use crate::Due::{self, Truth, Value, Word};
use crate::{assert_lanes, inputs, label, map};

fn mul_add<T: Float>(fused: bool, a: T, b: T, c: T) -> Due<T> {
    let [x, y, z] = [a, b, c].map(T::to_f64);
    Value(match (fused, T::BITS) {
        (false, _) => a * b + c,
        (true, 32) => T::from_f64((x as f32).mul_add(y as f32, z as f32).into()),
        (true, _) => T::from_f64(x.mul_add(y, z)),
    })
}

fn signed<T: Float>(x: T) -> i64 {
    (x.to_word() << (64 - T::BITS)) as i64
}

/// A primitive's name, and its lane from the three arguments and whether the token fuses.
type Plain<T> = (&'static str, fn(T, T, T, bool) -> Due<T>);

fn plain<T: Float>() -> Vec<Plain<T>> {
    vec![
        ("add", |a, b, _, _| Value(a + b)),
        ("sub", |a, b, _, _| Value(a - b)),
        ("mul", |a, b, _, _| Value(a * b)),
        ("div", |a, b, _, _| Value(a / b)),
        ("sqrt", |a, _, _, _| Value(T::from_f64(a.to_f64().sqrt()))),
        ("mul_add", |a, b, c, fused| mul_add(fused, a, b, c)),
        ("mul_sub", |a, b, c, fused| mul_add(fused, a, b, -c)),
        ("neg_mul_add", |a, b, c, fused| mul_add(fused, -a, b, c)),
        ("neg", |a, _, _, _| Word(a.to_word() ^ T::SIGN_BIT)),
        ("abs", |a, _, _, _| Word(a.to_word() & !T::SIGN_BIT)),
        ("sign_bit", |a, _, _, _| Word(a.to_word() & T::SIGN_BIT)),
        ("and", |a, b, _, _| Word(a.to_word() & b.to_word())),
        ("or", |a, b, _, _| Word(a.to_word() | b.to_word())),
        ("xor", |a, b, _, _| Word(a.to_word() ^ b.to_word())),
        ("int_add", |a, b, _, _| {
            Word(a.to_word().wrapping_add(b.to_word()))
        }),
        ("int_sub", |a, b, _, _| {
            Word(a.to_word().wrapping_sub(b.to_word()))
        }),
        ("min", |a, b, _, _| Value(if a < b { a } else { b })),
        ("max", |a, b, _, _| Value(if a > b { a } else { b })),
        ("max_magnitude", |a, b, _, _| {
            Value(
                if a.is_nan() || a.magnitude() > b.magnitude() {
                    a
                } else {
                    b
                }
                .magnitude(),
            )
        }),
        ("max_magnitude's sign", |_, _, _, _| Word(0)),
        ("select", |a, b, c, _| {
            Word(if a < b { c } else { a }.to_word())
        }),
        ("lt", |a, b, _, _| Truth(a < b)),
        ("le", |a, b, _, _| Truth(a <= b)),
        ("gt", |a, b, _, _| Truth(a > b)),
        ("ge", |a, b, _, _| Truth(a >= b)),
        ("eq", |a, b, _, _| Truth(a == b)),
        ("ne", |a, b, _, _| Truth(a != b)),
        ("is_nan", |a, _, _, _| Truth(a.is_nan())),
        ("unordered", |a, b, _, _| Truth(a.is_nan() || b.is_nan())),
        ("int_gt", |a, b, _, _| Truth(signed(a) > signed(b))),
        ("mask_and", |a, b, c, _| Truth(a < b && b < c)),
        ("mask_or", |a, b, c, _| Truth(a < b || b < c)),
        ("mask_not", |a, b, _, _| {
            Truth(a >= b || a.is_nan() || b.is_nan())
        }),
    ]
}

/// Ones and zeros, once it is checked that every view of `mask` tells the same.
fn shown<S: Simd<T>, T: Float>(mask: Mask<S, T>, s: S) -> Vector<S, T> {
    let shown = mask.select(Vector::splat(s, T::ONE), Vector::splat(s, T::ZERO));
    let bits: u64 = (0..S::LANES)
        .map(|i| u64::from(shown.lane(i) == T::ONE) << i)
        .sum();
    let count = bits.count_ones() as usize;
    assert_eq!(
        (mask.bits(), mask.any(), mask.all()),
        (bits, count > 0, count == S::LANES)
    );
    shown
}

#[inline(always)]
fn apply<S: Simd<T>, T: Float>(name: &str, [a, b, c]: [Vector<S, T>; 3]) -> Vector<S, T> {
    let mask = match name {
        "add" => return a + b,
        "sub" => return a - b,
        "mul" => return a * b,
        "div" => return a / b,
        "sqrt" => return a.sqrt(),
        "mul_add" => return a.mul_add(b, c),
        "mul_sub" => return a.mul_sub(b, c),
        "neg_mul_add" => return a.neg_mul_add(b, c),
        "neg" => return -a,
        "abs" => return a.abs(),
        "sign_bit" => return a.sign_bit(),
        "and" => return a & b,
        "or" => return a | b,
        "xor" => return a ^ b,
        "int_add" => return a.int_add(b),
        "int_sub" => return a.int_sub(b),
        "min" => return a.min(b),
        "max" => return a.max(b),
        "max_magnitude" => return a.abs().max_magnitude(b.abs()),
        "max_magnitude's sign" => return a.abs().max_magnitude(b.abs()).sign_bit(),
        "select" => return a.lt(b).select(c, a),
        "lt" => a.lt(b),
        "le" => a.le(b),
        "gt" => a.gt(b),
        "ge" => a.ge(b),
        "eq" => a.eq(b),
        "ne" => a.ne(b),
        "is_nan" => a.is_nan(),
        "unordered" => a.unordered(b),
        "int_gt" => a.int_gt(b),
        "mask_and" => a.lt(b) & b.lt(c),
        "mask_or" => a.lt(b) | b.lt(c),
        "mask_not" => !a.lt(b),
        _ => panic!("no primitive is called {name}"),
    };
    shown(mask, a.token())
}

fn lane_wise<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&Values::ALL);
    for (name, due) in plain::<T>() {
        let got = map(
            s,
            &inputs,
            #[inline(always)]
            |a, b, c| apply(name, [a, b, c]),
        );
        assert_lanes(&label::<S, T>(name), &inputs, &got, |a, b, c| {
            due(a, b, c, S::FUSED)
        });
    }
}

#[test]
fn arithmetic_bits_and_comparisons() {
    on_every_token!(lane_wise::<_, f32>, lane_wise::<_, f64>);
}

fn shifts<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&[Values::Bits]);
    for count in 0..T::BITS {
        let left = map(
            s,
            &inputs,
            #[inline(always)]
            |a, _, _| a << count,
        );
        assert_lanes(&label::<S, T>("shl"), &inputs, &left, |a, _, _| {
            Word(a.to_word() << count)
        });
        let right = map(
            s,
            &inputs,
            #[inline(always)]
            |a, _, _| a >> count,
        );
        assert_lanes(&label::<S, T>("shr"), &inputs, &right, |a, _, _| {
            Word(a.to_word() >> count)
        });
    }
}

#[test]
fn shifts_by_every_count() {
    on_every_token!(shifts::<_, f32>, shifts::<_, f64>);
}

fn exact_product<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&[Values::Ordinary, Values::Positive]);
    let product = map(
        s,
        &inputs,
        #[inline(always)]
        |a, b, _| a.exact_product(b).0,
    );
    assert_lanes(&label::<S, T>("product"), &inputs, &product, |a, b, _| {
        Value(a * b)
    });
    // Adding zero hides the sign of a zero error, which is left open.
    let error = map(
        s,
        &inputs,
        #[inline(always)]
        |a, b, _| a.exact_product(b).1 + T::ZERO,
    );
    assert_lanes(&label::<S, T>("error"), &inputs, &error, |a, b, _| {
        mul_add(true, a, b, -(a * b))
    });
}

#[test]
fn exact_products_fused_or_not() {
    on_every_token!(exact_product::<_, f32>, exact_product::<_, f64>);
}

fn estimate<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&[Values::Bits, Values::Positive, Values::Tiny, Values::Huge]);
    let estimates = map(
        s,
        &inputs,
        #[inline(always)]
        |a, _, _| a.abs().rsqrt_estimate(),
    );
    for (x, estimate) in inputs[0].iter().map(|x| x.magnitude()).zip(estimates) {
        if x >= T::power_of_two(1 - T::BIAS) && x < T::INFINITY {
            let error = estimate.to_f64().mul_add(x.to_f64().sqrt(), -1.0).abs();
            let bound = f64::power_of_two(-(S::RSQRT_BITS as i32));
            assert!(
                error <= bound,
                "{}({x:?}) is {estimate:?}",
                label::<S, T>("rsqrt_estimate")
            );
        }
    }
}

#[test]
fn estimates_keep_their_bound() {
    on_every_token!(estimate::<_, f32>, estimate::<_, f64>);
}
