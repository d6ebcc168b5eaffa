#!/usr/bin/env bash
# Counts what the examples depend on, and packages the published crates. Then new crates outside the
# checkout run the README's Rust code, one from those packages and one from a git URL.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
libraries=(cpumath-core cpumath-simd rootmath rootmath-macros ulp-check)
version=$(cargo pkgid -p cpumath-core | sed 's/.*[#@]//')

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The new crates share one unoptimised build of the third-party dependencies.
export CARGO_TARGET_DIR=$work/target CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

fail() {
    echo "check-packages: $1" >&2
    exit 1
}

# Fails if the examples of the package $1 build from more than $2 packages.
limit_packages() {
    local count
    count=$(cargo tree -p "$1" -e normal,build,dev --prefix none | cut -d' ' -f1,2 | sort -u | wc -l)
    ((count <= $2)) || fail "$1 depends on $count packages, and the limit is $2"
}
limit_packages programs 40
limit_packages programs-pictures 40
# The README's first command builds these.
limit_packages programs-base 25
[[ $(cargo tree -p programs-base -e normal,build,dev) != *rootmath* ]] || fail "programs-base depends on rootmath"

# Makes the crate $1, whose manifest ends with standard input, and runs the README in it.
run_readme() {
    local crate=$work/$1
    mkdir -p "$crate/src"
    {
        printf '[package]\nname = "%s"\nedition = "2024"\n\n' "$1"
        cat
    } >"$crate/Cargo.toml"
    # With the lock file, a dependency's new release cannot change the outcome.
    cp README.md Cargo.lock "$crate"
    echo '#![doc = include_str!("../README.md")]' >"$crate/src/lib.rs"
    (cd "$crate" && cargo test --doc | tee results)
    grep -q '^test result: ok. [1-9]' "$crate/results" || fail "the README has no Rust code that runs"
}

# The first new crate builds the packages, so cargo need not build them here as well.
cargo package --allow-dirty --no-verify "${libraries[@]/#/--package=}"

for library in "${libraries[@]}"; do
    package=$work/$library-$version
    tar -xzf "$CARGO_TARGET_DIR/package/$library-$version.crate" -C "$work"
    for key in description license readme keywords categories rust-version; do
        grep -q "^$key = " "$package/Cargo.toml" || fail "$library's manifest has no $key"
    done
    [[ -s $package/README.md ]] || fail "$library's package has no README.md"
    for licence in LICENSE-APACHE LICENSE-MIT; do
        cmp -s "$licence" "$package/$licence" || fail "$library's package lacks the root's $licence"
    done
done

{
    echo '[dependencies]'
    printf "%s = \"=$version\"\n" "${libraries[@]}"
    echo '[patch.crates-io]'
    for library in "${libraries[@]}"; do
        echo "$library.path = \"../$library-$version\""
    done
} | run_readme from-packages

# A repository of the files as they are now: the checkout may be shallow or have changes.
repository=$work/cpumath
git init -q "$repository"
snapshot() { git --git-dir="$repository/.git" --work-tree="$root" "$@"; }
snapshot add --all
snapshot -c user.name=check-packages -c user.email= -c commit.gpgsign=false commit -q -m Snapshot
{
    echo '[dependencies]'
    for library in "${libraries[@]}"; do
        echo "$library.git = \"file://$repository\""
    done
} | run_readme from-git

echo "The README runs from the packages and from git"
