//! `cargo bench -p benches --bench kernels`: the kernels' rows of the matrix, under criterion.

mod common;

fn main() -> anyhow::Result<()> {
    common::run(|workload| workload.family.is_kernel())
}
