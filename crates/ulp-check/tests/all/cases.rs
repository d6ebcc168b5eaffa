use std::{fs, path::Path};
use ulp_check::cases;

const CLEAN: &str = "pown f32 0x40000000 -2 = 0x3e800000\nnorm f64 = 0x0\nsqrt f16 0xbc00 = nan\n";

#[test]
fn cases_display_as_they_parse() {
    let cases = cases::parse(CLEAN).unwrap();
    assert!(cases.iter().all(|case| case.agrees_with_oracle()));
    assert_eq!(
        cases
            .iter()
            .map(|case| format!("{case}\n"))
            .collect::<String>(),
        CLEAN
    );
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " # note = 1\n\n"),
        CLEAN.replace(" = ", "="),
        CLEAN.replace(' ', "\t \u{a0}"),
        CLEAN.to_uppercase(),
        format!("\u{feff}{}", CLEAN.trim_end()),
    ];
    for text in variants {
        assert_eq!(
            cases::parse(&text).unwrap(),
            cases::parse(CLEAN).unwrap(),
            "{text:?}"
        );
    }
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let table = [
        ("sqrt f32 0x0", "expected `function type"),
        (
            "sin f32 0x0 = 0x0",
            "unknown function `sin`; expected one of sqrt, rsqrt",
        ),
        ("sqrt f80 0x0 = 0x0", "unknown type `f80`"),
        ("hypot f32 0x0 = 0x0", "hypot takes 2 arguments, not 1"),
        ("sqrt f32 4 = 0x0", "`4` is not `nan` or an f32 bit pattern"),
        ("sqrt f32 0x100000000 = 0x0", "`0x100000000` is not"),
        ("sqrt f32 0x0 = 0x0 0x0", "`0x0 0x0` is not"),
        ("pown f32 0x0 2147483648 = 0x0", "not a decimal i32"),
    ];
    for (line, cause) in table {
        let error = cases::parse(&format!("# title\r\n\r\n{line}"))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("line 3: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_directory_gives_its_text_files() {
    let directory =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("cases-{}", std::process::id()));
    fs::create_dir_all(&directory).unwrap();
    fs::write(directory.join("README.md"), "Not cases.").unwrap();
    assert!(
        cases::read(&directory)
            .unwrap_err()
            .cause
            .contains("no .txt")
    );
    fs::write(directory.join("a.txt"), CLEAN).unwrap();
    fs::write(directory.join("b.TXT"), CLEAN).unwrap();
    assert_eq!(cases::read(&directory).unwrap().len(), 6);
    fs::write(directory.join("c.txt"), "").unwrap();
    assert!(cases::read(&directory).unwrap_err().cause.contains("empty"));
    fs::write(directory.join("c.txt"), "\nsqrt").unwrap();
    assert!(
        cases::read(&directory)
            .unwrap_err()
            .to_string()
            .contains("c.txt: line 2: ")
    );
    fs::remove_dir_all(directory).unwrap();
}
