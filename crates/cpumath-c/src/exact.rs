//! The exact sums, and their accumulator.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rootmath::exact::{self, Accumulator};

use crate::declaration::Declaration;
use crate::outcome::Error;

// What the header promises of `cpumath_accumulator` and `CPUMATH_ACCUMULATOR_BYTES`.
const _: () = assert!(size_of::<Accumulator>() <= size_of::<[u64; 144]>());
const _: () = assert!(align_of::<Accumulator>() <= align_of::<u64>());
const _: () = assert!(Accumulator::BYTES == 554);

pub fn declarations() -> Vec<&'static Declaration> {
    let mut all = Vec::new();
    functions! { all, in_each_type:
        /// Σx. This and all that follows is exact until one rounding, so the order of the data does not matter.
        /// A NaN, infinities of both signs, or an infinity times zero give NaN.
        fn exact_sum(x: &[T] [n]) -> T { Ok(exact::sum(x)) }

        /// Σx·y.
        fn exact_dot(x: &[T] [n], y: &[T] [n]) -> T { Ok(exact::dot(x, y)) }

        /// Σx/n, or NaN if n is 0.
        fn exact_mean(x: &[T] [n]) -> Option<T> { Ok(exact::mean(x)) }

        /// Σ(x − mean)²/(n − ddof), or NaN if n ≤ ddof or the data is not finite.
        fn exact_variance(x: &[T] [n], ddof: usize) -> Option<T> { Ok(exact::variance(x, ddof)) }

        /// The root of that exact variance.
        fn exact_std_dev(x: &[T] [n], ddof: usize) -> Option<T> { Ok(exact::std_dev(x, ddof)) }

        /// The sum of each column.
        fn exact_column_sums(m: Matrix<'_, T> [rows cols], out: &mut [T] [cols]) -> () {
            exact::column_sums(m, out);
            Ok(())
        }

        /// The dot product of each column of a with that of b.
        fn exact_column_dots(a: Matrix<'_, T> [rows cols], b: Matrix<'_, T> [rows cols], out: &mut [T] [cols]) -> () {
            exact::column_dots(a, b, out);
            Ok(())
        }

        /// The mean of each column, or NaN if there are no rows.
        fn exact_column_means(m: Matrix<'_, T> [rows cols], out: &mut [T] [cols]) -> () {
            if exact::column_means(m, out).is_none() {
                out.fill(T::NAN);
            }
            Ok(())
        }

        /// The variance of each column, or NaN if rows ≤ ddof.
        fn exact_column_variances(m: Matrix<'_, T> [rows cols], ddof: usize, out: &mut [T] [cols]) -> () {
            if exact::column_variances(m, ddof, out).is_none() {
                out.fill(T::NAN);
            }
            Ok(())
        }

        /// The standard deviation of each column, or NaN if rows ≤ ddof.
        fn exact_column_std_devs(m: Matrix<'_, T> [rows cols], ddof: usize, out: &mut [T] [cols]) -> () {
            if exact::column_std_devs(m, ddof, out).is_none() {
                out.fill(T::NAN);
            }
            Ok(())
        }

        /// Adds each of x to the total.
        fn accumulator_add(x: &[T] [n], total: &mut Accumulator) -> () {
            total.add(x);
            Ok(())
        }

        /// Adds each product x·y to the total.
        fn accumulator_add_products(x: &[T] [n], y: &[T] [n], total: &mut Accumulator) -> () {
            total.add_products(x, y);
            Ok(())
        }

        /// The sum so far, rounded once. The terms may have had any types.
        fn accumulator_round(total: &Accumulator) -> T { Ok(total.round()) }
    }
    functions! { all, once:
        /// Starts a sum of no terms. An accumulator needs this or cpumath_accumulator_from_bytes before any other call.
        fn accumulator_init(total: &mut MaybeUninit<Accumulator>) -> () {
            total.write(Accumulator::new());
            Ok(())
        }

        /// Adds all the terms of the other to the total. Past about 2^2160, which takes 2^112 of the largest
        /// products, it prints a message and returns CPUMATH_ERROR_MEMORY.
        fn accumulator_merge(other: &Accumulator, total: &mut Accumulator) -> () {
            catch_unwind(AssertUnwindSafe(|| total.merge(other))).map_err(|_| Error::Memory)
        }

        /// Stores the total in bytes that are the same on every machine. n must be CPUMATH_ACCUMULATOR_BYTES.
        fn accumulator_to_bytes(total: &Accumulator, bytes: &mut [u8] [n]) -> () {
            *<&mut [u8; Accumulator::BYTES]>::try_from(bytes).map_err(|_| Error::Shape)? = total.to_bytes();
            Ok(())
        }

        /// Reads a stored accumulator. Bytes that are cut short or damaged give CPUMATH_ERROR_ARGUMENT.
        fn accumulator_from_bytes(bytes: &[u8] [n], total: &mut MaybeUninit<Accumulator>) -> () {
            total.write(Accumulator::from_bytes(bytes).map_err(|_| Error::Argument)?);
            Ok(())
        }
    }
    all
}
