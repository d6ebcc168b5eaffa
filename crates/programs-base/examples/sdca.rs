//! Elastic-net least squares by stochastic dual coordinate ascent, on dense and on sparse rows.
//!
//! Minimises |y − Xw|² / 2n + l1·|w|₁ + l2·|w|² / 2 by the proximal method of Shalev-Shwartz and
//! Zhang. Each example has a dual variable α. With v = Σ α·x / (l2·n), the weights are v shrunk
//! towards zero by l1 / l2.

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use cpumath_simd::{self as simd, Sparse};
use programs_base::{Dataset, hash, note, race, say};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        cmd sdca {
            /// A LIBSVM file (default: 1,797 handwritten digits)
            optional file: PathBuf
            /// The L1 penalty (default: 0.01)
            optional --l1 penalty: f64
            /// The L2 penalty (default: 0.01)
            optional --l2 penalty: f64
            /// Stop when the duality gap is this fraction of the objective (default: 1e-9)
            optional --tolerance fraction: f64
            /// Give up after this many passes over the data (default: 10000)
            optional --epochs count: u32
        }
    }
}

fn main() -> ExitCode {
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Sdca::from_env()?;
    let settings = Settings {
        l1: args.l1.unwrap_or(0.01),
        l2: args.l2.unwrap_or(0.01),
        tolerance: args.tolerance.unwrap_or(1e-9),
        epochs: args.epochs.unwrap_or(10_000),
    };
    let positive = |x: f64| x > 0.0 && x.is_finite();
    ensure!(
        settings.l1 == 0.0 || positive(settings.l1),
        "--l1 must be finite and at least 0"
    );
    ensure!(positive(settings.l2), "--l2 must be finite and above 0");
    ensure!(
        positive(settings.tolerance),
        "--tolerance must be finite and above 0"
    );

    let mut data = Dataset::load(args.file.as_deref())?;
    data.scale_features();
    say!(
        "{} examples, {} features",
        data.examples.len(),
        data.features
    )?;

    match data.dense() {
        Ok(cells) => report(
            "dense",
            cells.chunks(data.features).collect(),
            &data,
            settings,
        )?,
        Err(reason) => say!("dense: skipped, as {reason}")?,
    }
    let examples = data.examples.iter();
    let rows =
        examples.map(|example| Sparse::new(&example.values, &example.indices, data.features));
    report("sparse", rows.collect::<Result<_, _>>()?, &data, settings)
}

#[derive(Clone, Copy)]
struct Settings {
    l1: f64,
    l2: f64,
    tolerance: f64,
    epochs: u32,
}

struct Model {
    weights: Vec<f64>,
    objective: f64,
    gap: f64,
    epochs: u32,
}

fn report<R: Row>(layout: &str, rows: Vec<R>, data: &Dataset, settings: Settings) -> Result<()>
where
    Plain<R>: Row,
{
    let plain_rows: Vec<_> = rows.iter().copied().map(Plain).collect();
    let (model, plain) = race(
        layout,
        || train(&rows, data, settings),
        || train(&plain_rows, data, settings),
    );
    let model = model?;
    say!(
        "{layout}: objective {:.12}, gap {:.2e}, epochs {}, non-zero weights {}, hash {}",
        model.objective,
        model.gap,
        model.epochs,
        model.weights.iter().filter(|&&w| w != 0.0).count(),
        hash(&model.weights)
    )?;
    note!("{layout} in plain Rust: objective {:.12}", plain?.objective);
    Ok(())
}

fn train(rows: &[impl Row], data: &Dataset, settings: Settings) -> Result<Model> {
    let Settings { l1, l2, .. } = settings;
    let n = rows.len() as f64;
    let (rate, threshold) = (1.0 / (l2 * n), l1 / l2);
    let examples = data.examples.iter();
    let y: Vec<f64> = examples.clone().map(|example| example.label).collect();
    let steps: Vec<f64> = examples
        .map(|example| 1.0 / (1.0 + rate * simd::sum_sq(&example.values)))
        .collect();

    let (mut alpha, mut predicted) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
    let (mut v, mut w) = (vec![0.0; data.features], vec![0.0; data.features]);
    let mut order: Vec<usize> = (0..rows.len()).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut epochs = 0;
    loop {
        for (prediction, row) in predicted.iter_mut().zip(rows) {
            *prediction = row.dot(&w);
        }
        let ridge = l2 * simd::sum_sq(&w) / 2.0;
        let objective = simd::dist_sq(&y, &predicted) / (2.0 * n) + l1 * simd::sum_abs(&w) + ridge;
        // No weights can reach an objective below the dual.
        let dual = (simd::dot(&alpha, &y) - simd::sum_sq(&alpha) / 2.0) / n - ridge;
        let gap = objective - dual;
        ensure!(
            gap.is_finite(),
            "the objective overflows: scale the labels down or raise --l2"
        );
        if gap <= settings.tolerance * objective {
            return Ok(Model {
                weights: w,
                objective,
                gap,
                epochs,
            });
        }
        if epochs == settings.epochs {
            bail!(
                "after {epochs} epochs the objective is {objective:.12} and the gap still \
                 {gap:.2e}: raise --epochs, --l2 or --tolerance"
            );
        }

        order.shuffle(&mut rng);
        for &i in &order {
            let change = steps[i] * (y[i] - alpha[i] - rows[i].dot(&w));
            alpha[i] += change;
            rows[i].update(rate * change, threshold, &mut v, &mut w);
        }
        epochs += 1;
    }
}

/// The features x of one example.
trait Row: Copy {
    fn dot(self, w: &[f64]) -> f64;
    /// Adds p·x to v, and makes w the new v shrunk by t.
    fn update(self, p: f64, t: f64, v: &mut [f64], w: &mut [f64]);
}

impl Row for &[f64] {
    fn dot(self, w: &[f64]) -> f64 {
        simd::dot(self, w)
    }

    fn update(self, p: f64, t: f64, v: &mut [f64], w: &mut [f64]) {
        simd::sdca_l1_update(p, self, t, v, w);
    }
}

impl Row for Sparse<'_, f64> {
    fn dot(self, w: &[f64]) -> f64 {
        simd::dot_sparse(self, w)
    }

    fn update(self, p: f64, t: f64, v: &mut [f64], w: &mut [f64]) {
        simd::sdca_l1_update_sparse(p, self, t, v, w);
    }
}

/// The same row in plain loops, to time against.
#[derive(Clone, Copy)]
struct Plain<R>(R);

impl Row for Plain<&[f64]> {
    fn dot(self, w: &[f64]) -> f64 {
        self.0.iter().zip(w).map(|(x, w)| x * w).sum()
    }

    fn update(self, p: f64, t: f64, v: &mut [f64], w: &mut [f64]) {
        for ((x, v), w) in self.0.iter().zip(v).zip(w) {
            *v += p * x;
            *w = *v - v.clamp(-t, t);
        }
    }
}

impl Row for Plain<Sparse<'_, f64>> {
    fn dot(self, w: &[f64]) -> f64 {
        let entries = self.0.indices().iter().zip(self.0.values());
        entries.map(|(&k, x)| x * w[k as usize]).sum()
    }

    fn update(self, p: f64, t: f64, v: &mut [f64], w: &mut [f64]) {
        for (&k, x) in self.0.indices().iter().zip(self.0.values()) {
            let v = &mut v[k as usize];
            *v += p * x;
            w[k as usize] = *v - v.clamp(-t, t);
        }
    }
}
