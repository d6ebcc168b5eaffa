//! Turns the options into the work to do.

use anyhow::{Result, ensure};
use half::{bf16, f16};
use ulp_check::{Format, Function};

use crate::options::{self, Options};
use crate::session::{Job, Session};
use crate::subjects::Judged;
use crate::{function_rows, kernel_rows};

pub(crate) fn all<'a>(session: &'a Session<'_>) -> Result<Vec<Job<'a>>> {
    let Options {
        function: named,
        exponent: exponents,
        format: formats,
        subject,
        ..
    } = session.options;
    let mut jobs = Vec::new();
    for name in options::chosen(options::operations(), named) {
        let function = name.parse::<Function>().ok();
        let applies = if exponents.is_empty() {
            let known = function.is_some() || !session.library.backends().is_empty();
            ensure!(
                known || named.is_empty(),
                "{name} is a kernel of the workspace, not of {subject}"
            );
            known
        } else {
            let power = function.is_some_and(Function::has_exponent);
            ensure!(
                power || named.is_empty(),
                "--exponent applies only to the powers, not to {name}"
            );
            power
        };
        for format in formats.iter().filter(|_| applies) {
            jobs.extend(match format {
                Format::F16 => in_type::<f16>(session, name, function),
                Format::Bf16 => in_type::<bf16>(session, name, function),
                Format::F32 => in_type::<f32>(session, name, function),
                Format::F64 => in_type::<f64>(session, name, function),
            });
        }
    }
    Ok(jobs)
}

fn in_type<'a, T: Judged>(
    session: &'a Session<'_>,
    name: &'static str,
    function: Option<Function>,
) -> Vec<Job<'a>> {
    let exponents = &session.options.exponent;
    match function {
        None => kernel_rows::job::<T>(session, name).into_iter().collect(),
        Some(function) if exponents.is_empty() => {
            vec![function_rows::job::<T>(session, function, None)]
        }
        Some(function) => exponents
            .iter()
            .map(|fixed| function_rows::job::<T>(session, function, Some(fixed)))
            .collect(),
    }
}
