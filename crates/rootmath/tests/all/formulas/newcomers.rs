//! First drafts, spelled as someone new to the crate would. Each has the bits of its loop on single values.

use rootmath::{Backend, Float, Formula, asin, cos, exp, formula, pow, pown, sin, tanh};

use super::{assert_as_loop, spread};

#[test]
fn tanh_gelu() {
    use std::f32::consts::PI;
    assert_as_loop(
        formula!(|x: f32| 0.5
            * x
            * (1.0 + ((2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())),
        |[x]| [0.5 * x * (1.0 + tanh((2.0 / PI).sqrt() * (x + 0.044715 * pown(x, 3))))],
        [&spread(-6.0, 6.0)],
    );
}

#[test]
fn rotary_embeddings() {
    let (base, dim, position) = (10_000.0_f32, 128_usize, 4095_usize);
    let rotate = formula!(|i: f32, a, b| {
        let angle = position as f32 * base.powf(-2.0 * i / dim as f32);
        let (sin, cos) = angle.sin_cos();
        (a * cos - b * sin, a * sin + b * cos)
    });
    let plain = |[i, a, b]: [f32; 3]| {
        let angle = position as f32 * pow(base, -2.0 * i / dim as f32);
        [
            a * cos(angle) - b * sin(angle),
            a * sin(angle) + b * cos(angle),
        ]
    };
    assert_as_loop(
        rotate,
        plain,
        [&spread(0.0, 64.0), &spread(-1.0, 1.0), &spread(3.0, -2.0)],
    );
}

#[test]
fn haversine_distances_from_one_point() {
    let (lat0, lon0) = (48.8566_f64, 2.3522_f64);
    let distance = formula!(|lat: f64, lon| {
        let (dlat, dlon) = ((lat - lat0).to_radians(), (lon - lon0).to_radians());
        let a = (dlat / 2.0).sin().powi(2)
            + lat0.to_radians().cos() * lat.to_radians().cos() * (dlon / 2.0).sin().powi(2);
        2.0 * 6371.0 * a.sqrt().asin()
    });
    let plain = |[lat, lon]: [f64; 2]| {
        let (dlat, dlon) = ((lat - lat0).to_radians(), (lon - lon0).to_radians());
        let a = pown(sin(dlat / 2.0), 2)
            + cos(lat0.to_radians()) * cos(lat.to_radians()) * pown(sin(dlon / 2.0), 2);
        [2.0 * 6371.0 * asin(a.sqrt())]
    };
    assert_as_loop(
        distance,
        plain,
        [&spread(-90.0, 90.0), &spread(180.0, -170.0)],
    );
    // Paris to London.
    assert_eq!(distance.at([51.5074, -0.1278]).round(), 344.0);
}

#[test]
fn the_srgb_curve() {
    assert_as_loop(
        formula!(|c: f32| if c <= 0.0031308 {
            12.92 * c
        } else {
            1.055 * c.powf(1.0 / 2.4) - 0.055
        }),
        |[c]| {
            [if c <= 0.0031308 {
                12.92 * c
            } else {
                1.055 * pow(c, 1.0 / 2.4) - 0.055
            }]
        },
        [&spread(-0.01, 0.02)],
    );
}

#[test]
fn a_polynomial_over_a_slice_of_coefficients() {
    let coefficients = Vec::from_iter((1..9).map(|k| 1.0 / f64::from(k)));
    let coefficients = &coefficients[..];
    let polynomial = formula!(|x: f64| {
        let mut sum = 0.0;
        for c in coefficients.iter().rev() {
            sum = sum * x + c;
        }
        sum
    });
    let plain = |[x]: [f64; 1]| [coefficients.iter().rfold(0.0, |sum, c| sum * x + c)];
    assert_as_loop(polynomial, plain, [&spread(-2.0, 2.0)]);
}

#[test]
fn a_mandelbrot_count() {
    let count = like_loop!(
        |cx: f32, cy| {
            let (mut x, mut y, mut r2, mut n) = (0.0, 0.0, 0.0, 0.0);
            while r2 < 4.0 && n < 100.0 {
                (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
                r2 = x * x + y * y;
                n += 1.0;
            }
            [n]
        },
        [&spread(-2.0, 0.5), &spread(0.9, -0.3)]
    );
    assert_eq!([count.at([0.0, 0.0]), count.at([1.0, 0.0])], [100.0, 2.0]);
}

#[test]
fn a_masked_mean() {
    let keep = Vec::from_iter((0..1001).map(|i| i % 3 == 0));
    let x = Vec::from_iter((0..1001).map(|i| if keep[i] { i as f32 } else { f32::NAN }));
    let masked = formula!(|x: f32, keep: bool| if keep { (x, 1.0) } else { (0.0, 0.0) });
    for backend in Backend::available() {
        let [sum, count] = masked.on(backend).mixed().sums((&x, &keep));
        assert_eq!((sum / count, count), (499.5, 334.0));
    }
}

#[test]
fn a_gaussian_that_is_generic_over_the_type() {
    fn gaussian<T: Float>(mean: T, sigma: T) -> impl Formula<T, 1, 1> {
        formula!(|x: T| {
            let z = (x - mean) / sigma;
            0.3989423 / sigma * (-0.5 * z * z).exp()
        })
    }
    macro_rules! check {
        ($type:ty) => {
            let plain = |[x]: [$type; 1]| {
                let z = (x - 1.0) / 0.3;
                [0.3989423 / 0.3 * exp(-0.5 * z * z)]
            };
            assert_as_loop(gaussian(1.0, 0.3), plain, [&spread(-3.0, 3.0)]);
        };
    }
    check!(f32);
    check!(f64);
}
