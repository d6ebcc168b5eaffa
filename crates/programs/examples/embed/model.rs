//! The tokenizer and the weights of sentence-transformers/all-MiniLM-L6-v2.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use safetensors::{Dtype, SafeTensors};
use tokenizers::{Tokenizer, TruncationParams};

const NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The CRC-32 of the weights in the order that they are read, and of the vocabulary. Other models
/// have the same shapes.
const WEIGHTS_CRC: u32 = 0x465f_f870;
const VOCABULARY_CRC: u32 = 0x6427_6ba4;

pub const WIDTH: usize = 384;
pub const HEADS: usize = 12;
/// What layer normalisation adds to the variance.
pub const EPSILON: f32 = 1e-12;
const LAYERS: usize = 6;
const INNER: usize = 1536;
const VOCABULARY: usize = 30_522;
const POSITIONS: usize = 512;
/// The model's own limit, with the marks at either end.
const MAX_TOKENS: usize = 256;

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
    tokenizer: Tokenizer,
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    pub norm: Norm,
    pub layers: Vec<Layer>,
}

impl Model {
    /// From `folder`, or else from the model hub by way of its usual cache.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let find = |file| folder.map_or_else(|| download(file), |folder| Ok(folder.join(file)));
        let (tokenizer, weights) = (find("tokenizer.json")?, find("model.safetensors")?);
        let about = |path: &Path| format!("cannot load {NAME} from {}", path.display());
        let tokenizer = read_tokenizer(&tokenizer).with_context(|| about(&tokenizer))?;
        Self::read(&weights, tokenizer).with_context(|| about(&weights))
    }

    /// The tokens of `text`, and whether it had more than the model takes.
    pub fn tokenize(&self, text: &str) -> Result<(Vec<u32>, bool)> {
        let encoding = self.tokenizer.encode(text, true).map_err(Error::msg)?;
        Ok((
            encoding.get_ids().to_vec(),
            !encoding.get_overflowing().is_empty(),
        ))
    }

    /// The three vectors whose sum stands for a token at a position.
    pub fn embeddings(&self, token: u32, position: usize) -> [&[f32]; 3] {
        let rows = [
            (&self.words, token as usize),
            (&self.segments, 0),
            (&self.positions, position),
        ];
        rows.map(|(table, row)| &table[row * WIDTH..][..WIDTH])
    }

    fn read(path: &Path, tokenizer: Tokenizer) -> Result<Self> {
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
            tokenizer,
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

#[cfg(feature = "embed")]
fn download(file: &str) -> Result<PathBuf> {
    let (owner, name) = NAME.split_once('/').expect("the name has an owner");
    let fetch = || {
        hf_hub::HFClientSync::new()?
            .model(owner, name)
            .download_file()
            .filename(file)
            .send()
    };
    fetch().with_context(|| {
        format!("cannot download {file} of {NAME}; --model names a folder that has it")
    })
}

#[cfg(not(feature = "embed"))]
fn download(file: &str) -> Result<PathBuf> {
    anyhow::bail!("this build cannot download {file} of {NAME}; --model names a folder that has it")
}

fn read_tokenizer(path: &Path) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(path).map_err(Error::msg)?;
    let words =
        (0..tokenizer.get_vocab_size(true) as u32).filter_map(|id| tokenizer.id_to_token(id));
    let crc = crc32fast::hash(Vec::from_iter(words).join("\n").as_bytes());
    ensure!(
        crc == VOCABULARY_CRC,
        "this is another model's vocabulary: its CRC-32 is {crc:08x}, not {VOCABULARY_CRC:08x}"
    );
    let truncation = TruncationParams {
        max_length: MAX_TOKENS,
        ..Default::default()
    };
    tokenizer
        .with_padding(None)
        .with_truncation(Some(truncation))
        .map_err(Error::msg)?;
    Ok(tokenizer)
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
