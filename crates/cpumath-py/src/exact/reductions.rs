//! The reductions of `rootmath::exact` behind one trait, and their accumulators behind another.

use cpumath_simd::Matrix;
use rootmath::Real;
use rootmath::exact::{self, Accumulator, BytesError, Moments};

/// What a reduction of `N` inputs has gathered so far.
pub trait State<const N: usize>: Default + Clone {
    const BYTES: usize;

    fn add_row<T: Real>(&mut self, inputs: [&[T]; N]);
    fn add_columns<T: Real>(states: &mut [Self], inputs: [Matrix<'_, T>; N]);
    fn absorb(&mut self, other: &Self);
    fn store(&self, bytes: &mut [u8]);
    fn load(bytes: &[u8]) -> Result<Self, BytesError>;
}

macro_rules! state {
    ($type:ty, $inputs:literal: $add:ident, $add_columns:ident($($x:ident),+)) => {
        impl State<$inputs> for $type {
            const BYTES: usize = <$type>::BYTES;

            fn add_row<T: Real>(&mut self, [$($x),+]: [&[T]; $inputs]) {
                self.$add($($x),+);
            }
            fn add_columns<T: Real>(states: &mut [Self], [$($x),+]: [Matrix<'_, T>; $inputs]) {
                exact::$add_columns(states, $($x),+);
            }
            fn absorb(&mut self, other: &Self) {
                self.merge(other);
            }
            fn store(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_bytes());
            }
            fn load(bytes: &[u8]) -> Result<Self, BytesError> {
                Self::from_bytes(bytes)
            }
        }
    };
}

state!(Accumulator, 1: add, add_columns(x));
state!(Accumulator, 2: add_products, add_column_products(x, y));
state!(Moments, 1: add, add_column_moments(x));

/// A reduction of `N` inputs. `None` means that its divisor is not positive. Only the spreads use `ddof`.
pub trait Reduction<const N: usize> {
    type State: State<N>;

    fn of_row<T: Real>(inputs: [&[T]; N], ddof: usize) -> Option<T>;
    /// Writes nothing if there is no result.
    fn of_columns<T: Real>(inputs: [Matrix<'_, T>; N], ddof: usize, out: &mut [T]);
    fn of_state<T: Real>(state: &Self::State, ddof: usize) -> Option<T>;
}

macro_rules! reduction {
    ($name:ident, $state:ty, $inputs:literal: $row:ident, $columns:ident, $finish:ident($($x:ident),+ $(; $ddof:ident)?)) => {
        pub struct $name;

        #[allow(clippy::useless_conversion, reason = "only some results are options already")]
        impl Reduction<$inputs> for $name {
            type State = $state;

            fn of_row<T: Real>([$($x),+]: [&[T]; $inputs], _ddof: usize) -> Option<T> {
                $(let $ddof = _ddof;)?
                exact::$row::<T>($($x),+ $(, $ddof)?).into()
            }
            fn of_columns<T: Real>([$($x),+]: [Matrix<'_, T>; $inputs], _ddof: usize, out: &mut [T]) {
                $(let $ddof = _ddof;)?
                let _ = exact::$columns($($x,)+ $($ddof,)? out);
            }
            fn of_state<T: Real>(state: &$state, _ddof: usize) -> Option<T> {
                $(let $ddof = _ddof;)?
                state.$finish::<T>($($ddof)?).into()
            }
        }
    };
}

reduction!(Sum, Accumulator, 1: sum, column_sums, round(x));
reduction!(Dot, Accumulator, 2: dot, column_dots, round(x, y));
reduction!(Mean, Moments, 1: mean, column_means, mean(x));
reduction!(Variance, Moments, 1: variance, column_variances, variance(x; ddof));
reduction!(StdDev, Moments, 1: std_dev, column_std_devs, std_dev(x; ddof));
