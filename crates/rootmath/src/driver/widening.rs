//! A function in one type, by way of the next wider type: `f32` by `f64`, and the half types by `f32`.
//!
//! Every midpoint of the narrower type is a value of the wider one. So the correctly rounded wider
//! result is on the same side of each midpoint as the exact result, and can be rounded again, unless it
//! is that midpoint. Such a *tie* is broken by the `f64` result if that differs, and else by the last tier.
//! On slices of a half type, a function may first break most of them on vectors, by a rule of its own.

use cpumath_core::Float;
use cpumath_simd::Backend;

use super::entry::Compiled;
use super::function::Callable;
use super::operand::{Operand, lanes_to_f64, part, reborrow, values_at, write};
use super::precision::Precision;
use super::single;
use crate::arith::Format;

/// Ties are rare, so a block that has one is searched on vectors first, this many elements at a time.
const SEARCH: usize = 64;

/// A type whose functions can be computed in a wider one.
pub trait Narrow: Copy {
    type Wider: Precision;
    const FORMAT: Format;

    fn widened(self) -> Self::Wider;
    /// To nearest, ties to even.
    fn rounded(value: Self::Wider) -> Self;
    /// True for every midpoint of this type, and false for their neighbours.
    fn may_tie(value: Self::Wider) -> bool;

    fn widen_all(backend: Backend, values: &[Self], out: &mut [Self::Wider]);
    /// Rounds each of `values`, and says whether any [may tie](Self::may_tie).
    fn round_all(backend: Backend, values: &[Self::Wider], out: &mut [Self]) -> bool;

    /// Applies the function's rule for ties, in the half types. Returns whether any may remain.
    #[inline]
    fn apply_tie_rule<F: Callable<N, M>, const N: usize, const M: usize>(
        _: F,
        _: Backend,
        _: &[Operand<'_, Self::Wider>; N],
        _: [&mut [Self::Wider]; M],
    ) -> bool {
        true
    }
}

impl Narrow for f32 {
    type Wider = f64;
    const FORMAT: Format = Format::of::<f32>();

    #[inline]
    fn widened(self) -> f64 {
        self.into()
    }

    #[inline]
    fn rounded(value: f64) -> f32 {
        value as f32
    }

    /// It is also true of every finite value past the last midpoint.
    #[inline]
    fn may_tie(value: f64) -> bool {
        let nearest = f64::from(value as f32);
        let mirrored = value + value - nearest;
        (nearest != value) & (f64::from(mirrored as f32) == mirrored)
    }

    fn widen_all(_: Backend, values: &[f32], out: &mut [f64]) {
        for (out, &value) in out.iter_mut().zip(values) {
            *out = value.into();
        }
    }

    fn round_all(_: Backend, values: &[f64], out: &mut [f32]) -> bool {
        // Without an early exit, this loop vectorises.
        let mut has_tie = false;
        for (out, &value) in out.iter_mut().zip(values) {
            *out = value as f32;
            has_tie |= Self::may_tie(value);
        }
        has_tie
    }
}

/// The results in `E` for single values of that type, which the caller has widened.
#[inline]
pub fn value<E: Narrow, F: Callable<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: impl FnOnce() -> Backend,
    inputs: [E::Wider; N],
) -> [E; M] {
    if let Some(results) = single::by_one_operation(f, inputs) {
        return results.map(E::rounded);
    }
    let backend = backend();
    let results = single::value(f, || backend, inputs);
    if results.into_iter().any(E::may_tie) {
        break_tie(f, backend, inputs, results)
    } else {
        results.map(E::rounded)
    }
}

/// Rounds the wider `results` of `inputs` as if they had not been rounded before.
#[cold]
#[inline(never)]
fn break_tie<E: Narrow, F: Callable<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: [E::Wider; N],
    results: [E::Wider; M],
) -> [E; M] {
    let inputs = lanes_to_f64(inputs, F::TAKES_INTEGER);
    let closer = if const { E::Wider::BITS < 64 } {
        f.value_f64(backend, inputs)
    } else {
        results.map(Float::to_f64)
    };
    core::array::from_fn(|k| {
        let (result, size) = (results[k], results[k].to_f64().abs());
        E::rounded(if !E::may_tie(result) {
            result
        } else if closer[k].abs() > size {
            E::Wider::from_word(result.to_word() + 1)
        } else if closer[k].abs() < size {
            E::Wider::from_word(result.to_word() - 1)
        } else {
            E::Wider::from_f64(f.exact(E::FORMAT, inputs)[k])
        })
    })
}

/// The function on slices of `E`.
#[inline]
pub fn slices<E: Narrow, F: Callable<N, M>, const N: usize, const M: usize>(
    f: F,
    backend: Backend,
    inputs: &[Operand<'_, E>; N],
    outputs: [&mut [E]; M],
) {
    let steps = Steps {
        compute: &|inputs, results| E::Wider::slices(f, backend, inputs, results),
        apply_tie_rule: &|inputs, results| E::apply_tie_rule(f, backend, inputs, results),
        break_tie: &|inputs, results| break_tie(f, backend, inputs, results),
    };
    // A short call should not pay for clearing long buffers. Five of the longest stay in the first-level
    // cache. An unoptimised build keeps several copies of each on the stack.
    let len = outputs[0].len();
    if const { E::Wider::BITS == 64 && !cfg!(unoptimized) } {
        // Only a slow tier comes here, and every program links it: one length keeps the code small.
        in_blocks::<E, N, M, 64>(&steps, backend, inputs, outputs);
    } else if const { cfg!(unoptimized) } || len <= 32 {
        in_blocks::<E, N, M, 32>(&steps, backend, inputs, outputs);
    } else if len <= 256 {
        in_blocks::<E, N, M, 256>(&steps, backend, inputs, outputs);
    } else {
        in_blocks::<E, N, M, 1024>(&steps, backend, inputs, outputs);
    }
}

/// What [`in_blocks`] asks of a function. As these are trait objects, all functions share its code.
#[allow(clippy::type_complexity, reason = "each type is used once")]
struct Steps<'a, E: Narrow, const N: usize, const M: usize> {
    compute: &'a dyn Fn(&[Operand<'_, E::Wider>; N], [&mut [E::Wider]; M]),
    apply_tie_rule: &'a dyn Fn(&[Operand<'_, E::Wider>; N], [&mut [E::Wider]; M]) -> bool,
    break_tie: &'a dyn Fn([E::Wider; N], [E::Wider; M]) -> [E; M],
}

/// Aligned, so that no vector in it straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Buffer<T, const LEN: usize>([T; LEN]);

#[inline(never)]
fn in_blocks<E: Narrow, const N: usize, const M: usize, const LEN: usize>(
    steps: &Steps<'_, E, N, M>,
    backend: Backend,
    inputs: &[Operand<'_, E>; N],
    mut outputs: [&mut [E]; M],
) {
    let mut columns = [Buffer([E::Wider::ZERO; LEN]); N];
    let mut results = [Buffer([E::Wider::ZERO; LEN]); M];
    let total = outputs[0].len();
    for start in (0..total).step_by(LEN) {
        let len = LEN.min(total - start);
        let (inputs, mut outputs) = part(inputs, &mut outputs, start..start + len);
        let mut wider = [Operand::InPlace; N];
        for ((wider, operand), Buffer(column)) in wider.iter_mut().zip(&inputs).zip(&mut columns) {
            *wider = match *operand {
                Operand::Slice(_) | Operand::InPlace => {
                    E::widen_all(
                        backend,
                        operand.first().unwrap_or(outputs[0]),
                        &mut column[..len],
                    );
                    Operand::Slice(&column[..len])
                }
                Operand::Value(value) => Operand::Value(value.widened()),
                Operand::Integers(values) => Operand::Integers(values),
                Operand::Integer(value) => Operand::Integer(value),
            };
        }
        let mut results = results
            .each_mut()
            .map(|Buffer(results)| &mut results[..len]);
        (steps.compute)(&wider, reborrow(&mut results));
        if round_range(backend, &results, &mut outputs, 0..len)
            && (steps.apply_tie_rule)(&wider, reborrow(&mut results))
        {
            round_with_ties(steps, backend, &wider, &results, &mut outputs);
        }
    }
}

/// [`Narrow::round_all`] on the same `range` of each output.
#[inline]
fn round_range<E: Narrow, const M: usize>(
    backend: Backend,
    results: &[&mut [E::Wider]; M],
    outputs: &mut [&mut [E]; M],
    range: core::ops::Range<usize>,
) -> bool {
    let mut has_tie = false;
    for (results, output) in results.iter().zip(outputs) {
        has_tie |= E::round_all(backend, &results[range.clone()], &mut output[range.clone()]);
    }
    has_tie
}

#[inline(never)]
fn round_with_ties<E: Narrow, const N: usize, const M: usize>(
    steps: &Steps<'_, E, N, M>,
    backend: Backend,
    inputs: &[Operand<'_, E::Wider>; N],
    results: &[&mut [E::Wider]; M],
    outputs: &mut [&mut [E]; M],
) {
    let len = outputs[0].len();
    for start in (0..len).step_by(SEARCH) {
        let range = start..len.min(start + SEARCH);
        if round_range(backend, results, outputs, range.clone()) {
            for i in range {
                let wider = results.each_ref().map(|results| results[i]);
                if wider.into_iter().any(E::may_tie) {
                    write(
                        outputs,
                        i,
                        (steps.break_tie)(values_at(inputs, &[], i), wider),
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_midpoint_is_found_and_its_neighbours_are_not() {
        let may_tie = f32::may_tie;
        for below in [
            0.0,
            1e-40,
            1.0_f32.next_down(),
            1.0,
            1.0_f32.next_up(),
            f32::MAX,
        ] {
            let above = f64::from(below.next_up()).min(2_f64.powi(128));
            let midpoint = (f64::from(below) + above) / 2.0;
            assert!(may_tie(midpoint) && may_tie(-midpoint), "{below}");
            assert!(
                !may_tie(midpoint.next_down()) && !may_tie(below.into()),
                "{below}"
            );
        }
    }
}
