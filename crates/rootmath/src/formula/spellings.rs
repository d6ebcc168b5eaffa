//! Our functions by the names that std has for them.

use super::lanes::Lanes;
use super::methods::{InFormula, Number};
use super::value::{Operand, Value};
use crate::forms::Float;

/// Methods that differ from ours only in their names.
macro_rules! spellings {
    ($($feature:literal, $name:ident = $ours:ident -> $result:tt, $x:literal => $example:expr;)*) => {$(
        #[cfg(feature = $feature)]
        impl<L: Lanes, V: Float> Value<L, V> {
            #[doc = concat!(
                "[`", stringify!($ours), "`](Self::", stringify!($ours), "), by std's name for it.\n\n",
                "```\n# use rootmath::{Formula, formula};\nassert_eq!(formula!(|x: f32| x.", stringify!($name),
                "()).at(", stringify!($x), "), ", stringify!($example), ");\n```"
            )]
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            #[must_use]
            pub fn $name(self) -> spellings!(@results $result, Self) {
                self.$ours()
            }
        }

        #[cfg(feature = $feature)]
        impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
            #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
            pub fn $name(self) -> spellings!(@results $result, V) {
                self.$ours()
            }
        }
    )*};
    (@results 1, $type:ty) => { $type };
    (@results 2, $type:ty) => { ($type, $type) };
}

spellings! {
    "exp-log", exp_m1 = expm1 -> 1, 1e-10 => 1e-10;
    "exp-log", ln = log -> 1, 1.0 => 0.0;
    "exp-log", ln_1p = log1p -> 1, 1e-10 => 1e-10;
    "trig", sin_cos = sincos -> 2, 0.0 => [0.0, 1.0];
}

impl<L: Lanes, T: Float> Value<L, T> {
    /// [`pown`](Self::pown), by std's name for it. A square is one multiplication.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.powi(3)).at(-2.0), -8.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn powi(self, n: i32) -> Self {
        InFormula::everywhere(self).powi(n)
    }

    /// [`pow`](Self::pow), by std's name for it. Either side may be a scalar. A square is one multiplication.
    ///
    /// ```
    /// # use rootmath::{Formula, formula};
    /// assert_eq!(formula!(|x: f32| x.powf(2.0) + 10_f32.powf(x)).at(3.0), 1009.0);
    /// ```
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    #[must_use]
    pub fn powf(self, y: impl Operand<L, T>) -> Self {
        InFormula::everywhere(self).powf(y)
    }
}

impl<V: Number, const OPEN: bool> InFormula<'_, V, OPEN> {
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn powi(self, n: i32) -> V {
        if n == 2 { self.square() } else { self.pown(n) }
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn powf(self, y: impl Operand<V::Lanes, V::Float>) -> V {
        let two = cpumath_core::Float::from_f64(2.0);
        if y.scalar() == Some(two) {
            self.square()
        } else {
            self.pow(y)
        }
    }

    /// std's `log`, which is a quotient of natural logarithms there too.
    #[cfg(feature = "exp-log")]
    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    pub fn log_to_base(self, base: impl Operand<V::Lanes, V::Float>) -> V {
        let base = self.with(V::of(Value(self.beside(base))));
        V::of(self.log().value() / base.log().value())
    }

    #[cfg_attr(not(any(unoptimized, debug_assertions)), inline(always))]
    fn square(self) -> V {
        V::of(self.number.value() * self.number.value())
    }
}
