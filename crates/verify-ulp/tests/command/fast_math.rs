//! A library that turns on flush-to-zero as it loads, as one linked with `-Ofast` does. The tests
//! build it as a shared library.

use std::arch::asm;
use std::hint::black_box;

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = flush_to_zero;

extern "C" fn flush_to_zero() {
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("ldmxcsr [{}]", in(reg) &0x9fc0_u32);
        #[cfg(target_arch = "aarch64")]
        asm!("msr fpcr, {}", in(reg) 1_u64 << 24);
    }
}

fn is_flushing() -> bool {
    (black_box(f32::from_bits(1)) * 2.0).to_bits() == 0
}

/// Wrong on any thread that is not in the library's mode.
#[unsafe(no_mangle)]
pub extern "C" fn sqrtf(x: f32) -> f32 {
    if is_flushing() { x.sqrt() } else { -1.0 }
}

#[unsafe(export_name = "sqrt")]
pub extern "C" fn sqrt_of_f64(x: f64) -> f64 {
    if is_flushing() { x.sqrt() } else { -1.0 }
}
