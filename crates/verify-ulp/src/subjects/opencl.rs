//! The built-in functions of an OpenCL device, through the system's loader.

#![allow(unsafe_code, reason = "calls the OpenCL runtime")]

use std::ptr;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST, Device,
    get_all_devices,
};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem};
use opencl3::platform::Platform;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use ulp_check::{Format, Function, Profile};

use super::device::{self, Transfer};
use super::offer::{About, Judged, Offer};

/// Every device of every platform, in the loader's order.
pub(super) fn devices() -> Result<Vec<Device>> {
    match get_all_devices(CL_DEVICE_TYPE_ALL) {
        Ok(ids) if ids.is_empty() => bail!("the OpenCL drivers report no device"),
        Ok(ids) => Ok(ids.into_iter().map(Device::new).collect()),
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => bail!("no OpenCL loader (libOpenCL) was found"),
        Err(ClError(CL_PLATFORM_NOT_FOUND_KHR)) => bail!("the OpenCL loader found no driver"),
        Err(error) => Err(error).context("cannot list the OpenCL devices"),
    }
}

/// What a device reports about its arithmetic.
struct Capabilities {
    embedded: bool,
    /// The `CL_FP_*` flags of each type that it has.
    types: Vec<(Format, u64)>,
    /// Whether kernels are built with `-cl-denorms-are-zero`.
    told_to_flush: bool,
}

impl Capabilities {
    fn of(device: &Device, told_to_flush: bool) -> Result<Self> {
        let extensions = device.extensions()?;
        let has = |name| {
            extensions
                .split_whitespace()
                .any(|extension| extension == name)
        };
        let mut types = vec![(Format::F32, device.single_fp_config()?)];
        // A device without the type may refuse the query, so ask only where it is advertised.
        if has("cl_khr_fp64") {
            types.push((Format::F64, device.double_fp_config()?));
        }
        if has("cl_khr_fp16") {
            types.push((Format::F16, device.half_fp_config()?));
        }
        Ok(Self {
            embedded: device.profile()?.trim() == "EMBEDDED_PROFILE",
            types,
            told_to_flush,
        })
    }

    /// Whether `format` may be flushed, or why it cannot be used.
    fn flushes(&self, format: Format) -> Result<bool, &'static str> {
        let flags = self
            .types
            .iter()
            .find(|(own, _)| *own == format)
            .map(|(_, flags)| flags);
        let flags = flags.ok_or(match format {
            Format::F16 => "the device lacks cl_khr_fp16",
            Format::F64 => "the device lacks cl_khr_fp64",
            _ => "OpenCL has no bf16",
        })?;
        // The specification applies `-cl-denorms-are-zero` to `f32` and `f64` only.
        Ok((self.told_to_flush && format != Format::F16) || flags & CL_FP_DENORM == 0)
    }

    fn profile(&self) -> Profile {
        if self.embedded {
            Profile::OpenClEmbedded
        } else {
            Profile::OpenClFull
        }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for &(format, flags) in &self.types {
            notes.push(if self.flushes(format) == Ok(true) {
                format!("The device may flush {format} subnormals to zero, and that is accepted.")
            } else {
                format!("The device keeps {format} subnormals.")
            });
            let optional = [
                (CL_FP_INF_NAN, "infinity or NaN"),
                (CL_FP_ROUND_TO_NEAREST, "rounding to nearest"),
            ];
            for (_, feature) in optional.into_iter().filter(|(flag, _)| flags & flag == 0) {
                notes.push(format!(
                    "The device has no {feature} for {format}; the limits still apply."
                ));
            }
        }
        notes
    }
}

pub(crate) struct OpenCl {
    // The queue is declared first so that it is released before its context.
    queue: CommandQueue,
    context: Context,
    description: String,
    capabilities: Capabilities,
}

impl OpenCl {
    pub(super) fn open(number: usize, flush: bool) -> Result<Self> {
        let all = devices()?;
        let device = all.get(number).with_context(|| {
            format!(
                "there is no OpenCL device {number}: the last is {}",
                all.len() - 1
            )
        })?;
        Self::on(device, flush).with_context(|| format!("cannot use OpenCL device {number}"))
    }

    fn on(device: &Device, flush: bool) -> Result<Self> {
        ensure!(device.compiler_available()?, "it has no compiler");
        ensure!(
            device.endian_little()? == cfg!(target_endian = "little"),
            "its byte order is not the host's"
        );
        let platform = Platform::new(device.platform()?);
        let context = Context::from_device(device)?;
        Ok(Self {
            queue: CommandQueue::create_default(&context, 0)?,
            context,
            description: format!(
                "{} ({}, driver {})",
                device.name()?,
                platform.name()?,
                device.driver_version()?
            ),
            capabilities: Capabilities::of(device, flush)?,
        })
    }

    pub(super) fn about(&self) -> About {
        About {
            description: self.description.clone(),
            profile: self.capabilities.profile(),
            notes: self.capabilities.notes(),
        }
    }

    pub(super) fn offer<T: Judged>(&self, function: Function) -> Result<Offer<'_, T>> {
        // The specification gives a limit for every function that it has, but `lgamma`.
        let limit = Profile::OpenClFull.limit(function, Format::F32);
        if limit.is_none() && function != Function::Lgamma {
            return Ok(Offer::Lacking(format!("OpenCL has no {function}")));
        }
        let flushes = match self.capabilities.flushes(T::FORMAT) {
            Ok(flushes) => flushes,
            Err(reason) => return Ok(Offer::Lacking(reason.into())),
        };
        let options = if self.capabilities.told_to_flush {
            "-cl-denorms-are-zero"
        } else {
            ""
        };
        let (pragma, float) = spelling(T::FORMAT);
        let sincos = ["sincos", "r[0] = sincos(x[i], &r[1])"];
        let mut subjects = Vec::new();
        for (name, body) in device::forms(function, function.name(), float, sincos) {
            let source = source(pragma, float, &body);
            let program = Program::create_and_build_from_source(&self.context, &source, options)
                .map_err(|log| anyhow!("the kernel does not compile: {}", log.trim()))?;
            subjects.push(device::subject(
                name,
                function.shape(),
                flushes,
                move |transfer| {
                    self.launch(&program, transfer)
                        .context("the OpenCL kernel did not run")
                },
            ));
        }
        Ok(Offer::Ready(subjects))
    }

    fn buffer(&self, bytes: &[u8]) -> Result<Buffer<u8>, ClError> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        // SAFETY: with `CL_MEM_COPY_HOST_PTR` the bytes are only read, and only during the call.
        unsafe {
            Buffer::create(
                &self.context,
                flags,
                bytes.len(),
                bytes.as_ptr().cast_mut().cast(),
            )
        }
    }

    fn launch(&self, program: &Program, transfer: Transfer<'_>) -> Result<()> {
        // Threads may share a queue, but not a kernel's arguments.
        let kernel = Kernel::create(program, "judged")?;
        let buffers = [
            self.buffer(transfer.out)?,
            self.buffer(transfer.x)?,
            self.buffer(transfer.n)?,
        ];
        // Some drivers compile again for each size of work group, so it is kept the same.
        let group = kernel
            .get_work_group_size(self.context.default_device())?
            .clamp(1, 64);
        let items = (transfer.len as usize).next_multiple_of(group);
        // SAFETY: the arguments are those that `source` declares, and the kernel stays within the
        // layout of a `Transfer`. The read blocks, so `out` is not written after the call.
        unsafe {
            for (index, buffer) in (0..).zip(&buffers) {
                kernel.set_arg(index, &buffer.get())?;
            }
            kernel.set_arg(3, &transfer.len)?;
            let queue = &self.queue;
            let ran =
                queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &items, &group, &[])?;
            queue.enqueue_read_buffer(&buffers[0], CL_BLOCKING, 0, transfer.out, &[ran.get()])?;
        }
        Ok(())
    }
}

/// The line that enables a type, and its name.
fn spelling(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::F16 => ("#pragma OPENCL EXTENSION cl_khr_fp16 : enable", "half"),
        Format::F64 => ("#pragma OPENCL EXTENSION cl_khr_fp64 : enable", "double"),
        _ => ("", "float"),
    }
}

fn source(pragma: &str, float: &str, body: &str) -> String {
    format!(
        "{pragma}
        __kernel void judged(__global {float}* out, __global const {float}* x,
                             __global const int* n, int len) {{
            int i = get_global_id(0);
            if (i < len) {{ {body} }}
        }}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASIC: u64 = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;

    #[test]
    fn a_small_device_gets_the_embedded_profile_and_may_flush() {
        let types = vec![
            (Format::F32, BASIC),
            (Format::F16, CL_FP_DENORM | CL_FP_INF_NAN),
        ];
        let device = Capabilities {
            embedded: true,
            types,
            told_to_flush: false,
        };
        assert_eq!(device.profile(), Profile::OpenClEmbedded);
        assert_eq!(device.flushes(Format::F32), Ok(true));
        assert_eq!(device.flushes(Format::F16), Ok(false));
        assert_eq!(
            device.flushes(Format::F64),
            Err("the device lacks cl_khr_fp64")
        );
        let notes = device.notes().join(" ");
        assert!(
            notes.contains("may flush f32") && notes.contains("no rounding to nearest for f16")
        );
    }

    #[test]
    fn a_device_with_subnormals_may_flush_only_when_told_to_and_never_f16() {
        for told_to_flush in [false, true] {
            let types = [Format::F16, Format::F32, Format::F64]
                .map(|format| (format, BASIC | CL_FP_DENORM))
                .to_vec();
            let device = Capabilities {
                embedded: false,
                types,
                told_to_flush,
            };
            assert_eq!(device.profile(), Profile::OpenClFull);
            assert_eq!(device.flushes(Format::F32), Ok(told_to_flush));
            assert_eq!(device.flushes(Format::F64), Ok(told_to_flush));
            assert_eq!(device.flushes(Format::F16), Ok(false));
        }
    }
}
