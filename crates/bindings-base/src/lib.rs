//! What the bindings to other languages share.
//!
//! The libraries assume the default floating-point mode and leave the exception flags in any state.
//! C and NumPy may call in another mode, and read the flags or `errno` afterwards. So a binding runs a
//! function [`in_default_mode`], and tells its [`Exceptions`] from the inputs and results by its [`Rules`].

#![no_std]

extern crate alloc;

mod descriptions;
mod exceptions;
mod format;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod mode;
mod rules;

pub use descriptions::description;
pub use exceptions::Exceptions;
pub use format::{Format, are_finite, are_ordinary};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub use mode::{in_default_mode, is_default_mode};
pub use rules::{Input, Rules, of_product};
