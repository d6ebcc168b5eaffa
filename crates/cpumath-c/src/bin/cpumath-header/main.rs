//! Prints `cpumath.h`.

use std::io::{self, Write};

use cpumath_c::{CType, Declaration, Error};

/// What the doc comments say about Rust, and what the header says in its place.
const CHANGES: &[(&str, &str)] = &[
    (
        "index of the least element, or `None`",
        "index of the least element, or CPUMATH_NO_INDEX",
    ),
    (
        "index of the greatest element, or `None`",
        "index of the greatest element, or CPUMATH_NO_INDEX",
    ),
    (
        " For a B that is used many times,\n`matmul_packed` has the same bits and is faster.",
        "",
    ),
    ("`None`", "NaN"),
    ("`bias` is optional.", "bias may be NULL."),
    (
        "A factor is a `Matrix`, or `m.t()` for its transpose.",
        "A is rows × k, B is k × cols, and C is rows × cols.",
    ),
    ("As with `f32::clamp`, a", "A"),
    ("documentation of rootmath::logits", "comment at the top"),
    ("`f16`", "cpumath_f16"),
    ("`bf16`", "cpumath_bf16"),
    ("`f32`", "float"),
    ("`f64`", "double"),
    ("`T`", "a float"),
    ("`", ""),
    ("*/", "* /"),
    ("/*", "/ *"),
];

fn comment(text: &str) -> String {
    let lines = text
        .trim()
        .lines()
        .map(|line| format!(" * {}", line.trim()));
    let lines: Vec<_> = lines.map(|line| line.trim_end().to_owned()).collect();
    match lines.as_slice() {
        [only] => format!("/*{} */\n", &only[1..]),
        _ => format!("/**\n{}\n */\n", lines.join("\n")),
    }
}

fn declare(name: &str, kind: CType) -> String {
    match kind {
        CType::Value(value) => format!("{value} {name}"),
        CType::Input(target) => format!("const {target} *{name}"),
        CType::Output(target) => format!("{target} *{name}"),
    }
}

fn prototype(function: &Declaration) -> String {
    let mut parameters = Vec::new();
    for (i, &(name, kind)) in function.parameters.iter().enumerate() {
        // `pown` has an n of its own, so there the length takes another name.
        let is_taken = function.parameters[i + 1..]
            .iter()
            .any(|later| later.0 == name);
        parameters.push(declare(if is_taken { "count" } else { name }, kind));
    }
    if parameters.is_empty() {
        parameters.push("void".to_owned());
    }
    let call = format!("{}({})", function.symbol, parameters.join(", "));
    declare(&call, function.result) + ";\n"
}

fn functions() -> io::Result<String> {
    let mut text = String::new();
    for (title, declarations) in cpumath_c::declarations() {
        text += &format!("\n/* {:=^112} */\n", format!(" {title} "));
        for forms in declarations.chunk_by(|a, b| a.name == b.name) {
            let about = match forms[0].about {
                "" => bindings_base::description(forms[0].name, CHANGES),
                about => about.to_owned(),
            };
            if about.is_empty() {
                return Err(io::Error::other(format!(
                    "{} has no doc comment",
                    forms[0].name
                )));
            }
            text += &format!("\n{}", comment(&about));
            text.extend(forms.iter().map(|form| prototype(form)));
        }
    }
    Ok(text)
}

fn errors() -> String {
    let entry = |&(error, name, message): &(Error, &str, &std::ffi::CStr)| {
        format!(
            "    /** Because {}. */\n    {name} = {}",
            message.to_string_lossy(),
            error as i32
        )
    };
    Error::ALL.iter().map(entry).collect::<Vec<_>>().join(",\n")
}

fn main() -> io::Result<()> {
    let header = include_str!("cpumath.h.in")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@MAJOR@", env!("CARGO_PKG_VERSION_MAJOR"))
        .replace("@MINOR@", env!("CARGO_PKG_VERSION_MINOR"))
        .replace("@PATCH@", env!("CARGO_PKG_VERSION_PATCH"))
        .replace("@ERRORS@", &errors())
        .replace("@FUNCTIONS@", &functions()?);
    io::stdout().write_all(header.as_bytes())
}
