use crate::run::{command, everywhere, figure, once, refuses};

const SMALL: [&str; 4] = ["--options", "70001", "--pairs", "70001"];

#[test]
fn every_back_end_and_number_of_threads_prints_the_same() {
    let run = everywhere("options", &SMALL);
    for threads in ["1", "5"] {
        let output = command("options")
            .args(SMALL)
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), run.stdout);
    }
    for name in ["price", "delta", "gamma", "vega", "theta", "rho"] {
        let plain = figure(&run.stderr, &format!("{name} in plain Rust"), "mean");
        assert!((figure(&run.stdout, name, "mean") - plain).abs() < 1e-10);
    }
}

#[test]
fn the_simulation_agrees_with_the_closed_form() {
    let run = once("options", &["--options", "1"]);
    let [price, error, exact] = ["price", "standard error", "closed form"]
        .map(|name| figure(&run.stdout, "Monte Carlo", name));
    // From SciPy's normal distribution.
    assert!((exact - 12.001676085228).abs() < 1e-11, "{exact}");
    assert!(
        (price - exact).abs() < 3.0 * error && error < 0.02,
        "{}",
        run.stdout
    );
    refuses("options", &["--pairs", "1"], "--pairs must");
}
