//! `cargo bench -p benches --bench rootmath`: the rows of the roots, norms and powers, under criterion.

mod common;

fn main() -> anyhow::Result<()> {
    common::run(|workload| !workload.family.is_kernel())
}
