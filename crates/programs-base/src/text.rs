//! Text of any length, read in constant memory.

use std::io::BufRead;

use anyhow::{Result, ensure};
use encoding_rs::{DecoderResult, UTF_8};

/// The cause of a NUL in a file that should be text.
pub(crate) const NUL: &str =
    "a NUL character, as in binary or compressed data, or in UTF-16 without a byte-order mark";

/// Calls `visit` with each character of `source` and the number of its line, counted from 1.
///
/// The text is UTF-8 or, with a byte-order mark, UTF-16. Every line ends in one `'\n'`, whether the
/// file has LF, CRLF, CR or, on the last line, nothing.
///
/// # Errors
/// On a NUL or malformed bytes, with the line. Also if reading or `visit` fails.
pub fn read_characters(
    mut source: impl BufRead,
    mut visit: impl FnMut(u64, char) -> Result<()>,
) -> Result<()> {
    let mut decoder = UTF_8.new_decoder();
    let mut text = String::with_capacity(1 << 16);
    let (mut line, mut previous) = (1, '\n');
    loop {
        let bytes = source.fill_buf()?;
        let at_end = bytes.is_empty();
        text.clear();
        let (outcome, used) =
            decoder.decode_to_string_without_replacement(bytes, &mut text, at_end);
        source.consume(used);
        for character in text.chars() {
            ensure!(character != '\0', "line {line} has {NUL}");
            match character {
                '\n' if previous == '\r' => {}
                '\n' | '\r' => {
                    visit(line, '\n')?;
                    line += 1;
                }
                _ => visit(line, character)?,
            }
            previous = character;
        }
        ensure!(
            !matches!(outcome, DecoderResult::Malformed(..)),
            "line {line} is not {} text",
            decoder.encoding().name()
        );
        if at_end {
            return match previous {
                '\n' | '\r' => Ok(()),
                _ => visit(line, '\n'),
            };
        }
    }
}
