//! `libcpumath`: the functions, the kernels and the exact sums for C. `docs/c.md` is its manual.
//!
//! Each C function comes from a signature in the grammar of the kernels' list, through `export!`. That one
//! expansion gives both the symbol and its [`Declaration`], so the header cannot disagree with the library.

#![allow(unsafe_code, reason = "C passes raw pointers")]

#[macro_use]
mod export;

mod area;
mod declaration;
mod exact;
mod functions;
mod general;
mod kernels;
mod outcome;
mod overlap;
mod views;

pub use declaration::{CType, Declaration};
pub use outcome::Error;

/// The parts of the header: each one's title, and its functions.
pub fn declarations() -> [(&'static str, Vec<&'static Declaration>); 4] {
    [
        ("General", general::declarations()),
        ("Functions", functions::declarations()),
        ("Kernels", kernels::declarations()),
        ("Exact sums", exact::declarations()),
    ]
}
