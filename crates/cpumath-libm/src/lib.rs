//! `libcpumath-libm`: rootmath's functions under the names of glibc's libm and libmvec.
//!
//! C wants `errno`, exact exception flags and the caller's rounding mode. rootmath assumes the default mode
//! and leaves any flags, and saving the environment around a call takes longer than most functions. So a
//! call takes one of three paths.
//!
//! | Path | Taken | Does |
//! |---|---|---|
//! | Ordinary | Rounding to nearest, on *quiet* inputs | Runs the fast tier in the caller's environment. On such inputs it signals only "inexact" |
//! | Careful | On other inputs, or if the fast tier leaves the result open | Runs every tier in the default environment, and then signals what C says |
//! | System | In another rounding mode | Calls glibc |
//!
//! No code here may call std's maths, other than `sqrt`: it would call this library.

#![cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#![allow(unsafe_code, reason = "it exports C's names, and calls glibc")]

mod backend;
mod careful;
mod environment;
mod export;
mod function;
mod quiet;
mod scalar;
mod system;
mod table;
#[cfg(target_arch = "x86_64")]
mod vector;
