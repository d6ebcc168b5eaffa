//! BERT's forward pass, then the mean of each sentence's tokens as a unit vector.
//!
//! A batch is its sentences' tokens one after the other, with no padding. Only attention looks past a
//! token's own row, and that stays within the sentence.

use cpumath_simd::{self as simd, Matrix, MatrixMut};
use rootmath::{logits, slice};

use crate::model::{EPSILON, HEADS, Linear, Model, Norm, WIDTH};

const HEAD: usize = WIDTH / HEADS;
const SIZED: &str = "the buffers are made for these shapes";

/// The sentences' vectors, one after the other.
pub fn embed(model: &Model, sentences: &[Vec<u32>]) -> Vec<f32> {
    let tokens = sentences
        .iter()
        .flat_map(|tokens| tokens.iter().enumerate());
    let mut x = vec![0.0; tokens.clone().count() * WIDTH];
    for (row, (position, &token)) in x.chunks_mut(WIDTH).zip(tokens) {
        let [word, segment, position] = model.embeddings(token, position);
        simd::add_into(word, segment, row);
        simd::add(position, row);
    }
    normalise(&model.norm, &mut x);

    let (mut projected, mut change, mut mixed) = (Vec::new(), Vec::new(), vec![0.0; x.len()]);
    for layer in &model.layers {
        apply(&layer.attention, &x, &mut projected);
        let mut first = 0;
        for sentence in sentences {
            attend(
                sentence.len(),
                &projected[first * 3 * WIDTH..],
                &mut mixed[first * WIDTH..],
            );
            first += sentence.len();
        }
        add_and_normalise(&layer.attended, &mixed, &mut change, &mut x);
        apply(&layer.expansion, &x, &mut projected);
        slice::gelu_in_place(&mut projected);
        add_and_normalise(&layer.contraction, &projected, &mut change, &mut x);
    }

    // A sum has the direction of the mean.
    let (mut vectors, mut rows) = (vec![0.0; sentences.len() * WIDTH], x.chunks(WIDTH));
    for (vector, sentence) in vectors.chunks_mut(WIDTH).zip(sentences) {
        rows.by_ref()
            .take(sentence.len())
            .for_each(|row| simd::add(row, vector));
    }
    simd::normalize_rows(rows_mut(&mut vectors, WIDTH));
    vectors
}

fn rows(cells: &[f32], cols: usize) -> Matrix<'_, f32> {
    Matrix::new(cells, cells.len() / cols, cols).expect(SIZED)
}

fn rows_mut(cells: &mut [f32], cols: usize) -> MatrixMut<'_, f32> {
    let rows = cells.len() / cols;
    MatrixMut::new(cells, rows, cols).expect(SIZED)
}

fn apply(Linear { weights, bias }: &Linear, x: &[f32], y: &mut Vec<f32>) {
    let x = rows(x, weights.rows());
    y.clear();
    (0..x.rows()).for_each(|_| y.extend_from_slice(bias));
    simd::matmul_packed_add(x, weights, rows_mut(y, bias.len()));
}

/// Self-attention among the first `n` rows of queries, keys and values. Each head is a strided view.
fn attend(n: usize, projected: &[f32], mixed: &mut [f32]) {
    let mut scores = vec![0.0; n * n];
    for head in (0..WIDTH).step_by(HEAD) {
        let view =
            |part| Matrix::with_stride(&projected[part * WIDTH + head..], n, HEAD, 3 * WIDTH);
        let [queries, keys, values] = [0, 1, 2].map(|part| view(part).expect(SIZED));
        simd::matmul(queries, keys.t(), rows_mut(&mut scores, n));
        simd::scale(rootmath::rsqrt(HEAD as f32), &mut scores);
        logits::softmax_rows_in_place(rows_mut(&mut scores, n));
        let out = MatrixMut::with_stride(&mut mixed[head..], n, HEAD, WIDTH).expect(SIZED);
        simd::matmul(rows(&scores, n), values, out);
    }
}

/// A residual connection: x becomes the normalised sum of itself and the layer's output.
fn add_and_normalise(
    (layer, norm): &(Linear, Norm),
    input: &[f32],
    change: &mut Vec<f32>,
    x: &mut [f32],
) {
    apply(layer, input, change);
    simd::add(change, x);
    normalise(norm, x);
}

fn normalise(norm: &Norm, x: &mut [f32]) {
    simd::layer_norm_rows(EPSILON, &norm.gain, Some(&norm.bias), rows_mut(x, WIDTH));
}
