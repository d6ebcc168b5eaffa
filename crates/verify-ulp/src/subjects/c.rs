//! Any shared library with C's names, and CUDA's for the functions that C lacks.

#![allow(unsafe_code, reason = "calls a foreign library")]

use std::ffi::{c_int, c_longlong, c_void};
use std::mem::transmute;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytemuck::{Pod, cast, cast_slice};
use ulp_check::{Format, Function, Shape, Subject};

use super::float_mode::FloatMode;
use super::offer::{About, Judged, Offer, place_in_sincos};

pub(crate) struct Library {
    path: PathBuf,
    library: libloading::Library,
    /// The mode that loading it left behind, in which a program would call it.
    mode: FloatMode,
    flushes: bool,
}

impl Library {
    /// The caller restores this thread's floating-point mode.
    pub(super) fn open(path: &Path, flushes: bool) -> Result<Self> {
        // SAFETY: loading runs the library's initialisers. The user named it in order to run it.
        let library = unsafe { libloading::Library::new(path) };
        Ok(Self {
            mode: FloatMode::current(),
            library: library
                .with_context(|| format!("cannot load the C library {}", path.display()))?,
            path: path.into(),
            flushes,
        })
    }

    pub(super) fn about(&self) -> About {
        let mut about = About::exact(format!("the C library {}", self.path.display()));
        let sets_mode = self.mode.flushes();
        let notes = [
            (
                sets_mode,
                "The library turns on flush-to-zero as it loads, and is called in that mode.",
            ),
            (
                sets_mode && !self.flushes,
                "Flushed subnormals are failures; --flush-subnormals accepts them.",
            ),
            (
                self.flushes,
                "The library is allowed to flush subnormals to zero.",
            ),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies);
        about.notes.extend(notes.map(|(_, note)| note.to_owned()));
        about
    }

    pub(super) fn offer<T: Judged>(&self, function: Function) -> Offer<'_, T> {
        match T::FORMAT {
            Format::F32 => self.forms::<T, f32>(function, "f"),
            Format::F64 => self.forms::<T, f64>(function, ""),
            format => Offer::Lacking(format!("stable Rust cannot pass {format} to C")),
        }
    }

    /// `F` is `T` as one of the two types that can cross to C.
    fn forms<T: Judged, F: Pod>(&self, function: Function, suffix: &str) -> Offer<'_, T> {
        let own = Prototype::Returning(function.shape());
        let own = self.symbol::<T, F>(format!("{function}{suffix}"), own);
        let both = place_in_sincos(function).and_then(|k| {
            self.symbol::<T, F>(format!("sincos{suffix}"), Prototype::Sincos(k))
                .ok()
        });
        match (own, both) {
            (Err(reason), None) => Offer::Lacking(reason),
            (own, both) => Offer::Ready(own.into_iter().chain(both).collect()),
        }
    }

    /// The error is the reason why there is no such symbol.
    fn symbol<T: Judged, F: Pod>(
        &self,
        symbol: String,
        prototype: Prototype,
    ) -> Result<Subject<'_, T>, String> {
        // SAFETY: the address is only read as an address here.
        let found = unsafe { self.library.get::<*mut c_void>(symbol.as_str()) };
        let Some(address) = found.ok().map(|found| *found).filter(|at| !at.is_null()) else {
            return Err(format!("missing symbol {symbol}"));
        };
        #[cfg(target_os = "linux")]
        if let Some(owner) = other_owner(&self.path, address) {
            let owner = owner.display();
            return Err(format!("missing symbol {symbol}: it comes from {owner}"));
        }
        // SAFETY: the address is not null, and the subject borrows the library that holds it.
        let entry = unsafe { transmute::<*mut c_void, Entry>(address) };
        let subject = Subject::new(symbol, move |batch, out: &mut [T]| {
            let _restored = self.mode.enter();
            for (i, out) in out.iter_mut().enumerate() {
                let shape = match prototype {
                    Prototype::Returning(shape) => shape,
                    Prototype::Sincos(k) => {
                        // SAFETY: as below, the user vouches for the prototype.
                        *out = cast(unsafe { call_sincos::<F>(entry, cast(batch.x()[i])) }[k]);
                        continue;
                    }
                };
                let fixed: [T; 4];
                let floats = match shape.floats() {
                    None => batch.vector(i),
                    Some(count) => {
                        fixed = std::array::from_fn(|k| batch.column(k.min(count - 1))[i]);
                        &fixed[..count]
                    }
                };
                // SAFETY: by naming the library, the user vouches that these names have the documented
                // prototypes. There are as many floats as the shape has.
                *out = cast(unsafe { call::<F>(entry, shape, cast_slice(floats), batch.n(i)) });
            }
            Ok(())
        });
        Ok(subject.flushes_subnormals(self.flushes))
    }
}

type Entry = unsafe extern "C" fn();

#[derive(Clone, Copy)]
enum Prototype {
    Returning(Shape),
    /// `sincos(x, &s, &c)`, and which of its results is judged.
    Sincos(usize),
}

/// # Safety
///
/// `entry` must have the prototype of `sincos` over the floating-point type `F`.
unsafe fn call_sincos<F: Pod>(entry: Entry, x: F) -> [F; 2] {
    // No limit accepts this for a result left unwritten: it is about 3e38 or 1e306.
    let [mut sin, mut cos] = [bytemuck::pod_read_unaligned(&[0x7f; 8][..size_of::<F>()]); 2];
    // SAFETY: the caller guarantees the prototype, and both pointers are to live values.
    unsafe {
        transmute::<Entry, unsafe extern "C" fn(F, *mut F, *mut F)>(entry)(x, &mut sin, &mut cos)
    };
    [sin, cos]
}

/// # Safety
///
/// `entry` must have the prototype that belongs to `shape`, over the floating-point type `F`.
unsafe fn call<F: Copy>(entry: Entry, shape: Shape, a: &[F], n: i32) -> F {
    // SAFETY: the caller guarantees the prototype, and a vector's length goes with its pointer.
    unsafe {
        match shape {
            Shape::Unary => transmute::<Entry, extern "C" fn(F) -> F>(entry)(a[0]),
            Shape::Binary => transmute::<Entry, extern "C" fn(F, F) -> F>(entry)(a[0], a[1]),
            Shape::Ternary => {
                transmute::<Entry, extern "C" fn(F, F, F) -> F>(entry)(a[0], a[1], a[2])
            }
            Shape::Quaternary => {
                transmute::<Entry, extern "C" fn(F, F, F, F) -> F>(entry)(a[0], a[1], a[2], a[3])
            }
            // C23's `pown` and `rootn` take a `long long`.
            Shape::WithInteger => {
                transmute::<Entry, extern "C" fn(F, c_longlong) -> F>(entry)(a[0], n.into())
            }
            Shape::Vector => {
                let len = c_int::try_from(a.len()).unwrap_or(c_int::MAX);
                transmute::<Entry, unsafe extern "C" fn(c_int, *const F) -> F>(entry)(
                    len,
                    a.as_ptr(),
                )
            }
            _ => unreachable!("C has no function of the shape {shape:?}"),
        }
    }
}

/// The file that defines `address`, unless that is `library`. A look-up also searches a library's
/// dependencies, which would pass off the system's functions as its own.
#[cfg(target_os = "linux")]
fn other_owner(library: &Path, address: *mut c_void) -> Option<PathBuf> {
    use libloading::os::unix::Library;
    use std::ffi::{CStr, OsStr};
    use std::os::unix::ffi::OsStrExt;

    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `info`, and its file name lives as long as that library.
    let owner = unsafe {
        if libc::dladdr(address, info.as_mut_ptr()) == 0 {
            return None;
        }
        let name = CStr::from_ptr(info.assume_init().dli_fname);
        PathBuf::from(OsStr::from_bytes(name.to_bytes()))
    };
    let handle = |name: &Path| {
        // SAFETY: with `RTLD_NOLOAD` no code runs, and the handle is closed once.
        unsafe {
            let raw = Library::open(Some(name), libc::RTLD_LAZY | libc::RTLD_NOLOAD)
                .ok()?
                .into_raw();
            drop(Library::from_raw(raw));
            Some(raw)
        }
    };
    (handle(&owner)? != handle(library)?).then_some(owner)
}
