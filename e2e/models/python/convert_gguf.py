"""convert_gguf.py REPOSITORY PRECISION PATH: downloads a SmolLM2 model, and writes its weights as Q8_0 or F32."""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 that the weights are stored in)
import numpy as np
from huggingface_hub import hf_hub_download
from llama_gguf import Tokenizer, write_llama
from safetensors.numpy import load_file


def read_json(repository: str, name: str) -> dict[str, Any]:
    return json.loads(Path(hf_hub_download(repository, name)).read_text(encoding="utf-8"))


def read_tokenizer(repository: str) -> Tokenizer:
    stored = read_json(repository, "tokenizer.json")
    ids = stored["model"]["vocab"]
    return Tokenizer(
        tokens=sorted(ids, key=ids.get),
        merges=[merge if isinstance(merge, str) else " ".join(merge) for merge in stored["model"]["merges"]],
        special={token["id"] for token in stored["added_tokens"] if token["special"]},
        splitting="smollm",
        chat_template=read_json(repository, "tokenizer_config.json").get("chat_template"),
    )


def interleave_halves(projection: np.ndarray, head_size: int) -> np.ndarray:
    """The rotary embedding pairs a head's row i with row i + half in the original, and neighbours in llama.cpp."""
    order = np.arange(len(projection)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return projection[order.ravel()]


def convert(repository: str, precision: str, path: str) -> None:
    config = read_json(repository, "config.json")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    tensors = {}
    for name, tensor in load_file(hf_hub_download(repository, "model.safetensors")).items():
        is_rotated = name.endswith(("q_proj.weight", "k_proj.weight"))
        tensors[names.get_name(name, [".weight"])] = interleave_halves(tensor, head_size) if is_rotated else tensor
    write_llama(path, config, read_tokenizer(repository), tensors, gguf.GGMLQuantizationType[precision])


if __name__ == "__main__":
    convert(*sys.argv[1:])
