#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_debug_implementations)]
#![cfg_attr(
    not(all(
        feature = "exp-log",
        feature = "trig",
        feature = "special",
        feature = "statistics"
    )),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "the shared parts serve the optional families too"
    )
)]

#[cfg(any(test, feature = "rayon"))]
extern crate std;

mod arith;
#[doc(hidden)]
pub mod catalogue;
mod cores;
mod driver;
pub mod exact;
mod forms;
pub mod formula;
mod functions;
#[cfg(feature = "exp-log")]
pub mod logits;
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "a coefficient may equal a named constant")]
mod tables;
#[cfg(test)]
mod testing;
mod width;

pub use cpumath_simd::Backend;
pub use forms::{Argument, Float, On, Real};
pub use formula::Formula;
#[cfg(feature = "half")]
pub use half::{bf16, f16};

for_each_function!(forms::single::form);

mod compiled {
    crate::for_each_function!(crate::driver::entry_points::of_row);
}

#[doc(hidden)]
pub mod tiers {
    pub use crate::driver::tiers::{Callable, Precision, all, fast, fast_single};

    crate::for_each_function!(crate::driver::tiers::function);
}

pub mod slice {
    //! The element-wise functions over slices.
    //!
    //! The outputs come last. Each function has an `_in_place` form, whose result replaces its first
    //! argument. Any later argument may be a slice, or one value for all elements: see
    //! [`Argument`](crate::Argument).
    //!
    //! ```
    //! use rootmath::slice;
    //!
    //! let (x, y) = (vec![3.0_f32, 5.0, 8.0], vec![4.0, 12.0, 15.0]);
    //! let mut length = vec![0.0; 3];
    //! slice::hypot(&x, &y, &mut length);
    //! slice::pown_in_place(&mut length, 2);
    //! assert_eq!(length, [25.0, 169.0, 289.0]);
    //! ```

    pub use crate::forms::slice::On;

    crate::for_each_function!(crate::forms::slice::form);
}

#[cfg(feature = "rayon")]
pub mod par {
    //! The slice functions and norms, spread over the caller's rayon pool.
    //!
    //! They take the same arguments as those in [`slice`](crate::slice) and return the same bits, for
    //! any number of threads. A slice too short to repay the hand-over stays on the calling thread.
    //!
    //! ```
    //! let mut x = vec![8.0_f32; 1_000_000];
    //! rootmath::par::cbrt_in_place(&mut x);
    //! assert_eq!(rootmath::par::norm(&x), 2000.0);
    //! ```

    pub use crate::forms::par::On;

    crate::for_each_function!(crate::forms::par::form);
}
