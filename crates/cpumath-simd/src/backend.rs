//! Which back ends this CPU can run, and which one is the default.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;
use core::sync::atomic::{AtomicU8, Ordering};

use crate::backends::{self, AnyToken, Scalar};

/// Evaluates an expression with a back end's token, for code written over
/// [`vector`](crate::vector). The expression is compiled once for each back end. It must call
/// [`enter`](crate::vector::Token::enter) itself to get that back end's instructions.
///
/// ```
/// use cpumath_simd::vector::Vector;
/// use cpumath_simd::{Backend, dispatch};
///
/// let root = dispatch!(Backend::active(), s => Vector::splat(s, 4.0f32).sqrt().lane(0));
/// assert_eq!(root, 2.0);
/// ```
#[macro_export]
macro_rules! dispatch {
    ($backend:expr, $token:ident => $body:expr) => {
        $crate::__with_backends!([$crate::__dispatch]($backend, $token, $body))
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dispatch {
    (($backend:expr, $s:ident, $body:expr) $($token:ident $name:tt ($targets:meta) $built:tt $features:tt)*) => {
        match $crate::Backend::token($backend) {
            $crate::AnyToken::Scalar($s) => $body,
            $(#[cfg($targets)] $crate::AnyToken::$token($s) => $body,)*
        }
    };
}

/// An instruction set that this CPU can run.
///
/// Every operation of this crate is also a method here, which runs it on this back end whatever
/// the default is. All back ends give the same bits.
///
/// ```
/// use cpumath_simd::Backend;
///
/// for backend in Backend::available() {
///     assert_eq!(backend.sum(&[0.1f32; 1000]), cpumath_simd::sum(&[0.1f32; 1000]));
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Backend(AnyToken);

/// The slot of the active back end, once it is chosen.
static ACTIVE: AtomicU8 = AtomicU8::new(u8::MAX);

impl Backend {
    /// The portable back end, which runs everywhere.
    pub const SCALAR: Self = Self(AnyToken::Scalar(Scalar));

    /// The names of all back ends, whether or not they run here.
    pub const NAMES: &'static [&'static str] = backends::NAMES;

    /// The back ends that this CPU can run, from slowest to fastest. Without the `std` feature
    /// these are the ones whose instructions the build enables, as only the operating system knows
    /// whether it saves the AVX registers.
    ///
    /// ```
    /// # use cpumath_simd::Backend;
    /// assert_eq!(Backend::available().next(), Some(Backend::SCALAR));
    /// ```
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        AnyToken::detect().into_iter().flatten().map(Self)
    }

    /// The fastest back end that this CPU can run.
    ///
    /// ```
    /// # use cpumath_simd::Backend;
    /// assert_eq!(Backend::available().last(), Some(Backend::best()));
    /// ```
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::SCALAR)
    }

    /// The back end that the free functions use: the one that `CPUMATH_BACKEND` names, or else the
    /// best. The variable is read once. If it names no usable back end, one line goes to stderr.
    ///
    /// ```
    /// # use cpumath_simd::Backend;
    /// assert!(Backend::available().any(|backend| backend == Backend::active()));
    /// ```
    #[inline]
    pub fn active() -> Self {
        match Self::chosen() {
            Some(backend) => backend,
            None => Self::choose(),
        }
    }

    /// The active back end, if it has been chosen. This is one load: detecting the features again would
    /// add another, and a cold path, to every call.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn chosen() -> Option<Self> {
        // SAFETY: `choose` alone writes `ACTIVE`, with the slot of a token that it holds.
        unsafe { AnyToken::from_slot(ACTIVE.load(Ordering::Relaxed)) }.map(Self)
    }

    #[cold]
    fn choose() -> Self {
        #[cfg(feature = "std")]
        let backend = {
            use std::io::Write;
            static ONCE: std::sync::OnceLock<Backend> = std::sync::OnceLock::new();
            *ONCE.get_or_init(|| {
                let best = Self::best();
                let named = Self::from_env().unwrap_or_else(|error| {
                    // A closed stderr must not make a kernel panic.
                    let _ = writeln!(
                        std::io::stderr(),
                        "cpumath: CPUMATH_BACKEND: {error}; using {best}"
                    );
                    None
                });
                named.unwrap_or(best)
            })
        };
        #[cfg(not(feature = "std"))]
        let backend = Self::best();
        ACTIVE.store(backend.0.slot(), Ordering::Relaxed);
        backend
    }

    /// The back end that `CPUMATH_BACKEND` names now, or `None` if it is unset or blank.
    ///
    /// # Errors
    /// If the name is unknown or cannot run here.
    ///
    /// ```
    /// # use cpumath_simd::Backend;
    /// if let Ok(Some(named)) = Backend::from_env() {
    ///     assert_eq!(named, Backend::active());
    /// }
    /// ```
    #[cfg(feature = "std")]
    pub fn from_env() -> Result<Option<Self>, BackendError> {
        let value = std::env::var_os("CPUMATH_BACKEND").unwrap_or_default();
        match value.to_string_lossy().trim() {
            "" => Ok(None),
            name => name.parse().map(Some),
        }
    }

    /// One of [`NAMES`](Self::NAMES).
    ///
    /// ```
    /// assert_eq!(cpumath_simd::Backend::SCALAR.name(), "scalar");
    /// ```
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn token(self) -> AnyToken {
        self.0
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.0.slot() == other.0.slot()
    }
}

impl Eq for Backend {}

impl Hash for Backend {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.slot().hash(state);
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes a name in any letter case, with or without space around it.
impl FromStr for Backend {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Self, BackendError> {
        // Inlined, it would be unrolled for each name, in every program.
        #[inline(never)]
        fn is_named(known: &str, name: &str) -> bool {
            known.eq_ignore_ascii_case(name.trim())
        }
        let matches = |known: &str| is_named(known, name);
        Self::available()
            .find(|backend| matches(backend.name()))
            .ok_or_else(|| BackendError {
                #[cfg(feature = "std")]
                name: name.into(),
                is_known: Self::NAMES.iter().copied().any(matches),
            })
    }
}

/// A name that is unknown, or whose back end cannot run here. Its message lists those that can.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BackendError {
    #[cfg(feature = "std")]
    name: std::string::String,
    is_known: bool,
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("back end ")?;
        #[cfg(feature = "std")]
        write!(f, "{:?} ", self.name)?;
        f.write_str(if self.is_known {
            "cannot run on this CPU"
        } else {
            "is unknown"
        })?;
        for (i, backend) in Backend::available().enumerate() {
            write!(
                f,
                "{}{backend}",
                if i == 0 { " (available: " } else { ", " }
            )?;
        }
        f.write_str(")")
    }
}

impl core::error::Error for BackendError {}
