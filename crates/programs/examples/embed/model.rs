//! The weights of sentence-transformers/all-MiniLM-L6-v2.

use std::path::Path;

use anyhow::Result;
use cpumath_simd::{Matrix, Packed};
use safetensors::Dtype;

use crate::loading::{self, Tensors};

pub const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The CRC-32 of the weights in the order that they are read.
const WEIGHTS_CRC: u32 = 0x465f_f870;

pub const WIDTH: usize = 384;
pub const HEADS: usize = 12;
/// What layer normalisation adds to the variance.
pub const EPSILON: f32 = 1e-12;
const LAYERS: usize = 6;
const INNER: usize = 1536;
const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;

/// x·`weights` + `bias`.
pub struct Linear {
    pub weights: Packed<f32>,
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
        loading::read_weights(path, WEIGHTS_CRC, |tensors| Self::new(Reader(tensors)))
    }

    fn new(mut file: Reader) -> Result<Self> {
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
        Ok(Self {
            words: file.tensor("embeddings.word_embeddings.weight", &[VOCABULARY, WIDTH])?,
            positions: file.tensor("embeddings.position_embeddings.weight", &[POSITIONS, WIDTH])?,
            segments: file.tensor("embeddings.token_type_embeddings.weight", &[2, WIDTH])?,
            norm: file.norm("embeddings")?,
            layers,
        })
    }
}

struct Reader<'a, 'b>(&'a mut Tensors<'b>);

impl Reader<'_, '_> {
    fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.0.take(name, (Dtype::F32, shape), f32::from_le_bytes)
    }

    /// The named layers as one, with their outputs side by side.
    fn linear(&mut self, names: &[String], inputs: usize, outputs: usize) -> Result<Linear> {
        let (mut by_output, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            by_output.extend(self.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.tensor(&format!("{name}.bias"), &[outputs])?);
        }
        let weights = Packed::new(Matrix::new(&by_output, bias.len(), inputs)?.t());
        Ok(Linear { weights, bias })
    }

    fn norm(&mut self, name: &str) -> Result<Norm> {
        let mut part = |part| self.tensor(&format!("{name}.LayerNorm.{part}"), &[WIDTH]);
        Ok(Norm {
            gain: part("weight")?,
            bias: part("bias")?,
        })
    }
}
