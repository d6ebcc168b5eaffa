#!/usr/bin/env bash
# Runs `embed` with the real model. Fails if a vector changes with the batch, the threads or the back
# end, if a long line needs much memory, if a failed write leaves a file, or if a missing or different
# model is accepted. Holds `chat` to the same on a small seeded model, which needs no download.
set -euo pipefail
cd "$(dirname "$0")/.."

# Of the built-in sentences' vectors, which crates/programs/peers/embed_onnx.py has checked.
hash=d7ee30d8
sentences=crates/programs/data/sentences.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a command, and fails unless it exits with $1 and prints $2.
expect() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]] && return
    printf '%s\nExpected status %s and "%s" from: %s\n' "$output" "$1" "$2" "${*:3}" >&2
    return 1
}

# Runs a command under the `ulimit` option $1 with the value $2. A write past a limit fails.
limited() (
    ulimit "$1" "$2"
    trap '' XFSZ
    exec "${@:3}"
)

# One set of features, so that the libraries are built once.
programs=(-p programs --features 'embed,chat')
cargo test "${programs[@]}" --example embed --example chat
cargo build "${programs[@]}" --example embed --example chat
embed=target/debug/examples/embed
chat=target/debug/examples/chat
export HF_HUB_CACHE=$PWD/target/models
expect 0 "hash $hash" "$embed" "$sentences" "$work/all.tsv"
model=$(echo "$HF_HUB_CACHE"/models--sentence-transformers--all-MiniLM-L6-v2/snapshots/* | cut -d' ' -f1)

for options in '--batch 1 --threads 1' '--batch 3 --threads 3' '--batch 256 --threads 8'; do
    # shellcheck disable=SC2086
    expect 0 "hash $hash" "$embed" --model "$model" $options
done
# A back end that this CPU lacks gives way to the best one, with a warning.
for backend in scalar sse2 avx2 avx512; do
    expect 0 "hash $hash" env CPUMATH_BACKEND=$backend "$embed" --model "$model"
    expect 0 '1 passed' env CPUMATH_BACKEND=$backend cargo test "${programs[@]}" --example chat every_logit
done
printf '\xef\xbb\xbf\r\n  %s \r\n' "$(sed -n 3p "$sentences")" >"$work/one.txt"
expect 0 'lines 1,' "$embed" --model "$model" "$work/one.txt" "$work/one.tsv"
sed -n 3p "$work/all.tsv" | cmp - "$work/one.tsv"

# Long lines, in 300 MB of which loading the model takes 200: words, one word, and a gap between two.
long_lines() {
    head -c "$1" < <(yes 'bread and' | tr '\n' ' ')
    printf '\nfresh '
    head -c "$1" /dev/zero | tr '\0' a
    printf ' bread\nfresh'
    head -c "$1" /dev/zero | tr '\0' ' '
    printf 'bread\n'
}
long_lines 30000000 >"$work/long.txt"
printf '%s\nfresh [UNK] bread\nfresh bread\n' "$(printf 'bread and %.0s' {1..127})" >"$work/short.txt"
expect 0 'line 1 is cut' limited -d 300000 "$embed" --model "$model" --threads 1 "$work"/long.{txt,tsv}
expect 0 'lines 3,' "$embed" --model "$model" "$work"/short.{txt,tsv}
cmp "$work"/{long,short}.tsv

mkdir "$work/full"
expect 1 'cannot write' limited -f 8 "$embed" --model "$model" "$sentences" "$work/full/all.tsv"
rmdir "$work/full"
printf 'one\ntw\0o\n' >"$work/nul.txt"
expect 1 'line 2 has a NUL' "$embed" --model "$model" "$work/nul.txt"
home=$(getent passwd "$UID" | cut -d: -f6)
expect 0 "using $home/.cache/huggingface/hub/" \
    env -u HOME -u HF_HOME -u HF_HUB_CACHE -u HUGGINGFACE_HUB_CACHE -u XDG_CACHE_HOME "$embed"

expect 1 'cannot create' "$embed" --model "$model" "$sentences" "$work/one.tsv"
expect 1 "$work/tokenizer.json" "$embed" --model "$work"
cp -L "$model"/{tokenizer.json,model.safetensors} "$work"
chmod u+w "$work/model.safetensors"
printf 'other' | dd of="$work/model.safetensors" bs=1 seek=1000000 conv=notrunc status=none
expect 1 "another model's weights" "$embed" --model "$work"
expect 1 "$work/none/tokenizer.json" "$chat" --model "$work/none"
expect 1 "another model's vocabulary" "$chat" --model "$model"

# On Arm, all of the above has run on NEON.
[[ $(uname -m) == aarch64 ]] && exit
exports=$(.ci/add-targets.sh aarch64-unknown-linux-gnu)
eval "$exports"
neon=(-q -p programs --features 'embed-offline,chat-offline' --target aarch64-unknown-linux-gnu)
expect 0 'on neon' cargo run "${neon[@]}" --example embed -- --model "$model" "$work/one.txt" "$work/neon.tsv"
cmp "$work/one.tsv" "$work/neon.tsv"
expect 0 '1 passed' cargo test "${neon[@]}" --example chat every_logit
