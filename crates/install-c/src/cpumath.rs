//! The files of `libcpumath`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::installation::{Installation, run};

/// Each package file's path in the prefix, and its template.
const PACKAGE_FILES: &[(&str, &str)] = &[
    (
        "lib/pkgconfig/cpumath.pc",
        include_str!("../templates/cpumath.pc"),
    ),
    (
        "lib/pkgconfig/cpumath-static.pc",
        include_str!("../templates/cpumath-static.pc"),
    ),
    (
        "lib/cmake/cpumath/cpumath-config.cmake",
        include_str!("../templates/cpumath-config.cmake"),
    ),
    (
        "lib/cmake/cpumath/cpumath-config-version.cmake",
        include_str!("../templates/cpumath-config-version.cmake"),
    ),
];

pub fn install(to: &Installation) -> Result<()> {
    let header = run(&mut Command::new(to.built("cpumath-header")))?;
    to.replace("lib/libcpumath.a", |archive| make_archive(to, archive))?;
    to.copy_shared_library("libcpumath_c.so", "libcpumath")?;
    to.write("include/cpumath.h", &header)?;
    for (path, template) in PACKAGE_FILES {
        to.write_template(path, template)?;
    }
    Ok(())
}

/// Makes a static library whose only global symbols are those of the shared one.
///
/// Cargo's archive also defines all of std, and its own `fma`, `floor`, `__divti3` and so on. Those would
/// clash with another Rust library's, or replace the system's. So it is linked into one object, in which
/// they can be local. Each function keeps its own section, for the program's linker to drop.
fn make_archive(to: &Installation, archive: &Path) -> Result<()> {
    // Of its own, as another installation may run at the same time.
    let folder = to.built(&format!("install-c-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    let object = folder.join("cpumath.o");
    let status = make_object(to, &object).and_then(|()| {
        run(Command::new("ar")
            .args(["crsD", "--"])
            .arg(archive)
            .arg(&object))
    });
    fs::remove_dir_all(folder)?;
    status.map(drop)
}

fn make_object(to: &Installation, object: &Path) -> Result<()> {
    let exported = symbols(
        &["--dynamic", "--defined-only"],
        &to.built("libcpumath_c.so"),
    )?;

    let mut ld = Command::new("ld");
    ld.args(["--relocatable", "--gc-sections", "--strip-debug"]);
    // Sections of one name would be joined. `.rodata`, with the 512-bit constants, must be named apart.
    ld.args(["--unique", "--unique=.rodata"]);
    // A section group would be dropped in favour of another library's, though its symbols are local.
    ld.arg("--force-group-allocation");
    ld.args(exported.iter().map(|name| format!("--undefined={name}")));
    run(ld.arg(to.built("libcpumath_c.a")).arg("-o").arg(object))?;

    // `nm` and the program's linker would try to read std's bitcode with an LLVM of another version.
    let bitcode = ["--remove-section=.llvmbc", "--remove-section=.llvmcmd"];
    run(Command::new("objcopy").args(bitcode).arg(object))?;

    let mut objcopy = Command::new("objcopy");
    objcopy.args(
        exported
            .iter()
            .map(|name| format!("--keep-global-symbol={name}")),
    );
    // The dropped parts of std leave names such as `getaddrinfo`, about which a static link would warn.
    let imported = symbols(&["--undefined-only"], object)?;
    objcopy.args(
        imported
            .iter()
            .map(|name| format!("--strip-unneeded-symbol={name}")),
    );
    run(objcopy.arg(object)).map(drop)
}

/// The names that `nm` lists with these options.
fn symbols(options: &[&str], file: &Path) -> Result<Vec<String>> {
    let list = run(Command::new("nm")
        .arg("--portability")
        .args(options)
        .arg(file))?;
    let names = list.lines().filter_map(|line| line.split(' ').next());
    Ok(names.map(str::to_owned).collect())
}
