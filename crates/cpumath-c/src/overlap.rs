//! Calls whose areas cannot be borrowed as they are.
//!
//! Rust allows no other reference to what it writes. So an input that is also an output is copied first,
//! and so is one that lies between the rows of an output. Any other overlap is an error.

use std::mem::MaybeUninit;
use std::ptr;

use crate::area::Area;
use crate::outcome::{Error, Result};

/// How a call's outputs follow from its inputs.
#[derive(Clone, Copy)]
pub enum Dependence {
    /// Each element from the same element of the arrays, which are empty or have one length.
    Elementwise,
    /// In any way.
    Any,
}

/// The Rust call, on areas that can be borrowed.
type Run<'a, const N: usize> = dyn FnMut([Area; N]) -> Result<()> + 'a;

/// What the copies are made of. No element needs a larger alignment.
type Word = MaybeUninit<u64>;

/// The size of the scratch buffer of an element-wise call: 8 KiB.
const SCRATCH_WORDS: usize = 1024;

/// Checks the areas, and calls `run` with copies in place of the inputs that conflict with an output.
/// An element-wise call is run a block at a time, and does not allocate.
///
/// # Safety
/// The areas that pass their check must be memory that can be read, and written if they are outputs.
#[inline(never)]
pub unsafe fn resolve<const N: usize>(
    mut areas: [Area; N],
    dependence: Dependence,
    run: &mut Run<'_, N>,
) -> Result<()> {
    for area in &mut areas {
        if area.is_empty() {
            area.start = area.dangling();
        }
        area.check()?;
    }
    let mut needs_copy = [false; N];
    for (i, area) in areas.iter().enumerate() {
        for (j, output) in areas.iter().enumerate() {
            let are_empty = area.is_empty() || output.is_empty();
            if i == j || !output.is_output || are_empty || !area.conflicts_with(output) {
                continue;
            }
            let is_same = area.start == output.start && area.element_size == output.element_size;
            if area.is_output || (!is_same && share_cells(area, output)) {
                return Err(Error::Overlap);
            }
            needs_copy[i] = true;
        }
    }
    match dependence {
        _ if !needs_copy.contains(&true) => run(areas),
        // SAFETY: the caller's promise.
        Dependence::Elementwise => unsafe { in_blocks(areas, needs_copy, run) },
        // SAFETY: the caller's promise.
        Dependence::Any => unsafe { on_copies(areas, needs_copy, run) },
    }
}

/// Whether two areas that are not empty have a byte in common, apart from the gaps between their rows.
fn share_cells(a: &Area, b: &Area) -> bool {
    // The strides of single rows are arbitrary, and might overflow.
    let pitch = |area: &Area| area.stride.min(area.span()) * area.element_size;
    let width = |area: &Area| area.cols * area.element_size;
    let first_row_end = b.start.addr().saturating_add(width(b));
    (0..a.rows).any(|row| {
        let start = a.start.addr().saturating_add(row * pitch(a));
        // Of the rows of `b` that end after `start`, the first is the one to start soonest.
        let next = start
            .checked_sub(first_row_end)
            .map_or(0, |past| past / pitch(b) + 1);
        next < b.rows
            && b.start.addr().saturating_add(next * pitch(b)) < start.saturating_add(width(a))
    })
}

/// Copies the area's cells to `buffer`, without the gaps, and returns their new area.
///
/// # Safety
/// The area must be readable, and `buffer` must have room for its cells.
unsafe fn copy(area: Area, buffer: &mut [Word]) -> Area {
    let (start, width) = (
        buffer.as_mut_ptr().cast::<u8>(),
        area.cols * area.element_size,
    );
    for row in 0..area.rows {
        // SAFETY: the caller's promise.
        unsafe {
            let from = area.start.add(row * area.stride * area.element_size);
            ptr::copy_nonoverlapping(from, start.add(row * width), width);
        }
    }
    Area {
        start,
        stride: area.cols,
        ..area
    }
}

/// # Safety
/// As for [`resolve`].
unsafe fn on_copies<const N: usize>(
    mut areas: [Area; N],
    needs_copy: [bool; N],
    run: &mut Run<'_, N>,
) -> Result<()> {
    let mut buffers = [const { Vec::<u64>::new() }; N];
    for ((area, buffer), needs_copy) in areas.iter_mut().zip(&mut buffers).zip(needs_copy) {
        if needs_copy {
            let words = (area.rows * area.cols * area.element_size).div_ceil(size_of::<Word>());
            buffer.try_reserve_exact(words).map_err(|_| Error::Memory)?;
            // SAFETY: the caller's promise, and the room was just reserved.
            *area = unsafe { copy(*area, buffer.spare_capacity_mut()) };
        }
    }
    run(areas)
}

/// Only the first block can fail, as an element-wise call checks nothing but its scalars.
///
/// # Safety
/// As for [`resolve`].
#[inline(never)] // Or its scratch buffer would add to the stack of `matmul`.
unsafe fn in_blocks<const N: usize>(
    areas: [Area; N],
    needs_copy: [bool; N],
    run: &mut Run<'_, N>,
) -> Result<()> {
    /// Aligned so that no vector of a copy crosses a cache line.
    #[repr(align(64))]
    struct Scratch([Word; SCRATCH_WORDS]);

    let mut scratch = Scratch([Word::uninit(); SCRATCH_WORDS]);
    let copies = needs_copy.iter().filter(|&&needs_copy| needs_copy).count();
    // An element takes at most a word.
    let block = SCRATCH_WORDS / copies.next_power_of_two();
    let len = areas.iter().map(|area| area.cols).max().unwrap_or(0);
    for done in (0..len).step_by(block) {
        let (mut parts, mut buffers) = (areas, scratch.0.chunks_exact_mut(block));
        for (part, needs_copy) in parts.iter_mut().zip(needs_copy) {
            if !part.is_empty() {
                part.start = part.start.wrapping_add(done * part.element_size);
                part.cols = block.min(len - done);
            }
            if needs_copy {
                // SAFETY: the caller's promise, and a buffer holds a block.
                *part = unsafe { copy(*part, buffers.next().expect("each copy has a buffer")) };
            }
        }
        run(parts)?;
    }
    Ok(())
}
