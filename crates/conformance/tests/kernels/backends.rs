//! Choosing a back end, by name and through `CPUMATH_BACKEND`.

use std::env;
use std::hint::black_box;
use std::process::Command;
use std::rc::Rc;

use cpumath_simd::vector::{Pair, Token};
use cpumath_simd::{Backend, dispatch};

/// Also the child process of the tests below, which read what it prints.
#[test]
fn the_active_back_end_never_changes() {
    let first = Backend::active();
    assert_eq!(cpumath_simd::sum(&[1.0f32, 2.0]), 3.0);
    assert_eq!(rootmath::cbrt(27.0f64), 3.0);
    assert_eq!(std::thread::spawn(Backend::active).join().unwrap(), first);
    println!("active: {first}.");
}

/// Checks which back end a new process picks, and returns the lines of its stderr.
fn assert_picks(value: &str, expected: Backend) -> Vec<String> {
    let output = Command::new(env::current_exe().unwrap())
        .args([
            "--exact",
            "backends::the_active_back_end_never_changes",
            "--nocapture",
        ])
        .env("CPUMATH_BACKEND", value)
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && stdout.contains(&format!("active: {expected}.")),
        "{value:?}: {output:?}"
    );
    String::from_utf8_lossy(&output.stderr)
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn the_variable_picks_any_available_back_end_in_silence() {
    for backend in Backend::available() {
        for value in [
            backend.to_string(),
            format!(" {}\r", backend.name().to_uppercase()),
        ] {
            assert_eq!(assert_picks(&value, backend), [""; 0]);
        }
    }
    assert_eq!(assert_picks("", Backend::best()), [""; 0]);
}

#[test]
fn an_unusable_name_costs_one_line_and_gives_the_best() {
    let absent = Backend::NAMES
        .iter()
        .copied()
        .filter(|name| name.parse::<Backend>().is_err());
    for name in absent.chain(["avx3", "two\nlines"]) {
        let lines = assert_picks(name, Backend::best());
        assert_eq!(lines.len(), 1, "{lines:?}");
        assert!(
            lines[0].contains(&name.escape_debug().to_string()),
            "{lines:?}"
        );
        assert!(
            Backend::available().all(|backend| lines[0].contains(backend.name())),
            "{lines:?}"
        );
    }
}

#[test]
fn the_available_back_ends_are_those_of_the_cpu() {
    let mut expected = vec!["scalar"];
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        expected.push("sse2");
        expected.extend((has!("avx2") && has!("fma") && has!("f16c")).then_some("avx2"));
        expected
            .extend((has!("avx512f") && has!("avx512bw") && has!("avx512vl")).then_some("avx512"));
    }
    expected.extend(cfg!(target_arch = "aarch64").then_some("neon"));
    assert_eq!(
        Backend::available().map(Backend::name).collect::<Vec<_>>(),
        expected
    );
}

fn run_named<S: Token, R>(s: S, f: impl FnOnce() -> R) -> R {
    cpumath_simd::enter_here!(s: S, f)
}

#[test]
fn a_named_call_moves_its_closure_exactly_once() {
    let shared = Rc::new(5u8);
    for backend in Backend::available() {
        // The first fits the registers, and the second goes by address.
        let (small, large) = ((shared.clone(), 2u8), (shared.clone(), [3u8; 65]));
        let sum = dispatch!(backend, s => {
            run_named(s, move || *small.0 + small.1) + run_named(Pair(s), move || *large.0 + large.1[black_box(64)])
        });
        assert_eq!((sum, Rc::strong_count(&shared)), (15, 1), "{backend}");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
#[should_panic(expected = "downcast")]
fn a_token_cannot_borrow_the_instructions_of_another() {
    #[derive(Clone, Copy)]
    struct Pretender;

    impl Token for Pretender {
        const FUSED: bool = false;
        const ID: u8 = cpumath_simd::backends::Avx512::ID;

        fn enter<R>(self, f: impl FnOnce() -> R) -> R {
            f()
        }
    }
    run_named(Pretender, || {});
}
