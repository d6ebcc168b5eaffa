//! Lloyd's k-means, then each example's nearest neighbour by cosine similarity, in `f32`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use cpumath_simd::{self as simd, Matrix};
use programs::{Dataset, hash, note, race, say};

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
    programs::finish(run())
}

fn run() -> Result<()> {
    let args = flags::Kmeans::from_env()?;
    let data = Dataset::load(args.file.as_deref())?;
    let (n, dim) = (data.examples.len(), data.features);
    let k = args.clusters.map_or(10, usize::from);
    let queries = args.queries.map_or(1000, usize::from).min(n);
    ensure!(n >= 2, "a single example has no neighbour");
    ensure!(
        k <= n,
        "{n} examples cannot make {k} clusters: lower --clusters"
    );
    let points: Vec<f32> = data.dense()?.into_iter().map(|x| x as f32).collect();
    // A point or a centre is at most twice the largest norm from another.
    let largest_total = 4.0 * n as f32 * simd::sum_sq(&points);
    ensure!(
        largest_total.is_finite(),
        "the features are too large for f32: scale them down"
    );
    ensure!(
        simd::max_abs(&points) > 1e-15,
        "the features are too small for f32: scale them up"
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
        |pairs: &[(usize, usize)]| pairs.iter().filter(|p| label(p.0) == label(p.1)).count();
    let row = |i: usize| &points[i * dim..][..dim];
    let similarity = |&(i, j): &(usize, usize)| simd::cosine_similarity(row(i), row(j));
    let similarities: Vec<f32> = found.iter().map(similarity).collect();
    say!(
        "neighbours: same label {} of {queries}, mean similarity {}, hash {}",
        alike(&found),
        simd::sum(&similarities) / queries as f32,
        hash(&similarities)
    )?;
    note!("neighbours in plain Rust: same label {}", alike(&plain));
    Ok(())
}

struct Clusters {
    centres: Vec<f32>,
    sizes: Vec<usize>,
    /// The sum of squared distances from the points to their centres.
    inertia: f32,
    iterations: u32,
    settled: bool,
}

/// `count` of the numbers below `n`, evenly spaced from 0.
fn spread(count: usize, n: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |i| i * n / count)
}

/// Starts from k evenly spaced points. A cluster that loses all its points keeps its centre.
fn cluster<M: Maths>(points: &[f32], dim: usize, k: usize) -> Clusters {
    let n = points.len() / dim;
    let starts = spread(k, n).flat_map(|i| &points[i * dim..][..dim]);
    let mut centres: Vec<f32> = starts.copied().collect();
    let mut owners = vec![usize::MAX; n];
    let (mut distances, mut scratch) = (vec![0.0; n], vec![0.0; k]);
    let mut iterations = 0;
    loop {
        let (mut totals, mut sizes) = (vec![0.0; k * dim], vec![0; k]);
        let mut settled = true;
        let rows = Matrix::new(&centres, k, dim).expect("there are k centres");
        for (i, point) in points.chunks(dim).enumerate() {
            let owner = M::nearest(rows, point, &mut scratch);
            settled &= owners[i] == owner;
            (owners[i], distances[i]) = (owner, scratch[owner]);
            M::add(point, &mut totals[owner * dim..][..dim]);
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
                simd::scale_into(1.0 / size as f32, total, centre);
            }
        }
    }
}

/// Pairs evenly spaced points, each with the other point whose direction is most like its own.
fn neighbours<M: Maths>(points: &[f32], dim: usize, queries: usize) -> Vec<(usize, usize)> {
    let n = points.len() / dim;
    let mut units = points.to_vec();
    units.chunks_mut(dim).for_each(M::normalize);
    let units = Matrix::new(&units, n, dim).expect("there are n points");
    let mut scratch = vec![0.0; n];
    let pairs = spread(queries, n).map(|i| (i, M::most_similar(units, i, &mut scratch)));
    pairs.collect()
}

/// The inner loops, once on the kernels and once in plain Rust to time against.
trait Maths {
    /// The first of the nearest rows. Leaves each row's squared distance in `distances`.
    fn nearest(rows: Matrix<f32>, x: &[f32], distances: &mut [f32]) -> usize;
    /// The first of the other rows with the largest dot product with row i.
    fn most_similar(rows: Matrix<f32>, i: usize, dots: &mut [f32]) -> usize;
    fn add(x: &[f32], total: &mut [f32]);
    fn normalize(x: &mut [f32]);
}

struct Simd;

impl Maths for Simd {
    fn nearest(rows: Matrix<f32>, x: &[f32], distances: &mut [f32]) -> usize {
        simd::dist_sq_rows(rows, x, distances);
        simd::argmin(distances).expect("there is a row")
    }

    fn most_similar(rows: Matrix<f32>, i: usize, dots: &mut [f32]) -> usize {
        simd::matvec(rows, rows.row(i), dots);
        dots[i] = f32::NEG_INFINITY;
        simd::argmax(dots).expect("there is a row")
    }

    fn add(x: &[f32], total: &mut [f32]) {
        simd::add(x, total);
    }

    fn normalize(x: &mut [f32]) {
        simd::normalize(x);
    }
}

struct Plain;

impl Maths for Plain {
    fn nearest(rows: Matrix<f32>, x: &[f32], distances: &mut [f32]) -> usize {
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

    fn most_similar(rows: Matrix<f32>, i: usize, _: &mut [f32]) -> usize {
        let mut best = (i, f32::NEG_INFINITY);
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

    fn add(x: &[f32], total: &mut [f32]) {
        total.iter_mut().zip(x).for_each(|(total, x)| *total += x);
    }

    fn normalize(x: &mut [f32]) {
        let norm = x.iter().map(|x| x * x).sum::<f32>().sqrt();
        if norm > 0.0 {
            x.iter_mut().for_each(|x| *x /= norm);
        }
    }
}
