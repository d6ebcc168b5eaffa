//! Working memory on the stack.

use crate::Float;

/// Runs `job` on `len` zeros that start on a cache line. They may take up to 96 KiB.
///
/// Safe code must clear the whole buffer first, so it comes in several sizes.
#[inline]
pub fn with_scratch<T: Float>(len: usize, job: &mut dyn FnMut(&mut [T])) {
    let sized = match size_of::<T>() * len {
        0 => return job(&mut []),
        1..=1024 => sized::<T, 1>,
        1025..=4096 => sized::<T, 4>,
        bytes => match bytes.div_ceil(8 << 10) {
            1 => sized::<T, 8>,
            2 => sized::<T, 16>,
            3 | 4 => sized::<T, 32>,
            5 => sized::<T, 40>,
            6 => sized::<T, 48>,
            7 => sized::<T, 56>,
            8 => sized::<T, 64>,
            9..=11 => sized::<T, 88>,
            _ => sized::<T, 96>,
        },
    };
    sized(len, job);
}

/// Starts on a cache line.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Aligned<A>(pub A);

#[inline(never)]
fn sized<T: Float, const KIB: usize>(len: usize, job: &mut dyn FnMut(&mut [T])) {
    // A constant, since an unoptimised build would make the array and then copy it.
    let mut buffer = const { Aligned([[0u64; 128]; KIB]) };
    job(&mut bytemuck::cast_slice_mut(buffer.0.as_flattened_mut())[..len]);
}
