"""generate_gguf.py uniform|random PATH: a one-layer model that needs no download.

Tokens 0 to 255 are the bytes, 256 is " t", 257 opens a turn and 258 ends the text.
The uniform model gives every token the same logit.
"""

import sys

import gguf
import numpy as np
from llama_gguf import Tokenizer, write_llama

WIDTH = 64
CONFIG = {
    "max_position_embeddings": 4096,
    "hidden_size": WIDTH,
    "num_hidden_layers": 1,
    "intermediate_size": WIDTH,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10_000,
    "bos_token_id": 257,
    "eos_token_id": 258,
}
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def byte_tokens() -> list[str]:
    """GPT-2's spelling of the bytes: a visible one is itself, and the others count up from U+0100."""
    hidden = [byte for byte in range(256) if byte == 32 or not chr(byte).isprintable()]
    return [chr(256 + hidden.index(byte)) if byte in hidden else chr(byte) for byte in range(256)]


def generate(kind: str, path: str) -> None:
    spelt = byte_tokens()
    # llama.cpp refuses a tokenizer without a merge.
    tokens = [*spelt, f"{spelt[32]}t", "<|im_start|>", "<|im_end|>"]
    tokenizer = Tokenizer(tokens, [f"{spelt[32]} t"], {257, 258}, "gpt-2", CHAT_TEMPLATE)

    random = np.random.default_rng(0)
    tensors = {f"{name}.weight": np.ones(WIDTH) for name in ("blk.0.attn_norm", "blk.0.ffn_norm", "output_norm")}
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}.weight"] = random.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
    tensors["token_embd.weight"] = random.normal(0, 0.3, (len(tokens), WIDTH))
    tensors["output.weight"] = random.normal(0, {"uniform": 0, "random": 0.4}[kind], (len(tokens), WIDTH))
    write_llama(path, CONFIG, tokenizer, tensors, gguf.GGMLQuantizationType.F32)


if __name__ == "__main__":
    generate(*sys.argv[1:])
