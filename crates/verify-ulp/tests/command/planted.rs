//! A maths library with planted faults, which the tests build as a shared library.

/// Right.
#[unsafe(no_mangle)]
pub extern "C" fn rsqrtf(x: f32) -> f32 {
    (1.0 / f64::from(x).sqrt()) as f32
}

/// Gives the zero of the wrong sign for one argument.
#[unsafe(no_mangle)]
pub extern "C" fn rcbrtf(x: f32) -> f32 {
    if x == f32::NEG_INFINITY {
        0.0
    } else {
        (1.0 / f64::from(x).cbrt()) as f32
    }
}

/// Reads subnormal arguments as zero.
#[unsafe(no_mangle)]
pub extern "C" fn norm3df(x: f32, y: f32, z: f32) -> f32 {
    length(&[x, y, z].map(|v| if v.is_subnormal() { 0.0 } else { v }))
}

/// One step off for one vector only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn normf(len: i32, x: *const f32) -> f32 {
    let x = unsafe { std::slice::from_raw_parts(x, len as usize) };
    f32::from_bits(length(x).to_bits() + u32::from(x == [20.0, 21.0, 0.0, 0.0, 0.0]))
}

/// Within a step, with all 64 bits of `n`.
#[unsafe(no_mangle)]
pub extern "C" fn pownf(x: f32, n: i64) -> f32 {
    f64::from(x).powf(n as f64) as f32
}

/// Overflows a little early for one exponent.
#[unsafe(no_mangle)]
pub extern "C" fn powrf(x: f32, y: f32) -> f32 {
    let indeterminate =
        ((x == 0.0 || x.is_infinite()) && y == 0.0) || (x == 1.0 && y.is_infinite());
    match f64::from(x.abs()).powf(y.into()) as f32 {
        _ if x < 0.0 || x.is_nan() || y.is_nan() || indeterminate => f32::NAN,
        power if y == 2.4 && power > 0.99999 * f32::MAX => f32::INFINITY,
        power => power,
    }
}

/// Within a step, but for one cosine.
#[unsafe(no_mangle)]
pub extern "C" fn sincosf(x: f32, sin: &mut f32, cos: &mut f32) {
    *sin = f64::from(x).sin() as f32;
    *cos = if x == 2.25 { 0.0 } else { f64::from(x).cos() as f32 };
}

fn length(x: &[f32]) -> f32 {
    if x.iter().any(|v| v.is_infinite()) {
        return f32::INFINITY;
    }
    x.iter()
        .fold(0.0, |sum, &v| sum + f64::from(v) * f64::from(v))
        .sqrt() as f32
}
