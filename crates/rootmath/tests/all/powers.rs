//! What is particular to the four powers.

use rootmath::{Backend, Real, slice};
use ulp_check::{Float, Format, Function, Inputs, Second, assert_bits, oracle, same_value};

const SEED: u64 = 253_421;
const POWERS: [Function; 4] = [
    Function::Pow,
    Function::Powr,
    Function::Pown,
    Function::Rootn,
];

/// A power with one second argument: `y`, or `n` where it is an integer.
fn fixed<T: Real>(backend: Backend, function: Function, x: &[T], y: T, n: i32, out: &mut [T]) {
    let on = slice::On(backend);
    match function {
        Function::Pow => on.pow(x, y, out),
        Function::Powr => on.powr(x, y, out),
        Function::Pown => on.pown(x, n, out),
        _ => on.rootn(x, n, out),
    }
}

fn takes_integer(function: Function) -> bool {
    matches!(function, Function::Pown | Function::Rootn)
}

#[cfg(feature = "half")]
#[test]
fn the_halves_are_correctly_rounded() {
    use crate::checks::assert_exact;
    use rootmath::{bf16, f16};
    use ulp_check::Check;

    for function in POWERS {
        assert_exact(
            function,
            Check::<f16>::new(function).samples(150_000).seed(SEED),
        );
        assert_exact(
            function,
            Check::<bf16>::new(function).samples(150_000).seed(SEED),
        );
    }
}

/// Bases for one exponent: special values, small integers, any bits, bases whose powers are
/// midpoints, and bases whose powers cross the ends of the range.
fn bases<T: Float>(function: Function, y: f64) -> Vec<T> {
    let digits = if T::FORMAT == Format::F32 { 24.0 } else { 53.0 };
    let ends = if T::FORMAT == Format::F32 {
        [-149.0, 128.0]
    } else {
        [-1074.0, 1024.0]
    };
    let mut values = vec![f64::INFINITY, f64::NAN];
    for i in (0..60).map(f64::from) {
        let odd = ((digits / y.abs().max(2.0)).exp2() / 2.0).floor() * 2.0 + 1.0 + 2.0 * i;
        values.extend([i, odd, odd * (ends[0] / y).floor().exp2()]);
        values
            .extend(ends.map(|end: f64| ((end - end.signum() * (i - 3.0) * i / 25.0) / y).exp2()));
    }
    let signed = values.into_iter().flat_map(|x| [x, -x]);
    let mut bases: Vec<T> = signed.map(|x| T::from_raw(T::FORMAT.encode(x))).collect();
    let second = match takes_integer(function) {
        true => Second::Integer(y as i32),
        false => Second::Float(y),
    };
    for batch in (Inputs::RandomBases {
        second,
        count: 300,
        seed: SEED,
    })
    .batches::<T>(function)
    {
        bases.extend(batch.x());
    }
    bases
}

fn check_one_exponent<T: Real + Float>() {
    let others = [
        0.5,
        -0.5,
        -0.0,
        2.4,
        1.0 / 2.4,
        f64::NAN,
        f64::INFINITY,
        1e9,
        -2_147_483_648.0,
    ];
    for function in POWERS {
        for exponent in (-34..=34).map(f64::from).chain(others) {
            let (y, n) = (T::from_raw(T::FORMAT.encode(exponent)), exponent as i32);
            let x = bases::<T>(function, exponent);
            let rounded = |&x| match takes_integer(function) {
                true => oracle::rounded(function, &[x], n),
                false => oracle::rounded(function, &[x, y], 0),
            };
            let expected: Vec<T> = x.iter().map(rounded).collect();
            for backend in Backend::available() {
                let mut out = x.clone();
                fixed(backend, function, &x, y, n, &mut out);
                let wrong = (0..x.len()).find(|&i| !same_value(out[i], expected[i]));
                assert_eq!(
                    wrong.map(|i| x[i].to_raw()),
                    None,
                    "{function} with {exponent} on {backend}"
                );
            }
        }
    }
}

#[test]
fn one_exponent_gives_the_same_bits() {
    check_one_exponent::<f32>();
    check_one_exponent::<f64>();
}

#[test]
fn results_at_the_edges() {
    // Half the least subnormal is a tie, and anything above it is not.
    assert_bits!(rootmath::pown(2f64, -1075), 0.0);
    assert_bits!(rootmath::pown(-2f32, -151), -0.0);
    assert_bits!(rootmath::pow(2f64, (-1075f64).next_up()), f64::from_bits(1));
    assert_bits!(rootmath::pow(2f64, 1024.0), f64::INFINITY);
    assert!(rootmath::pow(2f64, 1024f64.next_down()).is_finite());
    // 243·2^-1075 is a subnormal midpoint, and 3^34 one at a fractional exponent.
    assert_bits!(
        rootmath::pown(3.0 * 2f64.powi(-215), 5),
        f64::from_bits(122)
    );
    assert_bits!(rootmath::pow(81f64, 8.5), 3u64.pow(34) as f64);
    // The parity of n survives beyond 2^24, and the least n has no negation.
    assert_bits!(rootmath::pown(-1f32, i32::MAX), -1.0);
    assert_bits!(rootmath::pown(-1f32, i32::MIN), 1.0);
    assert_bits!(rootmath::rootn(-8f32, i32::MAX), -1.0);
    assert!(rootmath::rootn(-8f32, i32::MIN).is_nan());
}
