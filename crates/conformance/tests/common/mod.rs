//! Shared by the test programs that CI also runs on emulated CPUs.

use cpumath_simd::Backend;

/// CI names the back end that each run is meant to prove. Without this check, a CPU or an emulator
/// that lacks it would pass on a lesser one.
#[test]
fn the_expected_back_end_is_active() {
    let expected = match std::env::var("CPUMATH_EXPECT_BACKEND") {
        Ok(name) => name,
        Err(_) => Backend::from_env()
            .unwrap()
            .unwrap_or_else(Backend::best)
            .to_string(),
    };
    assert_eq!(Backend::active().name(), expected);
}
