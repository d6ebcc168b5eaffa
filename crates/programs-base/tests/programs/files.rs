//! Reading text as a stream, and writing files whole.

use std::fs;
use std::io::{self, BufReader};
use std::path::Path;

use programs_base::{check_creatable, read_characters, write_new};

use crate::run::Folder;

/// The text with each line's number at its end, or the error. Reads of any size must agree.
fn numbered(bytes: &[u8]) -> String {
    let [whole, bytewise] = [1 << 20, 1].map(|capacity| {
        let mut text = String::new();
        let source = BufReader::with_capacity(capacity, bytes);
        let outcome = read_characters(source, |line, character| {
            match character {
                '\n' => text += &format!("<{line}>"),
                _ => text.push(character),
            }
            Ok(())
        });
        outcome.map_or_else(|error| error.to_string(), |()| text)
    });
    assert_eq!(whole, bytewise);
    whole
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_line_ending_and_encoding_reads_the_same() {
    for text in [
        "é\n\n😀\u{fffd}\n",
        "é\r\n\r\n😀\u{fffd}",
        "é\r\r😀\u{fffd}\r",
    ] {
        let marked = format!("\u{feff}{text}");
        for bytes in [text.as_bytes(), marked.as_bytes(), &utf16(&marked)] {
            assert_eq!(numbered(bytes), "é<1><2>😀\u{fffd}<3>");
        }
    }
    let long = "é".repeat(100_000);
    assert_eq!(numbered(long.as_bytes()), long + "<1>");
}

#[test]
fn what_is_not_text_is_named_with_its_line() {
    assert!(numbered(b"a\nb\0c\n").starts_with("line 2 has a NUL character"));
    assert!(numbered(&utf16("a\n")).contains("UTF-16 without a byte-order mark"));
    assert_eq!(numbered(b"a\r\ncaf\xe9\n"), "line 2 is not UTF-8 text");
    assert_eq!(numbered(b"a\n\n\xc3"), "line 3 is not UTF-8 text");
    assert_eq!(numbered(b"\xff\xfea\0b"), "line 1 is not UTF-16LE text");
}

#[test]
fn an_output_is_whole_or_absent() {
    let folder = Folder::new("output");
    let path = folder.path("out");
    let path = Path::new(&path);
    let files = || fs::read_dir(folder.path("")).unwrap().count();

    check_creatable(path).unwrap();
    let failed = write_new(path, |file| {
        file.write_all(&[0; 100_000])?;
        assert!(!path.exists(), "a program killed here would leave a part");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert!(failed.unwrap_err().to_string().starts_with("cannot write"));
    assert_eq!(files(), 0);

    write_new(path, |file| file.write_all(b"first")).unwrap();
    check_creatable(path).unwrap_err();
    write_new(path, |file| file.write_all(b"second")).unwrap_err();
    assert_eq!((fs::read(path).unwrap(), files()), (b"first".into(), 1));
}
