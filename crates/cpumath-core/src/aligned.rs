//! [`AlignedArray`]: a heap array whose first element has a chosen alignment.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut};

use bytemuck::Pod;

/// A fixed-length array on the heap that starts on a 64-byte boundary, or on one you choose.
///
/// The kernels take any slice and give the same bits at any address. An aligned one is faster while
/// it fits the first-level cache, because no load straddles two lines. Constructors copy values
/// exactly, and return an error rather than panic or abort.
///
/// ```
/// use cpumath_core::AlignedArray;
///
/// let mut weights = AlignedArray::<f32>::zeroed(100)?;
/// weights[3] = 1.0;
/// assert_eq!(weights.as_ptr() as usize % 64, 0);
/// # Ok::<(), cpumath_core::AllocError>(())
/// ```
pub struct AlignedArray<T: Pod> {
    /// The elements, and enough spare bytes that they can start on a boundary.
    bytes: Box<[u8]>,
    start: usize,
    len: usize,
    alignment: usize,
    /// The elements if `T` has no size, since bytes cannot be cast to those.
    sizeless: Vec<T>,
}

/// Why an [`AlignedArray`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AllocError {
    /// The alignment is not a power of two, or is above 2^29.
    Alignment(usize),
    /// This many elements exceed the address space, or the allocator refused them.
    Length(usize),
}

/// A cache line, and the largest register.
const DEFAULT_ALIGNMENT: usize = 64;
/// The most that Rust lets a type ask for.
const MAX_ALIGNMENT: u64 = 1 << 29;

impl<T: Pod> AlignedArray<T> {
    /// `len` zeros, aligned to 64 bytes.
    ///
    /// # Errors
    /// If that much memory cannot be had.
    ///
    /// ```
    /// # use cpumath_core::AlignedArray;
    /// assert_eq!(*AlignedArray::<f64>::zeroed(2).unwrap(), [0.0, 0.0]);
    /// assert!(AlignedArray::<f64>::zeroed(usize::MAX).is_err());
    /// ```
    pub fn zeroed(len: usize) -> Result<Self, AllocError> {
        Self::zeroed_aligned(len, DEFAULT_ALIGNMENT)
    }

    /// `len` zeros, aligned to `alignment` bytes or to `T`'s own alignment, whichever is larger.
    ///
    /// # Errors
    /// If the alignment is impossible or that much memory cannot be had.
    ///
    /// ```
    /// # use cpumath_core::AlignedArray;
    /// assert!(AlignedArray::<f32>::zeroed_aligned(8, 4096).is_ok());
    /// assert!(AlignedArray::<f32>::zeroed_aligned(8, 48).is_err());
    /// ```
    pub fn zeroed_aligned(len: usize, alignment: usize) -> Result<Self, AllocError> {
        if !alignment.is_power_of_two() || alignment as u64 > MAX_ALIGNMENT {
            return Err(AllocError::Alignment(alignment));
        }
        let alignment = alignment.max(align_of::<T>());
        let bytes: Box<[u8]> = (len.checked_mul(size_of::<T>()))
            .and_then(|size| size.checked_add(alignment - 1))
            .and_then(|size| bytemuck::allocation::try_zeroed_slice_box(size).ok())
            .ok_or(AllocError::Length(len))?;
        Ok(Self {
            start: bytes.as_ptr().addr().wrapping_neg() % alignment,
            bytes,
            len,
            alignment,
            sizeless: alloc::vec![T::zeroed(); if size_of::<T>() == 0 { len } else { 0 }],
        })
    }

    /// A copy of `values`, aligned to 64 bytes.
    ///
    /// # Errors
    /// If the memory cannot be had.
    #[doc = example!("assert_eq!(*AlignedArray::from_slice(&[1.0, 2.0]).unwrap(), [1.0, 2.0]);")]
    pub fn from_slice(values: &[T]) -> Result<Self, AllocError> {
        Self::from_slice_aligned(values, DEFAULT_ALIGNMENT)
    }

    /// A copy of `values`, aligned as in [`zeroed_aligned`](Self::zeroed_aligned).
    ///
    /// # Errors
    /// If the alignment is impossible or the memory cannot be had.
    #[doc = example!("assert_eq!(AlignedArray::from_slice_aligned(&[1.0], 128).unwrap().alignment(), 128);")]
    pub fn from_slice_aligned(values: &[T], alignment: usize) -> Result<Self, AllocError> {
        let mut array = Self::zeroed_aligned(values.len(), alignment)?;
        array.copy_from_slice(values);
        Ok(array)
    }

    /// The items of an iterator, aligned to 64 bytes.
    ///
    /// # Errors
    /// If the memory cannot be had.
    #[doc = example!("assert_eq!(*AlignedArray::try_from_iter((1..3).map(f64::from)).unwrap(), [1.0, 2.0]);")]
    pub fn try_from_iter(values: impl IntoIterator<Item = T>) -> Result<Self, AllocError> {
        Self::try_from_iter_aligned(values, DEFAULT_ALIGNMENT)
    }

    /// The items of an iterator, aligned as in [`zeroed_aligned`](Self::zeroed_aligned).
    ///
    /// # Errors
    /// If the alignment is impossible or the memory cannot be had.
    #[doc = example!("assert!(AlignedArray::try_from_iter_aligned(std::iter::repeat(0f32), 32).is_err());")]
    pub fn try_from_iter_aligned(
        values: impl IntoIterator<Item = T>,
        alignment: usize,
    ) -> Result<Self, AllocError> {
        let values = values.into_iter();
        let mut array = Self::zeroed_aligned(values.size_hint().0, alignment)?;
        let mut len = 0;
        for value in values {
            if len == array.len {
                let mut larger = Self::zeroed_aligned(len.saturating_mul(2).max(8), alignment)?;
                larger[..len].copy_from_slice(&array);
                array = larger;
            }
            array[len] = value;
            len += 1;
        }
        array.len = len;
        Ok(array)
    }

    /// The alignment of the first element, in bytes.
    #[doc = example!("assert_eq!(AlignedArray::<f32>::zeroed(1).unwrap().alignment(), 64);")]
    pub fn alignment(&self) -> usize {
        self.alignment
    }
}

impl<T: Pod> Clone for AlignedArray<T> {
    fn clone(&self) -> Self {
        Self::from_slice_aligned(self, self.alignment).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl<T: Pod> Deref for AlignedArray<T> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        match size_of::<T>() {
            0 => &self.sizeless[..self.len],
            size => bytemuck::cast_slice(&self.bytes[self.start..][..self.len * size]),
        }
    }
}

impl<T: Pod> DerefMut for AlignedArray<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match size_of::<T>() {
            0 => &mut self.sizeless[..self.len],
            size => bytemuck::cast_slice_mut(&mut self.bytes[self.start..][..self.len * size]),
        }
    }
}

impl<T: Pod> AsRef<[T]> for AlignedArray<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> AsMut<[T]> for AlignedArray<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<'a, T: Pod> IntoIterator for &'a AlignedArray<T> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Pod> IntoIterator for &'a mut AlignedArray<T> {
    type Item = &'a mut T;
    type IntoIter = core::slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: Pod + PartialEq> PartialEq for AlignedArray<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Pod + Eq> Eq for AlignedArray<T> {}

impl<T: Pod + Hash> Hash for AlignedArray<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for AlignedArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl fmt::Display for AllocError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alignment(bytes) => {
                write!(f, "alignment {bytes} is not a power of two up to 2^29")
            }
            Self::Length(len) => write!(f, "cannot allocate {len} elements"),
        }
    }
}

impl core::error::Error for AllocError {}
