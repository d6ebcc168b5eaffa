//! The maths libraries that `verify-ulp` can judge. All but the first two are loaded at run time.

mod c;
mod cuda;
mod device;
mod float_mode;
mod name;
mod nvrtc;
mod offer;
mod opencl;
mod rust_std;
mod workspace;
mod wrong_types;

use anyhow::Result;
use cpumath_simd::Backend;
use ulp_check::{Format, Function};

use float_mode::FloatMode;
pub(crate) use name::Name;
pub(crate) use offer::{About, Judged, Offer};
pub(crate) use workspace::Form;
pub(crate) use wrong_types::Refusals;

/// A subject that is ready to run.
pub(crate) enum Library {
    Workspace(workspace::Workspace),
    Std,
    C(c::Library),
    OpenCl(opencl::OpenCl),
    Cuda(cuda::Cuda),
}

impl Library {
    /// Loads a subject. Only the workspace has `backends` and `forms`. With `flush`, device code is
    /// built to flush subnormals, and a C library is taken to flush them.
    pub fn open(name: &Name, backends: &[Backend], forms: &[Form], flush: bool) -> Result<Self> {
        // Loading a library can change the mode, and the threads of a run would inherit that.
        let _restored = FloatMode::current().enter();
        Ok(match name {
            Name::Workspace => Self::Workspace(workspace::Workspace::new(backends, forms)?),
            Name::Std => Self::Std,
            Name::C(library) => Self::C(c::Library::open(library, flush)?),
            Name::OpenCl(number) => Self::OpenCl(opencl::OpenCl::open(*number, flush)?),
            Name::Cuda(number) => Self::Cuda(cuda::Cuda::open(*number, flush)?),
        })
    }

    pub fn about(&self) -> About {
        match self {
            Self::Workspace(workspace) => workspace.about(),
            Self::Std => rust_std::about(),
            Self::C(library) => library.about(),
            Self::OpenCl(device) => device.about(),
            Self::Cuda(device) => device.about(),
        }
    }

    /// The workspace's back ends under test; none for other subjects.
    pub fn backends(&self) -> &[Backend] {
        match self {
            Self::Workspace(workspace) => &workspace.backends,
            _ => &[],
        }
    }

    /// What goes in the report's column of back ends.
    pub fn labels(&self) -> Vec<&'static str> {
        match self {
            Self::Workspace(_) => self
                .backends()
                .iter()
                .map(|backend| backend.name())
                .collect(),
            Self::Std => vec!["std"],
            Self::C(_) => vec!["c"],
            Self::OpenCl(_) => vec!["opencl"],
            Self::Cuda(_) => vec!["cuda"],
        }
    }

    /// Whether each call pays for a transfer, and so needs long batches.
    pub fn is_device(&self) -> bool {
        matches!(self, Self::OpenCl(_) | Self::Cuda(_))
    }

    /// Prepares `function`. The error is that of a kernel that fails to compile or load.
    pub fn offer<T: Judged>(&self, function: Function) -> Result<Offer<'_, T>> {
        match self {
            Self::Workspace(workspace) => Ok(workspace.offer(function)),
            Self::Std => Ok(rust_std::offer(function)),
            Self::C(library) => Ok(library.offer(function)),
            Self::OpenCl(device) => device.offer(function),
            Self::Cuda(device) => device.offer(function),
        }
    }

    /// Gives wrongly typed calls to the subject's compiler, if it has one that should refuse them.
    pub fn refusals(&self, function: Function, format: Format) -> Option<Result<Refusals>> {
        match self {
            Self::Cuda(device) => device.refusals(function, format),
            _ => None,
        }
    }
}

/// Each subject that this machine has with its description, and why any kind is absent.
pub(crate) fn list() -> Vec<[String; 2]> {
    let system = if cfg!(windows) {
        "ucrtbase.dll"
    } else if cfg!(target_vendor = "apple") {
        "libm.dylib"
    } else {
        "libm.so.6"
    };
    let backends: Vec<Backend> = Backend::available().collect();
    let absent = |error: anyhow::Error| format!("absent: {error:#}");
    let describe = |name: Name| {
        let library = Library::open(&name, &backends, &[], false);
        [
            name.to_string(),
            library.map_or_else(absent, |library| library.about().description),
        ]
    };
    let devices = |kind: &str, count: Result<usize>, name: fn(usize) -> Name| match count {
        Ok(count) => (0..count).map(name).map(describe).collect(),
        Err(error) => vec![[kind.to_owned(), absent(error)]],
    };
    [
        [Name::Workspace, Name::Std, Name::C(system.into())]
            .map(describe)
            .to_vec(),
        devices(
            "opencl",
            opencl::devices().map(|all| all.len()),
            Name::OpenCl,
        ),
        devices("cuda", cuda::device_count(), Name::Cuda),
    ]
    .concat()
}
