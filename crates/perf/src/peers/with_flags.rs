//! The plain loops and `ndarray`, built with the flags for the instructions that our back end uses.
//!
//! Cargo gives one build one set of flags, so this crate is built a second time, as a shared library.

#![allow(unsafe_code)]

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use cpumath_simd::Backend;
use serde_json::Value;

use super::native::Library;
use super::{ndarray, plain};
use crate::functions::Loops;

type Kernels = fn(&str) -> [Loops; 2];

/// The kernel `name` in each.
#[unsafe(no_mangle)]
fn perf_kernels(name: &str) -> [Loops; 2] {
    [
        Loops {
            f32: plain::kernel(name),
            f64: plain::kernel(name),
            f16: plain::sum(name),
            bf16: plain::sum(name),
        },
        Loops {
            f32: ndarray::kernel(name),
            f64: ndarray::kernel(name),
            ..Loops::default()
        },
    ]
}

/// The library's [`perf_kernels`], why it is absent, or `None` if the default build has these instructions.
/// The first call builds it.
pub(super) fn kernels(backend: Backend) -> Option<Result<Kernels, &'static str>> {
    static KERNELS: OnceLock<Result<Kernels, &str>> = OnceLock::new();
    let flag = match backend.name() {
        "avx2" => "-Ctarget-cpu=x86-64-v3",
        "avx512" => "-Ctarget-feature=+avx512f,+avx512bw,+avx512dq,+avx512vl,+bmi1,+bmi2",
        _ => return None,
    };
    Some(*KERNELS.get_or_init(|| {
        if cfg!(debug_assertions) {
            return Err("needs a release build");
        }
        let library = Library::open(build(flag).ok_or("cargo did not build it")?);
        // SAFETY: the same compiler has built it from this source, and the CPU runs `backend`.
        library
            .and_then(|library| unsafe { library.leak().function("perf_kernels") })
            .ok_or("it does not load")
    }))
}

fn build(flag: &str) -> Option<PathBuf> {
    let cargo = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args([
            "rustc",
            "--release",
            "--lib",
            "--crate-type=cdylib",
            "--message-format=json-render-diagnostics",
        ])
        // With the features of this build, nothing else is compiled again.
        .args(["--features", env!("PERF_FEATURES"), "--", flag])
        .stderr(Stdio::inherit())
        .output()
        .ok()?;
    let messages = serde_json::Deserializer::from_slice(&cargo.stdout).into_iter::<Value>();
    let built = messages
        .flatten()
        .find(|message| message["target"]["name"] == "perf")?;
    Some(built["filenames"][0].as_str()?.into())
}
