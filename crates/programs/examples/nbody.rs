//! Gravity by leapfrog integration in `f64`: the outer solar system, then a star cluster.
//!
//! The cluster is chaotic, so one different bit would in time move every star.

use std::array::from_fn;
use std::process::ExitCode;

use anyhow::Result;
use cpumath_simd as simd;
use programs_base::{hash, note, race, say};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rootmath::{Formula, formula};

mod flags {
    xflags::xflags! {
        cmd nbody {
            /// Steps of 10 days for the solar system (default: 20000)
            optional --solar-steps count: u32
            /// Steps of 0.01 time units for the cluster (default: 100)
            optional --cluster-steps count: u32
        }
    }
}

fn main() -> ExitCode {
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Nbody::from_env()?;
    let (planets, steps) = (solar_system(), args.solar_steps.unwrap_or(20_000));
    report(
        "solar system",
        &planets,
        10.0,
        steps,
        pair_gravity(&planets),
    )?;
    let (stars, steps) = (cluster(1000), args.cluster_steps.unwrap_or(100));
    report("cluster", &stars, 0.01, steps, row_gravity(&stars))
}

fn report(
    name: &str,
    start: &System,
    dt: f64,
    steps: u32,
    mut gravity: impl Gravity,
) -> Result<()> {
    let (end, plain) = race(
        name,
        || start.leapfrog(dt, steps, &mut gravity),
        || start.leapfrog(dt, steps, plain_gravity(start)),
    );
    let energy = start.energy();
    let drift = |end: &System| (end.energy() - energy) / energy.abs();
    say!(
        "{name}: bodies {}, steps {steps}, energy {energy:.9e}, drift {:.3e}, hash {}",
        start.mass.len(),
        drift(&end),
        hash(&end.position.concat())
    )?;
    note!("{name} in plain Rust: drift {:.3e}", drift(&plain));
    Ok(())
}

/// Every x, every y and every z.
type Vectors = [Vec<f64>; 3];

/// Given the positions, adds each body's acceleration to the second argument.
trait Gravity: FnMut(&Vectors, &mut Vectors) {}
impl<F: FnMut(&Vectors, &mut Vectors)> Gravity for F {}

#[derive(Clone)]
struct System {
    /// In units that make the gravitational constant 1.
    mass: Vec<f64>,
    position: Vectors,
    velocity: Vectors,
    /// Plummer's softening length, which bounds the force in a close pass. It enters each distance
    /// as a fourth coordinate.
    softening: f64,
}

impl System {
    /// Drift for half a step, kick, and drift again.
    fn leapfrog(&self, dt: f64, steps: u32, mut gravity: impl Gravity) -> Self {
        // Rust's own + and × give the same bits everywhere, and little time goes here.
        let advance = |dt: f64, rates: &Vectors, states: &mut Vectors| {
            for (state, rate) in states.iter_mut().zip(rates) {
                state.iter_mut().zip(rate).for_each(|(x, v)| *x += dt * v);
            }
        };
        let mut now = self.clone();
        let mut acceleration = self.position.clone();
        for _ in 0..steps {
            advance(dt / 2.0, &now.velocity, &mut now.position);
            acceleration.iter_mut().for_each(|a| a.fill(0.0));
            gravity(&now.position, &mut acceleration);
            advance(dt, &acceleration, &mut now.velocity);
            advance(dt / 2.0, &now.velocity, &mut now.position);
        }
        now
    }

    fn energy(&self) -> f64 {
        let shares = self.mass.iter().enumerate().map(|(i, mass)| {
            let speed_sq = simd::sum_sq(&self.velocity.each_ref().map(|v| v[i]));
            let potential = (0..i).map(|j| {
                let [x, y, z] = self.position.each_ref().map(|x| x[j] - x[i]);
                self.mass[j] * rootmath::rnorm4d(x, y, z, self.softening)
            });
            mass * (speed_sq / 2.0 - potential.sum::<f64>())
        });
        simd::sum(&shares.collect::<Vec<_>>())
    }
}

/// For a few bodies with no softening: the distances of all pairs in one call.
fn pair_gravity(system: &System) -> impl Gravity {
    let mass = &system.mass;
    let pairs: Vec<_> = (0..mass.len())
        .flat_map(|i| (0..i).map(move |j| (i, j)))
        .collect();
    let mut offsets: Vectors = from_fn(|_| vec![0.0; pairs.len()]);
    let mut inverse = vec![0.0; pairs.len()];
    move |position: &Vectors, acceleration: &mut Vectors| {
        for (offsets, x) in offsets.iter_mut().zip(position) {
            for (offset, &(i, j)) in offsets.iter_mut().zip(&pairs) {
                *offset = x[j] - x[i];
            }
        }
        let [dx, dy, dz] = &offsets;
        rootmath::slice::rnorm3d(dx, dy, dz, &mut inverse);
        for (offsets, a) in offsets.iter().zip(acceleration) {
            for ((offset, r), &(i, j)) in offsets.iter().zip(&inverse).zip(&pairs) {
                let pull = r * r * r * offset;
                a[i] += mass[j] * pull;
                a[j] -= mass[i] * pull;
            }
        }
    }
}

/// For many bodies: each against all those before it in one call.
fn row_gravity(system: &System) -> impl Gravity {
    let (mass, softening) = (&system.mass, system.softening);
    let mut pulls: Vectors = from_fn(|_| vec![0.0; mass.len()]);
    move |position: &Vectors, acceleration: &mut Vectors| {
        for i in 1..mass.len() {
            let own = position.each_ref().map(|x| x[i]);
            let pull = formula!(|x: f64, y, z| {
                let (dx, dy, dz) = (x - own[0], y - own[1], z - own[2]);
                let inverse = dx.rnorm4d(dy, dz, softening);
                let cube = inverse * inverse * inverse;
                [dx * cube, dy * cube, dz * cube]
            });
            pull.map(
                position.each_ref().map(|x| &x[..i]),
                pulls.each_mut().map(|x| &mut x[..i]),
            );
            for (pull, a) in pulls.iter().zip(&mut *acceleration) {
                a[i] += simd::dot(&mass[..i], &pull[..i]);
                simd::add_scaled(-mass[i], &pull[..i], &mut a[..i]);
            }
        }
    }
}

/// The same pairs one at a time with the usual formula, to time against.
fn plain_gravity(system: &System) -> impl Gravity {
    let (mass, softening_sq) = (&system.mass, system.softening * system.softening);
    move |position: &Vectors, acceleration: &mut Vectors| {
        let [x, y, z] = position.each_ref().map(|x| &x[..mass.len()]);
        let mut a = acceleration.each_mut().map(|a| &mut a[..mass.len()]);
        for i in 0..mass.len() {
            let mut own = [0.0; 3];
            for j in 0..i {
                let d = [x[j] - x[i], y[j] - y[i], z[j] - z[i]];
                let square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening_sq;
                let cube = 1.0 / (square * square.sqrt());
                for c in 0..3 {
                    own[c] += mass[j] * cube * d[c];
                    a[c][j] -= mass[i] * cube * d[c];
                }
            }
            (0..3).for_each(|c| a[c][i] += own[c]);
        }
    }
}

/// The Sun with the inner planets, Jupiter, Saturn, Uranus, Neptune and Pluto on 5 September 1994,
/// in astronomical units and days. The figures are those of Hairer, Lubich and Wanner's
/// *Geometric Numerical Integration*.
fn solar_system() -> System {
    const G: f64 = 2.95912208286e-4;
    #[rustfmt::skip]
    let bodies = [
        (1.00000597682,    [0.0; 3],                                [0.0; 3]),
        (9.54786104043e-4, [-3.5023653, -3.8169847, -1.5507963],    [0.00565429, -0.00412490, -0.00190589]),
        (2.85583733151e-4, [9.0755314, -3.0458353, -1.6483708],     [0.00168318, 0.00483525, 0.00192462]),
        (4.37273164546e-5, [8.3101420, -16.2901086, -7.2521278],    [0.00354178, 0.00137102, 0.00055029]),
        (5.17759138449e-5, [11.4707666, -25.7294829, -10.8169456],  [0.00288930, 0.00114527, 0.00039677]),
        (1.0 / 1.3e8,      [-15.5387357, -25.2225594, -3.1902382],  [0.00276725, -0.00170702, -0.00136504]),
    ];
    System {
        mass: bodies.map(|body| G * body.0).into(),
        position: from_fn(|c| bodies.map(|body| body.1[c]).into()),
        velocity: from_fn(|c| bodies.map(|body| body.2[c]).into()),
        softening: 0.0,
    }
}

/// Stars of total mass near 1, spread evenly through the unit ball. Their velocities fill the unit
/// ball too, which gives the kinetic energy that holds such a cluster up.
fn cluster(n: usize) -> System {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut in_ball = || {
        let in_cube = std::iter::repeat_with(|| from_fn(|_| 2.0 * rng.random::<f64>() - 1.0));
        let points: Vec<[f64; 3]> = in_cube
            .filter(|p| rootmath::norm(p) < 1.0)
            .take(n)
            .collect();
        from_fn(|c| points.iter().map(|p| p[c]).collect())
    };
    System {
        position: in_ball(),
        velocity: in_ball(),
        mass: (0..n)
            .map(|_| (0.5 + rng.random::<f64>()) / n as f64)
            .collect(),
        softening: 0.05,
    }
}
