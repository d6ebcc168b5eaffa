//! `cargo xtask verify-ulp`: see `docs/verify-ulp.md`.

fn main() -> std::process::ExitCode {
    conformance::verify::main()
}
