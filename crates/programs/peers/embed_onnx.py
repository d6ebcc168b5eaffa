"""Compares the vectors that `embed` wrote with ONNX Runtime's, and times that on one thread.

python embed_onnx.py TEXT VECTORS [--batch N]

Needs numpy, onnxruntime, huggingface_hub and tokenizers 1.0 or later. Fails if an element is off by
over 1e-5.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import numpy.typing as npt
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
TOLERANCE = 1e-5


def embed(lines: list[str], batch: int) -> npt.NDArray[np.float32]:
    """The lines' vectors. Batches are of similar lengths, so that they need little padding."""
    settings = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    settings.truncation = Truncation(256)
    settings.padding = None
    tokenizer = settings.compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    start = time.perf_counter()
    tokens = [tokenizer.encode(line).ids for line in lines]
    order = sorted(range(len(lines)), key=lambda line: len(tokens[line]))
    vectors = np.zeros((len(lines), 384), np.float32)
    for first in range(0, len(lines), batch):
        chosen = order[first : first + batch]
        ids = np.zeros((len(chosen), len(tokens[chosen[-1]])), np.int64)
        mask = np.zeros_like(ids)
        for row, line in enumerate(chosen):
            ids[row, : len(tokens[line])] = tokens[line]
            mask[row, : len(tokens[line])] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (session.run(None, inputs)[0] * mask[:, :, None].astype(np.float32)).sum(axis=1)
        vectors[chosen] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    rate = sum(map(len, tokens)) / (time.perf_counter() - start)
    print(f"ONNX Runtime {onnxruntime.__version__}: tokens a second {rate:.0f}")
    return vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--batch", type=int, default=32)
    args = parser.parse_args()
    lines = [line.strip() for line in args.text.read_text("utf-8-sig").split("\n") if line.strip()]
    difference = np.abs(embed(lines, args.batch) - np.loadtxt(args.vectors, ndmin=2)).max()
    print(f"largest difference {difference:.1e}")
    if not difference <= TOLERANCE:
        raise SystemExit(f"that is more than {TOLERANCE}")


if __name__ == "__main__":
    main()
