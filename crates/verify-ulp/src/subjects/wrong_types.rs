//! Checks, as the HIP tests do, that a device compiler refuses arguments of the wrong type.

use anyhow::{Result, bail};
use ulp_check::Shape;

/// How a compiler took the wrongly typed calls of one function.
#[derive(Debug, PartialEq)]
pub(crate) struct Refusals {
    pub tried: usize,
    /// The calls that compiled, though they should not.
    pub accepted: Vec<String>,
}

/// Swaps the type of one argument of `name` at a time. `compile` gives the log of a refusal as its
/// inner error. Each call is compiled alone, so that one refusal cannot hide an acceptance.
pub(super) fn check(
    name: &str,
    float: &str,
    shape: Shape,
    compile: impl Fn(&str) -> Result<Result<(), String>>,
) -> Result<Refusals> {
    let right: Vec<String> = match shape.floats() {
        None => vec!["int".into(), format!("const {float}*")],
        Some(_) if shape == Shape::WithInteger => vec![float.into(), "int".into()],
        Some(count) => vec![float.into(); count],
    };
    // Without this control, a compiler that refuses everything would pass.
    if let Err(log) = compile(&source(name, float, &right))? {
        bail!("the rightly typed call does not compile: {log}");
    }
    let mut refusals = Refusals {
        tried: 0,
        accepted: Vec::new(),
    };
    for (position, own) in right.iter().enumerate() {
        for wrong in wrong_types(own) {
            let mut types = right.clone();
            types[position] = wrong;
            refusals.tried += 1;
            if compile(&source(name, float, &types))?.is_ok() {
                refusals
                    .accepted
                    .push(format!("{name}({})", types.join(", ")));
            }
        }
    }
    Ok(refusals)
}

/// Types that do not convert to `own`.
fn wrong_types(own: &str) -> Vec<String> {
    if !own.ends_with('*') {
        return vec![format!("{own}*"), "Other".into()];
    }
    [
        "char",
        "short",
        "int",
        "long",
        "long long",
        "float",
        "double",
        "Other",
    ]
    .into_iter()
    .map(|element| format!("const {element}*"))
    .filter(|pointer| pointer != own)
    .collect()
}

fn source(name: &str, float: &str, types: &[String]) -> String {
    let names: Vec<String> = (0..types.len()).map(|i| format!("a{i}")).collect();
    let parameters: String = types
        .iter()
        .zip(&names)
        .map(|(t, a)| format!(", {t} {a}"))
        .collect();
    format!(
        "struct Other {{}};
        __global__ void call({float}* out{parameters}) {{ *out = {name}({}); }}",
        names.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A compiler that takes only these parameter lists.
    fn taking(lists: &[&str]) -> impl Fn(&str) -> Result<Result<(), String>> {
        move |source| {
            let known = lists
                .iter()
                .any(|list| source.contains(&format!("out, {list})")));
            Ok(known.then_some(()).ok_or_else(|| "no match".into()))
        }
    }

    #[test]
    fn a_strict_compiler_passes() {
        let strict = taking(&["int a0, const float* a1"]);
        let refusals = check("normf", "float", Shape::Vector, strict).unwrap();
        assert_eq!(
            refusals,
            Refusals {
                tried: 9,
                accepted: Vec::new()
            }
        );
    }

    #[test]
    fn one_accepted_call_is_named() {
        let lax = taking(&["double a0, int a1", "double a0, int* a1"]);
        let refusals = check("powi", "double", Shape::WithInteger, lax).unwrap();
        assert_eq!(
            refusals,
            Refusals {
                tried: 4,
                accepted: vec!["powi(double, int*)".into()]
            }
        );
    }

    #[test]
    fn a_compiler_that_refuses_everything_is_an_error() {
        let error = check("sqrt", "double", Shape::Unary, taking(&[])).unwrap_err();
        assert!(error.to_string().contains("no match"));
    }
}
