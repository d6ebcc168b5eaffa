//! BERT's forward pass, then the mean of each sentence's tokens as a unit vector.
//!
//! A batch is its sentences' tokens one after the other, with no padding. Only attention looks past a
//! token's own row, and that stays within the sentence.

use cpumath_simd::{self as simd, Matrix, MatrixMut};
use rootmath::{Formula, formula, logits, slice};

use crate::model::{EPSILON, HEADS, Linear, Model, Norm, PANEL, WIDTH};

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
        normalise(&model.norm, row);
    }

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
    simd::normalize_rows(MatrixMut::new(&mut vectors, sentences.len(), WIDTH).expect(SIZED));
    vectors
}

fn apply(layer: &Linear, x: &[f32], y: &mut Vec<f32>) {
    let outputs = layer.bias.len();
    let inputs = layer.weights.len() / outputs;
    let rows = x.len() / inputs;
    y.resize(rows * outputs, 0.0);
    let x = Matrix::new(x, rows, inputs).expect(SIZED);
    for (first, panel) in (0..)
        .step_by(PANEL)
        .zip(layer.weights.chunks(inputs * PANEL))
    {
        let y = MatrixMut::with_stride(&mut y[first..], rows, PANEL, outputs).expect(SIZED);
        simd::matmul(x, Matrix::new(panel, inputs, PANEL).expect(SIZED), y);
    }
    y.chunks_mut(outputs)
        .for_each(|row| simd::add(&layer.bias, row));
}

/// Self-attention among the first `n` rows of queries, keys and values. Each head is a strided view.
fn attend(n: usize, rows: &[f32], mixed: &mut [f32]) {
    let mut scores = vec![0.0; n * n];
    for head in (0..WIDTH).step_by(HEAD) {
        let view = |part| Matrix::with_stride(&rows[part * WIDTH + head..], n, HEAD, 3 * WIDTH);
        let [queries, keys, values] = [0, 1, 2].map(|part| view(part).expect(SIZED));
        simd::matmul(
            queries,
            keys.t(),
            MatrixMut::new(&mut scores, n, n).expect(SIZED),
        );
        simd::scale(rootmath::rsqrt(HEAD as f32), &mut scores);
        scores.chunks_mut(n).for_each(logits::softmax_in_place);
        let out = MatrixMut::with_stride(&mut mixed[head..], n, HEAD, WIDTH).expect(SIZED);
        simd::matmul(Matrix::new(&scores, n, n).expect(SIZED), values, out);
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
    for (row, change) in x.chunks_mut(WIDTH).zip(change.chunks(WIDTH)) {
        simd::add(change, row);
        normalise(norm, row);
    }
}

fn normalise(norm: &Norm, row: &mut [f32]) {
    let (mean, variance) = simd::mean(row).zip(simd::variance(row)).expect(SIZED);
    let scale = rootmath::rsqrt(variance + EPSILON);
    formula!(|gain: f32, bias, x| (x - mean) * scale * gain + bias)
        .update([&norm.gain, &norm.bias], [row]);
}
