//! Records the compiler's version for the reports, and the features for `peers::with_flags`.

fn main() -> Result<(), rustc_version::Error> {
    let version = rustc_version::version_meta()?.short_version_string;
    println!("cargo::rustc-env=PERF_COMPILER={version}");
    let features = std::env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    println!("cargo::rustc-env=PERF_FEATURES={features}");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
