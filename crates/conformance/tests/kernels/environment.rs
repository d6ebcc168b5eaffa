//! No operation allocates or changes the floating-point mode, and none needs subnormals to end.
#![allow(
    unsafe_code,
    reason = "an allocator and the control register have no safe interface"
)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use conformance::operations::{Case, Number, Values};
use cpumath_simd::Backend;

use crate::{serial_forms, sizes};

for_each_type!(nothing_allocates);

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's guarantees are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's guarantees are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Hands `check` one call for each serial form, back end and kind of input.
fn each_call<T: Number>(check: impl Fn(&str, &mut dyn FnMut())) {
    for op in T::operations() {
        for values in Values::ALL {
            for size in sizes(&op, [5, if op.is_kernel() { 9000 } else { 200 }]) {
                let case = Case::<T>::random(&op, size, values, 7);
                for backend in Backend::available() {
                    let what = format!("{} on {backend}, {size:?} {values:?}", op.name);
                    for run in serial_forms(&op) {
                        let mut case = case.clone();
                        let mut operands = case.operands();
                        check(&what, &mut || {
                            black_box(run(backend, &mut operands));
                        });
                    }
                }
            }
        }
    }
}

/// Starting a thread allocates, so this rules that out too.
fn nothing_allocates<T: Number>() {
    // The first use reads the environment.
    Backend::active();
    each_call::<T>(|what, call| {
        let before = ALLOCATIONS.get();
        call();
        assert_eq!(ALLOCATIONS.get(), before, "{what}");
    });
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod mode {
    use std::arch::asm;

    use super::*;

    for_each_type!(is_left_alone_and_may_flush_to_zero);

    /// Flush-to-zero for results and for inputs.
    const FLUSH: u64 = if cfg!(target_arch = "x86_64") {
        0x8040
    } else {
        1 << 24
    };

    /// The control bits, without the flags that record exceptions.
    fn mode() -> u64 {
        let mut mode = 0u64;
        // SAFETY: this only copies the control register into `mode`.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("stmxcsr [{}]", in(reg) &raw mut mode);
            #[cfg(target_arch = "aarch64")]
            asm!("mrs {}, fpcr", inout(reg) mode);
        }
        mode & !0x3f
    }

    fn set_mode(mode: u64) {
        // SAFETY: the compiler assumes the default mode, so values computed under another may be
        // off. The test discards them. This is what a host program written in C does to us.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("ldmxcsr [{}]", in(reg) &raw const mode);
            #[cfg(target_arch = "aarch64")]
            asm!("msr fpcr, {}", in(reg) mode);
        }
    }

    fn is_left_alone_and_may_flush_to_zero<T: Number>() {
        let usual = mode();
        each_call::<T>(|what, call| {
            for wanted in [usual | FLUSH, usual] {
                set_mode(wanted);
                let tiny = black_box(black_box(f32::MIN_POSITIVE) / 2.0);
                call();
                let after = mode();
                set_mode(usual);
                assert_eq!(after, wanted, "{what}");
                assert_eq!(
                    tiny.to_bits() == 0,
                    wanted != usual,
                    "the mode had no effect"
                );
            }
        });
    }

    fn flushing<R>(call: impl FnOnce() -> R) -> R {
        let usual = mode();
        set_mode(usual | FLUSH);
        let result = black_box(black_box(call)());
        set_mode(usual);
        result
    }

    #[test]
    fn flushing_keeps_positions_inside_the_slice() {
        for (backend, len) in Backend::available().flat_map(|b| [2, 17, 5000].map(|len| (b, len))) {
            let rising: Vec<f32> = (1..=len).map(f32::from_bits).collect();
            let falling: Vec<f32> = rising.iter().map(|x| -x).collect();
            for x in [&rising, &falling] {
                for position in flushing(|| [backend.argmin(x), backend.argmax(x)]) {
                    assert!(position.unwrap() < x.len(), "{backend}, {len}");
                }
            }
        }
    }

    #[test]
    fn flushing_leaves_powers_of_tiny_bases_right() {
        fn pow<T: Number>(backend: Backend, x: T, y: T) -> [T; 8] {
            let mut x = black_box([x; 8]);
            rootmath::slice::On(backend).pow_in_place(&mut x, y);
            x
        }
        let normal = [
            (1e-298, 0.75),
            (5.305728347558347e-97, 3.0),
            (5.117981935932388e-97, 3.0),
        ];
        for backend in Backend::available() {
            for (x, y) in normal {
                assert_eq!(
                    flushing(|| pow(backend, x, y)),
                    pow::<f64>(backend, x, y),
                    "{backend}"
                );
            }
            assert_eq!(
                flushing(|| pow(backend, 1e-310, -1.5)),
                [f64::INFINITY; 8],
                "{backend}"
            );
            assert_eq!(
                flushing(|| pow(backend, 1e-40, -1.5)),
                [f32::INFINITY; 8],
                "{backend}"
            );
        }
    }
}
