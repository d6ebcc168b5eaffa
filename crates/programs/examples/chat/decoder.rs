//! The forward pass, with a cache of the earlier tokens' keys and values.
//!
//! A token is a row of each matrix, and no product or norm lets a row depend on another. Only attention looks
//! at other rows, and there the later ones have a weight of zero, which leaves a cell's sum as it is. So a
//! logit's bits do not depend on which tokens go in together.

use cpumath_simd::{self as simd, Matrix, MatrixMut, Packed, bf16, par};
use rayon::prelude::*;
use rootmath::{logits, slice};

use crate::model::{EPSILON, Layer, Model, Shape, THETA};

const SIZED: &str = "the buffers are made for these shapes";
/// The tokens whose attention is one task. More would compute more scores that are then masked.
const BLOCK: usize = 32;

/// The keys and values of one head, with a row for each token so far.
#[derive(Clone, Default)]
struct Cache {
    keys: Vec<f32>,
    values: Vec<f32>,
}

/// One conversation.
pub struct Decoder<'a> {
    model: &'a Model,
    /// For each layer, the cache of each shared head.
    caches: Vec<Vec<Cache>>,
    len: usize,
    /// Buffers that every layer uses in turn.
    input: Vec<f32>,
    projected: Vec<f32>,
    expanded: Vec<f32>,
}

impl<'a> Decoder<'a> {
    pub fn new(model: &'a Model) -> Self {
        let caches = vec![Cache::default(); model.shape.shared_heads];
        Self {
            model,
            caches: vec![caches; model.layers.len()],
            len: 0,
            input: Vec::new(),
            projected: Vec::new(),
            expanded: Vec::new(),
        }
    }

    /// Takes in some more tokens, and gives a row of logits for each of the last `outputs` of them.
    pub fn feed(&mut self, tokens: &[u32], outputs: usize) -> Vec<f32> {
        // On a thread of the pool, handing work to the others costs far less.
        rayon::scope(|_| self.forward(tokens, outputs))
    }

    fn forward(&mut self, tokens: &[u32], outputs: usize) -> Vec<f32> {
        let (model, shape, width) = (self.model, self.model.shape, self.model.shape.width());
        let mut x = vec![0.0; tokens.len() * width];
        for (row, &token) in x.chunks_mut(width).zip(tokens) {
            model.words.column_into(token as usize, row);
        }
        let rotations = Vec::from_iter(
            (self.len..)
                .take(tokens.len())
                .map(|at| Rotation::new(shape, at)),
        );
        self.len += tokens.len();

        for (depth, layer) in model.layers.iter().enumerate() {
            normalise(&layer.attention_norm, &x, &mut self.input);
            apply(&layer.attention, &self.input, &mut self.projected);
            let (caches, mut projected) = (&mut self.caches[depth], &mut self.projected[..]);
            for (row, rotation) in projected.chunks_mut(layer.attention.cols()).zip(&rotations) {
                remember(shape, rotation, row, caches);
            }
            if depth + 1 == model.layers.len() {
                // Later tokens need only the keys and values, which are now complete.
                let unused = tokens.len() - outputs;
                x.drain(..unused * width);
                projected = &mut projected[unused * layer.attention.cols()..];
            }
            self.input.truncate(x.len());
            attend(shape, caches, projected, &mut self.input);
            par::matmul_packed_add(
                rows(&self.input, width),
                &layer.attended,
                rows_mut(&mut x, width),
            );
            self.feed_forward(layer, &mut x);
        }

        let mut logits = Vec::new();
        normalise(&model.norm, &x, &mut self.input);
        apply(&model.words, &self.input, &mut logits);
        logits
    }

    /// Adds to x the output of a network with SiLU gates.
    fn feed_forward(&mut self, layer: &Layer, x: &mut [f32]) {
        let (width, inner) = (self.model.shape.width(), self.model.shape.inner);
        normalise(&layer.expansion_norm, x, &mut self.input);
        apply(&layer.expansion, &self.input, &mut self.expanded);
        self.expanded
            .par_chunks_mut(2 * inner)
            .with_min_len(BLOCK)
            .for_each(|row| {
                let (gates, values) = row.split_at_mut(inner);
                slice::silu_in_place(gates);
                simd::mul(values, gates);
            });
        let gated =
            Matrix::with_stride(&self.expanded, x.len() / width, inner, 2 * inner).expect(SIZED);
        par::matmul_packed_add(gated, &layer.contraction, rows_mut(x, width));
    }
}

fn rows(cells: &[f32], cols: usize) -> Matrix<'_, f32> {
    Matrix::new(cells, cells.len() / cols, cols).expect(SIZED)
}

fn rows_mut(cells: &mut [f32], cols: usize) -> MatrixMut<'_, f32> {
    let rows = cells.len() / cols;
    MatrixMut::new(cells, rows, cols).expect(SIZED)
}

fn normalise(weights: &[f32], x: &[f32], y: &mut Vec<f32>) {
    x.clone_into(y);
    par::rms_norm_rows(EPSILON, weights, None, rows_mut(y, weights.len()));
}

fn apply(weights: &Packed<bf16>, x: &[f32], y: &mut Vec<f32>) {
    let x = rows(x, weights.rows());
    y.resize(x.rows() * weights.cols(), 0.0);
    par::matmul_packed(x, weights, rows_mut(y, weights.cols()));
}

/// The rotary embedding of one position. Element i of a head's first half turns with element i of its second.
struct Rotation {
    sines: Vec<f32>,
    cosines: Vec<f32>,
}

impl Rotation {
    fn new(shape: Shape, position: usize) -> Self {
        // In `f32`, the angles of late positions would be off by up to 5e-4.
        let angle = |i| position as f64 * rootmath::pow(THETA, -2.0 * i as f64 / shape.head as f64);
        let both = (0..shape.head / 2).map(|i| rootmath::sincos(angle(i)));
        let (sines, cosines) = both.map(|(sin, cos)| (sin as f32, cos as f32)).unzip();
        Self { sines, cosines }
    }

    fn turn(&self, head: &mut [f32]) {
        let (first, second) = head.split_at_mut(self.sines.len());
        let angles = self.sines.iter().zip(&self.cosines);
        for ((x, y), (sin, cos)) in first.iter_mut().zip(second).zip(angles) {
            (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
        }
    }
}

/// Turns one token's queries and keys, and adds its keys and values to the caches.
fn remember(shape: Shape, rotation: &Rotation, row: &mut [f32], caches: &mut [Cache]) {
    let (turned, values) = row.split_at_mut(row.len() - shape.shared_heads * shape.head);
    turned
        .chunks_mut(shape.head)
        .for_each(|head| rotation.turn(head));
    let keys = turned[shape.width()..].chunks(shape.head);
    for ((cache, key), value) in caches.iter_mut().zip(keys).zip(values.chunks(shape.head)) {
        cache.keys.extend_from_slice(key);
        cache.values.extend_from_slice(value);
    }
}

/// Causal attention for the last tokens in the caches, whose queries start the rows of `projected`.
fn attend(shape: Shape, caches: &[Cache], projected: &[f32], mixed: &mut [f32]) {
    let (width, group) = (shape.width(), shape.group * shape.head);
    let stride = width + 2 * shape.shared_heads * shape.head;
    let earlier = caches[0].keys.len() / shape.head - mixed.len() / width;
    let blocks = projected
        .par_chunks(BLOCK * stride)
        .zip(mixed.par_chunks_mut(BLOCK * width));
    blocks
        .with_max_len(1)
        .enumerate()
        .for_each(|(block, (projected, mixed))| {
            let by_head = caches.par_iter().enumerate().map(|(head, cache)| {
                let mut queries = Vec::with_capacity(mixed.len() / shape.shared_heads);
                for row in projected.chunks(stride) {
                    queries.extend_from_slice(&row[head * group..][..group]);
                }
                attend_to(shape, cache, earlier + block * BLOCK, &mut queries);
                queries
            });
            for (head, results) in by_head.collect::<Vec<_>>().iter().enumerate() {
                for (row, result) in mixed.chunks_mut(width).zip(results.chunks(group)) {
                    row[head * group..][..group].copy_from_slice(result);
                }
            }
        });
}

/// Replaces each query by its mixture of one head's values. The tokens from `position` on have a group of queries each.
fn attend_to(shape: Shape, cache: &Cache, position: usize, queries: &mut [f32]) {
    let count = queries.len() / shape.head;
    let seen = position + count / shape.group;
    let [keys, values] =
        [&cache.keys, &cache.values].map(|all| rows(&all[..seen * shape.head], shape.head));
    let mut scores = vec![0.0; count * seen];
    simd::scale(rootmath::rsqrt(shape.head as f32), queries);
    simd::matmul(
        rows(queries, shape.head),
        keys.t(),
        rows_mut(&mut scores, seen),
    );
    for (query, row) in scores.chunks_mut(seen).enumerate() {
        let (past, future) = row.split_at_mut(position + query / shape.group + 1);
        logits::softmax_in_place(past);
        future.fill(0.0);
    }
    simd::matmul(rows(&scores, seen), values, rows_mut(queries, shape.head));
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    /// Of all the logits. Running the tests on each back end holds them all to it.
    const HASH: &str = "054cec9f";
    /// More than a product's block of 256 terms, as the inner layer is too.
    const TOKENS: usize = 270;

    fn seeded() -> (Model, Vec<u32>) {
        let shape = Shape {
            layers: 2,
            shared_heads: 2,
            group: 3,
            head: 12,
            inner: 290,
            // Enough for threads to divide the product of a single row.
            vocabulary: 8009,
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let model = Model::new(shape, &mut |_, shape| {
            let centre = if shape.len() == 1 { 1.0 } else { 0.0 };
            let weight = |_| bf16::from_f32(centre + (rng.random::<f32>() - 0.5) / 2.0);
            Ok((0..shape.iter().product::<usize>()).map(weight).collect())
        });
        let tokens = (0..TOKENS).map(|_| rng.random_range(0..shape.vocabulary as u32));
        (model.unwrap(), tokens.collect())
    }

    #[test]
    fn every_logit_has_the_same_bits_in_any_pieces_and_on_any_threads() {
        let (model, tokens) = seeded();
        for (piece, threads) in [(TOKENS, 1), (1, 2), (7, 8), (100, 3)] {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            let (mut decoder, mut logits) = (Decoder::new(&model), Vec::new());
            for tokens in tokens.chunks(piece) {
                logits.extend(pool.install(|| decoder.feed(tokens, tokens.len())));
            }
            assert!(logits.iter().all(|logit| logit.is_finite()));
            assert_eq!(
                programs_base::hash(&logits),
                HASH,
                "{piece} at a time on {threads} threads"
            );
        }
    }

    #[test]
    fn leaving_out_some_logits_changes_no_others() {
        let (model, tokens) = seeded();
        let all = Decoder::new(&model).feed(&tokens[..50], 50);
        let mut decoder = Decoder::new(&model);
        assert!(decoder.feed(&tokens[..10], 0).is_empty());
        assert!(decoder.feed(&tokens[10..50], 3) == all[47 * model.shape.vocabulary..]);
    }
}
