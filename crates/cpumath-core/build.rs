//! Tells the crate when it is built without optimisation.
//!
//! Such a build has large stack frames, so a vector's methods then stay calls, and `matmul` takes smaller buffers.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimized");
    }
}
