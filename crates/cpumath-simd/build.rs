//! Tells the crate when it is built without optimisation.
//!
//! Such a build gives every temporary of every inlined function its own stack slot, so the
//! primitives and `Token::apart` are then left as calls. Otherwise a kernel's frame could pass 128 KiB.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
