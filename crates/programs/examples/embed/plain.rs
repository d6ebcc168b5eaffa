//! The same model in plain loops on the standard library, to time and check against. That has no
//! `erf` yet, so `libm` gives it.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::model::{EPSILON, HEADS, Linear, Model, Norm, WIDTH};

/// A linear layer whose weights have a row for each input.
pub struct Unpacked<'a> {
    weights: Vec<f32>,
    bias: &'a [f32],
}

/// The four linear layers of each of the model's.
pub fn unpack(model: &Model) -> Vec<[Unpacked<'_>; 4]> {
    let layers = model.layers.iter();
    layers
        .map(|layer| {
            [
                &layer.attention,
                &layer.attended.0,
                &layer.expansion,
                &layer.contraction.0,
            ]
            .map(unpacked)
        })
        .collect()
}

fn unpacked(
    Linear {
        weights: packed,
        bias,
    }: &Linear,
) -> Unpacked<'_> {
    let (mut weights, mut column) = (
        vec![0.0; packed.rows() * bias.len()],
        vec![0.0; packed.rows()],
    );
    for output in 0..bias.len() {
        packed.column_into(output, &mut column);
        for (row, &weight) in weights.chunks_mut(bias.len()).zip(&column) {
            row[output] = weight;
        }
    }
    Unpacked { weights, bias }
}

pub fn embed(model: &Model, linears: &[[Unpacked; 4]], tokens: &[u32]) -> Vec<f32> {
    let input =
        |(position, &token)| normalised(&model.norm, sum(model.embeddings(token, position)));
    let mut x = Vec::from_iter(tokens.iter().enumerate().map(input));
    for (layer, [attention, attended, expansion, contraction]) in model.layers.iter().zip(linears) {
        let rows = Vec::from_iter(x.iter().map(|x| apply(attention, x)));
        for (x, row) in x.iter_mut().zip(&rows) {
            let change = apply(attended, &attend(row, &rows));
            *x = normalised(&layer.attended.1, sum([&change[..], x]));
            let mut inner = apply(expansion, x);
            inner
                .iter_mut()
                .for_each(|x| *x *= 0.5 + 0.5 * libm::erff(*x * FRAC_1_SQRT_2));
            *x = normalised(
                &layer.contraction.1,
                sum([&apply(contraction, &inner)[..], x]),
            );
        }
    }
    let total = sum(x.iter().map(Vec::as_slice));
    let length = dot(&total, &total).sqrt();
    total.iter().map(|x| x / length).collect()
}

fn attend(query: &[f32], rows: &[Vec<f32>]) -> Vec<f32> {
    let (size, mut mixed) = (WIDTH / HEADS, vec![0.0; WIDTH]);
    for (head, mixed) in (0..).step_by(size).zip(mixed.chunks_mut(size)) {
        let score = |row: &Vec<f32>| {
            dot(&query[head..][..size], &row[WIDTH + head..]) / (size as f32).sqrt()
        };
        let scores = Vec::from_iter(rows.iter().map(score));
        let max = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let total: f32 = scores.iter().map(|score| (score - max).exp()).sum();
        for (score, row) in scores.iter().zip(rows) {
            add_scaled((score - max).exp() / total, &row[2 * WIDTH + head..], mixed);
        }
    }
    mixed
}

fn apply(layer: &Unpacked, x: &[f32]) -> Vec<f32> {
    let mut y = layer.bias.to_vec();
    for (&x, weights) in x.iter().zip(layer.weights.chunks(y.len())) {
        add_scaled(x, weights, &mut y);
    }
    y
}

fn normalised(norm: &Norm, mut x: Vec<f32>) -> Vec<f32> {
    let mean = x.iter().sum::<f32>() / WIDTH as f32;
    x.iter_mut().for_each(|x| *x -= mean);
    let deviation = (dot(&x, &x) / WIDTH as f32 + EPSILON).sqrt();
    (0..WIDTH)
        .map(|i| x[i] / deviation * norm.gain[i] + norm.bias[i])
        .collect()
}

fn sum<'a>(rows: impl IntoIterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut total = vec![0.0; WIDTH];
    rows.into_iter()
        .for_each(|row| add_scaled(1.0, row, &mut total));
    total
}

fn dot(x: &[f32], y: &[f32]) -> f32 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

fn add_scaled(a: f32, x: &[f32], y: &mut [f32]) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += a * x);
}
