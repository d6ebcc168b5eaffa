//! What the probes of the inverse trigonometric functions share.

use cpumath_simd::vector::Simd;

use crate::arith::DoubleWord;
use crate::cores::arc::double_word::Arc;
use crate::tables::layout::ArcSeries;
use crate::width::Width;

/// A reduced angle with the sign of `like`. Its t must be within the radius of the series.
pub fn aligned<S: Simd<T>, T: Width, const N: usize>(
    arc: Arc<S, T, N>,
    f: &ArcSeries<T, N>,
    like: f64,
) -> Arc<S, T, N> {
    assert!(arc.t.high.lane(0).to_f64().abs() <= f.radius);
    let own = (arc.whole.high + arc.t.high).lane(0).to_f64();
    let sign = T::from_f64(own.signum() * like.signum());
    let [whole, t] = [arc.whole, arc.t].map(|DoubleWord { high, low }| DoubleWord {
        high: high * sign,
        low: low * sign,
    });
    Arc { whole, t }
}
