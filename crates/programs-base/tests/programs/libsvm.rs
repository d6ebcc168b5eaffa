use programs_base::{Dataset, Example};

const CLEAN: &str = "1 1:0.5 3:-2\n-1 2:4\n0.25\n";

#[test]
fn reads_labels_and_features() {
    let data = Dataset::parse(CLEAN.as_bytes()).unwrap();
    let first = Example {
        label: 1.0,
        indices: vec![0, 2],
        values: vec![0.5, -2.0],
    };
    assert_eq!(data.examples[0], first);
    assert_eq!(data.examples[2].label, 0.25);
    assert_eq!(
        data.dense().unwrap(),
        [0.5, 0.0, -2.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn other_ways_to_save_a_file_read_the_same() {
    let clean = Dataset::parse(CLEAN.as_bytes()).unwrap();
    for text in [
        "\u{feff}1 1:0.5 3:-2\r\n-1 2:4\r\n0.25",
        "1 1:0.5 3:-2\r-1 2:4\r0.25\r",
        "# made: today\n\n  1\t1:0.5   3:-2 # 4:1\n \n-1\u{a0}2 : 4 \n0.25\n\n",
        "+1 qid:7 3:-2E0 1:.5\n-1.0 QID:7 2:+4. 9:0\n25e-2\n",
        "\u{feff}1 1:0.5 3:-2\r\n\u{feff}\u{feff}# two\n-1 2:4\u{feff}0.25",
        "1 0:0.5 2:-2\n-1 1:4\n0.25\n",
        "1 1:0.5 4294967295:-2\n-1 2000000000:4\n0.25\n",
    ] {
        assert_eq!(Dataset::parse(text.as_bytes()).unwrap(), clean, "{text:?}");
    }
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\n\u{feff}"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Dataset::parse(&utf16).unwrap(), clean);
}

#[test]
fn a_malformed_line_is_named_with_its_cause() {
    for (line, cause) in [
        ("yes 1:1", "bad label: \"yes\""),
        ("nan 1:1", "bad label: \"nan\""),
        ("1,0.5,2", "\"1,0.5,2\" looks like a row of a CSV file"),
        ("1, 0.5, 2", "\"1, 0.5, 2\" looks like a row of a CSV file"),
        ("y;x 1;x 2", "\"y;x 1;x 2\" looks like a row of a CSV file"),
        ("1,12:30,2", "\"1,12:30,2\" looks like a row of a CSV file"),
        ("1\t0.5", "\"1\\t0.5\" looks like a row of a CSV file"),
        ("1 0.5 2 3", "\"1 0.5 2 3\" looks like a row of a CSV file"),
        ("1,3 1:1", "\"1,3\" is several labels"),
        ("1, 3 1:1", "\"1, 3\" is several labels"),
        ("1 3 4 1:1", "\"1 3 4\" is several labels"),
        ("1 0.5 1:1", "\"0.5\" follows the label: weighted"),
        (
            "-1:0.5 2:1",
            "\"-1:0.5 2:1\" has no label, or a weighted one",
        ),
        ("1:1 2:1", "\"1:1 2:1\" has no label"),
        (":", "\":\" has no label"),
        ("1 cost:2 1:1", "`cost` is the example's weight"),
        ("1\0 \x001\0", "it has a NUL character"),
        ("1 1:1 2:", "expected index:value at \"2\""),
        ("1 1: 2:1", "expected index:value"),
        ("1 -1:1", "\"-1\" is not an index"),
        ("1 1.5:1", "\"1.5\" is not an index"),
        (
            "1 4294967296:1",
            "\"4294967296\" is not an index from 0 to 4294967295",
        ),
        ("1 7:0,5", "bad value of feature 7: \"0,5\""),
        ("1 7:1e999", "bad value of feature 7: \"1e999\""),
        ("1 2:1 1:1 2:0", "feature 2 is given twice"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["# title", "1 1:1", "", line, "1 1:1"].join(end);
            let message = format!("{:#}", Dataset::parse(text.as_bytes()).unwrap_err());
            assert!(
                message.starts_with(&format!("line 4: {cause}")),
                "{message}"
            );
        }
    }
}

#[test]
fn a_compressed_file_is_named() {
    for (start, command) in [
        (&b"\x1f\x8b\x08\x00"[..], "gunzip"),
        (b"BZh91AY&SY", "bunzip2"),
        (b"\xfd7zXZ\x00\x00\x04", "unxz"),
        (b"\x28\xb5\x2f\xfd\x04", "unzstd"),
        (b"PK\x03\x04\x14\x00", "unzip"),
    ] {
        let message = Dataset::parse(start).unwrap_err().to_string();
        assert_eq!(
            message,
            format!("it is compressed: unpack it with `{command}`")
        );
    }
}

#[test]
fn a_file_with_nothing_to_learn_is_refused() {
    for (text, cause) in [
        ("", "no examples"),
        ("# 1 1:1\n", "no examples"),
        ("1\n2 1:0\n", "non-zero"),
    ] {
        let message = Dataset::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
