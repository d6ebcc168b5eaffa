//! The report as Markdown that also reads well in a terminal.

use tabled::{builder::Builder, settings::Style};

use crate::report::{Report, Row};

pub(crate) fn render(report: &Report) -> String {
    let preamble = report
        .preamble()
        .into_iter()
        .map(|line| format!("- {}\n", plain(&line)));
    let mut parts = vec![
        format!("# verify-ulp: {}\n", plain(&report.subject)),
        code(&report.command),
        preamble.collect(),
        table(&Row::COLUMNS, report.rows.iter().map(Row::cells)),
    ];
    for row in report.failures() {
        parts.extend([format!("## {}\n", plain(&row.heading())), code(&row.reason)]);
        if let Some(line) = row.failing_case() {
            parts.extend(["As a line of a case file:\n".into(), code(line)]);
        }
        parts.extend([
            "To repeat:\n".into(),
            code(row.repeat.as_deref().unwrap_or_default()),
        ]);
    }
    parts.push(format!("{}\n", report.summary));
    parts.join("\n")
}

pub(crate) fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut builder = Builder::default();
    builder.push_record(columns.iter().copied());
    rows.for_each(|cells| builder.push_record(cells.iter().map(|cell| plain(cell))));
    format!("{}\n", builder.build().with(Style::markdown()))
}

/// An indented block, which no text inside it can end.
fn code(text: &str) -> String {
    text.lines()
        .map(|line| format!("    {}\n", line.replace(char::is_control, " ")))
        .collect()
}

/// Keeps a name from a device or a file on one line and out of the markup. An underscore between
/// two letters or digits marks nothing, and is left alone for the sake of the terminal.
fn plain(text: &str) -> String {
    let chars: Vec<char> = text.replace(char::is_control, " ").chars().collect();
    let in_word = |i: usize| chars.get(i).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (i, &c) in chars.iter().enumerate() {
        if r"\`*[]<>|&~".contains(c)
            || (c == '_' && !(in_word(i.wrapping_sub(1)) && in_word(i + 1)))
        {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_text() {
        assert_eq!(
            super::plain("sum_sq _a_ <b>|\n\x1b[1m"),
            r"sum_sq \_a\_ \<b\>\|  \[1m"
        );
        assert_eq!(super::code("a\r# b\n```"), "    a # b\n    ```\n");
    }
}
