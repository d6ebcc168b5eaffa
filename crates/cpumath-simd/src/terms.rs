//! Sums of terms that another crate computes, a block at a time. Not part of the API.

use core::ops::Range;
use core::sync::atomic::AtomicBool;

use cpumath_core::kernels::custom::with_scratch;
use cpumath_core::kernels::order::{block_len, headroom};
use cpumath_core::kernels::pairwise;

use crate::backend::Backend;
use crate::entries::{self, Float};

/// Fills its second argument with the terms from the position in its first.
pub type Terms<'a, T> = &'a dyn Fn(usize, &mut [T]);

/// The sum of the terms in `range`, in the promised order, without its second pass.
pub fn first_pass<T: Float>(backend: Backend, range: Range<usize>, terms: Terms<'_, T>) -> T {
    let overflowed = AtomicBool::new(false);
    by_blocks(range, block_len::<T>(), &mut |start, block| {
        terms(start, block);
        entries::sum::on(backend, block, Some(&overflowed))
    })
}

/// The second pass, for `len` terms whose first was not finite.
#[cold]
pub fn second_pass<T: Float>(backend: Backend, len: usize, terms: Terms<'_, T>) -> T {
    let factor = T::power_of_two(-headroom(len));
    let scaled = |start, block: &mut [T]| {
        terms(start, block);
        backend.scale(factor, block);
    };
    first_pass(backend, 0..len, &scaled) / factor
}

/// [`pairwise`], where `sum` is given room for its block.
pub fn by_blocks<T: Float>(
    range: Range<usize>,
    block: usize,
    sum: &mut dyn FnMut(usize, &mut [T]) -> T,
) -> T {
    let mut total = T::ZERO;
    with_scratch(range.len().min(block), &mut |room| {
        total = pairwise(range.clone(), block, &mut |part| {
            sum(part.start, &mut room[..part.len()])
        });
    });
    total
}

/// Joins the `sum` of each block of `range` as the promised order does. `block` is a power of two.
pub fn pairwise<T: Float>(
    range: Range<usize>,
    block: usize,
    sum: &mut dyn FnMut(Range<usize>) -> T,
) -> T {
    pairwise::sum(range.len(), block, |part| {
        sum(range.start + part.start..range.start + part.end)
    })
}
