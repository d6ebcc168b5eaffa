//! The same model in plain loops on the standard library, to time and check against. That has no
//! `erf` yet, so `libm` gives it.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::model::{EPSILON, HEADS, Linear, Model, Norm, PANEL, WIDTH};

pub fn embed(model: &Model, tokens: &[u32]) -> Vec<f32> {
    let input =
        |(position, &token)| normalised(&model.norm, sum(model.embeddings(token, position)));
    let mut x = Vec::from_iter(tokens.iter().enumerate().map(input));
    for layer in &model.layers {
        let rows = Vec::from_iter(x.iter().map(|x| apply(&layer.attention, x)));
        for (x, row) in x.iter_mut().zip(&rows) {
            let change = apply(&layer.attended.0, &attend(row, &rows));
            *x = normalised(&layer.attended.1, sum([&change[..], x]));
            let mut inner = apply(&layer.expansion, x);
            inner
                .iter_mut()
                .for_each(|x| *x *= 0.5 + 0.5 * libm::erff(*x * FRAC_1_SQRT_2));
            *x = normalised(
                &layer.contraction.1,
                sum([&apply(&layer.contraction.0, &inner)[..], x]),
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

fn apply(layer: &Linear, x: &[f32]) -> Vec<f32> {
    let mut y = layer.bias.clone();
    for (y, panel) in y
        .chunks_mut(PANEL)
        .zip(layer.weights.chunks(PANEL * x.len()))
    {
        for (&x, weights) in x.iter().zip(panel.chunks(PANEL)) {
            add_scaled(x, weights, y);
        }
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
