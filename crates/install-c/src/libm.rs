//! The files of `libcpumath-libm`.

use anyhow::Result;

use crate::installation::Installation;

pub fn install(to: &Installation) -> Result<()> {
    // Elsewhere the crate is empty.
    if !cfg!(all(
        target_env = "gnu",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )) {
        eprintln!("libcpumath-libm is left out: it needs glibc, on x86-64 or 64-bit Arm");
        return Ok(());
    }
    to.copy_shared_library("libcpumath_libm.so", "libcpumath-libm")?;
    // In a folder of its own, so that it hides glibc's header only from those who ask.
    to.write(
        "include/cpumath-libm/bits/math-vector.h",
        include_str!("../../cpumath-libm/include/bits/math-vector.h"),
    )?;
    to.write_template(
        "lib/pkgconfig/cpumath-libm.pc",
        include_str!("../templates/cpumath-libm.pc"),
    )
}
