//! NVRTC, CUDA's run-time compiler. cudarc's loader knows its names on Windows for one major
//! version only, so it is loaded here.

#![allow(unsafe_code, reason = "calls NVRTC")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;

/// The toolkit's default, then CUDA 13, 12 and 11.2 to 11.8.
const NAMES: &[&str] = if cfg!(windows) {
    &[
        "nvrtc64_130_0.dll",
        "nvrtc64_120_0.dll",
        "nvrtc64_112_0.dll",
    ]
} else {
    &[
        "libnvrtc.so",
        "libnvrtc.so.13",
        "libnvrtc.so.12",
        "libnvrtc.so.11.2",
    ]
};

/// `NVRTC_ERROR_COMPILATION`.
const REFUSED: c_int = 6;

type Program = *mut c_void;
type Strings = *const *const c_char;

/// Calls a function of `nvrtc.h`, whose arguments have the types given, for its status.
macro_rules! call {
    ($nvrtc:expr, $name:expr, $($value:expr => $type:ty),*) => {
        ($nvrtc.0.get::<unsafe extern "C" fn($($type),*) -> c_int>($name)
            .context("NVRTC must be of CUDA 11.2 or later")?)($($value),*)
    };
}

fn check(status: c_int) -> Result<()> {
    ensure!(status == 0, "NVRTC failed with the status {status}");
    Ok(())
}

pub(super) struct Nvrtc(Library);

impl Nvrtc {
    pub fn load() -> Result<Self> {
        // SAFETY: this only loads NVIDIA's compiler.
        let found = NAMES
            .iter()
            .find_map(|name| unsafe { Library::new(*name) }.ok());
        found.map(Self).with_context(|| {
            format!(
                "NVRTC was not found on the library path, as any of {}",
                NAMES.join(", ")
            )
        })
    }

    pub fn version(&self) -> Result<String> {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the prototype is NVRTC's, and it only writes the two integers.
        check(unsafe {
            call!(self, "nvrtcVersion", &mut major => &mut c_int, &mut minor => &mut c_int)
        })?;
        Ok(format!("{major}.{minor}"))
    }

    /// The architectures that it compiles for, with compute capability 8.6 as 86.
    pub fn architectures(&self) -> Result<Vec<c_int>> {
        let mut count = 0;
        // SAFETY: the prototypes are NVRTC's, and the second call writes `count` integers.
        unsafe {
            check(call!(self, "nvrtcGetNumSupportedArchs", &mut count => &mut c_int))?;
            let mut all = vec![0; count.try_into()?];
            check(call!(self, "nvrtcGetSupportedArchs", all.as_mut_ptr() => *mut c_int))?;
            Ok(all)
        }
    }

    /// The PTX of a source. The inner error is the log for one that the compiler refuses.
    pub fn compile(&self, source: &str, options: &[String]) -> Result<Result<String, String>> {
        let source = CString::new(source)?;
        let options: Vec<CString> = options
            .iter()
            .map(|option| CString::new(&**option))
            .collect::<Result<_, _>>()?;
        let options: Vec<*const c_char> = options.iter().map(|option| option.as_ptr()).collect();
        let mut program = ptr::null_mut();
        // SAFETY: the prototypes are NVRTC's, the strings outlive the calls, and the program is
        // used only between its creation and its destruction.
        unsafe {
            check(call!(
                self, "nvrtcCreateProgram", &mut program => &mut Program,
                source.as_ptr() => *const c_char, c"judged.cu".as_ptr() => *const c_char,
                0 => c_int, ptr::null() => Strings, ptr::null() => Strings
            ))?;
            let status = call!(
                self, "nvrtcCompileProgram", program => Program,
                options.len() as c_int => c_int, options.as_ptr() => Strings
            );
            let text = self.text(program, if status == 0 { "PTX" } else { "ProgramLog" });
            check(call!(self, "nvrtcDestroyProgram", &mut program => &mut Program))?;
            match status {
                0 => text.map(Ok),
                REFUSED => text.map(Err),
                _ => bail!("NVRTC failed with the status {status}: {}", text?),
            }
        }
    }

    /// # Safety
    ///
    /// `program` must be live, and `part` either `PTX` or `ProgramLog`.
    unsafe fn text(&self, program: Program, part: &str) -> Result<String> {
        let (read, mut size) = (format!("nvrtcGet{part}"), 0);
        // SAFETY: the prototypes are NVRTC's, and the second call writes `size` bytes.
        let bytes = unsafe {
            check(
                call!(self, &format!("{read}Size"), program => Program, &mut size => &mut usize),
            )?;
            let mut bytes = vec![0; size + 1];
            check(call!(self, &read, program => Program, bytes.as_mut_ptr() => *mut u8))?;
            bytes
        };
        Ok(CStr::from_bytes_until_nul(&bytes)?
            .to_string_lossy()
            .trim()
            .into())
    }
}

/// The newest of the `supported` architectures that a device can run. The driver compiles PTX for
/// any later device, so a toolkit may be older than the GPU.
pub(super) fn architecture(supported: &[c_int], device: c_int) -> Result<c_int> {
    let usable = supported.iter().copied().filter(|own| *own <= device);
    usable.max().with_context(|| format!("this NVRTC compiles only for {supported:?}, and the device is {device}; use an older toolkit"))
}

#[cfg(test)]
mod tests {
    use super::architecture;

    #[test]
    fn the_architecture_is_the_newest_that_both_know() {
        let supported = [75, 80, 86, 89, 90];
        for (device, chosen) in [(120, 90), (90, 90), (87, 86), (75, 75)] {
            assert_eq!(architecture(&supported, device).unwrap(), chosen);
        }
        assert!(
            architecture(&supported, 70)
                .unwrap_err()
                .to_string()
                .contains("older toolkit")
        );
    }
}
