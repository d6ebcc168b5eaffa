#!/usr/bin/env bash
# Builds the guide's WebAssembly module. Fails if it needs an import, or if its hash is not the native one.
# The module and the guide's page are left in target/check-module.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/common.sh
source .ci/common.sh
need_node
exports=$(.ci/add-targets.sh wasm32-unknown-unknown)
eval "$exports"
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS+=' -Ctarget-feature=+simd128'

# The code in the language $1 of the guide's section.
block() {
    sed -n '/^## WebAssembly/,$p' docs/guide.md | awk -v open="\`\`\`$1" 'inside && /^```/ { exit } inside; $0 == open { inside = 1 }'
}

crate=target/check-module
mkdir -p "$crate/src"
cp Cargo.lock "$crate"
block rust >"$crate/src/lib.rs"
block html >"$crate/index.html"
echo 'include!("lib.rs"); fn main() { println!("{}", hash(1000)) }' >"$crate/src/main.rs"
cat >"$crate/Cargo.toml" <<END
[package]
name = "demo"
edition = "2024"

[lib]
crate-type = ["cdylib"]

[workspace]

[dependencies]
cpumath-simd.path = "../../crates/cpumath-simd"
rootmath.path = "../../crates/rootmath"

[profile.release.package.demo]
strip = true
END

release=(-q --release --manifest-path "$crate/Cargo.toml" --target-dir target)
cargo build "${release[@]}" --lib --target wasm32-unknown-unknown
cp target/wasm32-unknown-unknown/release/demo.wasm "$crate"
native=$(cargo run "${release[@]}")
# Instantiating fails if the module imports anything.
module=$(node -p "new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync('$crate/demo.wasm'))).exports.hash(1000) >>> 0")
echo "The module has $(wc -c <"$crate/demo.wasm") bytes. Its hash is $module, and the native one $native"
[[ $module == "$native" ]]
