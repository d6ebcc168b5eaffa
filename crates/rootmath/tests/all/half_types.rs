//! Every function in half precision, where the risk is rounding twice.

use rootmath::{Backend, On, Real, bf16, f16, slice};
use ulp_check::{Check, Float, Function, Inputs, Shape, assert_bits, oracle};

use crate::calls::functions;
use crate::checks::assert_exact;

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
