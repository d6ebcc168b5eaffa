//! The methods of captured scalars are ours, and not the platform's.

use std::sync::{Arc, LazyLock};

use rootmath::{Formula, formula};

use super::{arguments, assert_as_loop, spread};
use crate::checks::assert_same;

/// Checks `t.method(…)` on captured scalars, on values and as `f32::method(t, …)`, for hard arguments too.
macro_rules! assert_ours {
    ($type:ty: $($function:literal, |$t:ident, $u:pat_param| $method:ident($($argument:expr),*) = $due:expr;)*) => {$(
        let [first, second, ..] = arguments::<$type>($function.parse().unwrap());
        for (&$t, &$u) in first.iter().zip(&second) {
            let all = formula!(|x: $type| {
                [$t.$method($($argument),*), <$type>::$method($t $(, $argument)*), x.$method($($argument),*)]
            });
            assert_same(&all.at($t), &[$due; 3], format_args!("{} of {:?}", stringify!($method), $t));
        }
    )*};
}

macro_rules! every_method {
    ($type:ty) => {
        assert_ours! { $type:
            "acos", |t, _| acos() = rootmath::acos(t);
            "acosh", |t, _| acosh() = rootmath::acosh(t);
            "asin", |t, _| asin() = rootmath::asin(t);
            "asinh", |t, _| asinh() = rootmath::asinh(t);
            "atan", |t, _| atan() = rootmath::atan(t);
            "atan2", |t, u| atan2(u) = rootmath::atan2(t, u);
            "atanh", |t, _| atanh() = rootmath::atanh(t);
            "cbrt", |t, _| cbrt() = rootmath::cbrt(t);
            "cos", |t, _| cos() = rootmath::cos(t);
            "cosh", |t, _| cosh() = rootmath::cosh(t);
            "erf", |t, _| erf() = rootmath::erf(t);
            "erfc", |t, _| erfc() = rootmath::erfc(t);
            "exp", |t, _| exp() = rootmath::exp(t);
            "exp2", |t, _| exp2() = rootmath::exp2(t);
            "expm1", |t, _| exp_m1() = rootmath::expm1(t);
            "hypot", |t, u| hypot(u) = rootmath::hypot(t, u);
            "log", |t, _| ln() = rootmath::log(t);
            "log1p", |t, _| ln_1p() = rootmath::log1p(t);
            "pow", |t, u| log(u) = rootmath::log(t) / rootmath::log(u);
            "log10", |t, _| log10() = rootmath::log10(t);
            "log2", |t, _| log2() = rootmath::log2(t);
            "pow", |t, u| powf(u) = rootmath::pow(t, u);
            "pow", |t, _| powf(2.0) = rootmath::pow(t, 2.0);
            "pow", |t, _| powi(7) = rootmath::pown(t, 7);
            "pow", |t, _| powi(2) = rootmath::pown(t, 2);
            "sin", |t, _| sin() = rootmath::sin(t);
            "sinh", |t, _| sinh() = rootmath::sinh(t);
            "tan", |t, _| tan() = rootmath::tan(t);
            "tanh", |t, _| tanh() = rootmath::tanh(t);
            "sin", |t, _| to_degrees() = t * (180.0 / std::f64::consts::PI) as $type;
            "sin", |t, _| to_radians() = t * (std::f64::consts::PI / 180.0) as $type;
            "atan2", |t, u| copysign(u) = if u.is_nan() { u } else { t.copysign(u) };
            "atan2", |t, _| signum() = t.signum();
            "atan2", |t, _| fract() = t.fract();
        }
        for t in arguments::<$type>("sin".parse().unwrap())
            .into_iter()
            .next()
            .unwrap()
        {
            let due = [rootmath::sin(t), rootmath::cos(t)];
            assert_same(
                &formula!(|_: $type| t.sin_cos()).at(0.0),
                &due,
                format_args!("{t:?}"),
            );
        }
    };
}

#[test]
fn every_method_of_std_that_may_vary_is_ours() {
    every_method!(f32);
    every_method!(f64);
    // Rust's software `fmaf` is reported to misround this.
    let [a, b, c] = [0x9700_0800, 0x1cff_f001, 0x0001_0002].map(f32::from_bits);
    assert_eq!(
        formula!(|_: f32| a.mul_add(b, c)).at(0.0).to_bits(),
        0x0001_0001
    );
}

#[test]
fn every_way_to_reach_a_scalar_leads_to_ours() {
    use rootmath as renamed;
    // std's `powi` multiplies step by step, and so misrounds this.
    static SHARED: LazyLock<f64> = LazyLock::new(|| 1.1);
    let (t, due) = (*SHARED, rootmath::pown(*SHARED, 100));
    assert_ne!(t.powi(std::hint::black_box(100)), due);
    let (list, boxed, twice) = (&vec![(0, t)], &Arc::new(t), &&t);
    let all = formula!(|_: f64| {
        let mut own = t;
        own *= 1.0;
        [
            SHARED.powi(100),
            list[0].1.powi(100),
            boxed.powi(100),
            twice.powi(100),
            own.powi(100),
            own.pown(100),
            (t + 0.0).powi(100),
            1.1_f64.powi(100),
            f64::from_bits(t.to_bits()).powi(100),
            rootmath::pown(t, 100),
            renamed::pown(t, 100),
            ::rootmath::pown(t, 100),
        ]
    });
    assert_eq!(all.at(0.0), [due; 12]);
}

#[test]
fn a_pointer_to_a_float_keeps_its_own_methods() {
    struct Metres(f32);
    impl std::ops::Deref for Metres {
        type Target = f32;
        fn deref(&self) -> &f32 {
            &self.0
        }
    }
    impl Metres {
        fn centimetres(&self) -> f32 {
            100.0 * self.0
        }
    }
    let length = &Metres(4.0);
    assert_eq!(
        formula!(|x: f32| x * length.centimetres() + length.sqrt()).at(2.0),
        802.0
    );
}

#[test]
fn min_and_max_of_scalars_skip_a_nan_and_order_zeros() {
    for (t, u, least, greatest) in [
        (0.0, -0.0, -0.0, 0.0),
        (-0.0, 0.0, -0.0, 0.0),
        (f32::NAN, 1.0, 1.0, 1.0),
        (-1.0, f32::NAN, -1.0, -1.0),
        (f32::NAN, f32::NAN, f32::NAN, f32::NAN),
        (2.0, 1.0, 1.0, 2.0),
    ] {
        let got = formula!(|_: f32| (t.min(u), t.max(u), f32::min(t, u))).at(0.0);
        assert_same(&got, &[least, greatest, least], format_args!("{t} and {u}"));
    }
    // Beside a value, a NaN is never dropped.
    let t = f32::NAN;
    assert!(formula!(|x: f32| t.min(x)).at(1.0).is_nan());
}

#[test]
fn a_remembered_result_belongs_to_its_function_and_arguments() {
    // Which calls come first changes from vector to vector, and there are more than are remembered.
    let t = 0.7_f64;
    let waves = formula!(|x: f64| {
        let mut sum = if x > 0.0 {
            t.sin()
        } else {
            t.cos() + t.powi(3)
        };
        sum += t.powi(4) + t.hypot(1.0);
        for k in 0..20 {
            sum += x * (t * k as f64).sin();
        }
        sum
    });
    let plain = |[x]: [f64; 1]| {
        use rootmath::{cos, hypot, pown, sin};
        let first = if x > 0.0 { sin(t) } else { cos(t) + pown(t, 3) };
        let start = first + (pown(t, 4) + hypot(t, 1.0));
        [(0..20).fold(start, |sum, k| sum + x * sin(t * f64::from(k)))]
    };
    let mut x = spread(-1.0, 1.0);
    x.sort_by(f64::total_cmp);
    assert_as_loop(waves, plain, [&x]);
}
