//! Every function in half precision, where the risk is rounding twice.

use rootmath::{Backend, On, Real, bf16, f16, slice};
use ulp_check::{Check, Float, Function, Inputs, Shape, assert_bits, oracle};

use crate::calls::functions;
use crate::checks::{assert_exact, assert_same};

fn check_all<T: Real + Float>() {
    for function in functions() {
        let check = Check::<T>::new(function);
        match function.shape() {
            Shape::Unary => assert_exact(function, check.inputs([Inputs::Exhaustive])),
            _ => assert_exact(function, check.samples(20_000)),
        }
    }
}

#[test]
fn f16_is_correctly_rounded() {
    check_all::<f16>();
}

#[test]
fn bf16_is_correctly_rounded() {
    check_all::<bf16>();
}

#[test]
fn a_tie_too_close_for_f64_is_broken() {
    // The hypotenuse 265 is a midpoint, and rounds down to even.
    let [x, y, tiny, below, above] = [159.0, 212.0, 1e-30, 264.0, 266.0].map(bf16::from_f32);
    for backend in Backend::available() {
        let on = On(backend);
        assert_eq!([on.hypot(x, y), on.norm(&[x, y])], [below; 2]);
        assert_eq!([on.norm3d(x, y, tiny), on.norm(&[x, y, tiny])], [above; 2]);
        let mut out = [bf16::ZERO; 1100];
        slice::On(backend).norm3d(&[x; 1100], y, tiny, &mut out);
        assert_eq!(out, [above; 1100]);
    }
}

/// Visits every input at which `pown` or `rootn` lands on a midpoint even in `f64`.
fn check_integer_ties<T: Real + Float>() {
    let format = T::FORMAT;
    let finite = format.encode(f64::INFINITY);
    let value = |bits| {
        if bits < finite {
            format.decode(bits)
        } else {
            format.decode(finite - 1).log2().ceil().exp2()
        }
    };
    let midpoint = |bits| (value(bits) + value(bits + 1)) / 2.0;
    // Past the first power out of range, all are.
    let powers = |base: f64| {
        let in_range =
            move |&(_, power): &(i32, f64)| midpoint(0) <= power && power <= value(finite);
        let up_or_down =
            move |sign: i32| (1..).map(move |n| (sign * n, rootmath::pown(base, sign * n)));
        up_or_down(1)
            .take_while(in_range)
            .chain(up_or_down(-1).take_while(in_range))
    };
    let mut ties = 0;
    for bits in 0..finite {
        if value(bits) != 0.0 && value(bits) != 1.0 {
            for (n, power) in powers(value(bits)) {
                let nearest = format.encode(power);
                if power == midpoint(nearest) || power == midpoint(nearest.max(1) - 1) {
                    let x = T::from_raw(bits);
                    assert_bits!(
                        rootmath::pown(x, n),
                        oracle::rounded(Function::Pown, &[x], n)
                    );
                    ties += 1;
                }
            }
        }
        for (n, power) in powers(midpoint(bits)) {
            let x = format.encode(power);
            if rootmath::rootn(format.decode(x), n) == midpoint(bits) {
                let x = T::from_raw(x);
                assert_bits!(
                    rootmath::rootn(x, n),
                    oracle::rounded(Function::Rootn, &[x], n)
                );
            }
        }
    }
    assert!(ties > 100, "only {ties} ties");
}

#[test]
fn integer_powers_and_roots_at_every_tie() {
    check_integer_ties::<f16>();
    check_integer_ties::<bf16>();
}

/// Slices break most ties by a function's rule, or not at all where that is harmless. Single values break
/// each by the `f64` function and the last tier.
fn check_tie_rules<T: Real + Float>() {
    let of = |x: f64| T::from_raw(T::FORMAT.encode(x));
    // Every positive value, and one in sixteen of the negative ones.
    let x = Vec::from_iter(
        (0..1 << 15)
            .chain((1 << 15..1 << 16).step_by(16))
            .map(T::from_raw),
    );
    let check =
        |name: &str, y: f64, single: &dyn Fn(T) -> T, slices: &dyn Fn(slice::On, &mut [T])| {
            let expected = Vec::from_iter(x.iter().map(|&x| single(x)));
            for backend in Backend::available()
                .skip(1)
                .chain([Backend::SCALAR].into_iter().filter(|_| y == 3.0))
            {
                let mut found = x.clone();
                slices(slice::On(backend), &mut found);
                assert_same(
                    &found,
                    &expected,
                    format_args!("{name} with {y} on {backend}"),
                );
            }
        };
    for n in (-17..=18).chain([25]) {
        check("pown", n.into(), &|x| rootmath::pown(x, n), &|on, x| {
            on.pown_in_place(x, n)
        });
    }
    check(
        "square",
        2.0,
        &|x| of(T::FORMAT.decode(x.to_raw()).powi(2)),
        &|on, x| on.pown_in_place(x, 2),
    );
    for value in [
        -16.0, -3.0, -0.5, 1.25, 1.5, 2.0, 2.5, 3.0, 5.0, 12.0, 17.0, 212.0,
    ] {
        let (y, column) = (of(value), vec![of(value); x.len()]);
        let integers = vec![value as i32; x.len()];
        check("pow", value, &|x| rootmath::pow(x, y), &|on, x| {
            on.pow_in_place(x, &column)
        });
        check(
            "pown",
            value,
            &|x| rootmath::pown(x, value as i32),
            &|on, x| on.pown_in_place(x, &integers),
        );
        check("hypot", value, &|x| rootmath::hypot(x, y), &|on, x| {
            on.hypot_in_place(x, y)
        });
        let z = of(159.0);
        check("norm3d", value, &|x| rootmath::norm3d(x, y, z), &|on, x| {
            on.norm3d_in_place(x, y, z)
        });
        #[cfg(feature = "trig")]
        check("atan2", value, &|x| rootmath::atan2(x, y), &|on, x| {
            on.atan2_in_place(x, y)
        });
    }
}

#[test]
fn the_rules_for_ties_agree_with_the_last_tier() {
    check_tie_rules::<f16>();
    check_tie_rules::<bf16>();
}
