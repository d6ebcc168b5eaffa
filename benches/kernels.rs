//! `cargo bench -p perf --bench kernels`: the kernels' rows of the matrix, under criterion.

mod common;

fn main() -> anyhow::Result<()> {
    common::run(|workload| workload.family.is_kernel())
}
