//! Every primitive of the vector trait, on every token of every back end, against plain Rust.

mod common;

use std::any::type_name;

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_core::Float;
use cpumath_simd::vector::{Isa, Mask, Pair, Simd, Vector};
use cpumath_simd::{Backend, dispatch};
use half::{bf16, f16};

/// Calls `$check` with every token: each back end's own, doubled, and those it converts to.
macro_rules! on_every_token {
    ($($check:expr),+) => {
        for backend in Backend::available() {
            dispatch!(backend, s => {$(
                $check(s);
                $check(Pair(s));
                $check(s.wide());
                $check(s.single());
            )+})
        }
    };
}

/// Three arguments for each lane: every pair of special values, then every distribution. The
/// length is a multiple of any number of lanes, and neighbouring lanes differ.
fn inputs<T: Number>(distributions: &[Values]) -> [Vec<T>; 3] {
    let [mut a, mut b, mut c] = [const { Vec::new() }; 3];
    if distributions.contains(&Values::Special) {
        let specials = Values::specials::<T>();
        // 19 is odd, so each value visits every lane.
        for i in 0..19 * 32 {
            a.push(specials[i % 19 % 18]);
            b.push(specials[i / 19 % 18]);
            c.push(specials[i % 17]);
        }
    }
    let ternary = find::<T>("norm3d").unwrap();
    for &values in distributions {
        let case = Case::random(&ternary, Size::dense(128), values, 1);
        a.extend(&*case.x);
        b.extend(&*case.y);
        c.extend(&*case.z);
    }
    [a, b, c]
}

/// Applies `f` to each register of the inputs, with the back end's instructions enabled.
fn map<S: Simd<T>, T: Float>(
    s: S,
    [a, b, c]: &[Vec<T>; 3],
    f: impl Fn(Vector<S, T>, Vector<S, T>, Vector<S, T>) -> Vector<S, T>,
) -> Vec<T> {
    let mut out = vec![T::ZERO; a.len()];
    s.enter(
        #[inline(always)]
        || {
            for i in (0..a.len()).step_by(S::LANES) {
                let (a, b, c) = (&a[i..], &b[i..], &c[i..]);
                f(Vector::load(s, a), Vector::load(s, b), Vector::load(s, c)).store(&mut out[i..]);
            }
        },
    );
    out
}

/// What a lane must hold.
#[derive(Debug)]
enum Due<T> {
    /// This number; any NaN will do for a NaN.
    Value(T),
    /// The low bits of this word.
    Word(u64),
    /// A mask's lane, shown as 1 or 0.
    Truth(bool),
    /// The contract leaves it open.
    Anything,
}
use Due::{Anything, Truth, Value, Word};

fn assert_lanes<T: Float>(
    what: &str,
    inputs: &[Vec<T>; 3],
    got: &[T],
    due: impl Fn(T, T, T) -> Due<T>,
) {
    for (i, &got) in got.iter().enumerate() {
        let [a, b, c] = inputs.each_ref().map(|input| input[i]);
        let due = due(a, b, c);
        let is_right = match due {
            Value(due) => got.to_word() == due.to_word() || (got.is_nan() && due.is_nan()),
            Word(due) => got.to_word() == T::from_word(due).to_word(),
            Truth(due) => got == if due { T::ONE } else { T::ZERO },
            Anything => true,
        };
        assert!(
            is_right,
            "{what}({a:?}, {b:?}, {c:?}) is {got:?} at {i}, not {due:?}"
        );
    }
}

fn label<S, T>(primitive: &str) -> String {
    format!("{} {} {primitive}", type_name::<S>(), type_name::<T>())
}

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

fn lookup<S: Simd<T>, T: Number + Float, const N: usize>(s: S, inputs: &[Vec<T>; 3]) {
    let table: [T; N] = std::array::from_fn(|i| T::from_f64(i as f64 + 0.1));
    let got = map(
        s,
        inputs,
        #[inline(always)]
        |a, _, _| a.lookup(&table),
    );
    assert_lanes(&label::<S, T>("lookup"), inputs, &got, |a, _, _| {
        Value(table[a.to_word() as usize % N])
    });
}

fn lookups<S: Simd<T>, T: Number + Float>(s: S) {
    let inputs = inputs::<T>(&[Values::Bits, Values::Special]);
    let sizes = [
        lookup::<S, T, 1>,
        lookup::<S, T, 2>,
        lookup::<S, T, 4>,
        lookup::<S, T, 8>,
        lookup::<S, T, 16>,
        lookup::<S, T, 32>,
        lookup::<S, T, 64>,
        lookup::<S, T, 128>,
    ];
    sizes.iter().for_each(|check| check(s, &inputs));
}

#[test]
fn lookups_in_tables_of_every_size() {
    on_every_token!(lookups::<_, f32>, lookups::<_, f64>);
}

fn lanes<S: Simd<T>, T: Float>(v: Vector<S, T>) -> Vec<T> {
    (0..S::LANES).map(|i| v.lane(i)).collect()
}

fn moves<S: Simd<T>, T: Float>(s: S) {
    let (n, what) = (S::LANES, label::<S, T>(""));
    let data: Vec<T> = (1..=2 * n + 1)
        .map(|i| T::from_f64(i as f64 / 7.0))
        .collect();
    for start in 0..=n {
        let whole = Vector::load(s, &data[start..]);
        for len in 0..=n + 1 {
            let (source, kept) = (&data[start..start + len], len.min(n));
            let mut due = source[..kept].to_vec();
            due.resize(n, T::ZERO);
            let loaded = s.enter(
                #[inline(always)]
                || Vector::load_partial(s, source),
            );
            let [loaded, due] =
                [lanes(loaded), due].map(|v| bytemuck::cast_slice::<T, u8>(&v).to_vec());
            assert_eq!(loaded, due, "{what}load_partial of {len}");

            let mut due = vec![-T::ONE; data.len()];
            let mut out = due.clone();
            due[start..start + kept].copy_from_slice(&source[..kept]);
            s.enter(
                #[inline(always)]
                || whole.store_partial(&mut out[start..start + len]),
            );
            assert_eq!(out, due, "{what}store_partial of {len}");
        }
    }

    assert_eq!(
        lanes(Vector::splat(s, data[0])),
        vec![data[0]; n],
        "{what}splat"
    );
    let (a, b) = (Vector::load(s, &data), Vector::from_fn(s, |i| data[n + i]));
    let (low, high) = s.enter(
        #[inline(always)]
        || a.zip(b),
    );
    let due: Vec<T> = (0..n).flat_map(|i| [data[i], data[n + i]]).collect();
    assert_eq!([lanes(low), lanes(high)].concat(), due, "{what}zip");

    // This join is neither commutative nor associative, so it shows the order.
    let folded = s.enter(
        #[inline(always)]
        || {
            a.fold(
                #[inline(always)]
                |x, y| x * x - y,
            )
        },
    );
    let mut due = data[..n].to_vec();
    while due.len() > 1 {
        let (low, high) = due.split_at(due.len() / 2);
        due = low.iter().zip(high).map(|(&x, &y)| x * x - y).collect();
    }
    assert_eq!(folded, due[0], "{what}fold");
}

#[test]
fn loads_stores_and_shuffles() {
    on_every_token!(moves::<_, f32>, moves::<_, f64>);
}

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

fn narrow_halves<S: Isa>(s: S) {
    let n = Vector::<S, f32>::LANES;
    // Ties of both types and their neighbours, in every binade.
    let mut floats = inputs::<f32>(&Values::ALL)[0].clone();
    for exponent in 0..256 {
        for fraction in (12..23).flat_map(|bit| [1 << bit, 3 << bit, u32::MAX << bit]) {
            let tie: u32 = exponent << 23 | fraction & 0x7f_ffff | (fraction >> 13) << 31;
            floats.extend([tie - 1, tie, tie + 1].map(f32::from_bits));
        }
    }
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
fn ties_narrow_to_even_half_precision_values() {
    on_every_token!(narrow_halves);
}
