"""Compares the logits that `chat MESSAGE --logits FILE` wrote with those of NumPy in float64.

python chat_numpy.py MESSAGE FILE

Needs numpy, ml_dtypes, safetensors, jinja2, huggingface_hub and tokenizers 1.0 or later. The sizes
and the chat template come from the model's own files. Fails if a logit is off by over 1e-3.
"""

import argparse
import json
from pathlib import Path
from typing import Any, TypeAlias

import ml_dtypes  # noqa: F401  (it teaches NumPy bfloat16)
import numpy as np
import numpy.typing as npt
from huggingface_hub import hf_hub_download
from jinja2 import Template
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOLERANCE = 1e-3

Array: TypeAlias = npt.NDArray[np.float64]


def settings(name: str) -> dict[str, Any]:
    return dict(json.loads(Path(hf_hub_download(MODEL, name)).read_text("utf-8")))


def prompt(message: str) -> list[int]:
    template = Template(settings("tokenizer_config.json")["chat_template"])
    messages = [{"role": "user", "content": message}]
    text = template.render(messages=messages, add_generation_prompt=True)
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    return list(tokenizer.encode(text).ids)


def logits(tokens: list[int]) -> Array:
    """A row for each token, from one pass over them all with no cache."""
    config, tensors = (
        settings("config.json"),
        load_file(hf_hub_download(MODEL, "model.safetensors")),
    )
    n, heads = len(tokens), config["num_attention_heads"]
    size, group = config["hidden_size"] // heads, heads // config["num_key_value_heads"]
    turns = np.exp(
        1j * np.outer(np.arange(n), config["rope_theta"] ** (-np.arange(0, size, 2) / size))
    )
    mask = np.triu(np.full((n, n), -np.inf), 1)

    def weight(name: str) -> Array:
        return np.asarray(tensors[f"model.{name}.weight"], np.float64)

    def norm(x: Array, name: str) -> Array:
        mean_square = np.mean(x * x, axis=1, keepdims=True)
        return np.asarray(x / np.sqrt(mean_square + config["rms_norm_eps"]) * weight(name))

    def by_head(x: Array, name: str) -> Array:
        return (x @ weight(name).T).reshape(n, -1, size).swapaxes(0, 1)

    def rotate(x: Array) -> Array:
        z = (x[..., : size // 2] + 1j * x[..., size // 2 :]) * turns
        return np.concatenate([z.real, z.imag], axis=-1)

    x = weight("embed_tokens")[tokens]
    for depth in range(config["num_hidden_layers"]):
        layer = f"layers.{depth}"
        y = norm(x, f"{layer}.input_layernorm")
        q, k, v = (by_head(y, f"{layer}.self_attn.{part}_proj") for part in "qkv")
        scores = rotate(q) @ rotate(k).repeat(group, axis=0).swapaxes(1, 2) / np.sqrt(size) + mask
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed = shares / shares.sum(axis=2, keepdims=True) @ v.repeat(group, axis=0)
        x = x + mixed.swapaxes(0, 1).reshape(n, -1) @ weight(f"{layer}.self_attn.o_proj").T
        y = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = (y @ weight(f"{layer}.mlp.{part}_proj").T for part in ["gate", "up"])
        x = x + (gate / (1 + np.exp(-gate)) * up) @ weight(f"{layer}.mlp.down_proj").T
    return norm(x, "norm") @ weight("embed_tokens").T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("message")
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    due, ours = logits(prompt(args.message)), np.fromfile(args.file, "<f4")
    if ours.size != due.size:
        raise SystemExit(f"the file has {ours.size} logits, not {due.size}")
    difference = np.abs(ours - due.ravel()).max()
    print(f"tokens {len(due)}, largest difference {difference:.1e}")
    if not difference <= TOLERANCE:
        raise SystemExit(f"that is more than {TOLERANCE}")


if __name__ == "__main__":
    main()
