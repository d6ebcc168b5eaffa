//! Libraries of single-value functions, called in a loop.

use conformance::operations::{Number, Run};
use itertools::izip;
use num_traits::Float;

use super::{Closure, Wide, done, map, map2};

pub(super) fn std<T: Wide>(name: &str) -> Option<Run<T>> {
    Some(match name {
        "sqrt" => |_, o| map(o, Float::sqrt),
        "rsqrt" => |_, o| map(o, |x| Float::recip(Float::sqrt(x))),
        "cbrt" => |_, o| map(o, Float::cbrt),
        "rcbrt" => |_, o| map(o, |x| Float::recip(Float::cbrt(x))),
        "hypot" => |_, o| map2(o, o.y, Float::hypot),
        "rhypot" => |_, o| map2(o, o.y, |x, y| Float::recip(Float::hypot(x, y))),
        "pow" | "powr" => |_, o| map2(o, o.y, Float::powf),
        "pown" => |_, o| map2(o, o.n, Float::powi),
        "rootn" => |_, o| {
            map2(o, o.n, |x, n| {
                Float::powf(x, Float::recip(T::nearest(n.into())))
            })
        },
        _ => return None,
    })
}

/// The usual way to a half-precision function: widen, call std and round again.
pub(super) fn std_through_f32<T: Number<Wide = f32>>(
    name: &str,
    narrow: impl Fn(f32) -> T + 'static,
) -> Option<Closure<T>> {
    Some(match name {
        "sqrt" => Box::new(move |o| map(o, |x| narrow(x.widen().sqrt()))),
        "rsqrt" => Box::new(move |o| map(o, |x| narrow(x.widen().sqrt().recip()))),
        "cbrt" => Box::new(move |o| map(o, |x| narrow(x.widen().cbrt()))),
        "hypot" => Box::new(move |o| map2(o, o.y, |x, y| narrow(x.widen().hypot(y.widen())))),
        "pow" => Box::new(move |o| map2(o, o.y, |x, y| narrow(x.widen().powf(y.widen())))),
        _ => return None,
    })
}

pub(super) fn pxfm_f32(name: &str) -> Option<Run<f32>> {
    Some(match name {
        "rsqrt" => |_, o| map(o, pxfm::f_rsqrtf),
        "cbrt" => |_, o| map(o, pxfm::f_cbrtf),
        "rcbrt" => |_, o| map(o, pxfm::f_rcbrtf),
        "hypot" => |_, o| map2(o, o.y, pxfm::f_hypotf),
        "pow" | "powr" => |_, o| map2(o, o.y, pxfm::f_powf),
        "norm3d" => |_, o| {
            let all = izip!(&mut *o.d, o.x, o.y, o.z);
            done(all.for_each(|(d, &x, &y, &z)| *d = pxfm::f_hypot3f(x, y, z)))
        },
        _ => return None,
    })
}

pub(super) fn pxfm_f64(name: &str) -> Option<Run<f64>> {
    Some(match name {
        "rsqrt" => |_, o| map(o, pxfm::f_rsqrt),
        "cbrt" => |_, o| map(o, pxfm::f_cbrt),
        "rcbrt" => |_, o| map(o, pxfm::f_rcbrt),
        "hypot" => |_, o| map2(o, o.y, pxfm::f_hypot),
        "pow" | "powr" => |_, o| map2(o, o.y, pxfm::f_pow),
        _ => return None,
    })
}

#[cfg(feature = "core-math")]
pub(super) fn core_math_f32(name: &str) -> Option<Run<f32>> {
    Some(match name {
        "rsqrt" => |_, o| map(o, core_math::rsqrtf),
        "cbrt" => |_, o| map(o, core_math::cbrtf),
        "hypot" => |_, o| map2(o, o.y, core_math::hypotf),
        "pow" | "powr" => |_, o| map2(o, o.y, core_math::powf),
        _ => return None,
    })
}

#[cfg(feature = "core-math")]
pub(super) fn core_math_f64(name: &str) -> Option<Run<f64>> {
    Some(match name {
        "rsqrt" => |_, o| map(o, core_math::rsqrt),
        "cbrt" => |_, o| map(o, core_math::cbrt),
        "hypot" => |_, o| map2(o, o.y, core_math::hypot),
        "pow" | "powr" => |_, o| map2(o, o.y, core_math::pow),
        _ => return None,
    })
}
