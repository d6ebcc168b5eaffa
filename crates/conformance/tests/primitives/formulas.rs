//! A formula's operations against plain Rust, in both of its loops and in every form.

use conformance::operations::{Case, Number, Size, Values, find};
use cpumath_simd::Backend;
use half::{bf16, f16};
use rootmath::{Float, Formula, formula};

use crate::inputs;

#[track_caller]
fn assert_same<T: Number>(got: &[T], due: impl IntoIterator<Item = T>, what: &str) {
    let bits = |x: T| Some(x.as_f64()).filter(|x| !x.is_nan()).map(f64::to_bits);
    let due = Vec::from_iter(due);
    assert_eq!(got.len(), due.len());
    for (i, (&got, due)) in got.iter().zip(due).enumerate() {
        assert_eq!(
            bits(got),
            bits(due),
            "{what}: element {i} is {got:?}, not {due:?}"
        );
    }
}

fn minimum(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() {
        f64::NAN
    } else {
        std::cmp::min_by(x, y, f64::total_cmp)
    }
}

fn each_operation<T: Number + Float>() {
    let (two, zero) = (T::from_f64(2.0), T::ZERO);
    let all = formula!(|x: T, y, z| {
        let mut running = x;
        running -= y;
        running /= two;
        let count =
            (x.lt(y) | x.is_nan()).select(two, zero) + (x.ge(z) & !x.eq(y)).select(T::ONE, zero);
        let chosen = x.le(y).select(z, x.gt(z).select(y, x.ne(z).select(x, two)));
        [
            running * z + -x,
            count,
            chosen,
            x.abs().sqrt().recip(),
            x.min(y),
            x.max(y),
            x.clamp(y, z),
            x.floor(),
            x.ceil(),
            x.trunc(),
            x.round(),
            x.round_ties_even(),
            x.mul_add(two, z),
        ]
    });
    let plain = |x: T, y: T, z: T| {
        let [a, b, c] = [x, y, z].map(T::to_f64);
        let count = 2 * u8::from(a < b || a.is_nan()) + u8::from(a >= c && a != b);
        let chosen = if a <= b {
            c
        } else if a > c {
            b
        } else if a != c {
            a
        } else {
            2.0
        };
        // As `f64::clamp`, which keeps the sign of a zero, but with any bounds.
        let raised = if a < b { b } else { a };
        let clamped = match (b.is_nan() || c.is_nan(), raised > c) {
            (true, _) => f64::NAN,
            (false, true) => c,
            (false, false) => raised,
        };
        let root = T::from_f64(a.abs().sqrt());
        // Halving is exact, or else the doubled x cannot overflow.
        let fused = if (x * two).magnitude() < T::INFINITY {
            x * two + z
        } else {
            (x + z / two) * two
        };
        [
            ((x - y) / two * z + -x).to_f64(),
            count.into(),
            chosen,
            (T::ONE / root).to_f64(),
            minimum(a, b),
            -minimum(-a, -b),
            clamped,
            a.floor(),
            a.ceil(),
            a.trunc(),
            a.round(),
            a.round_ties_even(),
            fused.to_f64(),
        ]
        .map(T::from_f64)
    };
    let [mut x, y, z] = inputs::<T>(&Values::ALL);
    let whole = f64::from(T::DIGITS).exp2();
    let edges = [
        0.5,
        1.5,
        2.5,
        0.5 - 0.5 / whole,
        whole / 2.0 - 0.5,
        whole / 2.0 + 1.0,
        whole - 1.0,
    ];
    x.splice(
        x.len() - 14..,
        edges.into_iter().flat_map(|x| [x, -x]).map(T::from_f64),
    );
    let due = Vec::from_iter((0..x.len()).map(|i| plain(x[i], y[i], z[i])));
    for backend in Backend::available() {
        let mut out = [(); 13].map(|()| vec![zero; x.len()]);
        all.on(backend)
            .map([&x, &y, &z], out.each_mut().map(|out| &mut out[..]));
        for (k, out) in out.iter().enumerate() {
            assert_same(
                out,
                due.iter().map(|due| due[k]),
                &format!("result {k} on {backend}"),
            );
        }
    }
    for i in 0..x.len() {
        assert_same(&all.at([x[i], y[i], z[i]]), due[i], "single values");
    }
}

#[test]
fn each_operation_is_that_of_a_plain_float() {
    each_operation::<f32>();
    each_operation::<f64>();
}

#[test]
fn clamp_keeps_a_zero_as_the_slice_kernel_does() {
    for (lo, hi) in [
        (0.0, 1.0),
        (-0.0, 1.0),
        (-1.0, 0.0),
        (-1.0, -0.0),
        (0.0, -0.0_f32),
    ] {
        let x = [-2.0, -0.0, 0.0, 2.0];
        let (mut by_formula, mut by_kernel) = (x, x);
        formula!(|x: f32| x.clamp(lo, hi)).in_place([&mut by_formula]);
        cpumath_simd::clamp(lo, hi, &mut by_kernel);
        assert_same(&by_formula, by_kernel, "the kernel");
        // With a constant bound of zero, an optimised build for Arm gives std's result the other sign.
        let by_std = x.map(|x| x.clamp(std::hint::black_box(lo), std::hint::black_box(hi)));
        assert_same(&by_formula, by_std, "std");
    }
}

/// Runs `f` of an input and a state through `update` and `sum`, at every short length and misalignment.
fn in_every_form<T: Number + Float, B: Number<Wide = T> + rootmath::formula::Stored<T>>(
    f: impl Formula<T, 2, 1>,
    plain: impl Fn(T, T) -> T,
) {
    let op = find::<B>("dot").unwrap();
    let lengths = (0..=70).chain([129, 256, 777, 4200, 9000]);
    let random = |len| {
        Case::random(
            &op,
            Size {
                offset: len % 5,
                ..Size::dense(len)
            },
            Values::ALL[len % 4],
            1,
        )
    };
    let overflowing = [7, 300, 9000].map(|len| Case::overflowing(&op, Size::dense(len), 1));
    for case in lengths.map(random).chain(overflowing) {
        let terms = Vec::from_iter(
            case.x
                .iter()
                .zip(&*case.y)
                .map(|(x, y)| plain(x.widen(), y.widen())),
        );
        for backend in Backend::available() {
            let (mut state, what) = (case.y.clone(), format!("{} on {backend}", terms.len()));
            f.on(backend).update([&case.x[..]], [&mut state[..]]);
            assert_same(
                &state,
                terms.iter().map(|term| B::nearest(term.to_f64())),
                &what,
            );
            assert_same(
                &[f.on(backend).sum([&case.x[..], &case.y[..]])],
                [cpumath_simd::sum(&terms)],
                &what,
            );
        }
    }
}

#[test]
fn a_short_formula_has_the_bits_of_its_steps() {
    // It is not zero on the padding.
    in_every_form::<f32, f32>(formula!(|x: f32, y| x / y + 1e-30), |x, y| x / y + 1e-30);
    in_every_form::<f64, f64>(formula!(|x: f64, y| x * y), |x, y| x * y);
    in_every_form::<f32, bf16>(formula!(|x: f32, y| 3.0 - x * y), |x, y| 3.0 - x * y);
}

#[test]
fn a_long_formula_has_the_bits_of_its_steps() {
    let decay = formula!(|x: f32| (-x * x).exp());
    let plain = |x: f32, y: f32| x * y + rootmath::exp(-x * x) * rootmath::exp(-y * y);
    in_every_form::<f32, f32>(
        formula!(|x: f32, y| x * y + decay.at(x) * decay.at(y)),
        plain,
    );
    in_every_form::<f64, f64>(formula!(|x: f64, y| x * y.abs().pow(0.3)), |x, y| {
        x * rootmath::pow(y.abs(), 0.3)
    });
    in_every_form::<f32, f16>(formula!(|x: f32, y| x.hypot(y)), rootmath::hypot);
}
