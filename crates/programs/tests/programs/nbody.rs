use crate::run::{everywhere, figure, once};

#[test]
fn every_back_end_moves_the_bodies_alike() {
    everywhere("nbody", &["--solar-steps", "2000", "--cluster-steps", "3"]);
}

#[test]
fn energy_is_kept() {
    let run = once("nbody", &[]);
    for system in ["solar system", "cluster"] {
        let drift = figure(&run.stdout, system, "drift");
        assert!(drift != 0.0 && drift.abs() < 2e-5, "{}", run.stdout);
        let plain = figure(&run.stderr, &format!("{system} in plain Rust"), "drift");
        assert!(
            (plain / drift - 1.0).abs() < 0.01,
            "{plain} against {drift}"
        );
    }
}

#[test]
fn a_closed_pipe_stops_no_job() {
    crate::run::outlives_closed_pipes("nbody", &["--solar-steps", "1", "--cluster-steps", "1"]);
}
