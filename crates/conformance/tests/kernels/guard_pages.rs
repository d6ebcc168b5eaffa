//! Slices that touch unmapped memory. An access outside one kills the test program.
#![allow(unsafe_code, reason = "pages are protected through the C library")]

use bytemuck::Pod;
use conformance::operations::{Case, Number, Operands, Results, Shape, Size, Values};
use cpumath_simd::Backend;

use crate::{backends, serial_forms, sizes};

for_each_type!(nothing_outside_a_slice_is_touched);

/// A multiple of every page size in use.
const GUARD: usize = 1 << 16;
const ROOM: usize = 4 * GUARD;

/// Usable memory with a page on each side that can be neither read nor written.
struct Fenced(*mut u8);

impl Fenced {
    fn new() -> Self {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: this maps fresh memory, and opens only the middle of that same mapping.
        unsafe {
            let base = libc::mmap(
                std::ptr::null_mut(),
                ROOM + 2 * GUARD,
                libc::PROT_NONE,
                flags,
                -1,
                0,
            );
            assert_ne!(base, libc::MAP_FAILED);
            let room = base.add(GUARD);
            assert_eq!(
                libc::mprotect(room, ROOM, libc::PROT_READ | libc::PROT_WRITE),
                0
            );
            Self(room.cast())
        }
    }

    /// A copy of `data` against the upper or the lower fence.
    fn place<T: Pod>(&mut self, data: &[T], at_end: bool) -> &mut [T] {
        // SAFETY: `new` made these bytes usable, and `self` is borrowed as long as they are.
        let room = unsafe { std::slice::from_raw_parts_mut(self.0, ROOM) };
        let room: &mut [T] = bytemuck::cast_slice_mut(room);
        let start = if at_end { room.len() - data.len() } else { 0 };
        let copy = &mut room[start..start + data.len()];
        copy.copy_from_slice(data);
        copy
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made, and no slice of it outlives `self`.
        unsafe { libc::munmap(self.0.sub(GUARD).cast(), ROOM + 2 * GUARD) };
    }
}

fn fenced<'a, T: Number>(
    case: &Case<T>,
    fences: &'a mut [Fenced; 11],
    at_end: bool,
) -> Operands<'a, T> {
    let [x, y, z, w, n, values, indices, matrix, d, e, out] = fences;
    Operands {
        a: case.a,
        b: case.b,
        x: x.place(&case.x, at_end),
        y: y.place(&case.y, at_end),
        z: z.place(&case.z, at_end),
        w: w.place(&case.w, at_end),
        n: n.place(&case.n, at_end),
        size: case.size,
        d: d.place(&case.d, at_end),
        e: e.place(&case.e, at_end),
        out: out.place(&case.out, at_end),
        ..Operands::default()
    }
    .with_views(
        case.shape,
        values.place(&case.values, at_end),
        indices.place(&case.indices, at_end),
        matrix.place(&case.matrix, at_end),
    )
    .packing(case.is_packed)
}

fn nothing_outside_a_slice_is_touched<T: Number>() {
    let mut fences = std::array::from_fn(|_| Fenced::new());
    for op in T::operations() {
        let edges: &[usize] = if op.is_kernel() {
            &[255, 256, 257, 2049, 4095, 4096, 4099]
        } else {
            &[]
        };
        let mut sizes = sizes(&op, (0..=131).chain(edges.iter().copied()));
        if op.shape == Shape::Product {
            // The methods for few rows move their last registers and strips back from the edge.
            let shapes = [
                (1, 1100, 1),
                (1, 1024, 21),
                (1, 64, 300),
                (4, 64, 300),
                (2, 40, 53),
            ];
            let layouts = |(m, k, n)| [false, true].map(|b| Size::product(m, k, n, [false, b]));
            sizes.extend(shapes.into_iter().flat_map(layouts));
        }
        for size in sizes {
            let case = Case::random(&op, size, Values::Positive, 5);
            for run in serial_forms(&op) {
                let expected = case.results(run, Backend::best());
                for (backend, at_end) in backends().flat_map(|b| [(b, true), (b, false)]) {
                    let mut operands = fenced(&case, &mut fences, at_end);
                    let results = Results::new(run(backend, &mut operands), &operands);
                    assert_eq!(results, expected, "{} on {backend}, {size:?}", op.name);
                }
            }
        }
    }
}
