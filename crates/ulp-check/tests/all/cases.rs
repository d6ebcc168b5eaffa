use std::{fs, path::Path};
use ulp_check::{Distribution, Function, cases};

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

fn bits_of(format: &str, field: &str) -> u64 {
    cases::parse(&format!("cbrt {format} {field}")).unwrap()[0].floats[0]
}

#[test]
fn a_version_1_file_keeps_its_meaning() {
    let text = "sqrt f32 0x4 = 0x1A\ncbrt f64 0X1E3 = NaN\npown f16 0x00001f16 +3 = 0x10\nnorm f32 0x1f32 0xf nan = 0x0";
    let cases = cases::parse(text).unwrap();
    let read: Vec<_> = cases
        .iter()
        .map(|case| (&case.floats[..], case.n, case.result))
        .collect();
    let meant: [(&[u64], _, _); 4] = [
        (&[4], 0, 0x1a),
        (&[0x1e3], 0, 0x7ff8 << 48),
        (&[0x1f16], 3, 0x10),
        (&[0x1f32, 0xf, 0x7fc0_0000], 0, 0),
    ];
    assert_eq!(read, meant);
}

#[test]
fn numbers_are_read_as_people_type_them() {
    for field in [
        "12",
        "12.",
        "+12.0",
        "1.2E1",
        ".12e+2",
        "1_200e-2",
        "12.0f",
        "12.0_f32",
        "0x1.8p3",
        "0X1.8P+3F",
        "0xc.0",
        "0x18p-1",
        "12,",
    ] {
        assert_eq!(bits_of("f32", field), 0x4140_0000, "{field}");
    }
    for (format, field, bits) in [
        ("f32", "-0", 0x8000_0000),
        ("f32", "0.0e-5", 0),
        ("f32", "−Infinity", 0xff80_0000),
        ("f16", "inf", 0x7c00),
        ("f64", "-0x1p-1074", 1 << 63 | 1),
        ("f64", "5e-324", 1),
        // Ties, and numbers so near to them that going through `f64` would round twice.
        ("f16", "1.00048828125", 0x3c00),
        (
            "f16",
            "1.00048828125000000000000000000000000000000000000000000001",
            0x3c01,
        ),
        ("bf16", "0x1.0100000000000000001p0", 0x3f81),
        ("f32", "16777217.0000000001", 0x4b80_0001),
    ] {
        assert_eq!(bits_of(format, field), bits, "{field}");
    }
    for (x, _) in
        crate::each_input::<f64>(&crate::random(Distribution::Exponents, 300), Function::Cbrt)
    {
        assert_eq!(bits_of("f64", &format!("{:e}", x[0])), x[0].to_bits());
        assert_eq!(bits_of("f64", &x[0].to_string()), x[0].to_bits());
    }
}

#[test]
fn a_missing_result_is_the_oracles() {
    let typed = "pown f32 2.0, -2.0\nnorm f64\nsqrt f16 -1 =";
    assert_eq!(cases::parse(typed).unwrap(), cases::parse(CLEAN).unwrap());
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
        ("sqrt", "expected `function type"),
        ("sqrt f32 4 2", "sqrt takes 1 argument, not 2"),
        (
            "sine f32 0x0 = 0x0",
            "unknown function `sine`; expected one of sqrt, rsqrt",
        ),
        ("sqrt f80 0x0 = 0x0", "unknown type `f80`"),
        ("hypot f32 0x0 = 0x0", "hypot takes 2 arguments, not 1"),
        ("sqrt f32 4,5", "`4,5` is not a number"),
        ("sqrt f32 3f800000", "`3f800000` is not a number"),
        ("sqrt f64 0.1f", "`0.1f` is not a number"),
        ("sqrt f32 .", "`.` is not a number"),
        ("sqrt f32 1e", "`1e` is not a number"),
        ("sqrt f32 --1", "`--1` is not a number"),
        ("sqrt f32 0x", "`0x` is not an f32 bit pattern"),
        ("sqrt f32 -0x40800000", "which has no sign"),
        ("sqrt f16 65520", "beyond the range of f16"),
        ("sqrt f64 1e-99999999999", "beyond the range of f64"),
        ("pown f32 2 1.5", "not a decimal i32"),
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
    fs::write(
        directory.join("c.txt"),
        "sqrt f32 4 = 2\r\n\r\nsqrt f32 9 = 3.1",
    )
    .unwrap();
    let lines = cases::read_lines(&directory).unwrap();
    let wrong: Vec<_> = lines.iter().filter_map(|line| line.check().err()).collect();
    let message = "c.txt: line 3: the stated result 3.1 (0x40466666) is not the correctly rounded one, 3.0 (0x40400000)";
    assert!(
        wrong.len() == 1 && wrong[0].to_string().ends_with(message),
        "{wrong:?}"
    );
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
