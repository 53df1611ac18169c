"""Builds tiny models with random weights, so that no test downloads anything."""

from __future__ import annotations

import copy
import string
from pathlib import Path
from typing import Any

import torch
import transformers

CONTEXT_TOKENS = 2048
SPECIAL_TOKENS = ["<pad>", "</s>", "<unk>", "<s>"]
# One token for each character, and a few longer ones, with the signs that byte-level BPE has for a space and a newline.
MERGES: list[Any] = [("Ġ", "b"), ("Ġb", "e"), ("t", "h"), ("th", "e")]
PIECES = [*SPECIAL_TOKENS, *string.printable.strip(), "Ġ", "Ċ", *("".join(pair) for pair in MERGES)]

SIZES = {"vocab_size": len(PIECES), "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
# Large weights, so that a token which sees the wrong context gets a clearly wrong score.
CAUSAL = {**SIZES, "initializer_range": 0.3, "max_position_embeddings": CONTEXT_TOKENS, "intermediate_size": 64}
T5GEMMA = {**CAUSAL, "num_key_value_heads": 2, "head_dim": 8, "bos_token_id": 3}
# Its first context is longer than the tests' short prompts, and shorter than their long one.
LONG_ROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
CONFIGS: dict[str, dict[str, Any]] = {
    "llama": {**CAUSAL, "num_key_value_heads": 2},
    "gpt2": CAUSAL,
    "mistral": {**CAUSAL, "num_key_value_heads": 2, "sliding_window": 16},
    "bloom": CAUSAL,
    "phi3": {**CAUSAL, "pad_token_id": 0, "original_max_position_embeddings": 256, "rope_parameters": LONG_ROPE},
    "t5gemma": {"encoder": T5GEMMA, "decoder": T5GEMMA, "vocab_size": len(PIECES)},
    "t5": {"vocab_size": len(PIECES), "d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4},
}


def build_tokenizer(architecture: str, **options: Any) -> Any:
    """Like real ones, a causal model's adds a start token, and T5's an end token."""
    return transformers.GPT2Tokenizer(
        vocab={piece: index for index, piece in enumerate(PIECES)},
        merges=MERGES,
        **dict(zip(["pad_token", "eos_token", "unk_token", "bos_token"], SPECIAL_TOKENS)),
        add_bos_token=not architecture.startswith("t5"),
        add_eos_token=architecture.startswith("t5"),
        **options,
    )


def save_model(architecture: str, folder: Path) -> tuple[Any, Any]:
    """Writes a model and its tokenizer to a folder, and gives both."""
    torch.manual_seed(0)
    settings = {"decoder_start_token_id": 3 if architecture == "t5gemma" else 0, **copy.deepcopy(CONFIGS[architecture])}
    config = transformers.AutoConfig.for_model(architecture, **settings)
    loader: Any = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    network = loader.from_config(config).eval()
    tokenizer = build_tokenizer(architecture)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network, tokenizer
