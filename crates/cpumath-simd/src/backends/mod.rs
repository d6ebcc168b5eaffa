//! The instruction sets: primitives only, no algorithms.
//!
//! Each back end is a pulp token with the vector traits implemented on it. `unsafe` appears only
//! where an instruction takes a pointer, where pulp has no wrapper, and in the `position` functions.

/// Implements primitives that are one intrinsic each. A row reads
/// `name(arguments) -> Result = feature.intrinsic(operands);`, and values are reinterpreted between
/// float and integer registers as the intrinsic needs.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! primitives {
    ($(
        $name:ident($($argument:ident: $type:ident),*) -> $result:ident
            = $feature:ident.$intrinsic:ident $(::<$constant:ident>)? ($($operand:expr),*);
    )*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: Self::$type),*) -> Self::$result {
            bytemuck::must_cast(
                self.$feature.$intrinsic $(::<$constant>)? ($(bytemuck::must_cast($operand)),*)
            )
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod sse2;

pub use cpumath_core::vector::Scalar;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512, sse2::Sse2};

/// The index of an entry, known to the compiler to be in range. A bounds check on each lane of a
/// gather costs `dot_sparse` a third of its speed.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[allow(unsafe_code)]
#[inline(always)]
fn position<T>(sparse: cpumath_core::Sparse<'_, T>, entry: usize) -> usize {
    let index = sparse.indices()[entry] as usize;
    // SAFETY: `Sparse::new` checked every index, and the view keeps them borrowed.
    unsafe { core::hint::assert_unchecked(index < sparse.dim()) };
    index
}

/// [`position`] of two neighbouring entries, from one load.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[allow(unsafe_code)]
#[inline(always)]
fn position_pair<T: Copy>(sparse: cpumath_core::Sparse<'_, T>, entry: usize) -> [usize; 2] {
    let bytes = bytemuck::must_cast_slice(&sparse.indices()[entry..entry + 2]);
    let both: u64 = bytemuck::pod_read_unaligned(bytes);
    let (low, high) = (both as u32 as usize, (both >> 32) as usize);
    // SAFETY: as in `position`.
    unsafe {
        core::hint::assert_unchecked(low < sparse.dim());
        core::hint::assert_unchecked(high < sparse.dim());
    }
    if cfg!(target_endian = "little") {
        [low, high]
    } else {
        [high, low]
    }
}
