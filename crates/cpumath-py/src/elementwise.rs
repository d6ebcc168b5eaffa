//! The inner loop of an element-wise function.
//!
//! It works in blocks, so that the results are still in the cache when they are checked for exceptions.
//! Contiguous data is used where it lies. Other data goes through buffers, and so does an output that
//! replaces an input, because the check needs both.

use std::array::from_fn;
use std::mem::MaybeUninit;
use std::slice;

use bindings_base::{Exceptions, Input, Rules};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::Call;
use crate::element::Element;

/// A function of `N` inputs and `M` outputs, in one type.
pub struct Kernel<T, const N: usize, const M: usize> {
    pub takes_integers: [bool; N],
    pub rules: &'static [Rules; M],
    pub on_slices: fn([Input<'_, T>; N], [&mut [T]; M]),
    /// The same if each input after the first repeats one value. A power with one exponent is faster so.
    pub on_repeats: fn([Input<'_, T>; N], [&mut [T]; M]),
    /// The same on slices of one element, by the single-value form.
    pub on_values: fn([Input<'_, T>; N]) -> [T; M],
}

/// The elements in a block that goes through buffers.
const BUFFERED: usize = 512;
/// The bytes of one operand in a block that does not.
const DIRECT_BYTES: usize = 16384;

/// Room for a block of any type.
#[repr(align(64))]
struct Buffer(MaybeUninit<[u64; BUFFERED]>);

impl Buffer {
    const EMPTY: Self = Self(MaybeUninit::uninit());

    fn start<T>(&mut self) -> *mut T {
        self.0.as_mut_ptr().cast()
    }
}

/// Elements at equal distances in memory. The step is in bytes, and may be zero or negative.
#[derive(Clone, Copy)]
struct Strided {
    start: *mut u8,
    step: isize,
}

impl Strided {
    fn at<T>(self, i: usize) -> *mut T {
        self.start.wrapping_offset(i as isize * self.step).cast()
    }

    /// Whether the stretches of memory that hold `len` elements of each meet.
    fn overlaps<T>(self, other: Self, len: usize) -> bool {
        let span = |x: Self| {
            let (first, last) = (x.at::<T>(0).addr(), x.at::<T>(len - 1).addr());
            (first.min(last), first.max(last) + size_of::<T>())
        };
        let (a, b) = (span(self), span(other));
        a.0 < b.1 && b.0 < a.1
    }

    /// Whether this output, which overlaps `input`, might write what a later element reads. It does in
    /// `reduce` and `accumulate`.
    fn feeds(self, input: Self) -> bool {
        let ahead = self.start.addr().wrapping_sub(input.start.addr()) as isize;
        self.step != input.step
            || self.step == 0
            || (ahead % self.step == 0 && ahead / self.step > 0)
    }
}

/// Runs `kernel` on the operands of `call`.
///
/// # Safety
/// `call` must come from NumPy, with operands of type `T`, but `i64` where the kernel takes integers.
#[inline(never)]
pub unsafe fn run<T: Element, const N: usize, const M: usize>(
    kernel: &Kernel<T, N, M>,
    call: Call,
) -> PyResult<Exceptions> {
    // SAFETY: the caller's promise, which is also all that the functions called here ask for.
    unsafe {
        let [len] = call.sizes();
        let operand = |i| Strided {
            start: call.data(i),
            step: call.step(i),
        };
        let (inputs, outputs): ([_; N], [_; M]) = (from_fn(operand), from_fn(|i| operand(N + i)));
        for (input, _) in inputs
            .iter()
            .zip(kernel.takes_integers)
            .filter(|both| both.1)
        {
            check_integers(*input, len)?;
        }
        let overlapping = |output: Strided| {
            inputs
                .into_iter()
                .filter(move |&x| output.overlaps::<T>(x, len))
        };
        if len < 2
            || outputs
                .iter()
                .any(|&out| overlapping(out).any(|x| out.feeds(x)))
        {
            return Ok(one_at_a_time(kernel, inputs, outputs, len));
        }
        let is_direct = from_fn(|i| {
            outputs[i].step == size_of::<T>() as isize
                && overlapping(outputs[i]).next().is_none()
                && outputs[..i]
                    .iter()
                    .all(|&earlier| !outputs[i].overlaps::<T>(earlier, len))
        });
        Ok(in_blocks(kernel, inputs, outputs, is_direct, len))
    }
}

/// Refuses an integer that the libraries cannot take.
unsafe fn check_integers(input: Strided, len: usize) -> PyResult<()> {
    let distinct = if input.step == 0 { len.min(1) } else { len };
    // SAFETY: the caller promises `len` elements of this type.
    let mut values = (0..distinct).map(|i| unsafe { input.at::<i64>(i).read() });
    match values.find(|&n| i32::try_from(n).is_err()) {
        Some(n) => Err(PyValueError::new_err(format!(
            "the integer {n} does not fit in 32 bits"
        ))),
        None => Ok(()),
    }
}

/// Writes each result before it reads the next inputs.
unsafe fn one_at_a_time<T: Element, const N: usize, const M: usize>(
    kernel: &Kernel<T, N, M>,
    inputs: [Strided; N],
    outputs: [Strided; M],
    len: usize,
) -> Exceptions {
    let mut raised = Exceptions::NONE;
    for i in 0..len {
        // SAFETY: the caller promises `len` elements of these types.
        let values: [_; N] = from_fn(|j| unsafe {
            if kernel.takes_integers[j] {
                ([T::zeroed()], [inputs[j].at::<i64>(i).read() as i32])
            } else {
                ([inputs[j].at::<T>(i).read()], [0])
            }
        });
        let values = from_fn(|j| match kernel.takes_integers[j] {
            true => Input::Integers(&values[j].1),
            false => Input::Floats(&values[j].0),
        });
        let results = (kernel.on_values)(values);
        for j in 0..M {
            if !results[j].is_ordinary() {
                raised |= kernel.rules[j].of_element(&values, 0, results[j]);
            }
            // SAFETY: as above.
            unsafe { outputs[j].at::<T>(i).write(results[j]) };
        }
    }
    raised
}

/// Reads a whole block before it writes any of it. An output that `is_direct` is contiguous, and overlaps nothing.
#[inline(never)]
unsafe fn in_blocks<T: Element, const N: usize, const M: usize>(
    kernel: &Kernel<T, N, M>,
    inputs: [Strided; N],
    outputs: [Strided; M],
    is_direct: [bool; M],
    len: usize,
) -> Exceptions {
    let is_slice: [_; N] =
        from_fn(|j| !kernel.takes_integers[j] && inputs[j].step == size_of::<T>() as isize);
    let block = match is_slice
        .iter()
        .chain(&is_direct)
        .all(|&unbuffered| unbuffered)
    {
        true => DIRECT_BYTES / size_of::<T>(),
        false => BUFFERED,
    };
    let compute = match inputs[1..].iter().all(|input| input.step == 0) {
        true => kernel.on_repeats,
        false => kernel.on_slices,
    };
    let (mut input_buffers, mut output_buffers) = ([Buffer::EMPTY; N], [Buffer::EMPTY; M]);
    let input_buffers = input_buffers.each_mut().map(Buffer::start::<T>);
    let output_buffers = output_buffers.each_mut().map(Buffer::start::<T>);
    let mut raised = Exceptions::NONE;
    for start in (0..len).step_by(block) {
        let count = block.min(len - start);
        // SAFETY: the caller promises `len` elements of each operand. A buffer is used only if `count`
        // fits, and is filled before it is a slice. No output slice overlaps another slice.
        unsafe {
            let sources = from_fn(|j| {
                let (input, buffer) = (inputs[j], input_buffers[j]);
                // One value for all elements stays in its buffer.
                let stale = if start == 0 || input.step != 0 {
                    count
                } else {
                    0
                };
                if is_slice[j] {
                    Input::Floats(slice::from_raw_parts(input.at(start), count))
                } else if kernel.takes_integers[j] {
                    gather(input, start, stale, buffer.cast(), |n: i64| n as i32);
                    Input::Integers(slice::from_raw_parts(buffer.cast(), count))
                } else {
                    gather(input, start, stale, buffer, |x: T| x);
                    Input::Floats(slice::from_raw_parts(buffer, count))
                }
            });
            let targets: [*mut T; M] = from_fn(|j| {
                if is_direct[j] {
                    return outputs[j].at(start);
                }
                if start == 0 {
                    output_buffers[j].write_bytes(0, count);
                }
                output_buffers[j]
            });
            compute(
                sources,
                targets.map(|target| slice::from_raw_parts_mut(target, count)),
            );
            let results = targets.map(|target| slice::from_raw_parts(target, count));
            for (rules, results) in kernel.rules.iter().zip(results) {
                raised |= rules.of_block(&sources, results);
            }
            for j in (0..M).filter(|&j| !is_direct[j]) {
                scatter(results[j], outputs[j], start);
            }
        }
    }
    raised
}

/// Copies `count` elements from `start` on into `buffer`.
#[inline(never)]
unsafe fn gather<S: Copy, T>(
    from: Strided,
    start: usize,
    count: usize,
    buffer: *mut T,
    convert: impl Fn(S) -> T,
) {
    let copy = |from: Strided| {
        for i in 0..count {
            // SAFETY: the caller promises that both have room.
            unsafe { buffer.add(i).write(convert(from.at::<S>(start + i).read())) };
        }
    };
    // With a constant step the compiler uses vectors.
    match from.step == size_of::<S>() as isize {
        true => copy(Strided {
            step: size_of::<S>() as isize,
            ..from
        }),
        false => copy(from),
    }
}

/// Copies `buffer` to the elements from `start` on.
#[inline(never)]
unsafe fn scatter<T: Copy>(buffer: &[T], to: Strided, start: usize) {
    // SAFETY: the caller promises that there is room, outside the buffer.
    unsafe {
        if to.step == size_of::<T>() as isize {
            return to
                .at::<T>(start)
                .copy_from_nonoverlapping(buffer.as_ptr(), buffer.len());
        }
        for (i, &x) in buffer.iter().enumerate() {
            to.at::<T>(start + i).write(x);
        }
    }
}
