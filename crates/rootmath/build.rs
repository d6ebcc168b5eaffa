//! Sets the two `cfg` flags that keep the stack small and test that it is.
//!
//! `unoptimized` marks a build without optimisation. It gives every temporary of every inlined function
//! its own stack slot, so less is inlined there.
//!
//! `every_tier` is for the test of the stack, which sets `ROOTMATH_EVERY_TIER`. Each tier then runs but
//! settles nothing, so that any input takes the deepest path. The results stay right.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ROOTMATH_EVERY_TIER");
    println!("cargo::rustc-check-cfg=cfg(unoptimized, every_tier)");
    if env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
    if env::var_os("ROOTMATH_EVERY_TIER").is_some() {
        println!("cargo::rustc-cfg=every_tier");
    }
}
