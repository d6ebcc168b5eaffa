//! The other calls of ours that a row is timed beside.

use crate::report::column;
use crate::shapes::Product;
use crate::workload::{Family, Suite, Variant, Workload};

/// The functions whose slice form is compared with others of ours, and the column for those.
const COMPARED_WITH: [(&str, &str, &[&str]); 8] = [
    ("pown", column::POW, &["pow"]),
    ("rootn", column::POW, &["pow"]),
    ("sincos", column::SIN, &["sin"]),
    ("sigmoid", column::EXP, &["exp"]),
    ("softmax", column::EXP, &["exp"]),
    ("log_sum_exp", column::EXP, &["exp"]),
    ("softplus", column::EXP_AND_LOG1P, &["exp", "log1p"]),
    ("gelu", column::ERFC, &["erfc"]),
];

/// The name of a column, and the workloads of ours whose total time this one is compared with.
pub(crate) fn of(workload: &Workload) -> Option<(&'static str, Vec<Workload>)> {
    let usual = |operation: &str| Workload {
        operation: operation.to_owned(),
        variant: Variant::Usual,
        ..workload.clone()
    };
    let name = workload.operation.as_str();
    if workload.suite == Suite::Inputs || workload.variant == Variant::Misaligned {
        Some((column::USUAL, vec![usual(name)]))
    } else if workload.variant == Variant::Single {
        None
    } else if let Variant::Product(Product {
        m: 1,
        k,
        n,
        transposed,
    }) = workload.variant
    {
        let (operation, cols) = if transposed[1] {
            ("matvec", k)
        } else {
            ("matvec_transposed", n)
        };
        Some((
            column::MATVEC,
            vec![Workload {
                variant: Variant::Columns(cols),
                ..usual(operation)
            }],
        ))
    } else {
        let (_, column, others) = COMPARED_WITH.iter().find(|row| row.0 == name)?;
        let others = others.iter().map(|other| Workload {
            family: Family::Function,
            ..usual(other)
        });
        Some((column, others.collect()))
    }
}
