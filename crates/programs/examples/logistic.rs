//! Multinomial logistic regression by L-BFGS, on a dense and on a sparse matrix.
//!
//! Minimises the mean cross-entropy of softmax(W·x + b), plus l2·|W|² / 2.

use std::collections::VecDeque;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cpumath_simd::{self as simd, Csr, Matrix, MatrixMut, Packed};
use programs_base::{Dataset, Example, hash, note, race, say};

mod flags {
    use std::path::PathBuf;

    xflags::xflags! {
        cmd logistic {
            /// A LIBSVM file (default: 1,797 handwritten digits)
            optional file: PathBuf
            /// The L2 penalty (default: 0.001)
            optional --l2 penalty: f64
            /// Stop when no part of the gradient is larger (default: 1e-7)
            optional --tolerance size: f64
            /// Give up after this many steps (default: 5000)
            optional --iterations count: u32
        }
    }
}

/// The most weights, and the most scores of examples.
const MAX_CELLS: usize = 1 << 24;
/// The steps that L-BFGS remembers.
const MEMORY: usize = 10;

fn main() -> ExitCode {
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Logistic::from_env()?;
    let (l2, tolerance) = (args.l2.unwrap_or(0.001), args.tolerance.unwrap_or(1e-7));
    ensure!(
        l2 > 0.0 && l2.is_finite(),
        "--l2 must be finite and above 0"
    );
    ensure!(
        tolerance > 0.0 && tolerance.is_finite(),
        "--tolerance must be finite and above 0"
    );

    let mut data = Dataset::load(args.file.as_deref())?;
    data.scale_features();
    let (n, features) = (data.examples.len(), data.features);
    let (labels, classes) = number_classes(&data.examples);
    ensure!(classes > 1, "every example has the same label");
    ensure!(
        classes.saturating_mul(n.max(features)) <= MAX_CELLS,
        "{classes} classes for {n} examples of {features} features need more than {MAX_CELLS} weights or scores"
    );
    say!("{n} examples, {features} features, {classes} classes")?;
    let task = Task {
        labels,
        classes,
        features,
        l2,
        tolerance,
        iterations: args.iterations.unwrap_or(5000),
    };

    match data.dense() {
        Ok(cells) => task.report(
            "dense",
            &Dense::new(Matrix::new(&cells, n, features)?),
            &Plain(&data.examples),
        )?,
        Err(reason) => say!("dense: skipped, as {reason}")?,
    }
    let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
    for example in &data.examples {
        indices.extend_from_slice(&example.indices);
        values.extend_from_slice(&example.values);
        starts.push(values.len());
    }
    task.report(
        "sparse",
        &Csr::new(&starts, &indices, &values, features)?,
        &Plain(&data.examples),
    )
}

/// Each example's class, counted in the order of the labels, and the number of classes.
fn number_classes(examples: &[Example]) -> (Vec<usize>, usize) {
    let mut labels = Vec::from_iter(examples.iter().map(|example| example.label));
    labels.sort_by(f64::total_cmp);
    labels.dedup();
    let class = |example: &Example| labels.partition_point(|&label| label < example.label);
    (examples.iter().map(class).collect(), labels.len())
}

struct Task {
    labels: Vec<usize>,
    classes: usize,
    features: usize,
    l2: f64,
    tolerance: f64,
    iterations: u32,
}

/// The objective at some parameters, which are a row of weights for each class and then the biases.
struct Point {
    parameters: Vec<f64>,
    objective: f64,
    gradient: Vec<f64>,
    correct: usize,
}

impl Task {
    fn report(&self, layout: &str, x: &impl Features, plain: &Plain) -> Result<()> {
        let (ours, plain) = race(layout, || self.train(x), || self.train(plain));
        let (best, steps) = ours?;
        say!(
            "{layout}: objective {:.12}, steps {steps}, correct {}, hash {}",
            best.objective,
            best.correct,
            hash(&best.parameters)
        )?;
        match plain {
            Ok((best, steps)) => note!(
                "{layout} in plain Rust: objective {:.12}, steps {steps}",
                best.objective
            ),
            Err(error) => note!("{layout} in plain Rust: {error}"),
        }
        Ok(())
    }

    fn evaluate<X: Features>(&self, x: &X, parameters: Vec<f64>) -> Point {
        let (n, classes) = (self.labels.len(), self.classes);
        let (weights, biases) = parameters.split_at(classes * self.features);
        let mut scores = biases.repeat(n);
        x.scores(weights, classes, &mut scores);
        let is_right = |&(row, &label): &(&[f64], &usize)| simd::argmax(row) == Some(label);
        let correct = scores
            .chunks(classes)
            .zip(&self.labels)
            .filter(is_right)
            .count();
        X::log_softmax(&mut scores, classes);
        let examples = scores.chunks(classes).zip(&self.labels);
        let losses = Vec::from_iter(examples.map(|(row, &label)| -row[label]));

        // The gradient by a score is its probability, less 1 for the right class.
        X::exp(&mut scores);
        let mut gradient = vec![0.0; parameters.len()];
        let (by_weights, by_biases) = gradient.split_at_mut(weights.len());
        for (row, &label) in scores.chunks_mut(classes).zip(&self.labels) {
            row[label] -= 1.0;
            simd::add(row, by_biases);
        }
        x.gradient(&scores, classes, by_weights);
        simd::scale(1.0 / n as f64, &mut gradient);
        simd::add_scaled(self.l2, weights, &mut gradient[..weights.len()]);
        let objective = simd::sum(&losses) / n as f64 + self.l2 / 2.0 * simd::sum_sq(weights);
        Point {
            parameters,
            objective,
            gradient,
            correct,
        }
    }

    fn train(&self, x: &impl Features) -> Result<(Point, u32)> {
        let mut now = self.evaluate(x, vec![0.0; self.classes * (self.features + 1)]);
        let mut history = VecDeque::new();
        let mut step = 0;
        loop {
            let size = simd::max_abs(&now.gradient);
            if size <= self.tolerance {
                return Ok((now, step));
            }
            let stuck = || {
                format!(
                    "after {step} steps the objective is {:.12} and the gradient still {size:.2e}",
                    now.objective
                )
            };
            ensure!(
                step < self.iterations,
                "{}: raise --iterations, --l2 or --tolerance",
                stuck()
            );
            // Armijo's rule: halve the step until it gains enough.
            let ascent = inverse_hessian_times(&history, now.gradient.clone());
            let slope = simd::dot(&ascent, &now.gradient);
            let next = (0..50).find_map(|halvings| {
                let (length, mut moved) = (rootmath::pown(0.5, halvings), now.parameters.clone());
                simd::add_scaled(-length, &ascent, &mut moved);
                Some(self.evaluate(x, moved))
                    .filter(|next| next.objective < now.objective - 1e-4 * length * slope)
            });
            let next = next.with_context(|| stuck() + ", and no step gains: raise --tolerance")?;

            let (mut moved, mut turned) = (next.parameters.clone(), next.gradient.clone());
            simd::sub(&now.parameters, &mut moved);
            simd::sub(&now.gradient, &mut turned);
            let curvature = simd::dot(&moved, &turned);
            if curvature > 0.0 {
                history.truncate(MEMORY - 1);
                history.push_front((moved, turned, curvature));
            }
            (now, step) = (next, step + 1);
        }
    }
}

/// Nocedal's two loops, over the changes of the parameters and the gradient, newest first.
fn inverse_hessian_times(
    history: &VecDeque<(Vec<f64>, Vec<f64>, f64)>,
    mut q: Vec<f64>,
) -> Vec<f64> {
    let mut shares = Vec::new();
    for (moved, turned, curvature) in history {
        shares.push(simd::dot(moved, &q) / curvature);
        simd::add_scaled(-shares[shares.len() - 1], turned, &mut q);
    }
    if let Some((_, turned, curvature)) = history.front() {
        simd::scale(curvature / simd::sum_sq(turned), &mut q);
    }
    for ((moved, turned, curvature), share) in history.iter().zip(shares).rev() {
        simd::add_scaled(share - simd::dot(turned, &q) / curvature, moved, &mut q);
    }
    q
}

/// The matrix X of examples, and the arithmetic that takes nearly all the time.
trait Features {
    /// Adds X·Wᵀ to `scores`.
    fn scores(&self, weights: &[f64], classes: usize, scores: &mut [f64]);
    /// Sets `gradient`, which starts as zeros, to Rᵀ·X.
    fn gradient(&self, residuals: &[f64], classes: usize, gradient: &mut [f64]);

    fn log_softmax(scores: &mut [f64], classes: usize) {
        let examples = scores.len() / classes;
        rootmath::logits::log_softmax_rows_in_place(
            MatrixMut::new(scores, examples, classes).expect(SIZED),
        );
    }

    fn exp(x: &mut [f64]) {
        rootmath::slice::exp_in_place(x);
    }
}

const SIZED: &str = "the buffers are made for these shapes";

/// X as the first factor of the scores, and packed as the second factor of every gradient.
struct Dense<'a> {
    x: Matrix<'a, f64>,
    packed: Packed<f64>,
}

impl<'a> Dense<'a> {
    fn new(x: Matrix<'a, f64>) -> Self {
        let packed = Packed::new(x);
        Self { x, packed }
    }
}

impl Features for Dense<'_> {
    fn scores(&self, weights: &[f64], classes: usize, scores: &mut [f64]) {
        let weights = Matrix::new(weights, classes, self.x.cols()).expect(SIZED);
        let scores = MatrixMut::new(scores, self.x.rows(), classes).expect(SIZED);
        simd::matmul_add(self.x, weights.t(), scores);
    }

    fn gradient(&self, residuals: &[f64], classes: usize, gradient: &mut [f64]) {
        let residuals = Matrix::new(residuals, self.x.rows(), classes).expect(SIZED);
        let gradient = MatrixMut::new(gradient, classes, self.x.cols()).expect(SIZED);
        simd::matmul_packed(residuals.t(), &self.packed, gradient);
    }
}

impl Features for Csr<'_, f64> {
    fn scores(&self, weights: &[f64], classes: usize, scores: &mut [f64]) {
        let mut column = vec![0.0; self.rows()];
        for (class, weights) in weights.chunks(self.cols()).enumerate() {
            simd::matvec_csr(*self, weights, &mut column);
            scores
                .chunks_mut(classes)
                .zip(&column)
                .for_each(|(row, &score)| row[class] += score);
        }
    }

    fn gradient(&self, residuals: &[f64], classes: usize, gradient: &mut [f64]) {
        for (class, gradient) in gradient.chunks_mut(self.cols()).enumerate() {
            let column = Vec::from_iter(residuals.chunks(classes).map(|row| row[class]));
            simd::add_scaled_rows(*self, &column, gradient);
        }
    }
}

/// Plain loops over each example's non-zero features, to time against.
struct Plain<'a>(&'a [Example]);

impl Features for Plain<'_> {
    fn scores(&self, weights: &[f64], classes: usize, scores: &mut [f64]) {
        for (x, row) in self.0.iter().zip(scores.chunks_mut(classes)) {
            for (score, w) in row.iter_mut().zip(weights.chunks(weights.len() / classes)) {
                *score += x
                    .indices
                    .iter()
                    .zip(&x.values)
                    .map(|(&k, x)| x * w[k as usize])
                    .sum::<f64>();
            }
        }
    }

    fn gradient(&self, residuals: &[f64], classes: usize, gradient: &mut [f64]) {
        let features = gradient.len() / classes;
        for (x, row) in self.0.iter().zip(residuals.chunks(classes)) {
            for (residual, g) in row.iter().zip(gradient.chunks_mut(features)) {
                x.indices
                    .iter()
                    .zip(&x.values)
                    .for_each(|(&k, x)| g[k as usize] += residual * x);
            }
        }
    }

    fn log_softmax(scores: &mut [f64], classes: usize) {
        for row in scores.chunks_mut(classes) {
            let max = row.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let total = max + row.iter().map(|x| (x - max).exp()).sum::<f64>().ln();
            row.iter_mut().for_each(|x| *x -= total);
        }
    }

    fn exp(x: &mut [f64]) {
        x.iter_mut().for_each(|x| *x = x.exp());
    }
}
