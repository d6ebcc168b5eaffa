//! The memory behind a pointer from C, and the quick test that a call's areas are fit to borrow.

use std::ptr;

use crate::outcome::{Error, Result};

/// A row-major matrix whose type is known only by its size and alignment. An array is one row.
#[derive(Clone, Copy)]
pub struct Area {
    pub start: *mut u8,
    pub rows: usize,
    pub cols: usize,
    /// In elements.
    pub stride: usize,
    pub element_size: usize,
    pub alignment: usize,
    pub is_output: bool,
}

/// A pointer parameter. One to constant data is an input.
pub trait Pointer: Sized {
    fn matrix(self, rows: usize, cols: usize, stride: usize) -> Area;

    #[inline(always)]
    fn array(self, len: usize) -> Area {
        self.matrix(1, len, len)
    }
}

impl<T> Pointer for *const T {
    #[inline(always)]
    fn matrix(self, rows: usize, cols: usize, stride: usize) -> Area {
        Area {
            start: self.cast_mut().cast(),
            rows,
            cols,
            stride,
            element_size: size_of::<T>(),
            alignment: align_of::<T>(),
            is_output: false,
        }
    }
}

impl<T> Pointer for *mut T {
    #[inline(always)]
    fn matrix(self, rows: usize, cols: usize, stride: usize) -> Area {
        Area {
            is_output: true,
            ..self.cast_const().matrix(rows, cols, stride)
        }
    }
}

impl Area {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    /// The number of elements from the first to the last, gaps included. It saturates.
    #[inline(always)]
    pub fn span(&self) -> usize {
        match self.rows {
            1 => self.cols,
            _ if self.is_empty() => 0,
            rows => (rows - 1)
                .saturating_mul(self.stride)
                .saturating_add(self.cols),
        }
    }

    /// Whether a slice could cover the span.
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if self.stride < self.cols || self.span() > isize::MAX as usize / self.element_size {
            Err(Error::Shape)
        } else if self.start.is_null() || !self.start.addr().is_multiple_of(self.alignment) {
            Err(Error::Pointer)
        } else {
            Ok(())
        }
    }

    /// An address for an empty area that passes the [`check`](Self::check).
    #[inline(always)]
    pub fn dangling(&self) -> *mut u8 {
        ptr::without_provenance_mut(self.alignment)
    }

    /// Whether the two spans, which have passed the [`check`](Self::check), cannot be borrowed together.
    /// An empty one may be said to conflict.
    #[inline(always)]
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let holds = |area: &Self, address: *mut u8| {
            address.addr().wrapping_sub(area.start.addr()) < area.span() * area.element_size
        };
        (self.is_output || other.is_output)
            && (holds(self, other.start) || holds(other, self.start))
    }
}

/// Whether all can be borrowed as they are. If not, [`resolve`](crate::overlap::resolve) may find a way.
#[inline(always)]
pub fn can_borrow<const N: usize>(areas: &[Area; N]) -> bool {
    const { assert!(N <= 5) };
    // The compiler would not unroll a loop of five, and the areas would then go through memory.
    fits(areas, 0) && fits(areas, 1) && fits(areas, 2) && fits(areas, 3) && fits(areas, 4)
}

/// Whether area `i`, if there is one, can be borrowed beside the earlier ones.
#[inline(always)]
fn fits(areas: &[Area], i: usize) -> bool {
    let Some(area) = areas.get(i) else {
        return true;
    };
    let mut fits = area.check().is_ok();
    for earlier in &areas[..i] {
        fits = fits && !area.conflicts_with(earlier);
    }
    fits
}
