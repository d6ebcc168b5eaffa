//! Times the C loops of each shared library among the arguments, in turn with the loop on rootmath's
//! single-value form. Prints the best nanoseconds for an element, and each column's geometric mean.

#![allow(unsafe_code, reason = "it calls foreign libraries")]

fn main() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    timing::print_table();
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod timing {
    use std::ffi::{CStr, CString, c_char, c_int, c_void};
    use std::hint::black_box;
    use std::time::Instant;

    use rootmath::Float;

    /// Too long for a branch predictor to learn, and short enough for the second-level cache.
    const LENGTH: usize = 16384;
    const REPEATS: usize = 15;

    /// `Loop` of `tests/loops.h`.
    #[repr(C)]
    struct Loop {
        name: *const c_char,
        is_float: bool,
        run: Option<
            unsafe extern "C" fn(c_int, *const c_void, *const c_void, *mut c_void, *mut c_void),
        >,
        range: [f64; 4],
    }

    #[repr(align(64))]
    struct Array<T>([T; LENGTH]);

    fn load(path: &str) -> Vec<&'static Loop> {
        let path = CString::new(path).expect("an argument has no zero byte");
        // SAFETY: the library is a build of `loops.c`, whose table ends with a null name. It is never unloaded.
        unsafe {
            // Each library must call the maths library that it was linked with, and not this program's.
            let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_DEEPBIND);
            assert!(!library.is_null(), "{:?}", CStr::from_ptr(libc::dlerror()));
            let table = libc::dlsym(library, c"LOOPS".as_ptr()).cast::<Loop>();
            assert!(!table.is_null(), "{path:?} has no loops");
            let rows = (0..).map(|i| &*table.add(i));
            rows.take_while(|row| !row.name.is_null()).collect()
        }
    }

    /// The loop of the function with this name in C.
    fn in_rust<T: Float>(name: &str, x: &[T], y: &[T], first: &mut [T], second: &mut [T]) {
        let name = &name[..name.len() - usize::from(T::BITS == 32)];
        let elements = x.iter().zip(y).zip(first.iter_mut().zip(second));
        macro_rules! loops {
            ([$($unary:ident)*] [$($binary:ident)*]) => {
                match name {
                    $(stringify!($unary) => for ((&x, _), (out, _)) in elements {
                        *out = rootmath::$unary(x);
                    })*
                    $(stringify!($binary) => for ((&x, &y), (out, _)) in elements {
                        *out = rootmath::$binary(x, y);
                    })*
                    "sincos" => for ((&x, _), (sin, cos)) in elements {
                        (*sin, *cos) = rootmath::sincos(x);
                    }
                    _ => panic!("{name} has no loop in Rust"),
                }
            };
        }
        loops!(
            [cbrt exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc]
            [hypot pow atan2]
        );
    }

    /// The best time of each loop, and then of Rust's.
    fn best_times<T: Float>(name: &str, loops: &[&Loop]) -> Vec<f64> {
        let [mut x, mut y, mut first, mut second] =
            [(); 4].map(|()| Box::new(Array([T::ZERO; LENGTH])));
        let [x_low, x_high, y_low, y_high] = loops[0].range;
        // SAFETY: no other thread draws numbers.
        let uniform = |low, high| T::from_f64(low + (high - low) * unsafe { libc::drand48() });
        let mut best = vec![f64::INFINITY; loops.len() + 1];
        for _ in 0..REPEATS {
            x.0.fill_with(|| uniform(x_low, x_high));
            y.0.fill_with(|| uniform(y_low, y_high));
            for (k, best) in best.iter_mut().enumerate() {
                let start = Instant::now();
                if let Some(run) = loops.get(k).and_then(|row| row.run) {
                    let (first, second) =
                        (first.0.as_mut_ptr().cast(), second.0.as_mut_ptr().cast());
                    // SAFETY: the four arrays have this length, and the loop's type.
                    unsafe {
                        run(
                            LENGTH as c_int,
                            x.0.as_ptr().cast(),
                            y.0.as_ptr().cast(),
                            first,
                            second,
                        )
                    };
                } else {
                    in_rust(
                        name,
                        &x.0,
                        &y.0,
                        black_box(&mut first.0),
                        black_box(&mut second.0),
                    );
                }
                *best = best.min(start.elapsed().as_secs_f64() * 1e9 / LENGTH as f64);
            }
        }
        best
    }

    fn print_row(name: &str, times: impl IntoIterator<Item = f64>) {
        let cells: String = times
            .into_iter()
            .map(|time| format!("{time:10.3}"))
            .collect();
        println!("{name:8}{cells}");
    }

    pub fn print_table() {
        let paths: Vec<_> = std::env::args()
            .skip(1)
            .filter(|path| path != "--bench")
            .collect();
        let tables: Vec<_> = paths.iter().map(|path| load(path)).collect();
        let count = tables
            .first()
            .expect("benches/run.sh names the libraries")
            .len();
        let titles = paths
            .iter()
            .flat_map(|path| path.rsplit('/').next())
            .chain(["rust"]);
        println!(
            "{:8}{}",
            "",
            titles
                .map(|title| format!("{title:>10}"))
                .collect::<String>()
        );

        let mut logs = vec![0.0; tables.len() + 1];
        for row in 0..count {
            let loops: Vec<_> = tables.iter().map(|table| table[row]).collect();
            // SAFETY: the name is a string literal of C.
            let name = unsafe { CStr::from_ptr(loops[0].name) }.to_string_lossy();
            let times = if loops[0].is_float {
                best_times::<f32>
            } else {
                best_times::<f64>
            }(&name, &loops);
            logs.iter_mut()
                .zip(&times)
                .for_each(|(log, time)| *log += time.ln());
            print_row(&name, times);
        }
        print_row("mean", logs.iter().map(|log| (log / count as f64).exp()));
    }
}
