//! glibc's own functions, which this library hides, and its `signgam`.

use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering};

use crate::environment::keeping_errno;
use crate::function::Number;

/// A function of glibc's libm, which is looked up on first use.
pub struct Symbol {
    name: &'static str,
    address: AtomicPtr<c_void>,
}

impl Symbol {
    /// `name` ends with a zero byte.
    pub const fn new(name: &'static str) -> Self {
        assert!(matches!(name.as_bytes(), [.., 0]));
        Self {
            name,
            address: AtomicPtr::new(ptr::null_mut()),
        }
    }

    /// The function, as the pointer type `F`.
    ///
    /// # Safety
    /// `F` must be its prototype.
    pub unsafe fn get<F>(&self) -> F {
        let address = cached(&self.address, || self.look_up());
        // SAFETY: the address is not null, and the caller vouches for the type.
        unsafe { std::mem::transmute_copy(&address) }
    }

    /// `RTLD_NEXT` would miss a libm that was loaded before this library.
    #[cold]
    fn look_up(&self) -> *mut c_void {
        // SAFETY: both names end with a zero byte, and the handle is never closed.
        let address = unsafe {
            let libm = libc::dlopen(c"libm.so.6".as_ptr(), libc::RTLD_LAZY);
            assert!(!libm.is_null(), "cpumath: cannot load libm.so.6");
            libc::dlsym(libm, self.name.as_ptr().cast())
        };
        assert!(!address.is_null(), "cpumath: libm.so.6 lacks {}", self.name);
        address
    }

    /// Calls it.
    ///
    /// # Safety
    /// It must take `N` values of `T`. It must return one, or if `M` is 2 have the prototype of `sincos`.
    pub unsafe fn call<T: Number, const N: usize, const M: usize>(&self, x: [T; N]) -> [T; M] {
        let (mut first, mut last) = (x[0], x[0]);
        // SAFETY: the caller vouches for these prototypes.
        unsafe {
            match (N, M) {
                (1, 1) => first = self.get::<extern "C" fn(T) -> T>()(x[0]),
                (_, 1) => first = self.get::<extern "C" fn(T, T) -> T>()(x[0], x[N - 1]),
                _ => self.get::<extern "C" fn(T, &mut T, &mut T)>()(x[0], &mut first, &mut last),
            }
        }
        let mut results = [last; M];
        results[0] = first;
        results
    }
}

// In glibc these are two names of one variable. A program that reads it holds a copy, which the dynamic linker
// gives to every library in place of glibc's. So this library defines neither, and writes where they lead.
#[link(name = "m")]
unsafe extern "C" {
    safe static __signgam: AtomicI32;
    safe static signgam: AtomicI32;
}

/// Sets the `signgam` that the program reads.
#[inline]
pub fn set_signgam(sign: c_int) {
    __signgam.store(sign, Ordering::Relaxed);
    // The compiler assumes that two statics have two addresses.
    if !ptr::eq(std::hint::black_box(&signgam), &__signgam) && is_signgam_glibcs() {
        signgam.store(sign, Ordering::Relaxed);
    }
}

/// A program built against glibc before 2.23 has copied only `signgam`. But one in strict ISO C may use that
/// name for something of its own, which then has no version.
#[cold]
fn is_signgam_glibcs() -> bool {
    const VERSION: &CStr = if cfg!(target_arch = "x86_64") {
        c"GLIBC_2.2.5"
    } else {
        c"GLIBC_2.17"
    };
    static VERSIONED: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
    let address = cached(&VERSIONED, || {
        // SAFETY: both texts end with a zero byte.
        unsafe { libc::dlvsym(libc::RTLD_DEFAULT, c"signgam".as_ptr(), VERSION.as_ptr()) }
    });
    ptr::addr_eq(address, &signgam)
}

/// The address in `cache`, which `look_up` gives if there is none yet. It takes no lock, which a `fork` might leave held.
fn cached(cache: &AtomicPtr<c_void>, look_up: impl FnOnce() -> *mut c_void) -> *mut c_void {
    let mut address = cache.load(Ordering::Acquire);
    if address.is_null() {
        address = keeping_errno(look_up);
        cache.store(address, Ordering::Release);
    }
    address
}
