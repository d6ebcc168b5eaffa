//! Working memory on the stack.

use crate::Float;

/// Runs `job` on `len` zeros that start on a cache line. They may take up to 88 KiB.
///
/// Safe code must clear a buffer before it uses it, so the buffer comes in several sizes.
#[inline]
pub fn with_scratch<T: Float>(len: usize, job: &mut dyn FnMut(&mut [T])) {
    let sized = match size_of::<T>() * len {
        0 => return job(&mut []),
        1..=1024 => sized::<T, 128>,
        1025..=4096 => sized::<T, 512>,
        4097..=8192 => sized::<T, 1024>,
        8193..=16_384 => sized::<T, 2048>,
        16_385..=32_768 => sized::<T, 4096>,
        32_769..=49_152 => sized::<T, 6144>,
        49_153..=65_536 => sized::<T, 8192>,
        _ => sized::<T, 11_264>,
    };
    sized(len, job);
}

/// Starts on a cache line.
#[repr(align(64))]
pub(super) struct Aligned<A>(pub A);

#[inline(never)]
fn sized<T: Float, const WORDS: usize>(len: usize, job: &mut dyn FnMut(&mut [T])) {
    // A constant, since an unoptimised build would make the array and then copy it.
    let mut words = const { Aligned([0u64; WORDS]) };
    job(&mut bytemuck::cast_slice_mut(&mut words.0)[..len]);
}
