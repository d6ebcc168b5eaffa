//! `if` and `while` for each element, against the same text as plain Rust.

#![allow(
    clippy::excessive_precision,
    clippy::needless_late_init,
    clippy::neg_cmp_op_on_partial_ord,
    reason = "these spellings are under test"
)]

use rootmath::{Backend, Formula, formula};

use super::{arguments, assert_as_loop, spread};

/// Both signs, with zeros, infinities and NaNs among them, and a long run of one sign.
fn mixed() -> Vec<f32> {
    let mut x = spread(-4.0, 4.0);
    for (i, special) in [0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1.0]
        .into_iter()
        .enumerate()
    {
        x[7 * i + 3] = special;
    }
    x[100..200].iter_mut().for_each(|x| *x = x.abs());
    x
}

#[test]
fn branches_choose_for_each_element() {
    let (is_on, limit) = (true, 2.0);
    like_loop!(
        |x: f32, y| {
            let a = if x < -1.0 {
                -1.0
            } else if x == 0.0 || limit < x && !(y >= 1.0) {
                y
            } else {
                x * y
            };
            let (b, is_big) = if x != y && is_on {
                (x, 2.0 <= y)
            } else {
                (0.5, false)
            };
            let c: f32 = if is_big == (x > 0.0) || !is_on {
                b
            } else {
                a.abs()
            };
            let [d, e] = if (x > 1.0) ^ (y <= 0.0) {
                [1.0, x]
            } else {
                [y, 2.0]
            };
            [
                a,
                b,
                c,
                d - e,
                f32::from(x.is_finite() & is_on),
                if y.is_infinite() { 1.0 } else { 0.0 },
            ]
        },
        [&mixed(), &Vec::from_iter(mixed().into_iter().rev())]
    );
}

#[test]
fn assignments_change_only_the_lanes_that_reach_them() {
    let steps = [0.5_f32, 1.5, 2.5];
    like_loop!(
        |x: f32| {
            let (mut bins, mut seen, mut both) = ([0.0; 3], false, (0.0, 1.0));
            let late;
            for (k, step) in steps.iter().enumerate() {
                if x > *step {
                    let mut own = 1.0;
                    own += x;
                    if x < step + 1.0 {
                        own *= 2.0;
                        seen = true;
                    }
                    bins[k] += own;
                } else {
                    both.1 -= step;
                }
            }
            for bin in &mut bins {
                if seen {
                    *bin -= 0.25;
                }
            }
            if seen {
                late = 3.0
            } else {
                late = x
            }
            [bins[0], bins[1], bins[2], both.0 + both.1, late]
        },
        [&mixed()]
    );
}

#[test]
fn loops_end_for_each_element() {
    // Collatz's steps, and then nested loops. A lane that was padded with zero would never end.
    let whole = Vec::from_iter((1..=spread::<f64>(0.0, 1.0).len()).map(|n| n as f64));
    like_loop!(
        |start: f64| {
            let (mut n, mut steps, mut inner) = (start, 0.0, 0.0);
            while n != 1.0 {
                if (n / 2.0).fract() == 0.0 {
                    n /= 2.0
                } else {
                    n = 3.0 * n + 1.0
                }
                steps += 1.0;
                let mut rest = n;
                while rest > 100.0 {
                    rest /= 7.0;
                    inner += 1.0;
                }
            }
            [steps, inner]
        },
        [&whole]
    );
}

#[test]
fn an_element_that_has_left_a_loop_never_comes_back() {
    like_loop!(
        |x: f32| {
            let (mut sign, mut n) = (x, 0.0);
            // Asked again, an element that has left would often say yes.
            while {
                let next = if x > 1.0 { sign } else { -sign };
                sign = next;
                next > 0.0 && n < 5.0
            } {
                n += 1.0;
            }
            [n, sign]
        },
        [&mixed()]
    );
}

#[test]
fn a_helpers_loop_ignores_the_lanes_that_do_not_call_it() {
    let halvings = formula!(|mut x: f32| {
        let mut n = 0.0;
        while x != 1.0 {
            x = (x / 2.0).floor();
            n += 1.0;
        }
        (n, x)
    });
    let guarded = formula!(|x: f32| if x >= 1.0 && x < 1e9 {
        let (n, one) = halvings.at(x.floor());
        n * one
    } else {
        -1.0
    });
    let plain = |[x]: [f32; 1]| {
        [if (1.0..1e9).contains(&x) {
            (x as u32).ilog2() as f32
        } else {
            -1.0
        }]
    };
    assert_as_loop(guarded, plain, [&mixed()]);
}

#[test]
fn a_side_that_no_element_takes_does_not_run() {
    let (empty, zero, is_on): (&[f32], _, _) = (&[], std::hint::black_box(0), false);
    like_loop!(
        |x: f32| {
            if x.is_nan() {
                panic!("no element is a NaN");
            }
            let a = if x > 9.0 { empty[0] } else { x };
            let b = if x > 9.0 && x < empty[1] || is_on && x > empty[2] {
                (1 / zero) as f32
            } else {
                1.0
            };
            let c = if is_on { x * empty[3] } else { 0.0 };
            [a, b, c]
        },
        [&spread(1.0, 2.0)]
    );
}

#[test]
fn hard_arguments_are_right_beside_lanes_that_do_not_take_the_side() {
    let [x, y, ..] = arguments::<f64>("pow".parse().unwrap());
    let (by_if, by_select) = (
        formula!(|x: f64, y, choice| if choice > 0.0 { x.pow(y) } else { choice }),
        formula!(|x: f64, y, choice| choice.gt(0.0).select(x.pow(y), choice)),
    );
    let choice = Vec::from_iter((0..x.len()).map(|i| (i * i % 7) as f64 - 1.0));
    let plain = |[x, y, choice]: [f64; 3]| {
        [if choice > 0.0 {
            rootmath::pow(x, y)
        } else {
            choice
        }]
    };
    assert_as_loop(by_if, plain, [&x, &y, &choice]);
    assert_as_loop(by_select, plain, [&x, &y, &choice]);
}

#[test]
fn code_on_captured_data_stays_plain_rust() {
    #[derive(Clone, Copy)]
    enum Mode {
        Scale(f32),
        Off,
    }
    struct Settings(Vec<f32>);
    impl Settings {
        fn exp(&self) -> f32 {
            self.0[0]
        }
        fn max(&self, k: usize) -> f32 {
            self.0[k]
        }
    }
    let (settings, bias, count) = (&Settings(vec![2.0, 3.0, 5.0]), Some(0.25_f32), 5_usize);
    for mode in [Mode::Scale(3.0), Mode::Off] {
        like_loop!(
            |x: f32, y| {
                const STEP: f32 = 0.5;
                let (mut sum, mut taken, mut weights) = (x, 0, settings.0.iter());
                'items: for (i, item) in [x, y, x * y].iter().enumerate() {
                    if i == count.min(2) {
                        break 'items;
                    }
                    sum += item * weights.next().unwrap() + i.pow(2) as f32;
                    taken += 1;
                }
                while taken < 4 {
                    taken += 1;
                    sum *= STEP;
                }
                if let Some(bias) = bias
                    && taken > 0
                {
                    sum -= bias;
                }
                let scaled = match mode {
                    Mode::Scale(factor) if factor > 0.0 => factor * sum,
                    Mode::Scale(_) => return [x, y],
                    Mode::Off => 0.0,
                };
                let mut both = [scaled, settings.exp() + settings.max(1)];
                both.swap(0, 1);
                both
            },
            [&mixed(), &spread(0.0, 1.0)]
        );
    }
}

#[test]
fn another_macro_may_supply_parts_of_a_formula() {
    macro_rules! scaled {
        ($type:ty, $factor:expr) => {
            formula!(|x: $type| x * $factor)
        };
    }
    macro_rules! twice {
        ($x:expr) => {
            $x.abs() * 2.0
        };
    }
    assert_eq!(scaled!(f64, 1.0 + 2.0).at(2.0), 6.0);
    let scope = 3.0;
    assert_eq!(
        formula!(|x: f32| twice!(if x < 0.0 { x - scope } else { 0.0 })).at(-1.0),
        8.0
    );
}

#[test]
fn literals_of_a_generic_formula_are_rounded_once() {
    fn steps<T: rootmath::Float>(t: T, other: f64) -> impl Formula<T, 1, 5> {
        formula!(|x: T| {
            // Rounding this to `f64` first would give a tie in `f32`, which goes down.
            let above_tie = 1.00000005960464477539062501;
            let mut sum = 0.0;
            for c in [0.1, 0.7] {
                sum = sum * x + T::from_f64(c);
            }
            let chosen = if 0.5 < x && other > 0.1 { 1.0 / 3.0 } else { t };
            (
                above_tie,
                sum,
                chosen,
                t * x - t.powf(0.3) * 0.1,
                2.0.powf(x) + T::from_f64(0.1 * other),
            )
        })
    }
    macro_rules! check {
        ($type:ty) => {
            let (x, t): ($type, $type) = (0.75, 1.7);
            let due = [
                1.00000005960464477539062501,
                0.1 * x + 0.7,
                1.0 / 3.0,
                t * x - rootmath::pow(t, 0.3) * 0.1,
                rootmath::pow(2.0, x) + (0.1 * 0.3_f64) as $type,
            ];
            assert_eq!(steps(t, 0.3).at(x), due);
        };
    }
    check!(f32);
    check!(f64);
    assert!(steps(1.0_f32, 0.3).at(1.0)[0] > 1.0);
}

#[test]
fn several_sums_are_those_of_each_result() {
    let terms = formula!(|x: f64, y| (x, x * y, x > y, y * 1e308));
    for len in [0, 1, 15, 16, 17, 33, 2048, 2049, 7000] {
        let x = Vec::from_iter((0..len).map(|i| 1.0 / f64::from(i + 3)));
        // The last sum overflows in its lanes, but not in all.
        let y = Vec::from_iter((0..len).map(|i| if i % 2 == 0 { 0.9 } else { -0.9 }));
        let results = Vec::from_iter(x.iter().zip(&y).map(|(&x, &y)| terms.at((x, y))));
        let due =
            [0, 1, 2, 3].map(|o| cpumath_simd::sum(&Vec::from_iter(results.iter().map(|r| r[o]))));
        assert!(due.iter().all(|sum| sum.is_finite()));
        for backend in Backend::available() {
            assert_eq!(terms.on(backend).sums([&x, &y]), due, "{len} on {backend}");
        }
    }
    assert!(
        formula!(|x: f32| x.floor())
            .sum([&[-0.0; 16]])
            .is_sign_positive()
    );
}
