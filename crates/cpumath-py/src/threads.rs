//! The threads of large matrix products.

use std::num::NonZero;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{env, process, ptr, thread};

use cpumath_simd::{Element, Factor, MatrixMut, par};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyInt;
use rayon::{ThreadPool, ThreadPoolBuilder};

const MOST_THREADS: usize = 1024;

/// The least rows × terms × columns × bytes of an element that repays waking the pool.
const THREADED_WORK: usize = 1 << 25;

static COUNT: AtomicUsize = AtomicUsize::new(1);

/// Takes the number of threads from `OMP_NUM_THREADS`, or else from the cores that this process may use.
pub fn read_environment() {
    // The variable may list a number for each level of nesting.
    let first = |list: String| list.split(',').next()?.trim().parse().ok();
    let count = env::var("OMP_NUM_THREADS").ok().and_then(first);
    let count = count.or_else(|| thread::available_parallelism().ok());
    COUNT.store(
        count.map_or(1, NonZero::get).min(MOST_THREADS),
        Ordering::Relaxed,
    );
}

/// Sets the number of threads that a large matrix product may use, from 1 to 1024.
///
/// The results do not depend on it. At import it is OMP_NUM_THREADS, or else the number of cores.
#[pyfunction]
pub fn set_num_threads(n: &Bound<'_, PyAny>) -> PyResult<()> {
    let n = n
        .py()
        .import("operator")?
        .call_method1("index", (n,))?
        .cast_into::<PyInt>()?;
    let count = n
        .extract()
        .ok()
        .filter(|count| (1..=MOST_THREADS).contains(count));
    let refusal = || {
        PyValueError::new_err(format!(
            "the number of threads must be from 1 to {MOST_THREADS}, not {n}"
        ))
    };
    COUNT.store(count.ok_or_else(refusal)?, Ordering::Relaxed);
    Ok(())
}

/// The number of threads that a large matrix product may use.
#[pyfunction]
pub fn get_num_threads() -> usize {
    COUNT.load(Ordering::Relaxed)
}

/// C = A·B, on several threads if it is large.
pub fn matmul<T: Element>(a: Factor<'_, T>, b: Factor<'_, T>, c: MatrixMut<'_, T::Wide>) {
    // With few rows or columns, the time goes to reading the other factor.
    let cells = (a.rows() * b.cols()).max(8 * a.rows().max(b.cols()));
    let is_large = cells.saturating_mul(a.cols() * size_of::<T::Wide>()) >= THREADED_WORK;
    match (is_large && a.rows() * b.cols() > 1).then(pool).flatten() {
        Some(pool) => pool.install(|| par::matmul(a, b, c)),
        None => cpumath_simd::matmul(a, b, c),
    }
}

/// The pool of one process.
struct Owned {
    process: u32,
    pool: Mutex<Option<Arc<ThreadPool>>>,
}

/// This process's [`Owned`]. A forked child has none of its parent's threads, and may have inherited a held
/// lock. So it abandons the parent's, and this function takes no lock.
fn owned() -> &'static Owned {
    static CURRENT: AtomicPtr<Owned> = AtomicPtr::new(ptr::null_mut());

    let process = process::id();
    loop {
        let current = CURRENT.load(Ordering::Acquire);
        // SAFETY: it is null or was leaked below.
        match unsafe { current.as_ref() } {
            Some(owned) if owned.process == process => return owned,
            _ => {
                let fresh = Box::into_raw(Box::new(Owned {
                    process,
                    pool: Mutex::default(),
                }));
                // If another thread came first, the next turn finds what it stored.
                let _ =
                    CURRENT.compare_exchange(current, fresh, Ordering::AcqRel, Ordering::Acquire);
            }
        }
    }
}

/// The pool, unless one thread is wanted or the system refuses more. New threads inherit the
/// floating-point mode, which is the default here.
fn pool() -> Option<Arc<ThreadPool>> {
    let count = Some(get_num_threads()).filter(|&count| count > 1)?;
    let mut pool = owned().pool.lock().ok()?;
    if pool
        .as_ref()
        .is_none_or(|pool| pool.current_num_threads() != count)
    {
        let builder = ThreadPoolBuilder::new().num_threads(count);
        *pool = builder
            .thread_name(|i| format!("cpumath-{i}"))
            .build()
            .ok()
            .map(Arc::new);
    }
    pool.clone()
}
