//! The other calls of ours that a row is timed beside.

use crate::column;
use crate::functions;
use crate::shapes::Product;
use crate::workload::{Family, Suite, Variant, Workload};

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
    } else if workload.family == Family::Product && name != "matmul" {
        let plain = Workload {
            operation: "matmul".to_owned(),
            ..workload.clone()
        };
        Some((column::MATMUL, vec![plain]))
    } else {
        let (column, others) = match workload.family {
            Family::Logits => (column::EXP, &["exp"][..]),
            _ => functions::find(name).beside?,
        };
        let others = others.iter().map(|other| Workload {
            family: Family::Function,
            ..usual(other)
        });
        Some((column, others.collect()))
    }
}
