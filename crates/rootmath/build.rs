//! Tells the crate when it is built without optimisation.
//!
//! Such a build gives every temporary of every inlined function its own stack slot, so the driver
//! inlines less there. Otherwise one call could take most of a 1 MiB stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
