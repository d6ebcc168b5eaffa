//! Lloyd's k-means, then each example's nearest neighbour by cosine similarity.
//!
//! It computes in `f64`, as the features are not scaled: in `f32`, timestamps a minute apart are equal.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use cpumath_simd::{self as simd, Matrix};
use programs_base::{Dataset, hash, note, race, say};

const MAX_ITERATIONS: u32 = 300;

mod flags {
    use std::num::NonZeroUsize;
    use std::path::PathBuf;

    xflags::xflags! {
        cmd kmeans {
            /// A LIBSVM file (default: 1,797 handwritten digits)
            optional file: PathBuf
            /// The number of clusters (default: 10)
            optional -k, --clusters count: NonZeroUsize
            /// How many examples to find a neighbour for (default: 1000)
            optional --queries count: NonZeroUsize
        }
    }
}

fn main() -> ExitCode {
    programs_base::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Kmeans::from_env()?;
    let data = Dataset::load(args.file.as_deref())?;
    let (n, dim) = (data.examples.len(), data.features);
    let k = args.clusters.map_or(10, usize::from);
    let queries = args.queries.map_or(1000, usize::from).min(n);
    ensure!(n >= 2, "one example alone has no neighbour");
    ensure!(
        k <= n,
        "{n} examples cannot make {k} clusters: lower --clusters"
    );
    let points = data.dense()?;
    // A point or a centre is at most twice the largest norm from another.
    let largest_total = 4.0 * n as f64 * simd::sum_sq(&points);
    ensure!(
        largest_total.is_finite(),
        "the features are too large for f64: scale them down"
    );
    // Below this, the squares of the features' last digits underflow.
    ensure!(
        simd::max_abs(&points) > 1e-138,
        "the features are too small for f64: scale them up"
    );
    say!("{n} examples, {dim} features")?;

    let (found, plain) = race(
        "k-means",
        || cluster::<Simd>(&points, dim, k),
        || cluster::<Plain>(&points, dim, k),
    );
    say!(
        "k-means: inertia {}, iterations {}, {}, hash {}",
        found.inertia,
        found.iterations,
        if found.settled {
            "settled"
        } else {
            "still moving"
        },
        hash(&found.centres)
    )?;
    say!("cluster sizes: {:?}", found.sizes)?;
    note!(
        "k-means in plain Rust: inertia {}, iterations {}",
        plain.inertia,
        plain.iterations
    );

    let (found, plain) = race(
        "neighbours",
        || neighbours::<Simd>(&points, dim, queries),
        || neighbours::<Plain>(&points, dim, queries),
    );
    let label = |i: usize| data.examples[i].label;
    let alike =
        |found: &[(usize, usize)]| found.iter().filter(|p| label(p.0) == label(p.1)).count();
    let row = |i: usize| &points[i * dim..][..dim];
    let similarity = |&(i, j): &(usize, usize)| simd::cosine_similarity(row(i), row(j));
    let similarities: Vec<f64> = found.iter().map(similarity).collect();
    say!(
        "neighbours: same label {} of {queries}, mean similarity {}, hash {}",
        alike(&found),
        simd::sum(&similarities) / queries as f64,
        hash(&similarities)
    )?;
    note!("neighbours in plain Rust: same label {}", alike(&plain));
    Ok(())
}

struct Clusters {
    centres: Vec<f64>,
    sizes: Vec<usize>,
    /// The sum of squared distances from the points to their centres.
    inertia: f64,
    iterations: u32,
    settled: bool,
}

/// `count` of the numbers below `n`, evenly spaced from 0.
fn spread(count: usize, n: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |i| i * n / count)
}

/// Starts from k evenly spaced points. A cluster that loses all its points keeps its centre.
///
/// A centre moves by the mean of its points' differences from it. In a sum of the points themselves,
/// a large common offset would round those differences away.
fn cluster<M: Maths>(points: &[f64], dim: usize, k: usize) -> Clusters {
    let n = points.len() / dim;
    let starts = spread(k, n).flat_map(|i| &points[i * dim..][..dim]);
    let mut centres: Vec<f64> = starts.copied().collect();
    let mut owners = vec![usize::MAX; n];
    let (mut distances, mut scratch) = (vec![0.0; n], vec![0.0; k]);
    let mut difference = vec![0.0; dim];
    let mut iterations = 0;
    loop {
        let (mut totals, mut sizes) = (vec![0.0; k * dim], vec![0; k]);
        let mut settled = true;
        let rows = Matrix::new(&centres, k, dim).expect("there are k centres");
        for (i, point) in points.chunks(dim).enumerate() {
            let owner = M::nearest(rows, point, &mut scratch);
            settled &= owners[i] == owner;
            (owners[i], distances[i]) = (owner, scratch[owner]);
            M::sub_into(point, rows.row(owner), &mut difference);
            M::add(&difference, &mut totals[owner * dim..][..dim]);
            sizes[owner] += 1;
        }
        iterations += 1;
        if settled || iterations == MAX_ITERATIONS {
            let inertia = simd::sum(&distances);
            return Clusters {
                centres,
                sizes,
                inertia,
                iterations,
                settled,
            };
        }
        for ((centre, total), size) in centres.chunks_mut(dim).zip(totals.chunks(dim)).zip(sizes) {
            if size > 0 {
                for (centre, total) in centre.iter_mut().zip(total) {
                    *centre += total / size as f64;
                }
            }
        }
    }
}

/// Evenly spaced points, each with the other point whose direction is most like its own.
fn neighbours<M: Maths>(points: &[f64], dim: usize, queries: usize) -> Vec<(usize, usize)> {
    let n = points.len() / dim;
    let mut units = points.to_vec();
    units.chunks_mut(dim).for_each(M::normalize);
    let units = Matrix::new(&units, n, dim).expect("there are n points");
    let mut scratch = vec![0.0; n];
    let found = spread(queries, n).map(|i| (i, M::most_similar(units, i, &mut scratch)));
    found.collect()
}

/// The inner loops, once on the kernels and once in plain Rust to time against.
trait Maths {
    /// The first of the nearest rows. Leaves each row's squared distance in `distances`.
    fn nearest(rows: Matrix<f64>, x: &[f64], distances: &mut [f64]) -> usize;
    /// The first of the other rows with the largest dot product with row i.
    fn most_similar(rows: Matrix<f64>, i: usize, dots: &mut [f64]) -> usize;
    fn sub_into(x: &[f64], y: &[f64], difference: &mut [f64]);
    fn add(x: &[f64], total: &mut [f64]);
    fn normalize(x: &mut [f64]);
}

struct Simd;

impl Maths for Simd {
    fn nearest(rows: Matrix<f64>, x: &[f64], distances: &mut [f64]) -> usize {
        simd::dist_sq_rows(rows, x, distances);
        simd::argmin(distances).expect("there is a row")
    }

    fn most_similar(rows: Matrix<f64>, i: usize, dots: &mut [f64]) -> usize {
        simd::matvec(rows, rows.row(i), dots);
        dots[i] = f64::NEG_INFINITY;
        simd::argmax(dots).expect("there is a row")
    }

    fn sub_into(x: &[f64], y: &[f64], difference: &mut [f64]) {
        simd::sub_into(x, y, difference);
    }

    fn add(x: &[f64], total: &mut [f64]) {
        simd::add(x, total);
    }

    fn normalize(x: &mut [f64]) {
        simd::normalize(x);
    }
}

struct Plain;

impl Maths for Plain {
    fn nearest(rows: Matrix<f64>, x: &[f64], distances: &mut [f64]) -> usize {
        for (r, distance) in distances.iter_mut().enumerate() {
            *distance = rows
                .row(r)
                .iter()
                .zip(x)
                .map(|(a, b)| (a - b) * (a - b))
                .sum();
        }
        (0..rows.rows()).fold(0, |best, r| {
            if distances[r] < distances[best] {
                r
            } else {
                best
            }
        })
    }

    fn most_similar(rows: Matrix<f64>, i: usize, _: &mut [f64]) -> usize {
        let mut best = (i, f64::NEG_INFINITY);
        for r in (0..rows.rows()).filter(|&r| r != i) {
            let dot = rows
                .row(r)
                .iter()
                .zip(rows.row(i))
                .map(|(a, b)| a * b)
                .sum();
            if dot > best.1 {
                best = (r, dot);
            }
        }
        best.0
    }

    fn sub_into(x: &[f64], y: &[f64], difference: &mut [f64]) {
        for ((difference, x), y) in difference.iter_mut().zip(x).zip(y) {
            *difference = x - y;
        }
    }

    fn add(x: &[f64], total: &mut [f64]) {
        total.iter_mut().zip(x).for_each(|(total, x)| *total += x);
    }

    fn normalize(x: &mut [f64]) {
        let norm = x.iter().map(|x| x * x).sum::<f64>().sqrt();
        if norm > 0.0 {
            x.iter_mut().for_each(|x| *x /= norm);
        }
    }
}
