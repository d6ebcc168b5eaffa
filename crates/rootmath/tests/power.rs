//! The four powers through the public API, on every back end, against the oracle.

use rootmath::{Backend, Real, slice};
use ulp_check::{
    Batch, Case, Check, Distribution, Float, Format, Function, Inputs, Second, Subject,
    assert_bits, assert_bits_slice, cases, oracle, same_value,
};

const SEED: u64 = 253_421;
const POWERS: [Function; 4] = [
    Function::Pow,
    Function::Powr,
    Function::Pown,
    Function::Rootn,
];

fn one<T: Real>(backend: Backend, function: Function, a: &[T], n: i32) -> T {
    let on = rootmath::On(backend);
    match function {
        Function::Pow => on.pow(a[0], a[1]),
        Function::Powr => on.powr(a[0], a[1]),
        Function::Pown => on.pown(a[0], n),
        Function::Rootn => on.rootn(a[0], n),
        Function::Cbrt => on.cbrt(a[0]),
        Function::Rsqrt => on.rsqrt(a[0]),
        Function::Hypot => on.hypot(a[0], a[1]),
        Function::Norm3d => on.norm3d(a[0], a[1], a[2]),
        Function::Norm => on.norm(a),
        Function::Rnorm => on.rnorm(a),
        _ => panic!("no case uses {function}"),
    }
}

/// The function over columns of arguments, with its results in place of the first.
fn many<T: Real>(backend: Backend, function: Function, x: &mut [T], rest: &[&[T]], n: &[i32]) {
    let on = slice::On(backend);
    match function {
        Function::Pow => on.pow_in_place(x, rest[0]),
        Function::Powr => on.powr_in_place(x, rest[0]),
        Function::Pown => on.pown_in_place(x, n),
        Function::Rootn => on.rootn_in_place(x, n),
        Function::Cbrt => on.cbrt_in_place(x),
        Function::Rsqrt => on.rsqrt_in_place(x),
        Function::Hypot => on.hypot_in_place(x, rest[0]),
        Function::Norm3d => on.norm3d_in_place(x, rest[0], rest[1]),
        _ => panic!("no case uses {function}"),
    }
}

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

fn check_standard_inputs<T: Real + Float>() {
    for function in POWERS {
        let forms = |backend: Backend| {
            let slices = move |batch: &Batch<T>, out: &mut [T]| {
                out.copy_from_slice(batch.x());
                match takes_integer(function) {
                    true => many(backend, function, out, &[], batch.integers()),
                    false => many(backend, function, out, &[batch.y()], &[]),
                }
                Ok(())
            };
            let values = move |a: &[T], n| one(backend, function, a, n);
            [
                Subject::new(format!("{backend}, slices"), slices),
                Subject::from_values(format!("{backend}, single values"), values),
            ]
        };
        let subjects: Vec<_> = Backend::available().flat_map(forms).collect();
        let check = Check::<T>::new(function).samples(150_000).seed(SEED);
        for report in check.run(&subjects) {
            report.assert_passed();
        }
    }
}

#[test]
fn f32_is_correctly_rounded() {
    check_standard_inputs::<f32>();
}

#[test]
fn f64_is_correctly_rounded() {
    check_standard_inputs::<f64>();
}

#[cfg(feature = "half")]
#[test]
fn the_halves_are_correctly_rounded() {
    check_standard_inputs::<rootmath::f16>();
    check_standard_inputs::<rootmath::bf16>();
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

/// Checks one input alone, and at each position of slices of each of the lengths, among easy inputs.
fn check_everywhere<T: Real + Float>(
    function: Function,
    a: &[T],
    n: i32,
    expected: T,
    lengths: &[usize],
) {
    for backend in Backend::available() {
        assert_bits!(
            one(backend, function, a, n),
            expected,
            "{function} on {backend}"
        );
    }
    if matches!(function, Function::Norm | Function::Rnorm) {
        return;
    }
    let easy = T::from_raw(T::FORMAT.encode(1.75));
    let easy_n = if takes_integer(function) { 5 } else { 0 };
    let easy_result = oracle::rounded(function, &vec![easy; a.len()], easy_n);
    for (len, at) in lengths
        .iter()
        .flat_map(|&len| (0..len).map(move |at| (len, at)))
    {
        let columns: Vec<Vec<T>> = a
            .iter()
            .map(|&value| planted(easy, len, at, value))
            .collect();
        let rest: Vec<&[T]> = columns[1..].iter().map(Vec::as_slice).collect();
        for backend in Backend::available() {
            let mut x = columns[0].clone();
            many(
                backend,
                function,
                &mut x,
                &rest,
                &planted(easy_n, len, at, n),
            );
            let wanted = planted(easy_result, len, at, expected);
            assert_bits_slice!(&x, &wanted, "{function} on {backend}, {at} of {len}");
        }
    }
}

fn planted<T: Copy>(usual: T, len: usize, at: usize, value: T) -> Vec<T> {
    (0..len)
        .map(|i| if i == at { value } else { usual })
        .collect()
}

#[test]
fn cases_reported_against_other_libraries() {
    fn check<T: Real + Float>(case: &Case) {
        let lengths: Vec<usize> = (1..=70).collect();
        check_everywhere::<T>(
            case.function,
            &case.args(),
            case.n,
            case.expected(),
            &lengths,
        );
    }
    let cases = cases::parse(include_str!("power_reported.txt")).unwrap();
    assert_eq!(cases.len(), 21);
    for case in &cases {
        match case.format {
            Format::F32 => check::<f32>(case),
            _ => check::<f64>(case),
        }
    }
}

fn check_hard_inputs<T: Real + Float>() {
    for function in POWERS {
        for distribution in [
            Distribution::NearMidpoint,
            Distribution::Exact,
            Distribution::Extremes,
        ] {
            let inputs = Inputs::Random {
                distribution,
                count: 6,
                seed: SEED,
            };
            for batch in inputs.batches::<T>(function) {
                for (i, expected) in oracle::rounded_batch(function, &batch)
                    .into_iter()
                    .enumerate()
                {
                    // Long enough for a second round of logarithms on the widest back end.
                    check_everywhere(function, &batch.floats(i), batch.n(i), expected, &[7, 301]);
                }
            }
        }
    }
}

#[test]
fn hard_inputs_are_repaired_in_every_lane() {
    check_hard_inputs::<f32>();
    check_hard_inputs::<f64>();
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
