//! Records the compiler's version for the reports.

fn main() -> Result<(), rustc_version::Error> {
    let version = rustc_version::version_meta()?.short_version_string;
    println!("cargo::rustc-env=PERF_COMPILER={version}");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
