//! Operands for the tests of the shared arithmetic, which exact integers judge.

use cpumath_simd::vector::{Simd, Vector};
use dashu_int::IBig;

use super::samples::scattered;
use crate::arith::{DoubleWord, Fraction};
use crate::width::Width;

/// Fractions of at least 2^−64 and of every magnitude, with the limbs that make carries propagate.
pub fn fractions<const N: usize>() -> impl Iterator<Item = Fraction<N>> {
    let edges = [0, 1, 1 << 62, (1 << 63) - 1, 1 << 63, u64::MAX];
    let limbs = edges.map(|first| edges.map(|other| (first, other)));
    let plain = limbs.into_iter().flatten().map(|(first, other)| {
        Fraction(core::array::from_fn(|i| if i == 0 { first } else { other }))
    });
    let mixed = scattered(120).map(|(a, b)| {
        let words = core::array::from_fn(|i| a.to_bits().wrapping_pow(2 * i as u32 + 3));
        Fraction(words).shifted_far((64.0 * b * b * b) as u32)
    });
    plain.chain(mixed).filter(|fraction| fraction.0[0] != 0)
}

/// A double word from 1 to 4, whose low part is `ratio` of the high.
pub fn double_word<S: Simd<T>, T: Width>(s: S, place: f64, ratio: f64) -> DoubleWord<S, T> {
    let high = 4_f64.powf(place);
    let [high, low] = [high, high * ratio].map(|x| Vector::splat(s, T::from_f64(x)));
    DoubleWord { high, low }
}

/// A double word times 2^250.
pub fn scaled<S: Simd<T>, T: Width>(number: DoubleWord<S, T>) -> IBig {
    let word = |x: Vector<S, T>| {
        IBig::try_from(x.lane(0).to_f64() * 2_f64.powi(250)).expect("a finite part")
    };
    word(number.high) + word(number.low)
}

/// Checks an operation on two double words, in both types, fused and not. The second expression makes
/// a product of two [`scaled`] numbers and the number that it should equal. The third bounds their
/// relative difference, from u and the largest ratio of a low part to its high part.
macro_rules! check_double_words {
    (
        |$a:ident, $b:ident| $operation:expr, |$result:ident, $x:ident, $y:ident| $sides:expr,
        |$u:ident, $low:ident| $bound:expr
    ) => {{
        use cpumath_simd::vector::{Scalar, Simd};
        use $crate::testing::{Fused, double_word, scaled, scattered};
        fn check<S: Simd<T>, T: $crate::width::Width>(s: S) {
            for $low in [0.0, T::U, 10.0 * T::U, 1.0 / 256.0] {
                let ($u, mut worst) = (T::U, 0.0_f64);
                for (i, (p, q)) in scattered(4000).enumerate() {
                    let ratio = |bit: usize| if i & bit == 0 { $low } else { -$low };
                    let $a = double_word::<S, T>(s, p, ratio(1));
                    let $b = double_word::<S, T>(s, q, ratio(2));
                    let ($result, $x, $y) = (scaled($operation), scaled($a), scaled($b));
                    let (product, expected) = $sides;
                    let expected = expected << 250_usize;
                    let error = (product - &expected).to_f64().value() / expected.to_f64().value();
                    worst = worst.max(error.abs() / $bound);
                }
                assert!(
                    (0.1..1.0).contains(&worst),
                    "{worst} of the bound at {}",
                    $low
                );
            }
        }
        check::<_, f32>(Scalar);
        check::<_, f32>(Fused);
        check::<_, f64>(Scalar);
        check::<_, f64>(Fused);
    }};
}
pub(crate) use check_double_words;
