//! `sqrt`, which is one instruction. That follows the rounding mode and raises the right flags by itself.

use crate::environment::set_errno;
use crate::export::export_scalar;

// The NaN is the CPU's own, as where a compiler has inlined the instruction.
export_scalar!(standard ["sqrt", ""] old ["__sqrt", "_finite"] fn(x: T) -> T {
    let root = x.sqrt();
    if root.is_nan() && x.abs().to_bits() <= T::INFINITY.to_bits() {
        set_errno(libc::EDOM);
    }
    root
});
