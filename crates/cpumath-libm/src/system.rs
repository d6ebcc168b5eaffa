//! glibc's own functions, which this library hides.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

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
        let mut address = self.address.load(Ordering::Acquire);
        if address.is_null() {
            address = keeping_errno(|| self.look_up());
            self.address.store(address, Ordering::Release);
        }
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
