//! First drafts, each beside its plain loop on the standard library.

use std::f32::consts::PI;
use std::hint::black_box;

use itertools::izip;
use rootmath::{Float, Formula, formula};

use crate::race::{race_on, scattered};

const LENGTHS: &[usize] = &[1 << 14];
const PLAIN: &str = "the plain loop";

/// Races one closure as a formula and as plain Rust, on inputs from these ranges.
macro_rules! both_ways {
    ($name:expr, |$first:ident: $type:ty $(, $other:ident)*| $body:expr, $ranges:expr) => {
        race_on::<$type>(
            LENGTHS,
            between(&$ranges),
            ($name, &|[$first, $($other,)* .., out]| {
                formula!(|$first: $type $(, $other)*| $body).map([$first $(, $other)*], [out])
            }),
            &[(PLAIN, &|[$first, $($other,)* .., out]| {
                for (&mut $first, $(&mut $other,)* out) in izip!($first, $($other,)* out) {
                    *out = $body;
                }
            })],
        )
    };
}

/// Scatters each buffer over its range.
fn between(ranges: &[(f64, f64)]) -> impl Fn(usize, usize) -> f64 {
    |k, i| {
        let (from, to) = ranges[k % ranges.len()];
        from + (to - from) * scattered(5 * i + k)
    }
}

fn rotary() {
    let (base, dim, position) = black_box((10_000.0_f32, 128_usize, 4095_usize));
    let rotate = formula!(|i: f32, a, b| {
        let (sin, cos) = (position as f32 * base.powf(-2.0 * i / dim as f32)).sin_cos();
        (a * cos - b * sin, a * sin + b * cos)
    });
    race_on::<f32>(
        LENGTHS,
        |k, i| {
            if k == 0 {
                (i % 64) as f64
            } else {
                scattered(5 * i + k)
            }
        },
        ("rotary", &|[i, a, b, c, d]| rotate.map([i, a, b], [c, d])),
        &[(PLAIN, &|[i, a, b, c, d]| {
            for (&mut i, &mut a, &mut b, c, d) in izip!(i, a, b, c, d) {
                let (sin, cos) = (position as f32 * base.powf(-2.0 * i / dim as f32)).sin_cos();
                (*c, *d) = (a * cos - b * sin, a * sin + b * cos);
            }
        })],
    );
}

fn mandelbrot(name: &str, points: impl Fn(usize, usize) -> f64) {
    macro_rules! count {
        ($($wrapper:ident)?) => {
            $($wrapper!)?(|cx: f64, cy: f64| {
                let (mut x, mut y, mut r2, mut n) = (0.0, 0.0, 0.0, 0.0);
                while r2 < 4.0 && n < 100.0 {
                    (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
                    r2 = x * x + y * y;
                    n += 1.0;
                }
                n
            })
        };
    }
    let (ours, plain) = (count!(formula), count!());
    race_on::<f64>(
        LENGTHS,
        points,
        (name, &|[x, y, out, ..]| ours.map([x, y], [out])),
        &[(PLAIN, &|[x, y, out, ..]| {
            izip!(x, y, out).for_each(|(x, y, out)| *out = plain(*x, *y))
        })],
    );
}

fn masked_mean() {
    let keep = Vec::from_iter((0..LENGTHS[0]).map(|i| scattered(i) < 0.5));
    let masked = formula!(|x: f32, keep: bool| if keep { (x, 1.0) } else { (0.0, 0.0) });
    race_on::<f32>(
        &[16, LENGTHS[0]],
        between(&[(0.0, 1.0)]),
        ("masked mean", &|[x, ..]| {
            let [sum, count] = masked.mixed().sums((&x, &keep[..x.len()]));
            black_box(sum / count);
        }),
        &[(PLAIN, &|[x, ..]| {
            let (mut sum, mut count) = (0.0, 0.0);
            for (&mut x, &keep) in izip!(x, &keep) {
                sum += if keep { x } else { 0.0 };
                count += if keep { 1.0 } else { 0.0 };
            }
            black_box(sum / count);
        })],
    );
}

fn gaussian<T: Float>(exp: impl Fn(T) -> T) {
    let [mean, sigma, peak, half] = black_box([1.0, 0.3, 0.3989423, 0.5].map(T::from_f64));
    let density = formula!(|x: T| {
        let z = (x - mean) / sigma;
        0.3989423 / sigma * (-0.5 * z * z).exp()
    });
    race_on::<T>(
        LENGTHS,
        between(&[(0.0, 2.0)]),
        ("Gaussian", &|[x, out, ..]| density.map([x], [out])),
        &[(PLAIN, &|[x, out, ..]| {
            for (&mut x, out) in izip!(x, out) {
                let z = (x - mean) / sigma;
                *out = peak / sigma * exp(-half * z * z);
            }
        })],
    );
}

pub fn all() {
    both_ways!(
        "tanh-GELU",
        |x: f32| 0.5 * x * (1.0 + ((2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh()),
        [(-4.0, 4.0)]
    );
    rotary();
    let (lat0, lon0) = black_box((48.8566_f64, 2.3522_f64));
    both_ways!(
        "haversine",
        |lat: f64, lon| {
            let (dlat, dlon) = ((lat - lat0).to_radians(), (lon - lon0).to_radians());
            let a = (dlat / 2.0).sin().powi(2)
                + lat0.to_radians().cos() * lat.to_radians().cos() * (dlon / 2.0).sin().powi(2);
            2.0 * 6371.0 * a.sqrt().asin()
        },
        [(-90.0, 90.0), (-180.0, 180.0)]
    );
    for (name, brightest) in [("sRGB", 1.0), ("sRGB, dark", 0.0032)] {
        both_ways!(
            name,
            |c: f32| if c <= 0.0031308 {
                12.92 * c
            } else {
                1.055 * c.powf(1.0 / 2.4) - 0.055
            },
            [(0.0, brightest)]
        );
    }
    let coefficients = black_box(&[0.5, 0.25, -0.125, 0.1, 0.3, -0.7, 0.01, 0.2][..]);
    both_ways!(
        "polynomial",
        |x: f64| {
            let mut sum = 0.0;
            for c in coefficients.iter().rev() {
                sum = sum * x + c;
            }
            sum
        },
        [(-1.0, 1.0)]
    );
    // The rows of a picture, and then points of which all but one in 50 leave at once.
    mandelbrot("Mandelbrot", |k, i| {
        [(i % 128) as f64 / 42.0 - 2.0, (i / 128) as f64 / 53.0 - 1.2][k % 2]
    });
    mandelbrot("Mandelbrot, far", |k, i| {
        if scattered(i) < 0.02 {
            0.1
        } else {
            2.0 + scattered(i + k)
        }
    });
    masked_mean();
    gaussian(f32::exp);
    gaussian(f64::exp);
}
