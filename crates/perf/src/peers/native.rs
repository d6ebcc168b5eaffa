//! Loads the native peers at run time, from where `native/install.sh` puts them or else from the
//! system, and sets each to one thread.

#![allow(unsafe_code)]

use std::env;
use std::ffi::{CStr, OsStr, c_char, c_int, c_uint};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cpumath_simd::Backend;

/// A shared library that stays loaded until the process ends.
pub(super) struct Library(libloading::Library);

/// WebAssembly loads no libraries.
#[cfg(target_family = "wasm")]
mod libloading {
    pub enum Library {}

    impl Library {
        pub unsafe fn new(_: &std::ffi::OsStr) -> Result<Self, ()> {
            Err(())
        }

        pub unsafe fn get<F>(&self, _: &str) -> Result<&F, ()> {
            match *self {}
        }
    }
}

impl Library {
    /// Keeps it loaded.
    pub(super) fn leak(self) -> &'static Self {
        Box::leak(Box::new(self))
    }

    pub(super) fn open(path: impl AsRef<OsStr>) -> Option<Self> {
        // SAFETY: these are ordinary C libraries, whose initialisers ask nothing of the caller.
        unsafe { libloading::Library::new(path.as_ref()) }
            .ok()
            .map(Self)
    }

    /// The copy in `directory`, or else the system's.
    fn find(directory: &Path, file: &str) -> Option<Self> {
        Self::open(directory.join(file)).or_else(|| Self::open(file))
    }

    /// The function called `name`.
    ///
    /// # Safety
    ///
    /// `F` must be the type of a pointer to that function.
    pub(super) unsafe fn function<F: Copy>(&self, name: &str) -> Option<F> {
        // SAFETY: the caller vouches for the type, and no library is ever dropped.
        unsafe { self.0.get::<F>(name) }.ok().map(|symbol| *symbol)
    }
}

/// Each native peer, if it was found.
pub(super) struct Libraries {
    pub(super) openblas: Option<Library>,
    pub(super) mkl: Option<Library>,
    pub(super) sleef: Option<Library>,
    pub(super) libmvec: Option<Library>,
    pub(super) svml: Option<Library>,
    /// Whether OpenBLAS and MKL were told to go no further than AVX2.
    pub(super) held_to_avx2: bool,
    /// The builds of `native/loops.c`.
    pub(super) loops: Vec<(Backend, Library)>,
}

/// The libraries. The first call loads them, to be compared with `backend`.
pub(super) fn libraries(backend: Backend) -> &'static Libraries {
    static LIBRARIES: OnceLock<Libraries> = OnceLock::new();
    LIBRARIES.get_or_init(|| load(backend.name() == "avx2" && backend != Backend::best()))
}

fn load(held_to_avx2: bool) -> Libraries {
    let cache = || Some(env::home_dir()?.join(".cache/cpumath-peers"));
    let root = env::var_os("CPUMATH_PEERS").map(PathBuf::from);
    let root = root.or_else(cache).unwrap_or_default();
    // SAFETY: Rust's own access to the environment is locked. C code could race with this, but
    // none of the C libraries is loaded yet.
    unsafe {
        // These two would tie OpenBLAS to the kernels of some other CPU.
        env::remove_var("OPENBLAS_CORETYPE");
        env::remove_var("OPENBLAS_L2_SIZE");
        env::set_var("OPENBLAS_NUM_THREADS", "1");
        env::set_var("MKL_THREADING_LAYER", "SEQUENTIAL");
        env::set_var("MKL_INTERFACE_LAYER", "LP64");
        if held_to_avx2 {
            env::set_var("OPENBLAS_CORETYPE", "Haswell");
            env::set_var("MKL_ENABLE_INSTRUCTIONS", "AVX2");
        }
    }
    let loops = |backend: Backend| {
        let library = Library::open(root.join(format!("loops/{backend}.so")))?;
        Some((backend, library))
    };
    // SVML has no search path for this dependency, but finds it once it is loaded.
    let _intlc = Library::find(&root.join("svml/lib"), "libintlc.so.5");
    Libraries {
        openblas: Library::find(&root.join("conda/lib"), "libopenblas.so.0"),
        mkl: Library::find(&root.join("mkl/lib"), "libmkl_rt.so.3"),
        sleef: Library::find(&root.join("conda/lib"), "libsleef.so.3"),
        libmvec: Library::open("libmvec.so.1"),
        svml: Library::find(&root.join("svml/lib"), "libsvml.so"),
        held_to_avx2,
        loops: Backend::available().filter_map(loops).collect(),
    }
}

/// Puts MKL's vector maths, on this thread, in its high-accuracy mode with no error reporting.
pub(super) fn set_mkl_mode(mkl: &Library) -> Option<()> {
    const HIGH_ACCURACY: c_uint = 0x2;
    const IGNORE_ERRORS: c_uint = 0x100;
    // SAFETY: the signature is that of `mkl_vml_functions.h`.
    let set = unsafe { mkl.function::<extern "C" fn(c_uint) -> c_uint>("vmlSetMode") }?;
    set(HIGH_ACCURACY | IGNORE_ERRORS);
    Some(())
}

/// The text that a function without arguments returns.
///
/// # Safety
///
/// `name` must be such a function, and return a C string.
unsafe fn text(library: &Library, name: &str) -> Option<String> {
    // SAFETY: the caller's promise.
    let text = unsafe {
        CStr::from_ptr(library
            .function::<extern "C" fn() -> *const c_char>(name)?(
        ))
    };
    Some(text.to_string_lossy().into_owned())
}

fn mkl_version(mkl: &Library) -> Option<String> {
    let mut buffer = [0u8; 256];
    // SAFETY: the signature is that of `mkl_service.h`, and the length is within the buffer.
    unsafe {
        let get = mkl.function::<unsafe extern "C" fn(*mut u8, c_int)>("MKL_Get_Version_String")?;
        get(buffer.as_mut_ptr(), buffer.len() as c_int - 1);
    }
    let text = CStr::from_bytes_until_nul(&buffer).ok()?.to_str().ok()?;
    let (_, version) = text.split_once("Version ")?;
    Some(format!("MKL {}", version.split('-').next()?))
}

/// The name and version of each native peer, or why it is absent.
pub(super) fn census(backend: Backend) -> Vec<Result<String, String>> {
    let libraries = libraries(backend);
    let held = if libraries.held_to_avx2 {
        ", held to AVX2"
    } else {
        ""
    };
    let with_loops = |library: &Option<_>| library.is_some() && !libraries.loops.is_empty();
    // SAFETY: `openblas_get_config` returns a static string.
    let openblas = |library| unsafe { text(library, "openblas_get_config") };
    // SAFETY: so does `gnu_get_libc_version`, which libmvec reaches through its own dependencies.
    let glibc = |library| unsafe { text(library, "gnu_get_libc_version") };
    let libmvec = libraries.libmvec.as_ref().and_then(glibc);
    let found = [
        ("OpenBLAS", libraries.openblas.as_ref().and_then(openblas)),
        (
            "MKL",
            libraries
                .mkl
                .as_ref()
                .and_then(mkl_version)
                .map(|mkl| mkl + held),
        ),
        (
            "SLEEF",
            with_loops(&libraries.sleef).then(|| "SLEEF".to_owned()),
        ),
        (
            "libmvec",
            (libmvec.filter(|_| with_loops(&libraries.libmvec))).map(|v| format!("libmvec {v}")),
        ),
        (
            "SVML",
            with_loops(&libraries.svml).then(|| "SVML".to_owned()),
        ),
    ];
    let absent = |name| format!("{name} (needs `crates/perf/native/install.sh`)");
    (found.into_iter())
        .map(|(name, version)| version.ok_or_else(|| absent(name)))
        .collect()
}
