//! The files of `libcpumath`.

use anyhow::Result;

use crate::installation::Installation;

pub fn install(to: &Installation) -> Result<()> {
    to.copy_shared_library("libcpumath_c.so", "libcpumath")?;
    to.write_template(
        "lib/pkgconfig/cpumath.pc",
        include_str!("../templates/cpumath.pc"),
    )
}
