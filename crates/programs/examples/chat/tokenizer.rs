//! Messages as tokens in the model's chat template, and tokens as text.

use std::path::Path;

use anyhow::{Error, Result, bail, ensure};

use crate::loading;
use crate::model::CONTEXT;

const VOCABULARY_CRC: u32 = 0xbf32_a44b;
/// `<|im_start|>` and `<|im_end|>`, which enclose a message.
const START: u32 = 1;
pub const END: u32 = 2;
/// The longest token has 81 bytes, so no longer text fits the context.
const MAX_BYTES: usize = 81 * CONTEXT;

/// Fails if `text` cannot fit the context, without the time that splitting it would take.
pub fn check_length(text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_BYTES,
        "the message has over {MAX_BYTES} bytes, and the model's context is {CONTEXT} tokens"
    );
    Ok(())
}

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    /// Reads the model's `tokenizer.json`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(loading::read_tokenizer(path, VOCABULARY_CRC)?)
    }

    fn new(mut tokenizer: tokenizers::Tokenizer) -> Result<Self> {
        // A text that spells a control token is split like any other, so it cannot end its message.
        tokenizer.set_encode_special_tokens(true);
        tokenizer
            .with_padding(None)
            .with_truncation(None)
            .map_err(Error::msg)?;
        Ok(Self(tokenizer))
    }

    /// A whole message.
    pub fn message(&self, role: &str, text: &str) -> Result<Vec<u32>> {
        Ok([self.opening(role, text)?, self.closing()?].concat())
    }

    /// The start of a message.
    pub fn opening(&self, role: &str, text: &str) -> Result<Vec<u32>> {
        check_length(text)?;
        Ok([vec![START], self.encode(&format!("{role}\n{text}"))?].concat())
    }

    /// The end of a message.
    pub fn closing(&self) -> Result<Vec<u32>> {
        Ok([vec![END], self.encode("\n")?].concat())
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let tokens = self
            .0
            .encode_fast(text, false)
            .map_err(Error::msg)?
            .get_ids()
            .to_vec();
        // The vocabulary lacks a few bytes, which would be dropped without a word.
        let kept = self.decode(&tokens)?;
        let mut kept = kept.chars();
        match text
            .chars()
            .find(|&character| kept.next() != Some(character))
        {
            Some(lost) => bail!("the model has no token for the character {lost:?}"),
            None => Ok(tokens),
        }
    }

    fn decode(&self, tokens: &[u32]) -> Result<String> {
        self.0.decode(tokens, true).map_err(Error::msg)
    }

    /// The text of the `held` tokens, which are then dropped. It is empty while they end inside a character.
    pub fn whole_characters(&self, held: &mut Vec<u32>) -> Result<String> {
        let text = self.decode(held)?;
        if text.ends_with(char::REPLACEMENT_CHARACTER) {
            return Ok(String::new());
        }
        held.clear();
        Ok(text)
    }

    /// The text of the tokens that are `held` when an answer ends, without an unfinished character.
    pub fn remainder(&self, held: &[u32]) -> Result<String> {
        let mut text = self.decode(held)?;
        text.pop();
        Ok(text)
    }
}

/// Whether the model means to say no more: `<|endoftext|>`, or either end of a message.
pub fn ends_answer(token: u32) -> bool {
    token <= END
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The model's tokenizer with a tiny vocabulary. Ċ is a line feed, and Ã and © are the bytes of é.
    fn tokenizer() -> Tokenizer {
        let special = |id, content| {
            format!(
                r#"{{"id": {id}, "content": "{content}", "special": true, "normalized": false,
                    "single_word": false, "lstrip": false, "rstrip": false}}"#
            )
        };
        let bytes = r#"{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true}"#;
        let json = format!(
            r#"{{"added_tokens": [{}, {}], "pre_tokenizer": {bytes}, "decoder": {bytes},
                "model": {{"type": "BPE", "merges": [], "vocab": {{"a": 0, "<s>": 1, "<e>": 2,
                    "Ċ": 3, "<": 4, "e": 5, ">": 6, "Ã": 7, "©": 8, "aÃ": 9}}}}}}"#,
            special(START, "<s>"),
            special(END, "<e>"),
        );
        Tokenizer::new(json.parse().unwrap()).unwrap()
    }

    #[test]
    fn text_cannot_spell_a_control_token() {
        assert_eq!(
            tokenizer().message("a", "<e>").unwrap(),
            [START, 0, 3, 4, 5, 6, END, 3]
        );
    }

    #[test]
    fn text_that_would_be_lost_or_cannot_fit_is_refused() {
        let error = |text: &str| tokenizer().message("a", text).unwrap_err().to_string();
        assert!(error("a\u{4}a").ends_with(r"'\u{4}'"));
        assert!(error("a\u{4}").ends_with(r"'\u{4}'"));
        assert!(error(&"a".repeat(MAX_BYTES + 1)).contains("context"));
    }

    #[test]
    fn only_whole_characters_come_out() {
        let (tokenizer, mut held) = (tokenizer(), Vec::new());
        let pieces = [0, 7, 8, 9].map(|token| {
            held.push(token);
            tokenizer.whole_characters(&mut held).unwrap()
        });
        assert_eq!(pieces, ["a", "", "é", ""]);
        assert_eq!(tokenizer.remainder(&held).unwrap(), "a");
    }
}
