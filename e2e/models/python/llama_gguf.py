"""Writes a Llama model with a byte-pair tokenizer in llama.cpp's GGUF format."""

from dataclasses import dataclass
from typing import Any

import gguf
import numpy as np


@dataclass
class Tokenizer:
    tokens: list[str]
    merges: list[str]
    special: set[int]
    splitting: str  # llama.cpp's name for the rule that splits text before merging
    chat_template: str | None


def write_llama(
    path: str,
    config: dict[str, Any],
    tokenizer: Tokenizer,
    tensors: dict[str, np.ndarray],
    precision: gguf.GGMLQuantizationType,
) -> None:
    """`config` has the fields of a Hugging Face config.json, and `tensors` has GGUF's names."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(tokenizer.splitting)
    writer.add_token_list(tokenizer.tokens)
    writer.add_token_types([kinds[token in tokenizer.special] for token in range(len(tokenizer.tokens))])
    writer.add_token_merges(tokenizer.merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if tokenizer.chat_template:
        writer.add_chat_template(tokenizer.chat_template)

    for name, tensor in tensors.items():
        kind = precision if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(name, gguf.quantize(tensor.astype(np.float32), kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
