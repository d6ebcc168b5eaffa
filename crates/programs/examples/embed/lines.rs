//! Reads lines of any length, and keeps only the characters that can change their tokens.
//!
//! The tokenizer takes over a hundred bytes of memory for each byte that it is given, and cuts the
//! tokens to the model's limit only at the end.

use std::io::BufRead;
use std::mem;

use anyhow::{Result, ensure};

use crate::tokenizer::{MAX_LETTERS, MAX_TOKENS, Role, Tokenizer};

/// The vectors of this many lines take 1.5 GiB.
const MAX_LINES: usize = 1 << 20;
/// Every word gives a token, except that the three words of a name such as `[SEP]` share one. So
/// this many words are more than the model takes.
const MAX_WORDS: usize = 3 * MAX_TOKENS;
/// The spaces and ignored characters in a row that are kept. One gives the same tokens; a few more
/// keep accents and emoji whole when the line is shown.
const MAX_BLANKS: usize = 4;

/// A line that is not blank.
pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// A text with the same tokens as the line, which for ordinary lines is the line itself.
    pub text: String,
}

pub fn read(source: impl BufRead, tokenizer: &Tokenizer) -> Result<Vec<Line>> {
    let mut roles = vec![None; char::MAX as usize + 1];
    let (mut lines, mut line) = (Vec::new(), Shortened::default());
    programs_base::read_characters(source, |number, character| {
        if character != '\n' {
            let role = match &mut roles[character as usize] {
                Some(role) => *role,
                unknown => *unknown.insert(tokenizer.role(character)?),
            };
            line.push(character, role);
        } else if !line.text.is_empty() {
            ensure!(
                lines.len() < MAX_LINES,
                "there are more than {MAX_LINES} lines"
            );
            let text = mem::take(&mut line).text.trim_end().to_owned();
            lines.push(Line { number, text });
        }
        Ok(())
    })?;
    ensure!(!lines.is_empty(), "there is no text to embed");
    Ok(lines)
}

/// What is kept of a line so far.
#[derive(Default)]
struct Shortened {
    text: String,
    words: usize,
    /// The letters of the last word, or 0 if it has ended.
    letters: usize,
    /// The spaces and ignored characters at the end of `text`.
    blanks: usize,
}

impl Shortened {
    fn push(&mut self, character: char, role: Role) {
        // Files that were joined have a byte-order mark at the start of each.
        let is_indent =
            self.text.is_empty() && (character.is_whitespace() || character == '\u{feff}');
        if is_indent || self.words > MAX_WORDS {
            return;
        }
        let in_word = self.letters > 0;
        match role {
            Role::Letter if self.letters > MAX_LETTERS => return,
            Role::Letter => {
                self.words += usize::from(!in_word);
                (self.letters, self.blanks) = (self.letters + 1, 0);
            }
            Role::Word => (self.words, self.letters, self.blanks) = (self.words + 1, 0, 0),
            Role::Space if in_word => (self.letters, self.blanks) = (0, self.blanks + 1),
            Role::Space | Role::Ignored if self.blanks >= MAX_BLANKS => return,
            Role::Space | Role::Ignored => self.blanks += 1,
        }
        self.text.push(character);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    /// Letters, spaces, ignored characters, words of their own, and a special token whole and in parts.
    const PIECES: [&str; 16] = [
        "a", "b", "É", "한", " ", "\u{a0}", "\u{301}", "\u{200b}", "\u{b}", ",", "≠", "語",
        "[SEP]", "[SE", "P]", "a ",
    ];

    /// The model's tokenizer with a tiny vocabulary.
    fn tokenizer() -> Tokenizer {
        let json = r###"{
            "added_tokens": [{"id": 1, "content": "[SEP]", "special": true, "normalized": false,
                "single_word": false, "lstrip": false, "rstrip": false}],
            "normalizer": {"type": "BertNormalizer", "clean_text": true,
                "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100,
                "vocab": {"[UNK]": 0, "[SEP]": 1, "a": 2, "##a": 3, "b": 4, "##b": 5, "e": 6, "##e": 7,
                    ",": 8, "=": 9, "語": 10, "[": 11, "]": 12}}
        }"###;
        Tokenizer::new(json.parse().unwrap()).unwrap()
    }

    /// Checks that what is kept of `line` has its tokens, and returns that.
    fn kept(line: &str, tokenizer: &Tokenizer) -> String {
        let kept = read(line.as_bytes(), tokenizer).unwrap().remove(0).text;
        let tokens = |text| tokenizer.tokenize(text).unwrap();
        assert_eq!(tokens(&kept), tokens(line), "{line:?}");
        kept
    }

    #[test]
    fn random_runs_keep_their_tokens() {
        let (tokenizer, mut rng) = (tokenizer(), Xoshiro256PlusPlus::seed_from_u64(1));
        let counts = [1, 1, 1, 2, 4, 5, 99, 100, 101];
        for _ in 0..150 {
            let runs = (0..8).map(|_| {
                let count = counts[rng.random_range(0..counts.len())];
                PIECES[rng.random_range(0..PIECES.len())].repeat(count)
            });
            kept(&(String::from_iter(runs) + "b"), &tokenizer);
        }
    }

    #[test]
    fn a_longer_run_of_anything_keeps_no_more() {
        let tokenizer = tokenizer();
        for piece in PIECES.into_iter().chain(["a\u{301}", " \u{200b}"]) {
            let line = |count| format!("b{} a", piece.repeat(count));
            assert_eq!(kept(&line(800), &tokenizer), kept(&line(900), &tokenizer));
        }
    }

    #[test]
    fn ordinary_lines_are_kept_whole_and_blank_ones_skipped() {
        let text = "\n  Tie\u{302}\u{301}ng,  語 \r\n\u{feff} \t\r\n\u{feff}a";
        let lines = read(text.as_bytes(), &tokenizer()).unwrap();
        let lines = Vec::from_iter(lines.iter().map(|line| (line.number, &*line.text)));
        assert_eq!(lines, [(2, "Tie\u{302}\u{301}ng,  語"), (4, "a")]);
    }
}
