//! The model's tokenizer, and what it makes of each character.

use std::path::Path;

use anyhow::{Context, Error, Result};
use tokenizers::{
    Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer, TruncationParams,
};

use crate::loading;

const VOCABULARY_CRC: u32 = 0x6427_6ba4;
/// The model's own limit, with `[CLS]` and `[SEP]` at the ends.
pub const MAX_TOKENS: usize = 256;
/// A word of more letters becomes the one token `[UNK]`.
pub const MAX_LETTERS: usize = 100;

/// The part that a character plays when text is split into words.
#[derive(Clone, Copy)]
pub enum Role {
    /// It belongs to a word with its neighbours.
    Letter,
    /// It is a word of its own, as punctuation and Chinese characters are.
    Word,
    /// It ends a word.
    Space,
    /// It is removed, as accents and control characters are.
    Ignored,
}

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    /// Reads the model's `tokenizer.json`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(loading::read_tokenizer(path, VOCABULARY_CRC)?)
    }

    /// Makes `tokenizer` cut a text to the model's limit, and never pad it.
    pub fn new(mut tokenizer: tokenizers::Tokenizer) -> Result<Self> {
        let truncation = TruncationParams {
            max_length: MAX_TOKENS,
            ..Default::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(Error::msg)?;
        Ok(Self(tokenizer))
    }

    /// The tokens of `text`, and whether it had more than the model takes.
    pub fn tokenize(&self, text: &str) -> Result<(Vec<u32>, bool)> {
        let encoding = self.0.encode(text, true).map_err(Error::msg)?;
        let is_cut = !encoding.get_overflowing().is_empty();
        Ok((encoding.get_ids().to_vec(), is_cut))
    }

    /// Finds the role of `character` by splitting a text in which it stands between two letters.
    pub fn role(&self, character: char) -> Result<Role> {
        let steps = self.0.get_normalizer().zip(self.0.get_pre_tokenizer());
        let (normalizer, splitter) = steps.context("this is another model's tokenizer")?;
        let mut text = PreTokenizedString::from(format!("a{character}a"));
        text.normalize(|text| normalizer.normalize(text))
            .and_then(|()| splitter.pre_tokenize(&mut text))
            .map_err(Error::msg)?;
        let words = text.get_splits(OffsetReferential::Normalized, OffsetType::None);
        Ok(match words[..] {
            [("aa", ..)] => Role::Ignored,
            [_] => Role::Letter,
            [_, _] => Role::Space,
            _ => Role::Word,
        })
    }
}
