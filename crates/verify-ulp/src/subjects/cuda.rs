//! CUDA's maths library, in kernels that NVRTC compiles at run time.

#![allow(unsafe_code, reason = "calls the CUDA driver")]

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use cudarc::driver::{
    self, CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PinnedHostSlice,
    PushKernelArg,
};
use cudarc::nvrtc::Ptx;
use ulp_check::{Format, Function, Profile};

use super::device::{self, Transfer};
use super::nvrtc::{self, Nvrtc};
use super::offer::{About, Judged, Offer};
use super::wrong_types::{self, Refusals};

/// NVRTC links these two, which are behind C++'s `pow(x, int)`, but leaves them undeclared.
const PRELUDE: &str = r#"
    extern "C" __device__ float powif(float, int);
    extern "C" __device__ double powi(double, int);
"#;

pub(super) fn device_count() -> Result<usize> {
    // SAFETY: this only loads NVIDIA's driver. cudarc would panic at its first call without one.
    let has_driver = unsafe { driver::sys::is_culib_present() };
    ensure!(has_driver, "no CUDA driver (libcuda) was found");
    let count = CudaContext::device_count().context("the CUDA driver did not start")?;
    ensure!(count > 0, "the CUDA driver reports no device");
    Ok(count as usize)
}

pub(crate) struct Cuda {
    context: Arc<CudaContext>,
    description: String,
    compiler: Nvrtc,
    architecture: i32,
    flushes: bool,
    idle: Mutex<Vec<Lane>>,
}

impl Cuda {
    pub(super) fn open(number: usize, flushes: bool) -> Result<Self> {
        let count = device_count()?;
        ensure!(
            number < count,
            "there is no CUDA device {number}: the last is {}",
            count - 1
        );
        Self::on(number, flushes).with_context(|| format!("cannot use CUDA device {number}"))
    }

    fn on(number: usize, flushes: bool) -> Result<Self> {
        let context = CudaContext::new(number)?;
        // SAFETY: each buffer belongs to one stream, which is idle between batches.
        unsafe { context.disable_event_tracking() };
        let (major, minor) = context.compute_capability()?;
        let compiler = Nvrtc::load()?;
        let architecture = nvrtc::architecture(&compiler.architectures()?, 10 * major + minor)?;
        let mut driver = 0;
        // SAFETY: the driver is loaded, and the call only writes this integer.
        unsafe { driver::sys::cuDriverGetVersion(&mut driver) }.result()?;
        let description = format!(
            "{} (compute capability {major}.{minor}, driver for CUDA {}.{}, NVRTC {} for compute_{architecture})",
            context.name()?,
            driver / 1000,
            driver % 1000 / 10,
            compiler.version()?,
        );
        Ok(Self {
            context,
            description,
            compiler,
            architecture,
            flushes,
            idle: Mutex::default(),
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
        let both = if T::FORMAT == Format::F32 {
            "sincosf"
        } else {
            "sincos"
        };
        let sincos = [both, &format!("{both}(x[i], &r[0], &r[1])")];
        // `--ftz` does not affect `f64`.
        let flushes = self.flushes && T::FORMAT == Format::F32;
        let mut subjects = Vec::new();
        for (name, body) in device::forms(function, &name, float, sincos) {
            let kernel = self.kernel(float, &body)?;
            subjects.push(device::subject(
                name,
                function.shape(),
                flushes,
                move |transfer| {
                    self.launch(&kernel, transfer)
                        .context("the CUDA kernel did not run")
                },
            ));
        }
        Ok(Offer::Ready(subjects))
    }

    fn kernel(&self, float: &str, body: &str) -> Result<CudaFunction> {
        let source = format!(
            r#"extern "C" __global__ void judged({float}* out, const {float}* x, const int* n, int len) {{
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < len) {{ {body} }}
            }}"#
        );
        let ptx = self
            .compile(&source)?
            .map_err(|log| anyhow!("the kernel does not compile: {log}"))?;
        let module = self
            .context
            .load_module(Ptx::from_src(ptx))
            .context("the driver cannot load the kernel")?;
        Ok(module.load_function("judged")?)
    }

    pub(super) fn refusals(&self, function: Function, format: Format) -> Option<Result<Refusals>> {
        let (name, float) = names(function, format).ok()?;
        let compile = |source: &str| Ok(self.compile(source)?.map(drop));
        Some(wrong_types::check(&name, float, function.shape(), compile))
    }

    /// The inner error is the compiler's log for a source that it refuses.
    fn compile(&self, source: &str) -> Result<Result<String, String>> {
        let options = [
            format!("--gpu-architecture=compute_{}", self.architecture),
            format!("--ftz={}", self.flushes),
        ];
        self.compiler.compile(&[PRELUDE, source].concat(), &options)
    }

    fn launch(&self, kernel: &CudaFunction, transfer: Transfer<'_>) -> Result<()> {
        let pool = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let size = Lane::layout(&transfer)[2].end;
        let idle = pool().pop().filter(|lane| lane.host.len() >= size);
        let mut lane = idle.map_or_else(|| Lane::new(&self.context, size), Ok)?;
        lane.run(kernel, transfer)?;
        pool().push(lane);
        Ok(())
    }
}

/// A stream with its buffers, which one thread uses at a time. The driver serialises allocations
/// and copies from ordinary memory, so without these the threads would queue up for it.
struct Lane {
    stream: Arc<CudaStream>,
    host: PinnedHostSlice<u8>,
    device: CudaSlice<u8>,
}

impl Lane {
    fn new(context: &Arc<CudaContext>, size: usize) -> Result<Self> {
        let size = size.next_power_of_two();
        let stream = context.new_stream()?;
        // SAFETY: the bytes are set before anything reads them.
        let host = unsafe {
            let mut host = context.alloc_pinned_with_flags::<u8>(size, 0)?;
            host.as_mut_ptr()?.write_bytes(0, size);
            host
        };
        let device = stream.alloc_zeros(size)?;
        Ok(Self {
            stream,
            host,
            device,
        })
    }

    /// Where `out`, `x` and `n` lie in each buffer, aligned for any type.
    fn layout(transfer: &Transfer<'_>) -> [Range<usize>; 3] {
        let mut end = 0_usize;
        [&*transfer.out, transfer.x, transfer.n].map(|part| {
            let start = end.next_multiple_of(256);
            end = start + part.len();
            start..end
        })
    }

    fn run(&mut self, kernel: &CudaFunction, transfer: Transfer<'_>) -> Result<()> {
        // Small blocks leave enough registers for any of these functions.
        const BLOCK: u32 = 128;
        let grid = LaunchConfig {
            grid_dim: ((transfer.len as u32).div_ceil(BLOCK), 1, 1),
            block_dim: (BLOCK, 1, 1),
            shared_mem_bytes: 0,
        };
        let layout = Self::layout(&transfer);
        let host = &mut self.host.as_mut_slice()?[..layout[2].end];
        for (range, part) in
            layout
                .clone()
                .into_iter()
                .zip([&*transfer.out, transfer.x, transfer.n])
        {
            host[range].copy_from_slice(part);
        }
        let queue = || {
            self.stream.memcpy_htod(&*host, &mut self.device)?;
            let [out, x, n] = layout.map(|range| self.device.slice(range));
            let mut launch = self.stream.launch_builder(kernel);
            launch.arg(&out).arg(&x).arg(&n).arg(&transfer.len);
            // SAFETY: the arguments are those that the source declares, the kernel stays within
            // the layout of a `Transfer`, and no other stream uses this buffer.
            unsafe { launch.launch(grid) }?;
            self.stream.memcpy_dtoh(&out, &mut *host)
        };
        let queued = queue();
        // Even after an error, no copy may outlive the buffers.
        self.stream.synchronize()?;
        queued?;
        transfer.out.copy_from_slice(&host[..transfer.out.len()]);
        Ok(())
    }
}

/// CUDA's names for a function and a type, or why it has none.
fn names(function: Function, format: Format) -> Result<(String, &'static str), String> {
    let stem = match function {
        Function::Lgamma => function.name(),
        // Of the others, HIP's tests give a limit for exactly those that CUDA has.
        _ if Profile::Hip.limit(function, Format::F32).is_none() => {
            return Err(format!("CUDA has no {function}"));
        }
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
