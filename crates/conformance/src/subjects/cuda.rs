//! CUDA's maths library, in kernels that NVRTC compiles at run time.

#![allow(unsafe_code, reason = "calls the CUDA driver")]

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cudarc::driver::{self, CudaContext, CudaFunction, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::sys::nvrtcResult::NVRTC_ERROR_COMPILATION;
use cudarc::nvrtc::{self, CompileError, CompileOptions, Ptx};
use ulp_check::{Format, Function, Profile};

use super::device::{self, Transfer};
use super::{About, Judged, Offer, Refusals, wrong_types};

/// NVRTC links these two, which are behind C++'s `pow(x, int)`, but leaves them undeclared.
const PRELUDE: &str = r#"
    extern "C" __device__ float powif(float, int);
    extern "C" __device__ double powi(double, int);
"#;

pub(super) fn device_count() -> Result<usize> {
    // SAFETY: this only loads NVIDIA's driver. cudarc would panic at its first call without one.
    ensure!(
        unsafe { driver::sys::is_culib_present() },
        "no CUDA driver (libcuda) was found"
    );
    let count = CudaContext::device_count().context("the CUDA driver did not start")?;
    ensure!(count > 0, "the CUDA driver reports no device");
    Ok(count as usize)
}

pub(crate) struct Cuda {
    context: Arc<CudaContext>,
    description: String,
    architecture: String,
    flushes: bool,
}

impl Cuda {
    pub(super) fn open(number: usize, flushes: bool) -> Result<Self> {
        let count = device_count()?;
        ensure!(
            number < count,
            "there is no CUDA device {number}: the last is {}",
            count - 1
        );
        // SAFETY: as for the driver.
        let has_compiler = unsafe { nvrtc::sys::is_culib_present() };
        ensure!(
            has_compiler,
            "NVRTC (libnvrtc) was not found on the library path"
        );
        Self::on(number, flushes).with_context(|| format!("cannot use CUDA device {number}"))
    }

    fn on(number: usize, flushes: bool) -> Result<Self> {
        let context = CudaContext::new(number)?;
        let (major, minor) = context.compute_capability()?;
        let (mut driver, mut nvrtc_major, mut nvrtc_minor) = (0, 0, 0);
        // SAFETY: both libraries are loaded, and each call only writes the integers given.
        unsafe {
            driver::sys::cuDriverGetVersion(&mut driver).result()?;
            nvrtc::sys::nvrtcVersion(&mut nvrtc_major, &mut nvrtc_minor).result()?;
        }
        let description = format!(
            "{} (compute capability {major}.{minor}, driver for CUDA {}.{}, NVRTC {nvrtc_major}.{nvrtc_minor})",
            context.name()?,
            driver / 1000,
            driver % 1000 / 10,
        );
        Ok(Self {
            context,
            description,
            architecture: format!("compute_{major}{minor}"),
            flushes,
        })
    }

    pub(super) fn about(&self) -> About {
        let note = if self.flushes {
            "Kernels are built with --ftz=true: f32 subnormals are flushed, and that is accepted."
        } else {
            "Kernels are built with NVRTC's defaults, which keep subnormals."
        };
        About {
            description: self.description.clone(),
            profile: Profile::Hip,
            notes: vec![note.into()],
        }
    }

    pub(super) fn offer<T: Judged>(&self, function: Function) -> Result<Offer<'_, T>> {
        let (name, float) = match names(function, T::FORMAT) {
            Ok(names) => names,
            Err(reason) => return Ok(Offer::Lacking(reason)),
        };
        let arguments = device::arguments(function.shape());
        let source = format!(
            r#"extern "C" __global__ void judged({float}* out, const {float}* x, const int* n, int len) {{
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < len) out[i] = {name}({arguments});
            }}"#
        );
        let ptx = self
            .compile(&source)?
            .map_err(|log| anyhow!("the kernel does not compile: {log}"))?;
        let module = self
            .context
            .load_module(ptx)
            .context("the driver cannot load the kernel")?;
        let kernel = module.load_function("judged")?;
        // `--ftz` leaves double precision alone.
        let flushes = self.flushes && T::FORMAT == Format::F32;
        Ok(device::offer(
            name,
            function.shape(),
            flushes,
            move |transfer| {
                self.launch(&kernel, transfer)
                    .context("the CUDA kernel did not run")
            },
        ))
    }

    pub(super) fn refusals(&self, function: Function, format: Format) -> Option<Result<Refusals>> {
        let (name, float) = names(function, format).ok()?;
        let compile = |source: &str| Ok(self.compile(source)?.map(drop));
        Some(wrong_types::check(&name, float, function.shape(), compile))
    }

    /// The inner error is the compiler's log for a source that it refuses.
    fn compile(&self, source: &str) -> Result<Result<Ptx, String>> {
        let options = CompileOptions {
            ftz: Some(self.flushes),
            options: vec![format!("--gpu-architecture={}", self.architecture)],
            ..CompileOptions::default()
        };
        match nvrtc::compile_ptx_with_opts([PRELUDE, source].concat(), options) {
            Ok(ptx) => Ok(Ok(ptx)),
            Err(CompileError::CompileError { nvrtc, log, .. }) => {
                let log = log.to_string_lossy().trim().to_owned();
                ensure!(
                    nvrtc.0 == NVRTC_ERROR_COMPILATION,
                    "NVRTC failed with {:?}: {log}",
                    nvrtc.0
                );
                Ok(Err(log))
            }
            Err(error) => bail!("NVRTC failed: {error}"),
        }
    }

    fn launch(&self, kernel: &CudaFunction, transfer: Transfer<'_>) -> Result<()> {
        // With a stream for each thread, one batch travels while the oracle works on others.
        let stream = self.context.per_thread_stream();
        let mut out = stream.clone_htod(&*transfer.out)?;
        let (x, n) = (
            stream.clone_htod(transfer.x)?,
            stream.clone_htod(transfer.n)?,
        );
        // Small blocks leave enough registers for any of these functions.
        const BLOCK: u32 = 128;
        let grid = LaunchConfig {
            grid_dim: ((transfer.len as u32).div_ceil(BLOCK), 1, 1),
            block_dim: (BLOCK, 1, 1),
            shared_mem_bytes: 0,
        };
        let mut launch = stream.launch_builder(kernel);
        launch.arg(&mut out).arg(&x).arg(&n).arg(&transfer.len);
        // SAFETY: the arguments are those that the source declares, and the kernel stays within the
        // layout of a `Transfer`. Device allocations are aligned for any type.
        unsafe { launch.launch(grid) }?;
        stream.memcpy_dtoh(&out, transfer.out)?;
        Ok(stream.synchronize()?)
    }
}

/// CUDA's names for a function and a type, or why it has none.
fn names(function: Function, format: Format) -> Result<(String, &'static str), String> {
    let stem = match function {
        Function::Powr | Function::Rootn => return Err(format!("CUDA has no {function}")),
        Function::Pown => "powi",
        _ => function.name(),
    };
    match format {
        Format::F32 => Ok((format!("{stem}f"), "float")),
        Format::F64 => Ok((stem.into(), "double")),
        _ => Err(format!(
            "CUDA's {format} functions need the toolkit's headers"
        )),
    }
}
