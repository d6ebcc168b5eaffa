//! The weights of sentence-transformers/all-MiniLM-L6-v2.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use safetensors::{Dtype, SafeTensors};

/// The CRC-32 of the weights in the order that they are read. Other models have the same shapes.
const WEIGHTS_CRC: u32 = 0x465f_f870;

pub const WIDTH: usize = 384;
pub const HEADS: usize = 12;
/// What layer normalisation adds to the variance.
pub const EPSILON: f32 = 1e-12;
const LAYERS: usize = 6;
const INNER: usize = 1536;
const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;

/// The outputs in one panel of a layer's weights.
pub const PANEL: usize = 64;

/// x·`weights` + `bias`. The weights are in panels, each with a row for each input. So `matmul` reads
/// them from start to end, which matters when a short batch waits for memory.
pub struct Linear {
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

/// The scale and shift of a layer normalisation.
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}

pub struct Layer {
    /// The queries, keys and values side by side.
    pub attention: Linear,
    pub attended: (Linear, Norm),
    pub expansion: Linear,
    pub contraction: (Linear, Norm),
}

pub struct Model {
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    pub norm: Norm,
    pub layers: Vec<Layer>,
}

impl Model {
    /// The three vectors whose sum stands for a token at a position.
    pub fn embeddings(&self, token: u32, position: usize) -> [&[f32]; 3] {
        let rows = [
            (&self.words, token as usize),
            (&self.segments, 0),
            (&self.positions, position),
        ];
        rows.map(|(table, row)| &table[row * WIDTH..][..WIDTH])
    }

    /// Reads `model.safetensors`.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        let mut file = Reader(SafeTensors::deserialize(&bytes)?, crc32fast::Hasher::new());
        let mut layers = Vec::new();
        for layer in 0..LAYERS {
            let name = |part| format!("encoder.layer.{layer}.{part}");
            let attention = [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
            ];
            layers.push(Layer {
                attention: file.linear(&attention.map(name), WIDTH, WIDTH)?,
                attended: (
                    file.linear(&[name("attention.output.dense")], WIDTH, WIDTH)?,
                    file.norm(&name("attention.output"))?,
                ),
                expansion: file.linear(&[name("intermediate.dense")], WIDTH, INNER)?,
                contraction: (
                    file.linear(&[name("output.dense")], INNER, WIDTH)?,
                    file.norm(&name("output"))?,
                ),
            });
        }
        let model = Self {
            words: file.tensor("embeddings.word_embeddings.weight", &[VOCABULARY, WIDTH])?,
            positions: file.tensor("embeddings.position_embeddings.weight", &[POSITIONS, WIDTH])?,
            segments: file.tensor("embeddings.token_type_embeddings.weight", &[2, WIDTH])?,
            norm: file.norm("embeddings")?,
            layers,
        };
        let crc = file.1.finalize();
        ensure!(
            crc == WEIGHTS_CRC,
            "these are another model's weights: their CRC-32 is {crc:08x}, not {WEIGHTS_CRC:08x}"
        );
        Ok(model)
    }
}

struct Reader<'a>(SafeTensors<'a>, crc32fast::Hasher);

impl Reader<'_> {
    fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self
            .0
            .tensor(name)
            .context("these are another model's weights")?;
        ensure!(
            (tensor.dtype(), tensor.shape()) == (Dtype::F32, shape),
            "these are another model's weights: {name} is {:?} {:?}, not F32 {shape:?}",
            tensor.dtype(),
            tensor.shape()
        );
        self.1.update(tensor.data());
        Ok(tensor
            .data()
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect())
    }

    /// The named layers as one, with their outputs side by side.
    fn linear(&mut self, names: &[String], inputs: usize, outputs: usize) -> Result<Linear> {
        let (mut by_output, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            by_output.extend(self.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.tensor(&format!("{name}.bias"), &[outputs])?);
        }
        let weights = by_output.chunks(PANEL * inputs).flat_map(|panel| {
            (0..inputs).flat_map(move |input| panel[input..].iter().step_by(inputs))
        });
        Ok(Linear {
            weights: weights.copied().collect(),
            bias,
        })
    }

    fn norm(&mut self, name: &str) -> Result<Norm> {
        let mut part = |part| self.tensor(&format!("{name}.LayerNorm.{part}"), &[WIDTH]);
        Ok(Norm {
            gain: part("weight")?,
            bias: part("bias")?,
        })
    }
}
