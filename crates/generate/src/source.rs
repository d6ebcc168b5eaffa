//! Tables as Rust source.

use crate::polynomial::Fit;
use crate::real::Type;

/// A whole file, which imports the `layouts` named.
pub fn file(about: &str, layouts: &str, items: &[String]) -> String {
    let imports = match layouts {
        "" => String::new(),
        _ => format!("use super::layout::{layouts};\n\n"),
    };
    format!(
        "//! Written by `cargo xtask generate`: edit `crates/generate`, not this file.\n\
        //!\n//! {about}\n\n{imports}{}",
        items.join("\n")
    )
}

pub fn item(name: &str, about: &str, kind: &str, value: &str) -> String {
    format!("/// {about}\npub const {name}: {kind} = {value};\n")
}

pub fn array(
    name: &str,
    about: &str,
    kind: &str,
    values: impl Iterator<Item = String>,
    per_line: usize,
) -> String {
    let values: Vec<String> = values.collect();
    let kind = format!("[{kind}; {}]", values.len());
    item(name, about, &kind, &lines(&values, per_line))
}

/// An array expression.
pub fn lines(values: &[String], per_line: usize) -> String {
    let line = |values: &[String]| format!("    {},\n", values.join(", "));
    format!(
        "[\n{}]",
        values.chunks(per_line).map(line).collect::<String>()
    )
}

/// A struct expression.
pub fn record(name: &str, fields: &[(&str, String)]) -> String {
    let field = |(name, value): &(&str, String)| {
        format!("    {name}: {},\n", value.replace('\n', "\n    "))
    };
    format!(
        "{name} {{\n{}}}",
        fields.iter().map(field).collect::<String>()
    )
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// The shortest literal for a `value` of this type.
    pub fn literal(self, value: f64) -> String {
        match self {
            Self::F32 => format!("{:e}", value as f32),
            Self::F64 => format!("{value:e}"),
        }
    }

    /// An array expression on one line.
    pub fn row(self, values: &[f64]) -> String {
        let literals: Vec<_> = values.iter().map(|&value| self.literal(value)).collect();
        format!("[{}]", literals.join(", "))
    }

    pub fn fit(self, fit: &Fit) -> String {
        let literals: Vec<_> = fit.coefficients.iter().map(|&c| self.literal(c)).collect();
        let fields = [
            ("coefficients", format!("&{}", lines(&literals, 3))),
            ("error", format!("{:e}", fit.error)),
        ];
        record("Fit", &fields)
    }
}

pub fn f64_array(name: &str, about: &str, values: impl Iterator<Item = f64>) -> String {
    array(name, about, "f64", values.map(|x| Type::F64.literal(x)), 3)
}
