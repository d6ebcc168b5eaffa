//! The weights of HuggingFaceTB/SmolLM2-135M-Instruct, which has Llama's architecture.

use std::path::Path;

use anyhow::Result;
use cpumath_simd::{Matrix, Packed, bf16};
use safetensors::Dtype;

use crate::loading;

pub const NAME: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
/// The CRC-32 of the weights in the order that they are read.
const WEIGHTS_CRC: u32 = 0xd92d_3f44;

/// The most tokens in a conversation.
pub const CONTEXT: usize = 8192;
/// What RMS normalisation adds to the mean square.
pub const EPSILON: f32 = 1e-5;
/// The base of the rotary embedding's wavelengths.
pub const THETA: f64 = 1e5;

#[derive(Clone, Copy)]
pub struct Shape {
    pub layers: usize,
    /// The heads of keys and values. Each serves a `group` of heads of queries.
    pub shared_heads: usize,
    pub group: usize,
    /// The elements of one head.
    pub head: usize,
    /// The hidden units of a feed-forward network.
    pub inner: usize,
    pub vocabulary: usize,
}

impl Shape {
    const SMOL_LM: Self = Self {
        layers: 30,
        shared_heads: 3,
        group: 3,
        head: 64,
        inner: 1536,
        vocabulary: 49_152,
    };

    /// The elements that stand for a token, which are as many as its queries have.
    pub fn width(self) -> usize {
        self.shared_heads * self.group * self.head
    }
}

pub struct Layer {
    pub attention_norm: Vec<f32>,
    /// The queries, keys and values side by side.
    pub attention: Packed<bf16>,
    pub attended: Packed<bf16>,
    pub expansion_norm: Vec<f32>,
    /// The gates, and beside them what they multiply.
    pub expansion: Packed<bf16>,
    pub contraction: Packed<bf16>,
}

pub struct Model {
    pub shape: Shape,
    /// A column for each token. It serves both as the embedding and as the last layer.
    pub words: Packed<bf16>,
    pub layers: Vec<Layer>,
    pub norm: Vec<f32>,
}

/// Gives the tensor of a name and shape.
type Take<'a> = &'a mut dyn FnMut(&str, &[usize]) -> Result<Vec<bf16>>;

impl Model {
    /// Reads `model.safetensors`.
    pub fn read(path: &Path) -> Result<Self> {
        loading::read_weights(path, WEIGHTS_CRC, |file| {
            Self::new(Shape::SMOL_LM, &mut |name, shape| {
                file.take(name, (Dtype::BF16, shape), bf16::from_le_bytes)
            })
        })
    }

    pub fn new(shape: Shape, take: Take) -> Result<Self> {
        let (width, shared, inner) = (shape.width(), shape.shared_heads * shape.head, shape.inner);
        let mut layers = Vec::new();
        for layer in 0..shape.layers {
            let prefix = &format!("model.layers.{layer}");
            let attention = [
                ("self_attn.q_proj", width),
                ("self_attn.k_proj", shared),
                ("self_attn.v_proj", shared),
            ];
            let expansion = [("mlp.gate_proj", inner), ("mlp.up_proj", inner)];
            layers.push(Layer {
                attention_norm: norm(take, prefix, "input_layernorm", width)?,
                attention: linear(take, prefix, &attention, width)?,
                attended: linear(take, prefix, &[("self_attn.o_proj", width)], width)?,
                expansion_norm: norm(take, prefix, "post_attention_layernorm", width)?,
                expansion: linear(take, prefix, &expansion, width)?,
                contraction: linear(take, prefix, &[("mlp.down_proj", width)], inner)?,
            });
        }
        Ok(Self {
            shape,
            words: linear(take, "model", &[("embed_tokens", shape.vocabulary)], width)?,
            layers,
            norm: norm(take, "model", "norm", width)?,
        })
    }
}

/// The named layers, each with its number of outputs, as one with those side by side.
fn linear(
    take: Take,
    prefix: &str,
    parts: &[(&str, usize)],
    inputs: usize,
) -> Result<Packed<bf16>> {
    let mut by_output = Vec::new();
    for &(name, outputs) in parts {
        by_output.extend(take(
            &format!("{prefix}.{name}.weight"),
            &[outputs, inputs],
        )?);
    }
    let weights = Matrix::new(&by_output, by_output.len() / inputs, inputs)?;
    Ok(Packed::new(weights.t()))
}

fn norm(take: Take, prefix: &str, name: &str, width: usize) -> Result<Vec<f32>> {
    let weights = take(&format!("{prefix}.{name}.weight"), &[width])?;
    Ok(weights.into_iter().map(bf16::to_f32).collect())
}
